// Whether a project has changes that wait for the next sync.
import { readParsed, readText } from '../../base/files';
import type { Machine } from '../../base/machine';
import type { Snapshot } from '../../model/snapshot';
import type { SyncSettings } from '../../model/sync-state';
import { recognisedSecrets } from '../../secrets/secrets';
import { isSyncedName, syncedFoldersOf } from './folders';
import { isSkipped, listLocalFiles } from './local-files';
import { pathOf, type SyncedFolder } from './merge/synced-folder';
import { readSavedBase, textIdOf } from './stored-files';

function hasChanged(machine: Machine, settings: SyncSettings, folder: SyncedFolder): boolean {
  const { synced, isLeftToGit } = readSavedBase(machine, settings, folder);
  if (isLeftToGit) return false;
  const { names, skipped } = listLocalFiles(machine, folder);
  return [...new Set([...names, ...Object.keys(synced)])].some((name) => {
    if (isSkipped(skipped, name)) return false;
    const path = pathOf(machine, folder, name);
    const read = readParsed(machine, path, textIdOf);
    if (read.kind === 'failed' || (read.kind === 'read' ? read.value : undefined) === synced[name]) return false;
    return isSyncedName(folder, name) && recognisedSecrets(readText(machine, path) ?? '').length === 0;
  });
}

/**
 * Whether a file was written or deleted since the last sync that finished. One that is held back doesn't count until it
 * is redacted. It runs no git, and reads only the files that have changed since its last call.
 */
export const hasUnsyncedChanges = (snapshot: Snapshot, settings: SyncSettings): boolean =>
  syncedFoldersOf(snapshot, settings, []).some((folder) => hasChanged(snapshot.setup.machine, settings, folder));
