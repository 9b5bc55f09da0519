import { unseen } from '../../core/history/changes';
import { historyIn, recordsIn, scopeFolders, type HistoryRecord, type Version } from '../../core/history/records';
import { journalRecords, objectsOf } from '../../core/history/journal-records';
import type { Machine } from '../../core/machine';
import { objectPath } from '../../core/objects';
import { DAY } from '../../core/words';
import { markSeen } from './history';
import { touching, writePrivate, type Site } from './site';
import { withLock } from './state-folder';

const HISTORY_LIMITS = { days: 90, bytes: 100 * 1024 * 1024 };

/** Rewrites every record whose files `change` gives others for. One that is left with none goes, unless it is the last. */
export function rewriteRecords(
  site: Site,
  change: (files: HistoryRecord['files'], id: string, time: string) => HistoryRecord['files'],
): void {
  for (const records of scopeFolders(site.machine).map((folder) => recordsIn(site.machine, folder))) {
    for (const { id, file, record } of records) {
      const files = record && change(record.files, id, record.time);
      if (!record || JSON.stringify(files) === JSON.stringify(record.files)) continue;
      if (files?.length || id === records.at(-1)?.id) {
        writePrivate(site, file, `${JSON.stringify({ ...record, files })}\n`);
      } else touching(site, file, () => site.fs.rmSync(file, { force: true }));
    }
  }
}

/** The versions that may go, the oldest first, and the objects that must stay whatever goes. */
function survey(machine: Machine): { droppable: Version[]; needed: Set<string>; settled: Version[] } {
  const [droppable, settled, needed] = [[] as Version[], [] as Version[], new Set<string | null | undefined>()];
  for (const history of scopeFolders(machine).map((folder) => historyIn(machine, folder))) {
    for (const versions of history.files.values()) {
      const [last, [first]] = [versions.at(-1), unseen(history, versions)];
      // The current version stays, as do a deleted file's last and what Revert needs.
      const kept = versions
        .slice(first ? Math.max(0, versions.indexOf(first) - 1) : 0)
        .filter((one, at, all) => (first ? at < 2 || one === last : at >= all.length - (last?.object ? 1 : 2)));
      const content = versions.findLast(({ object }) => object !== null);
      for (const { object, listedIn } of [...kept, ...(content ? [content] : [])]) needed.add(object).add(listedIn);
      needed.add(first?.was);
      droppable.push(...versions.filter((one) => !kept.includes(one) && one !== content));
      const seen = first ? versions[versions.indexOf(first) - 1] : last;
      if (seen) settled.push(seen);
    }
  }
  return {
    settled,
    droppable: droppable.sort((a, b) => a.id.localeCompare(b.id)),
    needed: new Set([...needed].filter((hash) => typeof hash === 'string')),
  };
}

function overLimits(machine: Machine, limits: typeof HISTORY_LIMITS) {
  const { droppable, needed, settled } = survey(machine);
  const stays = new Set(needed);
  let size = 0;
  const dropped = droppable.toReversed().filter(({ object, time }) => {
    const stat = object === null || stays.has(object) ? undefined : machine.disk.stat(objectPath(machine, object));
    size += stat?.kind === 'file' ? stat.size : 0;
    const goes = size > limits.bytes || machine.now() - Date.parse(time) > limits.days * DAY;
    if (!goes && object) stays.add(object);
    return goes;
  });
  return { dropped, stays, settled };
}

/** Drops the oldest versions until history is within its limits. Content that the journal needs stays. */
export async function trimHistory(site: Site, limits = HISTORY_LIMITS): Promise<void> {
  const { machine } = site;
  // Mostly there is nothing to drop, which needs no lock. The wait for one can be long, so what goes is decided after it.
  if (overLimits(machine, limits).dropped.length === 0) return;
  await withLock(site, () => {
    const { dropped, stays, settled } = overLimits(machine, limits);
    const paths = new Set(dropped.map(({ path }) => path));
    markSeen(
      site,
      settled.filter(({ path }) => paths.has(path)),
    );
    const gone = new Set(dropped.map(({ id, path }) => `${id} ${path}`));
    const hashes = new Set(dropped.flatMap(({ object, listedIn }) => [object ?? [], listedIn ?? []].flat()));
    const isGone = (object: string | null): boolean => object !== null && hashes.has(object) && !stays.has(object);
    rewriteRecords(site, (files, id) =>
      files.filter(({ path, object }) => !gone.has(`${id} ${path}`) && !isGone(object)),
    );
    const journal = journalRecords(machine);
    // What a damaged record needs can't be known.
    if (journal.some(({ record }) => !record)) return;
    const undoable = new Set(journal.flatMap(({ record }) => (record ? objectsOf(record) : [])));
    for (const hash of [...hashes].filter((one) => isGone(one) && !undoable.has(one))) {
      touching(site, objectPath(machine, hash), () => site.fs.rmSync(objectPath(machine, hash), { force: true }));
    }
  });
}
