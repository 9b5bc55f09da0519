// What a sync sends. A file with a secret is held back, so that no commit ever has it.
import { encodeUtf8 } from '../../base/files';
import type { Machine } from '../../base/machine';
import { INDEX_FILE_NAME } from '../../loading/places';
import type { HeldBackFile, SyncConflict, SyncStatus } from '../../model/sync-state';
import { readableText, type SecretFinder } from './find-secret';
import { conflictsOpenIn, type FolderSync } from './folder-sync';
import { pathOf, whyNameIsNotSynced, type FolderFiles } from './folders';
import { FACTS_FILE, serializeForRemote, type FolderFacts } from './layout';
import { isSameBytes } from './merge-file';
import { indexWithoutHeldBack } from './outgoing-index';
import { blobHashOf, changedNames, type FileHashes } from './stored-files';

/** New bytes for files on the remote, by their paths there. A file without bytes is removed. */
export type RemoteChanges = ReadonlyMap<string, Uint8Array | undefined>;

/** What the remote gets of one folder, and what it doesn't. */
export interface Outgoing extends Pick<SyncStatus, 'heldBack'> {
  readonly sync: FolderSync;
  readonly changes: RemoteChanges;
  /** The folder's base once the remote has the changes. */
  readonly base: FileHashes;
}

type Reason = Omit<HeldBackFile, 'path'>;

function whyHeldBack(
  { folder }: FolderSync,
  findSecret: SecretFinder,
  name: string,
  bytes: Uint8Array,
): Reason | undefined {
  const inName = findSecret(name) ?? findSecret(folder.prefix.slice(folder.prefix.lastIndexOf('/') + 1));
  if (inName) return { reason: `its name holds what looks like ${inName}` };
  const inText = findSecret(readableText(bytes));
  if (inText) return { reason: `it holds what looks like ${inText}`, holdsSecret: true };
  const reason = whyNameIsNotSynced(folder, name);
  return reason === undefined ? undefined : { reason };
}

/** The files that the remote should have, and the reason for each that is held back. */
function filesForRemote(machine: Machine, sync: FolderSync, findSecret: SecretFinder) {
  const { remote, renamedThere } = sync;
  const files = new Map(sync.files);
  const reasons = new Map<string, Reason>();
  function leaveAsItIs(name: string): void {
    const theirs = remote.get(name);
    if (theirs) files.set(name, theirs);
    else files.delete(name);
  }
  function check(name: string): void {
    const bytes = files.get(name);
    const reason = bytes && !isSameBytes(bytes, remote.get(name)) && whyHeldBack(sync, findSecret, name, bytes);
    if (!reason) return;
    reasons.set(name, reason);
    leaveAsItIs(name);
  }

  const changed = changedNames(remote, files);
  for (const name of changed) if (name !== INDEX_FILE_NAME) check(name);
  const index = changed.includes(INDEX_FILE_NAME) && files.get(INDEX_FILE_NAME);
  if (index && reasons.size + sync.heldBack.length > 0) {
    const isHeldBack = (name: string): boolean => reasons.has(name) || sync.isLeftAlone(name);
    files.set(INDEX_FILE_NAME, indexWithoutHeldBack(machine, sync, index, isHeldBack));
  }
  check(INDEX_FILE_NAME);

  // The remote keeps its index while ours is held back, so each topic must stay where that index has it.
  const keepsIndex = reasons.has(INDEX_FILE_NAME);
  for (const [from, to] of renamedThere) if (keepsIndex || !files.has(to)) [from, to].forEach(leaveAsItIs);
  if (keepsIndex) changed.filter((name) => !sync.files.has(name)).forEach(leaveAsItIs);
  return { files, reasons };
}

/** The remote only records a conflict that its own files have. A version that isn't in them could hold a secret. */
function conflictsForRemote(sync: FolderSync, files: FolderFiles, findSecret: SecretFinder): SyncConflict[] {
  const theirs = sync.sides.facts.conflicts;
  const isFit = (one: SyncConflict): boolean =>
    theirs.includes(one) || one.versions.every((version) => findSecret(version.replaceAll('\0', '')) === undefined);
  return [
    ...theirs.filter(({ path }) => sync.isLeftAlone(path)),
    ...conflictsOpenIn(files, [...theirs, ...sync.conflicts]).filter(isFit),
  ];
}

/** Call it after what arrives has been written, since it takes each file's time from the disk. */
export function outgoingOf(machine: Machine, sync: FolderSync, findSecret: SecretFinder): Outgoing {
  const { folder, remote, sides } = sync;
  const { files, reasons } = filesForRemote(machine, sync, findSecret);
  const sent = new Map(changedNames(remote, files).map((name) => [name, files.get(name)]));

  const base = new Map(Object.entries(sync.nextBase.files));
  const modified = new Map(Object.entries(sides.facts.modified));
  for (const [name, bytes] of sent) {
    const stat = machine.disk.stat(pathOf(machine, folder, name));
    if (bytes) base.set(name, blobHashOf(bytes));
    else base.delete(name);
    if (bytes && stat.kind === 'file') modified.set(name, Math.round(stat.modified));
    else modified.delete(name);
  }
  const conflicts = conflictsForRemote(sync, files, findSecret);
  const old = sides.facts.conflicts;
  const hasSameConflicts = conflicts.length === old.length && conflicts.every((one) => old.includes(one));
  if (sent.size > 0 || !hasSameConflicts) {
    const facts: FolderFacts = { modified: Object.fromEntries(modified), conflicts };
    sent.set(FACTS_FILE, encodeUtf8(serializeForRemote(facts)));
  }
  return {
    sync,
    base,
    changes: new Map([...sent].map(([name, bytes]) => [`${folder.prefix}/${name}`, bytes])),
    heldBack: [...reasons].map(([name, reason]) => ({ path: pathOf(machine, folder, name), ...reason })),
  };
}
