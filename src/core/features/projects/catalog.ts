// Every store on the machine, from its folder's listing and its index. No topic is read.
import { listFolderSorted, markdownFiles, readParsed, type TextFile } from '../../base/files';
import type { Machine } from '../../base/machine';
import { shortPath } from '../../base/paths';
import { networkHostOf } from '../../base/shares';
import { formatList } from '../../base/words';
import { projectsInClaudeJson } from '../../loading/account';
import { cutIndex, describeIndexUsage } from '../../loading/cut';
import { fractionOfLimit, nearerLimit } from '../../loading/limits';
import { INDEX_FILE_NAME } from '../../loading/places';
import { findProject } from '../../loading/project';
import type { Setup } from '../../loading/setup';
import { findSubagents, type Subagent } from '../../loading/subagents';
import { outlineOf } from '../../markdown/outline';
import { projectFolderStatusOf, type ProjectFolderStatus } from '../../model/stores/folder-standing';
import { flattenIndexItems, parseIndexItems } from '../../model/stores/index-items';
import type { StoreOverview } from '../../model/stores/known-store';
import { conversationStartFolders, foldersByProjectName, projectFolderFinder, projectNameKey } from './project-paths';

type UnmeasuredStore = Omit<StoreOverview, 'entries' | 'share' | 'fullness'>;

/** Whether a store no longer loads, because its project's folder is gone or now uses another store. */
export const isStranded = ({ standing }: Pick<StoreOverview, 'standing'>): boolean =>
  standing === 'gone' || standing === 'worktree' || standing === 'superseded';

