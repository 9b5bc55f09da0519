import { join } from 'node:path';
import { decodeUtf8, listFilesRecursively, readBytes } from '../../core/base/files';
import type { Machine } from '../../core/base/machine';
import { contentPathForHash, savedContentsFolder } from '../../core/base/objects';
import { DAY_MS } from '../../core/base/words';
import { unseenVersions } from '../../core/features/history/changes';
import { journalPath } from '../../core/features/history/journal-records';
import {
  historyFolder,
  historyRecordsIn,
  historyScopeFolders,
  readHistoryFolder,
  type FileVersion,
  type HistoryRecord,
} from '../../core/features/history/records';
import { withLock } from '../state/state-folder';
import { withWriteError, writePrivateFile, type WriteContext } from '../state/write-context';
import { markVersionsSeen } from './history';

const HISTORY_LIMITS = { days: 90, bytes: 100 * 1024 * 1024 };

/**
 * Replaces the files of each history record with what `change` returns. A record that is left with none is deleted,
 * unless it is its scope's last.
 */
export function rewriteHistoryRecords(
  context: WriteContext,
  change: (record: HistoryRecord, id: string) => HistoryRecord['files'],
): void {
  for (const records of historyScopeFolders(context.machine).map((folder) =>
    historyRecordsIn(context.machine, folder),
  )) {
    for (const { id, file, record } of records) {
      const files = record && change(record, id);
      if (!record || JSON.stringify(files) === JSON.stringify(record.files)) continue;
      if (files?.length || id === records.at(-1)?.id) {
        writePrivateFile(context, file, `${JSON.stringify({ ...record, files })}\n`);
      } else withWriteError(context, file, () => context.fs.rmSync(file, { force: true }));
    }
  }
}

/** A version's age counts from when the next one replaced it. */
type ReplacedVersion = FileVersion & { readonly replaced: string };

/**
 * The versions of one file that always stay. The current one does. If there are unseen changes, so do the first two
 * that Revert needs. Otherwise a deleted file also keeps the version before its deletion.
 */
function keptVersions(versions: readonly FileVersion[], firstUnseen: FileVersion | undefined): FileVersion[] {
  const last = versions.at(-1);
  if (!firstUnseen) return versions.slice(last?.object ? -1 : -2);
  const lastSeen = Math.max(0, versions.indexOf(firstUnseen) - 1);
  return versions.slice(lastSeen).filter((one, at) => at < 2 || one === last);
}

/** The versions that may go, in the order in which they were replaced, and the objects that must stay whatever goes. */
function classifyVersions(machine: Machine): {
  droppable: ReplacedVersion[];
  needed: Set<string>;
  settled: FileVersion[];
} {
  const droppable: ReplacedVersion[] = [];
  const settled: FileVersion[] = [];
  const needed = new Set<string | null | undefined>();
  for (const history of historyScopeFolders(machine).map((folder) => readHistoryFolder(machine, folder))) {
    for (const versions of history.files.values()) {
      const last = versions.at(-1);
      const [firstUnseen] = unseenVersions(history, versions);
      const kept = keptVersions(versions, firstUnseen);
      const content = versions.findLast(({ object }) => object !== null);
      for (const { object, listedIn } of [...kept, ...(content ? [content] : [])]) needed.add(object).add(listedIn);
      needed.add(firstUnseen?.was);
      for (const [at, one] of versions.entries()) {
        if (!kept.includes(one) && one !== content) {
          droppable.push({ ...one, replaced: (versions[at + 1] ?? one).time });
        }
      }
      const seen = firstUnseen ? versions[versions.indexOf(firstUnseen) - 1] : last;
      if (seen) settled.push(seen);
    }
  }
  return {
    settled,
    droppable: droppable.sort((a, b) => a.replaced.localeCompare(b.replaced) || a.id.localeCompare(b.id)),
    needed: new Set([...needed].filter((hash) => typeof hash === 'string')),
  };
}

