// What the last sync left to the user, less what has been decided since.
import { exists, readText } from '../base/files';
import { stableId } from '../base/ids';
import type { Machine } from '../base/machine';
import { withLf } from '../base/text';
import type { Setup } from '../loading/setup';
import { findVersions } from './conflict-versions';
import { keptFindingsFile } from './kept-findings';
import { readSyncStatus, syncDecisionFile, type SyncConflict, type SyncStatus, type WaitingFile } from './sync-state';

/** Whether a file still has a conflict, because nobody has picked a version or rewritten the place. */
export const isConflictOpen = (conflict: SyncConflict, text: string): boolean =>
  findVersions(conflict, text) !== undefined;

/** The id of a conflict's finding. */
export const conflictIdOf = ({ path, versions }: SyncConflict): string =>
  stableId('sync-conflict', path, ...versions.map(withLf).sort());

/** A file that has the new text already needs no approval, however it got it. */
export const isStillWaiting = (machine: Machine, file: WaitingFile): boolean =>
  !exists(machine, syncDecisionFile(machine, file)) && (readText(machine, file.path) ?? null) !== file.after;

export type SyncDecisions = Pick<SyncStatus, 'conflicts' | 'waitingFiles' | 'deletions'>;

/** What the user has yet to decide. Where sync is off, it costs one look at the disk. */
export function openSyncDecisions(setup: Pick<Setup, 'machine' | 'project'>): SyncDecisions {
  const { machine } = setup;
  const { conflicts, waitingFiles, deletions } = readSyncStatus(setup);
  const isUndecided = (conflict: SyncConflict): boolean =>
    isConflictOpen(conflict, readText(machine, conflict.path) ?? '') &&
    !exists(machine, keptFindingsFile(machine, conflictIdOf(conflict)));
  return {
    conflicts: conflicts.filter(isUndecided),
    waitingFiles: waitingFiles.filter((file) => isStillWaiting(machine, file)),
    deletions,
  };
}
