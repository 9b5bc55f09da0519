// Works out what a sync does with all folders of a project. It changes nothing.
import type { Snapshot } from '../../model/snapshot';
import { applyDeletionAnswer, type AnsweredSyncs, type DeletionAnswer } from './deletions';
import { readFolderSides, type SyncInput } from './folder-sides';
import { syncFolderOf } from './folder-sync';
import { syncedFoldersOf, whyStoreIsLeftToGit } from './folders';
import { type SyncedFolder } from './merge/synced-folder';

/** Every folder of a project, merged with the remote's. */
export interface ProjectMerge extends AnsweredSyncs {
  readonly snapshot: Snapshot;
  /** The stores that sync leaves alone, each with words that follow "since". */
  readonly leftToGit: readonly { readonly folder: SyncedFolder; readonly reason: string }[];
}

export function mergeProject(input: SyncInput, answer: DeletionAnswer): ProjectMerge {
  const { snapshot, settings, remote } = input;
  const { setup } = snapshot;
  const folders = syncedFoldersOf(snapshot, settings, [...remote.hashes.keys()]);
  const leftToGit = folders.flatMap((folder) => {
    const reason = whyStoreIsLeftToGit(setup.machine, folder);
    return reason === undefined ? [] : { folder, reason };
  });
  const merged = folders
    .filter((folder) => !leftToGit.some((one) => one.folder === folder))
    .map((folder) => syncFolderOf(setup, readFolderSides(input, folder)));
  return { snapshot, leftToGit, ...applyDeletionAnswer(setup, merged, answer) };
}
