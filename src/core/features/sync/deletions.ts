// A sync that would delete many topics asks first.
import { INDEX_FILE_NAME } from '../../loading/places';
import type { Setup } from '../../loading/setup';
import { readArchiveEntries } from '../../model/archived-entries';
import type { SyncStatus } from '../../model/sync-state';
import type { FolderSync } from './folder-sync';
import { pathOf, type FolderFiles } from './folders';

export const MAX_DELETIONS_WITHOUT_ASKING = 5;

/** The topics of one side that the merge neither keeps nor renames. */
export const deletedTopics = (
  { files }: FolderSync,
  side: FolderFiles,
  renamed: ReadonlyMap<string, string>,
): string[] => [...side.keys()].filter((name) => name !== INDEX_FILE_NAME && !files.has(name) && !renamed.has(name));

/** What a sync would delete. A topic that the user has pruned on this machine was decided on then, and doesn't count. */
export function deletionsOf({ machine }: Setup, sync: FolderSync): SyncStatus['deletions'] {
  const pathsOf = (names: readonly string[]): string[] => names.map((name) => pathOf(machine, sync.folder, name));
  const here = pathsOf(deletedTopics(sync, sync.local, sync.renamedHere));
  const there = pathsOf(deletedTopics(sync, sync.remote, sync.renamedThere));
  const archived = there.length > 0 ? readArchiveEntries(machine) : [];
  const pruned = new Set(
    archived.flatMap(({ origin }) => (origin.kind === 'topic' ? machine.disk.realPath(origin.path) : [])),
  );
  return [
    ...here.map((path) => ({ path, isHere: true })),
    ...there.filter((path) => !pruned.has(path)).map((path) => ({ path, isHere: false })),
  ];
}
