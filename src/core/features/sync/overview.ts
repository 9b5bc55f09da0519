// What the views show of sync. All of it is known without asking a remote.
import * as v from 'valibot';
import { exists, listFolderSorted } from '../../base/files';
import type { Machine } from '../../base/machine';
import { jsonParser } from '../../base/stored-json';
import { stillHeldBack } from '../../checks/sync/sync-held-back';
import type { Snapshot } from '../../model/snapshot';
import { openSyncDecisions } from '../../model/sync-decisions';
import {
  readStored,
  readSyncSettings,
  readSyncStatus,
  syncFolder,
  type SyncSettings,
  type SyncStatus,
} from '../../model/sync-state';
import { syncedFoldersOf, whyStoreIsLeftToGit } from './folders';
import { describeRemote } from './names';
import { hasUnsyncedChanges } from './unsynced';

/** The state of one project's sync. Its lists hold only what the user has yet to decide. */
export interface SyncOverview extends Omit<SyncStatus, 'projects'> {
  /** Without its credentials. */
  readonly remote: string;
  /** The real paths of the folders that are synced. */
  readonly folders: readonly string[];
  readonly hasChanges: boolean;
}

/** Gives nothing where sync is off. */
export function syncOverviewOf(snapshot: Snapshot): SyncOverview | undefined {
  const settings = readSyncSettings(snapshot.setup);
  if (!settings) return undefined;
  return {
    ...readSyncStatus(snapshot.setup),
    ...openSyncDecisions(snapshot.setup),
    heldBack: stillHeldBack(snapshot),
    remote: describeRemote(settings.remote),
    folders: syncedFoldersOf(snapshot, settings, [])
      .filter((folder) => (folder.problem ?? whyStoreIsLeftToGit(snapshot.setup.machine, folder)) === undefined)
      .map(({ dir }) => dir),
    hasChanges: hasUnsyncedChanges(snapshot, settings),
  };
}

const parseRoot = jsonParser(v.object({ root: v.string() }));

/** Every project on this machine that has sync on. */
function syncedProjects(machine: Machine): { settings: SyncSettings; status: SyncStatus }[] {
  return listFolderSorted(machine, syncFolder(machine, 'projects')).flatMap(({ name }) => {
    const root = readStored(machine, syncFolder(machine, 'projects', name, 'settings.json'), parseRoot)?.root;
    if (root === undefined) return [];
    const setup = { machine, project: { root, cwd: root, checkout: undefined } };
    const settings = readSyncSettings(setup);
    return settings ? { settings, status: readSyncStatus(setup) } : [];
  });
}

/** The remotes that this machine's projects sync with, as they are stored. */
export const remotesInUse = (machine: Machine): string[] => [
  ...new Set(syncedProjects(machine).map(({ settings }) => settings.remote)),
];

/** A project that a remote has. Its name is untrusted, and the remote is without its credentials. */
export interface RemoteProject {
  readonly name: string;
  readonly remote: string;
}

/** The projects that a remote had at its latest sync, and that no folder on this machine syncs. */
export function projectsOnlyOnRemotes(machine: Machine): RemoteProject[] {
  const projects = syncedProjects(machine).sort((a, b) => (a.status.syncedAt ?? 0) - (b.status.syncedAt ?? 0));
  const here = new Set(projects.flatMap(({ settings }) => (exists(machine, settings.root) ? settings.name : [])));
  const latest = new Map(projects.map(({ settings, status }) => [describeRemote(settings.remote), status.projects]));
  return [...latest].flatMap(([remote, names]) =>
    names.filter((name) => !here.has(name)).map((name) => ({ name, remote })),
  );
}
