import { exists, listFolderSorted, readTextFile, walkMarkdownFiles, type TextFile } from '../base/files';
import { unreadable, type Gap } from '../base/gaps';
import type { Setup } from './setup';
import { projectClaudeFolders } from './skills';

/** A Markdown file of a skill, a command or a subagent. */
export interface DefinitionFile {
  readonly kind: 'skill' | 'command' | 'subagent';
  readonly path: string;
  /** The `skills`, `commands` or `agents` folder that it lies below. */
  readonly top: string;
  readonly isGlobal: boolean;
  readonly file: TextFile;
}

const FOLDER_NAMES = { skill: 'skills', command: 'commands', subagent: 'agents' };

/**
 * The user's definitions, and the project's from the top of the checkout down to the start folder. All Markdown files
 * in a skill's folder count.
 */
export function readDefinitionFiles(
  setup: Setup,
  kinds: readonly DefinitionFile['kind'][] = ['skill', 'command', 'subagent'],
): { files: DefinitionFile[]; gaps: Gap[] } {
  const { machine, configDir } = setup;
  const { paths } = machine;
  const files: DefinitionFile[] = [];
  const gaps: Gap[] = [];
  const report = (path: string, cause: string): void => void gaps.push(unreadable(path, cause));
  const skillFoldersIn = (top: string): string[] =>
    listFolderSorted(machine, top, (cause) => report(top, cause))
      .map(({ name }) => paths.join(top, name))
      .filter((folder) => exists(machine, paths.join(folder, 'SKILL.md')));

  for (const parent of new Set([configDir, ...projectClaudeFolders(setup)])) {
    for (const kind of kinds) {
      const top = paths.join(parent, FOLDER_NAMES[kind]);
      const folders = kind === 'skill' ? skillFoldersIn(top) : [top];
      for (const { path } of folders.flatMap((folder) => walkMarkdownFiles(machine, folder, report))) {
        const read = readTextFile(machine, path);
        if (read.kind === 'failed') report(path, read.cause);
        if (read.kind === 'read') files.push({ kind, path, top, isGlobal: parent === configDir, file: read.value });
      }
    }
  }
  return { files, gaps };
}
