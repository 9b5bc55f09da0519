// The auto memory stores in a config folder, each with the folders that it belongs to and what has become of them.
import { listFolderSorted } from '../../base/files';
import type { Machine } from '../../base/machine';
import { shortPath } from '../../base/paths';
import { networkHostOf } from '../../base/shares';
import { formatList } from '../../base/words';
import { findProject, projectFolderName } from '../../loading/project';
import type { Setup } from '../../loading/setup';
import { projectFolderStatusOf, type ProjectFolderStatus } from '../../model/stores/folder-standing';
import type { UnmeasuredStore } from '../../model/stores/known-store';
import {
  foldersByProjectName,
  foldersInClaudeJson,
  isNameWithin,
  isOlderSpelling,
  latestConversations,
  projectFolderFinder,
  projectNameKey,
} from './project-paths';

/** Where several folders share a store's name, the store gets the first of these that any of them has. */
const STANDINGS_BY_PRIORITY: readonly ProjectFolderStatus[] = [
  'present',
  'unreachable',
  'superseded',
  'worktree',
  'gone',
];

/** A folder that a store is named after. `remark` says why the store doesn't load there. */
interface Owner {
  readonly path: string;
  readonly standing: ProjectFolderStatus;
  readonly remark?: string;
}

function ownerOf({ machine, project, autoMemory, label }: Setup, dir: string, path: string): Owner {
  const { paths, disk } = machine;
  const standing = projectFolderStatusOf(machine, path);
  const name = shortPath(machine, path);
  const superseded = (why: string): Owner => ({
    path,
    standing: 'superseded',
    remark: `${why}, so this one never loads.`,
  });
  if (standing === 'superseded') {
    return superseded(
      `Claude Code now uses the store of ${shortPath(machine, findProject(machine, path).root)} for ${name}`,
    );
  }
  if (standing !== 'present') return { path, standing };
  const isOpen = project !== undefined && paths.same(path, project.root);
  if (isOpen && autoMemory && paths.same(disk.realPath(dir), disk.realPath(autoMemory.dir))) return { path, standing };
  if (isOpen && autoMemory?.movedBy) {
    return superseded(`The store of ${name} is set to ${label(autoMemory.dir)} by ${autoMemory.movedBy}`);
  }
  if (paths.same(paths.basename(paths.dirname(dir)), projectFolderName(path))) return { path, standing };
  return superseded(`Claude Code now spells the name of the store of ${name} differently`);
}

function summaryOf(
  machine: Machine,
  owners: readonly Owner[],
): Pick<UnmeasuredStore, 'standing' | 'projects' | 'remark'> {
  const standing = STANDINGS_BY_PRIORITY.find((one) => owners.some((owner) => owner.standing === one)) ?? 'unknown';
  const chosen = owners.filter((owner) => owner.standing === standing);
  const projects = chosen.map(({ path }) => path);
  if (standing !== 'gone' && standing !== 'worktree') return { standing, projects, remark: chosen[0]?.remark };
  const names = formatList(projects.map((path) => shortPath(machine, path)));
  return { standing, projects, remark: `${names} no longer exists, so this store never loads.` };
}

/** The stores in the folders of `<config>/projects` that have these names, or in all of them. */
export function projectStores(
  setup: Setup,
  configDir: string,
  find: (name: string) => string[],
  wanted?: readonly string[],
): UnmeasuredStore[] {
  const { machine, project } = setup;
  const { paths, disk } = machine;
  machine.shares.allowLinksIn(configDir);
  const parent = paths.join(configDir, 'projects');
  const folders = listFolderSorted(machine, parent)
    .filter(({ name }) => wanted?.some((one) => isNameWithin(machine, name, one)) ?? true)
    .map(({ name }) => {
      const conversations = latestConversations(machine, paths.join(parent, name));
      const starts = [...new Set(conversations.flatMap(({ start }) => start ?? []))];
      return { name, starts, last: conversations[0]?.time ?? 0 };
    });
  const seen = project ? [project.root] : [];
  const used = [...seen, ...foldersInClaudeJson(machine, configDir), ...folders.flatMap(({ starts }) => starts)];
  for (const path of used) if (networkHostOf(paths, path) !== undefined) machine.shares.allow(path);
  const recorded = foldersByProjectName(machine, used);
  const isFolder = (path: string): boolean => disk.stat(path).kind === 'folder';

  function foldersNamed(name: string, starts: readonly string[]): string[] {
    const known = recorded.get(projectNameKey(machine, name)) ?? [];
    if (known.some(isFolder)) return known;
    // After `my_app` becomes `my-app`, the name is the same and the store is still in use.
    const today = projectFolderName(name);
    const others = [...(recorded.get(projectNameKey(machine, today)) ?? []), ...find(today)];
    const respelled = [...seen, ...starts.filter((start) => paths.isAbsolute(start)), ...others].filter((path) =>
      isOlderSpelling(machine, name, path, starts),
    );
    return [...new Map([...known, ...find(name), ...respelled].map((path) => [paths.key(path), path])).values()];
  }

  // The open project's settings say nothing of another account's stores.
  const account = configDir === setup.configDir ? setup : { ...setup, autoMemory: undefined };
  return folders.flatMap(({ name, starts, last }): UnmeasuredStore[] => {
    const dir = paths.join(parent, name, 'memory');
    if (wanted?.includes(name) === false || !isFolder(dir)) return [];
    const summary = summaryOf(
      machine,
      foldersNamed(name, starts).map((path) => ownerOf(account, dir, path)),
    );
    const { projects } = summary;
    // Conversations in a subfolder or a worktree are filed under its name, but use this store.
    const inside = folders.filter(
      (other) =>
        other.name.startsWith(`${name}-`) &&
        other.starts.some((start) =>
          projects.some((path) => paths.within(start, path) && findProject(machine, start).root === path),
        ),
    );
    const lastUse = Math.max(last, ...inside.map((other) => other.last));
    const title = projects[0] === undefined ? name : paths.basename(projects[0]);
    return [{ dir, name: title, kind: 'project', configDir, lastUse, ...summary }];
  });
}

/** The stores of the account in use that no folder on the disk loads. The others' transcripts are left unread. */
export function unusedProjectStores(setup: Setup): UnmeasuredStore[] {
  const { machine, configDir } = setup;
  const { paths, disk } = machine;
  const find = projectFolderFinder(machine);
  const parent = paths.join(configDir, 'projects');
  const stores = listFolderSorted(machine, parent)
    .map(({ name }) => ({ name, dir: paths.join(parent, name, 'memory') }))
    .filter(({ dir }) => disk.stat(dir).kind === 'folder')
    .map(({ name, dir }) => ({
      name,
      realPath: disk.realPath(dir),
      isUsed: find(name).some((path) => ownerOf(setup, dir, path).standing === 'present'),
    }));
  // A folder that any project loads is in use, whatever else links to it.
  const used = new Set(stores.flatMap(({ realPath, isUsed }) => (isUsed ? realPath : [])));
  const unused = stores.flatMap(({ name, realPath }) => (used.has(realPath) ? [] : name));
  return unused.length > 0 ? projectStores(setup, configDir, find, unused) : [];
}
