// Whether a project has changes that wait for the next sync.
import type { Snapshot } from '../../model/snapshot';
import { readStored, readSyncStatus, type SyncSettings } from '../../model/sync-state';
import { pathOf, readLocalFiles, syncedFoldersOf } from './folders';
import { baseFile, blobHashOf, parseBase } from './stored-files';

/** Whether a file was written or deleted since the last sync that finished. A file that is held back doesn't count. */
export function hasUnsyncedChanges(snapshot: Snapshot, settings: SyncSettings): boolean {
  const { machine } = snapshot.setup;
  const heldBack = new Set(readSyncStatus(snapshot.setup).heldBack.map(({ path }) => path));
  return syncedFoldersOf(snapshot, settings, []).some((folder) => {
    const base = readStored(machine, baseFile(machine, settings, folder), parseBase);
    const synced = new Map(Object.entries(base?.pushed?.files ?? base?.files ?? {}));
    const now = new Map([...readLocalFiles(machine, folder).files].map(([name, bytes]) => [name, blobHashOf(bytes)]));
    return [...synced.keys(), ...now.keys()].some(
      (name) => synced.get(name) !== now.get(name) && !heldBack.has(pathOf(machine, folder, name)),
    );
  });
}
