import {
  loadFileWithImports,
  newLoadPass,
  recordSkippedFile,
  type LoadedFile,
  type LoadPass,
} from './instruction-file';
import type { NotLoadedReason } from './not-loaded';
import { instructionPathsIn, managedAndGlobalPaths, startFolderAndParents, whyProjectFileIsSkipped } from './places';
import type { Setup } from './setup';

/** The first CLAUDE file in these folders that has anything to load. */
function claudeFileIn(setup: Setup, folders: readonly string[]): string | undefined {
  const global = managedAndGlobalPaths(setup).global.claude;
  return folders
    .flatMap((folder) => {
      const { claude, local } = instructionPathsIn(setup, folder);
      return [...claude.filter((path) => !whyProjectFileIsSkipped(setup, folder, path)), local];
    })
    .find(
      (path) =>
        !setup.machine.paths.same(path, global) && loadFileWithImports(newLoadPass(setup), path, 'project').length > 0,
    );
}

/** Why CLAUDE files in `folders`, or a setting, keep AGENTS.md from loading. */
export function whyAgentsMdIsOff(setup: Setup, folders: readonly string[]): NotLoadedReason | undefined {
  if (setup.agentsMode === 'claude-md-and-agents-md') return undefined;
  if (setup.agentsMode !== 'fallback') return { code: 'turned-off', by: "the agents-md plugin's settings" };
  const other = claudeFileIn(setup, folders);
  return other === undefined ? undefined : { code: 'agents-hidden', other };
}

/** One folder's AGENTS.md files with their imports, less whatever is `loaded` already. */
export function loadAgentsMd(
  walk: LoadPass,
  folder: string,
  off: NotLoadedReason | undefined,
  loaded: readonly LoadedFile[],
): LoadedFile[] {
  const { setup } = walk;
  const projectFiles = loaded.filter(({ layer }) => layer === 'project' || layer === 'local');
  return instructionPathsIn(setup, folder).agents.flatMap((path) => {
    const refusal = whyProjectFileIsSkipped(setup, folder, path) ?? off;
    if (refusal) return recordSkippedFile(walk, path, refusal);
    return loadFileWithImports(walk, path, 'project').flatMap((file) => {
      if (loaded.some((other) => setup.machine.paths.same(other.path, file.path))) return [];
      const twin = projectFiles.find(({ text }) => text === file.text);
      return twin ? recordSkippedFile(walk, file.path, { code: 'same-text', other: twin.path }) : [file];
    });
  });
}

/**
 * The folder that a file's instructions apply to: the one above its last `.claude`, or else its own. An imported file
 * applies to the same folder as its importer.
 */
function folderGovernedBy({ machine: { paths } }: Setup, file: LoadedFile): string {
  const path = file.importers[0] ?? file.path;
  const at = path.lastIndexOf(`${paths.sep}.claude${paths.sep}`);
  return at < 0 ? paths.dirname(path) : path.slice(0, at);
}

/** Adds the AGENTS.md files at and above the start folder, each before the first file of a deeper folder. */
export function withAgentsMdFiles(walk: LoadPass, loaded: readonly LoadedFile[]): LoadedFile[] {
  const { setup } = walk;
  const { paths } = setup.machine;
  const folders = startFolderAndParents(setup);
  const off = whyAgentsMdIsOff(setup, folders);
  const agentsWalk = { ...walk, seen: new Map<string, string>() };
  const files = [...loaded];
  for (const file of folders.flatMap((folder) => loadAgentsMd(agentsWalk, folder, off, loaded))) {
    const folder = folderGovernedBy(setup, file);
    const deeper = files.findIndex((other) => {
      const owner = folderGovernedBy(setup, other);
      return ['project', 'local'].includes(other.layer) && paths.within(owner, folder) && !paths.same(owner, folder);
    });
    files.splice(deeper < 0 ? files.length : deeper, 0, file);
  }
  return files;
}
