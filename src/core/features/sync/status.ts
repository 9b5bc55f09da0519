// What a sync leaves to the user, as the status records it.
import { decodeUtf8 } from '../../base/files';
import { findStoreByFolder } from '../../model/snapshot';
import type { SyncStatus } from '../../model/sync-state';
import { conflictsOpenIn, filesAfterArrival } from './folder-sync';
import { parseProjectFile, PROJECT_FILE } from './layout';
import type { ProjectMerge } from './merge-project';
import { pathOf } from './merge/synced-folder';
import type { Outgoing } from './outgoing';
import type { RemoteFiles } from './stored-files';

export function projectNamesOn({ hashes, read }: RemoteFiles): string[] {
  const own = [...hashes].filter(([path]) => path.startsWith('projects/') && path.split('/')[2] === PROJECT_FILE);
  const files = read(own.map(([, hash]) => hash));
  return [...files.values()].flatMap((bytes) => parseProjectFile({ text: decodeUtf8(bytes) })?.name ?? []);
}

/** The `earlier` status, brought up to date with a merge. It keeps what it said of the stores that wait for an answer. */
export function statusAfterMerge(earlier: SyncStatus, merged: ProjectMerge, outgoing: readonly Outgoing[]): SyncStatus {
  const { snapshot, syncs, waiting, leftToGit, deletions } = merged;
  const { machine } = snapshot.setup;
  const waits = ({ path }: { path: string }): boolean =>
    waiting.some(({ folder }) => machine.paths.within(path, folder.dir));
  // A subagent's store is often committed, but the user expects auto memory to be synced.
  const tracked = leftToGit.filter(({ folder }) => findStoreByFolder(snapshot, folder.dir)?.kind === 'auto');
  const conflicts = syncs.flatMap((sync) => {
    const open = conflictsOpenIn(filesAfterArrival(sync), [...sync.conflicts, ...sync.sides.facts.conflicts]);
    return open.map((one) => ({ ...one, path: pathOf(machine, sync.folder, one.path) }));
  });
  return {
    ...earlier,
    deletions,
    heldBack: [
      ...tracked.map(({ folder, reason }) => ({ path: folder.dir, reason })),
      ...outgoing.flatMap(({ sync, heldBack }) => [...sync.heldBack, ...heldBack]),
      ...earlier.heldBack.filter(waits),
    ],
    conflicts: [...conflicts, ...earlier.conflicts.filter(waits)],
    waitingFiles: syncs.flatMap(({ waitingFiles }) => waitingFiles),
  };
}
