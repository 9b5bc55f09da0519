// How a loaded file is presented: its name, its layer, and where it opens.
import type { Layer, LoadedFile } from './instruction-file';
import { managedAndGlobalPaths, PERSONAL_RULE_FILE_NAME } from './places';
import type { Setup } from './setup';
import { MANAGED_SETTINGS_PSEUDO_PATH, managedClaudeMdSetting } from './startup';

/** Claude Code counts every rule as the project's, but the personal one is ignored by git and so belongs with Local. */
export const displayLayerOf = ({ machine }: Setup, { layer, path, importers }: LoadedFile): Layer =>
  layer === 'project' && machine.paths.basename(importers[0] ?? path) === PERSONAL_RULE_FILE_NAME ? 'local' : layer;

/** The `.claude/` that starts a rule's path. */
const DOT_CLAUDE_BEFORE_RULES = /^\.claude\/(?=rules\/)/;

/** A file's name within its layer, where the layer's own folder goes without saying. */
export function displayNameOf(setup: Setup, { path, layer, importers }: LoadedFile): string {
  const { paths } = setup.machine;
  if (path === MANAGED_SETTINGS_PSEUDO_PATH) return 'claudeMd setting';
  if (layer === 'auto') return paths.basename(path);
  const isMachineWide = layer === 'managed' || layer === 'global';
  const base = isMachineWide ? paths.dirname(managedAndGlobalPaths(setup)[layer].claude) : undefined;
  const name = base && paths.within(path, base) ? paths.slashed(paths.relative(base, path)) : setup.label(path);
  return importers.length > 0 ? `@${name}` : name.replace(DOT_CLAUDE_BEFORE_RULES, '');
}

/** The file on disk that holds the text. */
export const sourcePath = (setup: Setup, { path }: LoadedFile): string =>
  path === MANAGED_SETTINGS_PSEUDO_PATH ? (managedClaudeMdSetting(setup)?.file.path ?? '') : path;

/** Whether a loaded file is Markdown. Other imports, such as JSON or source code, load whole and have no entries. */
export const isMarkdown = ({ path, importers }: LoadedFile): boolean => importers.length === 0 || /\.md$/i.test(path);

export const hasEntries = (file: LoadedFile): boolean => isMarkdown(file) && file.path !== MANAGED_SETTINGS_PSEUDO_PATH;

/** What loads of a file, as Markdown: any other kind of file is a block of code. */
export const displayMarkdownOf = (file: LoadedFile): string =>
  isMarkdown(file) ? file.text : file.text.replace(/^/gm, '    ');
