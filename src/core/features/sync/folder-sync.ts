// Works out what a sync does with one folder. It changes nothing.
import { decodeUtf8 } from '../../base/files';
import { stableId } from '../../base/ids';
import type { Machine } from '../../base/machine';
import type { Setup } from '../../loading/setup';
import { isConflictOpen } from '../../model/sync-decisions';
import type { SyncConflict, SyncStatus, WaitingFile } from '../../model/sync-state';
import type { FolderSides } from './folder-sides';
import { isSkipped, type SkippedNames } from './local-files';
import { lostFiles } from './lost-files';
import { mergeFolder, type FolderMerge, type FolderVersions } from './merge/merge-folder';
import { pathOf, type FolderFiles, type SyncedFolder } from './merge/synced-folder';
import { changedNames, filterByName, type FileHashes, type FolderBase } from './stored-files';
import { findUnwritable, type Unwritable } from './unwritable';

/** One folder, merged. All names are relative to it. */
export interface FolderSync
  extends FolderVersions, FolderMerge, Pick<Unwritable, 'respelled'>, Pick<SyncStatus, 'heldBack' | 'waitingFiles'> {
  readonly folder: SyncedFolder;
  readonly sides: FolderSides;
  /** The base once `files` are on this machine. */
  readonly nextBase: FolderBase;
  /** Whether a name is left as it is on both sides, and so is in none of the versions. */
  readonly isLeftAlone: (name: string) => boolean;
}

const textOf = (bytes: Uint8Array | undefined): string | null => (bytes ? decodeUtf8(bytes) : null);

const without = ({ base, local, remote }: FolderVersions, goes: (name: string) => boolean): FolderVersions => ({
  base: filterByName(base, (name) => !goes(name)),
  local: filterByName(local, (name) => !goes(name)),
  remote: filterByName(remote, (name) => !goes(name)),
});

/** The files of one side that a merge neither keeps nor renames. */
export const deletedFiles = (
  { files }: FolderMerge,
  side: FolderFiles,
  renamed: ReadonlyMap<string, string>,
): string[] => [...side.keys()].filter((name) => !files.has(name) && !renamed.has(name));

/** A file under its old and its new name, if it was renamed. What holds up one name holds up the other. */
const namesOfFile = ({ renamedHere, renamedThere }: FolderMerge, name: string): string[] =>
  [...renamedHere, ...renamedThere].find((pair) => pair.includes(name)) ?? [name];

/** Merges so that the files that were lost come back, and so do the deleted topics that are `kept`. */
function mergeVersions(setup: Setup, { folder, decided }: FolderSides, all: FolderVersions, kept: ReadonlySet<string>) {
  const first = mergeFolder(setup, folder, all, false);
  const lost = new Set(lostFiles(setup.machine, folder, all, first.renamedThere).filter((name) => !decided.has(name)));
  const versions = { ...all, base: filterByName(all.base, (name) => !lost.has(name)) };
  const merge = lost.size > 0 ? mergeFolder(setup, folder, versions, false) : first;
  if (kept.size === 0) return { versions, merge };
  const deleted = new Set([
    ...deletedFiles(merge, versions.local, merge.renamedHere),
    ...deletedFiles(merge, versions.remote, merge.renamedThere),
  ]);
  const rest = without(versions, (name) => deleted.has(name) && !kept.has(name));
  return { versions, merge: mergeFolder(setup, folder, rest, true) };
}

/** Merges again without each file that turns out not to be writable, so that one such file doesn't stop the rest. */
function mergeWritable(setup: Setup, sides: FolderSides, kept: ReadonlySet<string>) {
  const skipped: SkippedNames = new Map(sides.skipped);
  const respelled = new Map<string, string>();
  for (;;) {
    const usable = without(sides.versions, (name) => isSkipped(skipped, name));
    const { versions, merge } = mergeVersions(setup, sides, usable, kept);
    const unwritable = findUnwritable(setup.machine, sides.folder, versions.local, merge.files);
    const count = skipped.size;
    for (const [name, reason] of unwritable.skipped) {
      for (const one of namesOfFile(merge, name)) skipped.set(one, reason);
    }
    for (const [from, to] of unwritable.respelled) respelled.set(from, to);
    if (skipped.size === count) return { versions, merge, skipped, respelled };
  }
}