/** Headings and plain index lines, in which there is no note to find. */
const PLAIN_LINES = /^(?:#+ .*|- \[[^\]]+\]\([^)\s]+\.md\).*)$/gm;

function measureIndex({ text }: TextFile) {
  const cut = cutIndex(text);
  const hasNotes = text.replace(PLAIN_LINES, '').trim() !== '';
  const items = hasNotes
    ? flattenIndexItems(
        parseIndexItems(outlineOf(text), ({ kind, target }) => (kind === 'wiki' ? `${target}.md` : target)),
      )
    : [];
  const notes = items.filter(({ block, listings }) => block.kind !== 'section' && listings.length === 0).length;
  return { notes, share: fractionOfLimit(cut, nearerLimit(cut)), fullness: describeIndexUsage(cut) };
}

/** A store with the number of its entries and how full its index is. An empty store gives nothing. */
function withSize(machine: Machine, found: UnmeasuredStore): StoreOverview[] {
  const indexPath = machine.paths.join(found.dir, INDEX_FILE_NAME);
  const topics = markdownFiles(machine, found.dir).filter((path) => path !== indexPath).length;
  const index = readParsed(machine, indexPath, measureIndex);
  const { notes = 0, share = 0, fullness } = index.kind === 'read' ? index.value : {};
  const lastUse = found.lastUse || (index.kind === 'read' ? index.modified : undefined);
  return topics + share > 0 ? [{ ...found, entries: topics + notes, share, fullness, lastUse }] : [];
}

/** Where several folders share a store's name, the store gets the first of these that any of them has. */
const STANDINGS_BY_PRIORITY: readonly ProjectFolderStatus[] = [
  'present',
  'unreachable',
  'superseded',
  'worktree',
  'gone',
];

function remarkOn(
  machine: Machine,
  standing: ProjectFolderStatus | 'unknown',
  projects: readonly string[],
): string | undefined {
  const names = formatList(projects.map((path) => shortPath(machine, path)));
  if (standing === 'superseded') {
    const root = shortPath(machine, findProject(machine, projects[0] ?? '').root);
    return `Claude Code now uses the store of ${root} for ${names}, so this one never loads.`;
  }
  return isStranded({ standing }) ? `${names} no longer exists, so this store never loads.` : undefined;
}

function projectStores(
  machine: Machine,
  configDir: string,
  seen: readonly string[],
  find: (name: string) => string[],
): UnmeasuredStore[] {
  const { paths, disk } = machine;
  machine.shares.allowLinksIn(configDir);
  const parent = paths.join(configDir, 'projects');
  const folders = listFolderSorted(machine, parent).map(({ name }) => ({
    name,
    ...conversationStartFolders(machine, paths.join(parent, name)),
  }));
  const isUsual = paths.same(configDir, paths.join(machine.home, '.claude'));
  const accounts = [configDir, ...(isUsual ? [machine.home] : [])].flatMap((folder) =>
    projectsInClaudeJson(machine, paths.join(folder, '.claude.json')),
  );
  const used = [...seen, ...accounts.map(({ path }) => path), ...folders.flatMap(({ starts }) => starts)];
  for (const path of used) if (networkHostOf(paths, path) !== undefined) machine.shares.allow(path);
  const recorded = foldersByProjectName(machine, used);

  return folders.flatMap(({ name, last }): UnmeasuredStore[] => {
    const dir = paths.join(parent, name, 'memory');
    if (disk.stat(dir).kind !== 'folder') return [];
    const known = recorded.get(projectNameKey(machine, name)) ?? [];
    // After `my_app` becomes `my-app`, the name is the same and the store is still in use.
    const all = known.some((path) => disk.stat(path).kind === 'folder') ? known : [...known, ...find(name)];
    const judged = all.map((path) => ({ path, standing: projectFolderStatusOf(machine, path) }));
    const standing = STANDINGS_BY_PRIORITY.find((one) => judged.some((other) => other.standing === one)) ?? 'unknown';
    const projects = judged.flatMap((one) => (one.standing === standing ? one.path : []));
    // Conversations in a subfolder or a worktree are filed under its name, but use this store.
    const inside = folders.filter(
      (other) =>
        other.name.startsWith(`${name}-`) &&
        other.starts.some((start) =>
          projects.some((path) => paths.within(start, path) && findProject(machine, start).root === path),
        ),
    );
    const lastUse = Math.max(last ?? 0, ...inside.map((other) => other.last ?? 0));
    const title = projects[0] === undefined ? name : paths.basename(projects[0]);
    return [
      {
        dir,
        name: title,
        kind: 'project',
        configDir,
        projects,
        standing,
        lastUse,
        remark: remarkOn(machine, standing, projects),
      },
    ];
  });
}

function subagentStores(machine: Machine, configDir: string, roots: readonly string[]): UnmeasuredStore[] {
  const { paths, disk } = machine;
  const inProjects = roots.flatMap((root) => {
    const project = { cwd: root, checkout: root, root };
    const agents =
      disk.stat(paths.join(root, '.claude')).kind === 'folder' ? findSubagents({ machine, configDir, project }) : [];
    return agents.map((agent) => ({ agent, root }));
  });
  const found = ({ dir, name, scope, definition }: Subagent, projects: readonly string[]): UnmeasuredStore => ({
    dir,
    name,
    configDir,
    projects,
    kind: definition ? 'subagent' : 'look-alike',
    standing: 'present',
    lastUse: undefined,
    remark: definition
      ? undefined
      : `No subagent named ${name} has "memory: ${scope}", so this never loads, unless a plugin defines one.`,
  });
  const defined = [
    ...findSubagents({ machine, configDir, project: undefined }),
    ...inProjects.map(({ agent }) => agent),
  ];
  const parent = paths.join(configDir, 'agent-memory');
  return [
    ...listFolderSorted(machine, parent).map(({ name }) => {
      const dir = paths.join(parent, name);
      return found(
        defined.find((agent) => paths.same(agent.dir, dir)) ?? { dir, name, scope: 'user', definition: undefined },
        [],
      );
    }),
    // A repository is untrusted, so a store that its links place elsewhere is left out.
    ...inProjects
      .filter(
        ({ agent, root }) =>
          agent.scope !== 'user' &&
          [agent.dir, paths.join(agent.dir, INDEX_FILE_NAME)].every((path) => paths.within(disk.realPath(path), root)),
      )
      .map(({ agent, root }) => found(agent, [root])),
  ];
}

/** The stores of the config folder in use and of `others`, the last used first. Those that share a folder through links are one. */
export function listAllStores(
  { machine, configDir: own, project }: Pick<Setup, 'machine' | 'configDir' | 'project'>,
  others: readonly string[] = [],
): StoreOverview[] {
  const { paths, disk } = machine;
  const find = projectFolderFinder(machine);
  const all = [...new Set([own, ...others])].flatMap((configDir): UnmeasuredStore[] => {
    const projects = projectStores(machine, configDir, project ? [project.root] : [], find);
    const roots = projects.flatMap((one) => (one.standing === 'present' ? one.projects : []));
    const dir = paths.join(configDir, 'memory');
    const remark = "Claude Code never reads this folder. Each project's memory has a folder of its own.";
    return [
      ...projects,
      ...subagentStores(machine, configDir, [...new Set([...(project ? [project.cwd] : []), ...roots])]),
      {
        dir,
        name: shortPath(machine, dir),
        kind: 'look-alike',
        configDir,
        projects: [],
        standing: 'present',
        lastUse: undefined,
        remark,
      },
    ];
  });

  // A folder that any project loads is in use, whatever else links to it.
  const isLive = (one: UnmeasuredStore): number => Number(one.remark === undefined && one.standing === 'present');
  const byFolder = new Map<string, UnmeasuredStore>();
  for (const one of all.toSorted((a, b) => isLive(b) - isLive(a))) {
    const key = paths.key(disk.realPath(one.dir));
    const first = byFolder.get(key) ?? one;
    const projects =
      isLive(one) === isLive(first) ? [...new Set([...first.projects, ...one.projects])] : first.projects;
    byFolder.set(key, { ...first, projects, lastUse: Math.max(first.lastUse ?? 0, one.lastUse ?? 0) });
  }
  return [...byFolder.values()]
    .flatMap((one) => withSize(machine, one))
    .sort((a, b) => (b.lastUse ?? 0) - (a.lastUse ?? 0));
}
