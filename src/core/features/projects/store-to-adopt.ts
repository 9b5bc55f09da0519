import { exists } from '../../base/files';
import { formatList } from '../../base/words';
import type { ExternalStore } from '../../loading/context';
import { INDEX_FILE_NAME } from '../../loading/places';
import { usualMemoryDir, type Setup } from '../../loading/setup';
import { Refusal } from '../../plan/plan';
import { listAllStores } from './catalog';

/**
 * The store that the user means by a folder: the one in that folder or in its `memory`, or else the one that Claude Code
 * made for a project there. Throws a `Refusal` if there is none, or more than one.
 */
export function findStoreToAdopt(setup: Setup, folder: string, subfolders: readonly string[]): ExternalStore {
  const { machine, autoMemory, label } = setup;
  const { paths, disk } = machine;
  machine.shares.allow(folder);
  const isSame = (a: string, b: string): boolean => paths.same(disk.realPath(a), disk.realPath(b));
  const catalog = listAllStores(setup, [], subfolders);
  const named = catalog.find(({ dir }) => isSame(dir, folder) || isSame(dir, paths.join(folder, 'memory')));
  if (named) return named;

  // Without its transcripts a store's folder is unknown, but the user has just named it.
  const ofFolder = catalog
    .filter(({ dir }) => !autoMemory || !isSame(dir, autoMemory.dir))
    .filter(
      ({ dir, projects }) => isSame(dir, usualMemoryDir(setup, folder)) || projects.some((one) => isSame(one, folder)),
    )
    .map((one) => (one.projects.length > 0 ? one : { ...one, name: paths.basename(folder), projects: [folder] }));
  const ofProject = ofFolder.filter(({ kind }) => kind === 'project');
  const [only, ...more] =
    ofProject.length > 0 ? ofProject : ofFolder.filter(({ standing }) => standing === 'superseded');
  if (only && more.length > 0) {
    const dirs = formatList([only, ...more].map(({ dir }) => label(dir)));
    throw new Refusal(`${label(folder)} has several stores. Name one of ${dirs}.`);
  }
  if (only) return only;

  // Adopting takes all the Markdown below a folder, so a project that only has a file of this name mustn't pass.
  const isProject = ['.git', '.claude'].some((name) => exists(machine, paths.join(folder, name)));
  const inUse = [setup.project?.cwd, setup.configDir, autoMemory?.dir].flatMap((path) => path ?? []);
  const holdsMore = inUse.some((path) => paths.within(disk.realPath(path), disk.realPath(folder)));
  if (isProject || holdsMore || !exists(machine, paths.join(folder, INDEX_FILE_NAME))) {
    throw new Refusal(`Found no store to adopt in ${label(folder)}, and none that was made for that folder.`);
  }
  return { dir: folder, name: label(folder), remark: undefined, projects: [] };
}
