// A sync that would delete many topics asks first.
import { INDEX_FILE_NAME } from '../../loading/places';
import type { Setup } from '../../loading/setup';
import type { SyncStatus } from '../../model/sync-state';
import { deletedFiles, syncFolderOf, type FolderSync } from './folder-sync';
import { nameOf } from './folders';
import { prunedPaths } from './lost-files';
import { pathOf } from './merge/synced-folder';

const MAX_DELETIONS_WITHOUT_ASKING = 5;

type Deletions = SyncStatus['deletions'];

/** The paths of the topics that a sync deletes on this machine. */
export const pathsDeletedHere = ({ machine }: Setup, sync: FolderSync): string[] =>
  deletedFiles(sync, sync.local, sync.renamedHere)
    .filter((name) => name !== INDEX_FILE_NAME)
    .map((name) => pathOf(machine, sync.folder, name));

/** What a sync would delete. A topic that the user has pruned on this machine was decided on then, and doesn't count. */
function deletionsOf(setup: Setup, sync: FolderSync): Deletions {
  if (sync.folder.kind !== 'store') return [];
  const there = deletedFiles(sync, sync.remote, sync.renamedThere).map((name) =>
    pathOf(setup.machine, sync.folder, name),
  );
  const pruned = there.length > 0 ? prunedPaths(setup.machine) : new Set();
  return [
    ...pathsDeletedHere(setup, sync).map((path) => ({ path, isHere: true })),
    ...there.filter((path) => !pruned.has(path)).map((path) => ({ path, isHere: false })),
  ];
}

/** What the user has said of the deletions, and what this sync has deleted so far. */
export interface DeletionAnswer {
  readonly choice: 'delete' | 'keep' | undefined;
  /** The deletions that the choice is about. Without them, it is about all. */
  readonly shown: Deletions | undefined;
  /** How many topics were deleted here before another machine's push made the sync merge again. */
  readonly deletedSoFar: number;
}

/** The folders that go ahead, and those that wait for an answer on their `deletions`. */
export interface AnsweredSyncs {
  readonly syncs: readonly FolderSync[];
  readonly waiting: readonly FolderSync[];
  readonly deletions: Deletions;
}

export function applyDeletionAnswer(
  setup: Setup,
  merged: readonly FolderSync[],
  answer: DeletionAnswer,
): AnsweredSyncs {
  const shown = answer.shown && new Set(answer.shown.map(({ path }) => path));
  const isAnswered = ({ path }: Deletions[number]): boolean =>
    answer.choice !== undefined && (shown?.has(path) ?? true);
  const all = merged.map((sync) => {
    const deletions = deletionsOf(setup, sync);
    const kept = answer.choice === 'keep' ? deletions.filter(isAnswered) : [];
    if (kept.length === 0) return { sync, deletions };
    const names = new Set(kept.map(({ path }) => nameOf(setup.machine, sync.folder, path)));
    return { sync: syncFolderOf(setup, sync.sides, names), deletions: deletions.filter((one) => !isAnswered(one)) };
  });
  const deletions = all.flatMap((one) => one.deletions);
  const asks = deletions.length + answer.deletedSoFar > MAX_DELETIONS_WITHOUT_ASKING && !deletions.every(isAnswered);
  const waiting = asks ? all.filter((one) => one.deletions.length > 0) : [];
  return {
    syncs: all.filter((one) => !waiting.includes(one)).map(({ sync }) => sync),
    waiting: waiting.map(({ sync }) => sync),
    deletions: asks ? deletions : [],
  };
}