/** Each change that arrives for an instruction file, with the remote's versions that a decision on it takes in. */
function findWaiting(machine: Machine, sides: FolderSides, { local }: FolderVersions, merge: FolderMerge) {
  const { folder, baseHashes, remoteHashes } = sides;
  const arriving = folder.kind === 'instructions' ? changedNames(local, merge.files) : [];
  const isRenamedElsewhere = (name: string): boolean => [...merge.renamedHere].flat().includes(name);
  return arriving.map((name) => {
    // The two halves of a rename that arrives are decided one by one.
    const names = isRenamedElsewhere(name) ? [name] : namesOfFile(merge, name);
    const path = pathOf(machine, folder, name);
    const id = stableId(path, ...names.flatMap((one) => [baseHashes.get(one) ?? '', remoteHashes.get(one) ?? '']));
    const file: WaitingFile = { id, path, before: textOf(local.get(name)), after: textOf(merge.files.get(name)) };
    return { file, versions: names.map((one) => ({ id, name: one, hash: remoteHashes.get(one) })) };
  });
}

/** The conflicts that some files still have, each once. */
export function conflictsOpenIn(files: FolderFiles, all: readonly SyncConflict[]): SyncConflict[] {
  const open = new Map<string, SyncConflict>();
  for (const one of all) {
    const key = JSON.stringify([one.path, one.versions.toSorted()]);
    const text = textOf(files.get(one.path));
    if (!open.has(key) && text !== null && isConflictOpen(one, text)) open.set(key, one);
  }
  return [...open.values()];
}

/** What could make a name of the remote's lead out of its folder, or pass for a file that is there. */
const MISLEADING = /[\p{Cc}\\:]|\.\.|^\/|(?<=\/)\//gu;

/** `kept` are the topics that stay, or come back, although one side has deleted them. */
export function syncFolderOf(setup: Setup, sides: FolderSides, kept: ReadonlySet<string> = new Set()): FolderSync {
  const { machine } = setup;
  const { folder, saved, facts } = sides;
  const { versions, merge, skipped, respelled } = mergeWritable(setup, sides, kept);
  const waiting = findWaiting(machine, sides, versions, merge);
  const waitingVersions = waiting.flatMap((one) => one.versions);
  const waits = new Set(waitingVersions.map(({ name }) => name));
  const isLeftAlone = (name: string): boolean => isSkipped(skipped, name) || waits.has(name);

  // A file that couldn't come back must not count as deleted once there is room for it.
  const keepsBase = (name: string): boolean => {
    if (waits.has(name)) return versions.base.has(name);
    const mayBeThere = (): boolean =>
      ['file', 'failed'].includes(machine.disk.stat(pathOf(machine, folder, name)).kind);
    return isLeftAlone(name) && mayBeThere();
  };
  const hashes: FileHashes = new Map([
    ...filterByName(sides.baseHashes, keepsBase),
    ...filterByName(sides.remoteHashes, (name) => !isLeftAlone(name)),
  ]);
  const newName = (name: string): string => merge.renamedThere.get(name) ?? merge.renamedHere.get(name) ?? name;
  const earlier = [...facts.conflicts, ...saved.conflicts].map((one) => ({ ...one, path: newName(one.path) }));
  const conflicts = conflictsOpenIn(merge.files, [...earlier, ...merge.conflicts]);
  const shownPath = (name: string): string =>
    pathOf(machine, folder, sides.versions.local.has(name) ? name : name.replace(MISLEADING, '_'));
  return {
    ...merge,
    ...without(versions, isLeftAlone),
    files: filterByName(merge.files, (name) => !isLeftAlone(name)),
    folder,
    sides,
    conflicts,
    respelled,
    isLeftAlone,
    waitingFiles: waiting.map(({ file }) => file),
    heldBack: [...skipped].map(([name, reason]) => ({ path: shownPath(name), reason })),
    nextBase: { files: Object.fromEntries(hashes), conflicts, waiting: waitingVersions, synced: saved.synced },
  };
}

/** All files that this machine has once what arrives is written. */
export const filesAfterArrival = ({ sides, files, isLeftAlone }: FolderSync): FolderFiles =>
  new Map([...filterByName(sides.versions.local, isLeftAlone), ...files]);
