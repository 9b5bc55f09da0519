// How a loaded file is presented: its name, its layer, and where it opens.
import type { Layer, LoadedFile } from './instruction-file';
import { machinePlaces, PERSONAL_RULE } from './places';
import type { Setup } from './setup';
import { managedText, MANAGED_SETTINGS } from './startup';

/** Claude Code counts every rule as the project's, but the personal one is ignored by git and so belongs with Local. */
export const shownLayer = ({ machine }: Setup, { layer, path, importers }: LoadedFile): Layer =>
  layer === 'project' && machine.paths.basename(importers[0] ?? path) === PERSONAL_RULE ? 'local' : layer;

/** The `.claude/` that starts a rule's path. */
const DOT_CLAUDE_BEFORE_RULES = /^\.claude\/(?=rules\/)/;

/** A file's name within its layer, where the layer's own folder goes without saying. */
export function shownName(setup: Setup, { path, layer, importers }: LoadedFile): string {
  const { paths } = setup.machine;
  if (path === MANAGED_SETTINGS) return 'claudeMd setting';
  if (layer === 'auto') return paths.basename(path);
  const isMachineWide = layer === 'managed' || layer === 'global';
  const base = isMachineWide ? paths.dirname(machinePlaces(setup)[layer].claude) : undefined;
  const name = base && paths.within(path, base) ? paths.slashed(paths.relative(base, path)) : setup.label(path);
  return importers.length > 0 ? `@${name}` : name.replace(DOT_CLAUDE_BEFORE_RULES, '');
}

/** The file on disk that holds the text. */
export const sourcePath = (setup: Setup, { path }: LoadedFile): string =>
  path === MANAGED_SETTINGS ? (managedText(setup)?.file.path ?? '') : path;

/** Whether a loaded file is Markdown. Other imports, such as JSON or source code, load whole and have no entries. */
export const isMarkdown = ({ path, importers }: LoadedFile): boolean => importers.length === 0 || /\.md$/i.test(path);

export const hasEntries = (file: LoadedFile): boolean => isMarkdown(file) && file.path !== MANAGED_SETTINGS;

/** What loads of a file, as Markdown: any other kind of file is a block of code. */
export const shownText = (file: LoadedFile): string =>
  isMarkdown(file) ? file.text : file.text.replace(/^/gm, '    ');
