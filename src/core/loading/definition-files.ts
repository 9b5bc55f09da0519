import { exists, listFolderSorted, readTextFile, walkMarkdownFiles, type TextFile } from '../base/files';
import { unreadable, type Gap } from '../base/gaps';
import { instructionFilesOf, type LoadedContext } from './context';
import { instructionPathsIn, startFolderAndParents } from './places';
import type { Setup } from './setup';
import { projectClaudeFolders } from './skills';

/** A Markdown file of a skill, a command or a subagent. */
export interface DefinitionFile {
  readonly kind: 'skill' | 'command' | 'subagent';
  readonly path: string;
  /** The `skills`, `commands` or `agents` folder that it lies below. */
  readonly top: string;
  /** For a file of a skill, the folder with its SKILL.md. */
  readonly skillFolder?: string | undefined;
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
      for (const folder of folders) {
        const about = { kind, top, isGlobal: parent === configDir, skillFolder: kind === 'skill' ? folder : undefined };
        for (const { path } of walkMarkdownFiles(machine, folder, report)) {
          const read = readTextFile(machine, path);
          if (read.kind === 'failed') report(path, read.cause);
          if (read.kind === 'read') files.push({ ...about, path, file: read.value });
        }
      }
    }
  }
  return { files, gaps };
}

/** The project's AGENTS.md and AGENTS.override.md files that Claude Code doesn't load, though other agents may. */
export function readUnloadedAgentsFiles(context: LoadedContext): {
  files: Pick<DefinitionFile, 'path' | 'isGlobal' | 'file'>[];
  gaps: Gap[];
} {
  const { setup, start } = context;
  const { machine, project } = setup;
  const { paths, disk } = machine;
  if (!project) return { files: [], gaps: [] };
  const loaded = new Set(instructionFilesOf(context).map(({ realPath }) => realPath));
  const reads = [...new Set([...startFolderAndParents(setup), ...start.folders])]
    .filter((folder) => paths.within(folder, project.checkout ?? project.cwd))
    .flatMap((folder) => [...instructionPathsIn(setup, folder).agents, paths.join(folder, 'AGENTS.override.md')])
    .filter((path) => exists(machine, path) && !loaded.has(disk.realPath(path)))
    .map((path) => ({ path, read: readTextFile(machine, path) }));
  return {
    files: reads.flatMap(({ path, read }) => (read.kind === 'read' ? { path, isGlobal: false, file: read.value } : [])),
    gaps: reads.flatMap(({ path, read }) => (read.kind === 'failed' ? unreadable(path, read.cause) : [])),
  };
}
