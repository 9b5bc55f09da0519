// Every store on the machine, from its folder's listing and its index. No topic is read.
import { markdownFiles, readParsed, type TextFile } from '../../base/files';
import type { Machine } from '../../base/machine';
import { shortPath } from '../../base/paths';
import { cutIndex, describeIndexUsage } from '../../loading/cut';
import { fractionOfLimit, nearerLimit } from '../../loading/limits';
import { INDEX_FILE_NAME } from '../../loading/places';
import type { Setup } from '../../loading/setup';
import { outlineOf } from '../../markdown/outline';
import { flattenIndexItems, parseIndexItems } from '../../model/stores/index-items';
import type { StoreOverview, UnmeasuredStore } from '../../model/stores/known-store';
import { projectFolderFinder } from './project-paths';
import { projectStores, unusedProjectStores } from './project-stores';
import { straySubagentStores, subagentStores } from './subagent-stores';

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

/**
 * The stores of the config folder in use and of `others`, the last used first. Those that share a folder through links
 * are one. `subfolders` are the open project's folders that may hold subagents' stores.
 */
export function listAllStores(
  setup: Setup,
  others: readonly string[] = [],
  subfolders: readonly string[] = [],
): StoreOverview[] {
  const { machine } = setup;
  const { paths, disk } = machine;
  const find = projectFolderFinder(machine);
  const all = [...new Set([setup.configDir, ...others])].flatMap((configDir): UnmeasuredStore[] => {
    const projects = projectStores(setup, configDir, find);
    const roots = projects.flatMap((one) => (one.standing === 'present' ? one.projects : []));
    const dir = paths.join(configDir, 'memory');
    const remark = "Claude Code never reads this folder. Each project's memory has a folder of its own.";
    return [
      ...projects,
      ...subagentStores({ ...setup, configDir }, roots),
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
  for (const one of [...straySubagentStores(setup, subfolders), ...all].toSorted((a, b) => isLive(b) - isLive(a))) {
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

/**
 * The stores that the open project could have left behind: those that are stranded or have no known folder. It reads
 * nothing of the stores that are in use, so it is quick enough to run after every save.
 */
export const listUnusedStores = (setup: Setup, subfolders: readonly string[]): StoreOverview[] =>
  [...unusedProjectStores(setup), ...straySubagentStores(setup, subfolders)]
    .filter((one) => isStranded(one) || one.standing === 'unknown')
    .flatMap((one) => withSize(setup.machine, one));