function overLimits(machine: Machine, limits: typeof HISTORY_LIMITS) {
  const { droppable, needed, settled } = classifyVersions(machine);
  const stays = new Set(needed);
  let size = 0;
  const dropped = droppable.toReversed().filter(({ object, replaced }) => {
    const stat =
      object === null || stays.has(object) ? undefined : machine.disk.stat(contentPathForHash(machine, object));
    size += stat?.kind === 'file' ? stat.size : 0;
    const goes = size > limits.bytes || machine.now() - Date.parse(replaced) > limits.days * DAY_MS;
    if (!goes && object) stays.add(object);
    return goes;
  });
  return { dropped, stays, settled };
}

/** A SHA-256 hash in hexadecimal, which is how a record names a saved content. */
const OBJECT_HASH = /\b[\da-f]{64}\b/g;

/**
 * The objects that these records name, even a damaged one. Gives nothing if one can't be read, since it may name any.
 */
function namedIn(machine: Machine, records: readonly string[]): Set<string> | undefined {
  const named = new Set<string>();
  for (const file of records) {
    const read = readBytes(machine, file, Infinity);
    if (read.kind === 'failed') return undefined;
    if (read.kind === 'read') for (const hash of decodeUtf8(read.value).match(OBJECT_HASH) ?? []) named.add(hash);
  }
  return new Set([...named].map((hash) => contentPathForHash(machine, hash)));
}

/**
 * The JSON files below a folder. A folder that can't be listed is returned in their place, so that reading it fails.
 */
function recordFiles(machine: Machine, folder: string): string[] {
  const items = machine.disk.list(folder);
  if ('kind' in items) return [folder];
  return items.flatMap(({ name, kind }) => {
    if (kind === 'folder') return recordFiles(machine, join(folder, name));
    return kind === 'file' && name.endsWith('.json') ? join(folder, name) : [];
  });
}

/**
 * What a process left when it was killed: copies that no record names, and temporary files. They expire like versions.
 */
function expiredLeftovers(machine: Machine, days: number): string[] {
  const isOld = (file: string): boolean => {
    const stat = machine.disk.stat(file);
    return stat.kind === 'file' && machine.now() - stat.modified > days * DAY_MS;
  };
  const old = listFilesRecursively(machine, savedContentsFolder(machine)).filter(isOld);
  if (old.length === 0) return [];
  const folders = [journalPath(machine, ''), historyFolder(machine)];
  const named = namedIn(
    machine,
    folders.flatMap((folder) => recordFiles(machine, folder)),
  );
  return named ? old.filter((file) => !named.has(file)) : [];
}

/** Drops the oldest versions until history is within its limits. Content that the journal needs stays. */
export async function trimHistory(context: WriteContext, limits = HISTORY_LIMITS): Promise<void> {
  const { machine } = context;
  // Usually there is nothing to drop, and we skip the lock. The wait for it can be long, so we then decide again.
  if (overLimits(machine, limits).dropped.length === 0 && expiredLeftovers(machine, limits.days).length === 0) return;
  await withLock(context, () => {
    const { dropped, stays, settled } = overLimits(machine, limits);
    const paths = new Set(dropped.map(({ path }) => path));
    markVersionsSeen(
      context,
      settled.filter(({ path }) => paths.has(path)),
    );
    const gone = new Set(dropped.map(({ id, path }) => `${id} ${path}`));
    const hashes = new Set(dropped.flatMap(({ object, listedIn }) => [object ?? [], listedIn ?? []].flat()));
    const isGone = (object: string | null): boolean => object !== null && hashes.has(object) && !stays.has(object);
    rewriteHistoryRecords(context, ({ files }, id) =>
      files.filter(({ path, object }) => !gone.has(`${id} ${path}`) && !isGone(object)),
    );
    const undoable = namedIn(machine, recordFiles(machine, journalPath(machine, '')));
    const unneeded = [...hashes].filter(isGone).map((hash) => contentPathForHash(machine, hash));
    const files = undoable ? unneeded.filter((file) => !undoable.has(file)) : [];
    for (const file of [...files, ...expiredLeftovers(machine, limits.days)]) {
      withWriteError(context, file, () => context.fs.rmSync(file, { force: true, recursive: true }));
    }
  });
}
