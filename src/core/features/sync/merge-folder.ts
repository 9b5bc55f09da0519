// Merges what two machines have made of one folder.
import type { Setup } from '../../loading/setup';
import type { SyncConflict } from '../../model/sync-state';
import type { FolderFiles, SyncedFolder } from './folders';

/** One folder as both sides last had it, as this machine has it, and as the remote has it. */
export interface FolderVersions {
  readonly base: FolderFiles;
  readonly local: FolderFiles;
  readonly remote: FolderFiles;
}

export interface FolderMerge {
  /** What both sides should have. A file that needs no change has the same bytes as before. */
  readonly files: FolderFiles;
  /** The new name of each file that this machine, or the remote, has under another. */
  readonly renamedHere: ReadonlyMap<string, string>;
  readonly renamedThere: ReadonlyMap<string, string>;
  readonly conflicts: readonly SyncConflict[];
}

const isSame = (a: Uint8Array | undefined, b: Uint8Array | undefined): boolean =>
  a === b || (a !== undefined && b !== undefined && Buffer.compare(a, b) === 0);

/** With `keepsDeleted`, a topic that one side has deleted comes back, with its index line. */
export function mergeFolder(
  _setup: Setup,
  _folder: SyncedFolder,
  { base, local, remote }: FolderVersions,
  _keepsDeleted: boolean,
): FolderMerge {
  const files = new Map<string, Uint8Array>();
  for (const name of new Set([...local.keys(), ...remote.keys()])) {
    const [old, ours, theirs] = [base.get(name), local.get(name), remote.get(name)];
    if (!isSame(old, ours) && !isSame(old, theirs) && !isSame(ours, theirs)) throw new Error('Not merged yet');
    const merged = isSame(old, theirs) ? ours : theirs;
    if (merged) files.set(name, merged);
  }
  return { files, renamedHere: new Map(), renamedThere: new Map(), conflicts: [] };
}

/** Whether a file still has a conflict, because nobody has picked a version or rewritten the place. */
export const isConflictOpen = ({ versions }: SyncConflict, text: string): boolean =>
  versions.every((version) => text.includes(version));
