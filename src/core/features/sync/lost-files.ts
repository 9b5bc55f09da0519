// Tells files that were lost on this machine from those that somebody deleted. A lost file comes back from the remote.
import { decodeUtf8 } from '../../base/files';
import { hashOf } from '../../base/ids';
import type { Machine } from '../../base/machine';
import { INDEX_FILE_NAME } from '../../loading/places';
import { readFrontmatter } from '../../markdown/frontmatter';
import { readArchiveEntries } from '../../model/archived-entries';
import { journalRecords, storedContentHash } from '../history/journal-records';
import { GLOBAL_FILE_NAME } from './folders';
import type { FolderVersions } from './merge/merge-folder';
import { pathOf, type SyncedFolder } from './merge/synced-folder';
import { changedNames } from './stored-files';

/** The real paths of the topics that are in this machine's archive. */
export const prunedPaths = (machine: Machine): Set<string> =>
  new Set(
    readArchiveEntries(machine).flatMap(({ origin }) =>
      origin.kind === 'topic' ? machine.disk.realPath(origin.path) : [],
    ),
  );

const isBlankFile = (bytes: Uint8Array): boolean => decodeUtf8(bytes).replaceAll('\0', '').trim() === '';

/** Whether our latest edit of a file gave it these bytes, as a prune of the last entry does to an index. */
function isOwnEdit(machine: Machine, path: string, bytes: Uint8Array): boolean {
  const latest = journalRecords(machine)
    .flatMap(({ record }) => record ?? [])
    .sort((a, b) => a.time.localeCompare(b.time))
    .flatMap(({ changes }) => changes)
    .findLast((change) => change.path === path);
  return latest !== undefined && storedContentHash(latest.after) === hashOf(bytes);
}

/** The files that have lost all their text, as after a crash, or in the middle of another program's write. */
function emptiedFiles(machine: Machine, folder: SyncedFolder, { base, local }: FolderVersions): string[] {
  return changedNames(base, local).filter((name) => {
    const now = local.get(name);
    return now !== undefined && isBlankFile(now) && !isOwnEdit(machine, pathOf(machine, folder, name), now);
  });
}

const linesOfBody = (bytes: Uint8Array): string[] =>
  readFrontmatter(decodeUtf8(bytes))
    .body.split('\n')
    .flatMap((line) => line.trim() || []);

/** Whether a topic still has half of its lines. After a wipe, Claude may give a new topic the name of an old one. */
function hasSurvived(old: Uint8Array, now: Uint8Array | undefined): boolean {
  if (!now) return false;
  const text = decodeUtf8(now);
  const lines = linesOfBody(old);
  return lines.filter((line) => text.includes(line)).length * 2 >= lines.length;
}

/** Whether no file is left in the subfolder that a file was in. */
function isSubfolderGone({ local }: FolderVersions, name: string): boolean {
  const subfolder = name.slice(0, name.lastIndexOf('/') + 1);
  return subfolder !== '' && ![...local.keys()].some((other) => other.startsWith(subfolder));
}

function lostInStore(machine: Machine, folder: SyncedFolder, versions: FolderVersions, missing: readonly string[]) {
  const { base, local } = versions;
  const pruned = missing.length > 0 ? prunedPaths(machine) : new Set();
  const gone = missing.filter((name) => name !== INDEX_FILE_NAME && !pruned.has(pathOf(machine, folder, name)));
  const hasOldTopic = (): boolean =>
    [...base].some(([name, bytes]) => name !== INDEX_FILE_NAME && hasSurvived(bytes, local.get(name)));
  if (gone.length > 0 && !hasOldTopic()) return [...missing, ...local.keys()];

  const inLostFolders = gone.filter((name) => isSubfolderGone(versions, name));
  const emptied = emptiedFiles(machine, folder, versions);
  if (!local.has(INDEX_FILE_NAME) || emptied.includes(INDEX_FILE_NAME)) {
    return [INDEX_FILE_NAME, ...emptied, ...inLostFolders];
  }
  const [before = '', now = ''] = [base, local].map((side) => decodeUtf8(side.get(INDEX_FILE_NAME) ?? Buffer.of()));
  // Whoever took a topic's line out of the index meant to delete it.
  return [...emptied, ...inLostFolders.filter((name) => !before.includes(name) || now.includes(name))];
}

/**
 * The files of the base that went with their whole store or subfolder, those of a store that were emptied, and an
 * index or a global CLAUDE.md that is missing. A store counts as wiped if none of its old topics is left, unless the user
 * pruned them.
 */
export function lostFiles(
  machine: Machine,
  folder: SyncedFolder,
  versions: FolderVersions,
  renamed: ReadonlyMap<string, string>,
): string[] {
  const { base, local } = versions;
  const missing = [...base.keys()].filter((name) => !local.has(name) && !renamed.has(name));
  if (local.size === 0) return missing;
  if (folder.kind === 'store') return lostInStore(machine, folder, versions, missing).filter((name) => base.has(name));
  return missing.filter((name) => name === GLOBAL_FILE_NAME || isSubfolderGone(versions, name));
}
