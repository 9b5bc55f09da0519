// All accounts on a machine share one archive, and each is shown its own part. An entry's paths say whose it is.
import { listFolderSorted } from '../../base/files';
import type { Machine } from '../../base/machine';
import { instructionFilesOf } from '../../loading/context';
import { findProject, projectFolderName } from '../../loading/project';
import type { ArchiveEntry, ArchiveOrigin } from '../../model/archived-entries';
import type { Snapshot } from '../../model/snapshot';

const hasProjects = ({ disk, paths }: Machine, folder: string): boolean =>
  disk.stat(paths.join(folder, 'projects')).kind === 'folder';

/** Captures the config folder of a store: `CONFIG/projects/NAME/memory` or `CONFIG/agent-memory/NAME`. */
const STORE_IN_CONFIG_DIR = /^(.+)[\\/](?:projects[\\/][^\\/]+[\\/]memory|agent-memory[\\/][^\\/]+)$/;

/** The config folder that an entry lay in, if it looks like one. The folder may be gone by now. */
function configDirOf(machine: Machine, { path, store, project }: ArchiveOrigin): string | undefined {
  const { paths, home } = machine;
  const isInProject = project !== undefined && paths.within(path, project) && !paths.within(home, project);
  if (isInProject) return undefined;
  const parent = STORE_IN_CONFIG_DIR.exec(store ?? '')?.[1];
  const isConfigDir = (folder: string): boolean =>
    hasProjects(machine, folder) &&
    (paths.basename(folder).startsWith('.claude') ||
      machine.disk.stat(paths.join(folder, '.claude.json')).kind === 'file');
  return (
    parent ?? paths.chain(paths.dirname(path)).findLast((folder) => !paths.same(folder, home) && isConfigDir(folder))
  );
}

/** The config folders that people keep beside the usual one, such as `~/.claude-work`. */
const configDirsAtHome = (machine: Machine): string[] =>
  listFolderSorted(machine, machine.home)
    .filter(({ name }) => name.startsWith('.claude'))
    .map(({ name }) => machine.paths.join(machine.home, name))
    .filter((folder) => hasProjects(machine, folder));

/** Whether an entry came from a file that every account which works in its project gets. */
function isProjectFile(machine: Machine, path: string, project: string): boolean {
  const { paths, home } = machine;
  if (paths.within(project, paths.dirname(path))) return true;
  if (paths.within(home, project)) return false;
  return paths.within(path, project) || paths.same(findProject(machine, paths.dirname(path)).root, project);
}

/** A key that all entries of one store or file share, so that their owner is worked out once. */
const originKey = ({ store, path, project = '' }: ArchiveOrigin): string => `${store ?? path}\0${project}`;

/** The entries of the account in use, and of those whose config folders are `otherConfigDirs`. */
export function archiveEntriesOfAccount(
  snapshot: Snapshot,
  otherConfigDirs: readonly string[],
  entries: readonly ArchiveEntry[],
): ArchiveEntry[] {
  const { machine, configDir, project } = snapshot.setup;
  const { paths, disk } = machine;
  const configDirs = [configDir, ...otherConfigDirs].flatMap((folder) => [folder, disk.realPath(folder)]);
  const isOwnConfig = (folder: string): boolean => configDirs.some((own) => paths.same(own, disk.realPath(folder)));
  const places = [...new Map(entries.map(({ origin }) => [originKey(origin), origin]))];
  const seen = [...configDirsAtHome(machine), ...places.flatMap(([, origin]) => configDirOf(machine, origin) ?? [])];
  if (seen.every(isOwnConfig)) return [...entries];

  const inUse = [
    ...configDirs,
    ...snapshot.stores.flatMap(({ dir }) => [dir, disk.realPath(dir)]),
    ...instructionFilesOf(snapshot).flatMap(({ path, realPath }) => [path, realPath]),
  ];
  const worksIn = (root: string): boolean =>
    (project !== undefined && paths.same(root, project.root)) ||
    configDirs.some((folder) => disk.stat(paths.join(folder, 'projects', projectFolderName(root))).kind === 'folder');
  function isOwn(origin: ArchiveOrigin): boolean {
    const { path, store, project: root } = origin;
    // An entry without a record has no known owner.
    if (!path) return false;
    const config = configDirOf(machine, origin);
    const realPath = store === undefined ? disk.realPath(path) : disk.realPath(store);
    if (config !== undefined && isOwnConfig(config)) return true;
    if (inUse.some((own) => paths.within(realPath, own))) return true;
    return config === undefined && root !== undefined && worksIn(root) && isProjectFile(machine, path, root);
  }
  const own = new Set(places.flatMap(([place, origin]) => (isOwn(origin) ? place : [])));
  return entries.filter(({ origin }) => own.has(originKey(origin)));
}
