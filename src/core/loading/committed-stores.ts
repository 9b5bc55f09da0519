// A repository's `.claude/memory`. Claude Code never looks there by itself.
import type { Setup } from './setup';

/** Where a folder of a project keeps a store for the team. */
export const committedStoreIn = ({ machine }: Pick<Setup, 'machine'>, folder: string): string =>
  machine.paths.join(folder, '.claude', 'memory');

/**
 * The `.claude/memory` folders from the top of the checkout down to the start folder. One that is the project's auto
 * memory, by a setting or through a link, is left out. No file is read.
 */
export function findCommittedStores(setup: Setup): string[] {
  const { machine, project, configDir, autoMemory } = setup;
  const { paths, disk, home } = machine;
  if (!project) return [];
  const overlapsAutoMemory = (dir: string): boolean => {
    const [real, auto] = [disk.realPath(dir), autoMemory && disk.realPath(autoMemory.dir)];
    return auto !== undefined && (paths.within(real, auto) || paths.within(auto, real));
  };
  return paths
    .chain(project.cwd)
    .filter((folder) => paths.within(folder, project.checkout ?? project.cwd) && !paths.same(folder, home))
    .map((folder) => committedStoreIn(setup, folder))
    .filter((dir) => disk.stat(dir).kind === 'folder' && !paths.same(dir, paths.join(configDir, 'memory')))
    .filter((dir) => !overlapsAutoMemory(dir));
}
