// Works out what a sync does with one folder. It changes nothing.
import { decodeUtf8, exists } from '../../base/files';
import { stableId } from '../../base/ids';
import { INDEX_FILE_NAME } from '../../loading/places';
import type { Snapshot } from '../../model/snapshot';
import {
  syncDecisionFile,
  type SyncConflict,
  type SyncSettings,
  type SyncStatus,
  type WaitingFile,
} from '../../model/sync-state';
import { isSyncedName, pathOf, readLocalFiles, type FolderFiles, type SyncedFolder } from './folders';
import { FACTS_FILE, parseFactsFile, type FolderFacts } from './layout';
import { isConflictOpen, mergeFolder, type FolderMerge, type FolderVersions } from './merge-folder';
import { blobHashOf, readBase, type FileHashes, type RemoteFiles } from './stored-files';

/** What the sync of each folder works from. */
export interface SyncInput {
  readonly snapshot: Snapshot;
  readonly settings: SyncSettings;
  readonly remote: RemoteFiles;
}

/** One folder, merged. All names are relative to it. */
export interface FolderSync extends FolderVersions, FolderMerge, Pick<SyncStatus, 'heldBack' | 'waitingFiles'> {
  readonly folder: SyncedFolder;
  readonly facts: FolderFacts;
  /** The base once `files` are on this machine. */
  readonly nextBase: FileHashes;
  /** Whether a name is left as it is on both sides, and so is in none of the versions. */
  readonly isLeftAlone: (name: string) => boolean;
}

const textOf = (bytes: Uint8Array | undefined): string | null => (bytes ? decodeUtf8(bytes) : null);

export const isSameFile = (a: Uint8Array | undefined, b: Uint8Array | undefined): boolean =>
  a === b || (a !== undefined && b !== undefined && Buffer.compare(a, b) === 0);

const filtered = <T>(all: Iterable<[string, T]>, isWanted: (name: string) => boolean): Map<string, T> =>
  new Map([...all].filter(([name]) => isWanted(name)));

function within<T>({ prefix }: SyncedFolder, all: Iterable<[string, T]>): Map<string, T> {
  const own = [...all].filter(([path]) => path.startsWith(`${prefix}/`));
  return new Map(own.map(([path, value]) => [path.slice(prefix.length + 1), value]));
}

/** Git is only asked for what this machine doesn't have, so a sync with nothing to do reads no topic from it. */
function readVersions(remote: RemoteFiles, base: FileHashes, local: FolderFiles, theirs: FileHashes): FolderVersions {
  const known = new Map([...local.values()].map((bytes) => [blobHashOf(bytes), bytes]));
  const read = remote.read([...base.values(), ...theirs.values()].filter((hash) => !known.has(hash)));
  const filesWith = (hashes: FileHashes): FolderFiles =>
    new Map(
      [...hashes].flatMap(([name, hash]) => {
        const bytes = known.get(hash) ?? read.get(hash);
        return bytes ? [[name, bytes] as const] : [];
      }),
    );
  return { base: filesWith(base), local, remote: filesWith(theirs) };
}

/** Names one change that the remote has for an instruction file. */
const waitingIdOf = (path: string, base: string | undefined, theirs: string | undefined): string =>
  stableId(path, base ?? '', theirs ?? '');

/** A missing store is not a deletion, and neither is a missing index. A change that the user has decided on is merged. */
function baseToMergeFrom(
  { snapshot }: SyncInput,
  folder: SyncedFolder,
  stored: FileHashes,
  local: FolderFiles,
  theirs: FileHashes,
): FileHashes {
  const { machine } = snapshot.setup;
  if (local.size === 0 || theirs.size === 0) return new Map();
  if (folder.kind === 'store') {
    const hasIndexes = local.has(INDEX_FILE_NAME) && theirs.has(INDEX_FILE_NAME);
    return filtered(stored, (name) => name !== INDEX_FILE_NAME || hasIndexes);
  }
  const base = new Map(stored);
  for (const name of new Set([...stored.keys(), ...theirs.keys()])) {
    const hash = theirs.get(name);
    const id = waitingIdOf(pathOf(machine, folder, name), stored.get(name), hash);
    if (!exists(machine, syncDecisionFile(machine, { id }))) continue;
    if (hash === undefined) base.delete(name);
    else base.set(name, hash);
  }
  return base;
}

function openConflicts(all: readonly SyncConflict[], { files, renamedThere }: FolderMerge): SyncConflict[] {
  const current = all.map((one) => ({ ...one, path: renamedThere.get(one.path) ?? one.path }));
  const open = current.filter((one) => isConflictOpen(one, textOf(files.get(one.path)) ?? ''));
  return [...new Map(open.map((one) => [JSON.stringify([one.path, one.versions.toSorted()]), one])).values()];
}

export function syncFolderOf(input: SyncInput, folder: SyncedFolder, keepsDeleted: boolean): FolderSync {
  const {
    snapshot: { setup },
    settings,
    remote,
  } = input;
  const { machine } = setup;
  const stored = readBase(machine, settings, folder, remote);
  const storedHashes = new Map(Object.entries(stored.files));
  const onRemote = within(folder, remote.hashes);
  const { files, skipped: skippedHere } = readLocalFiles(machine, folder);
  const skipped = new Map(skippedHere);
  for (const name of within(folder, remote.unusable.entries()).keys())
    skipped.set(name, 'the remote has a link or too large a file there');
  const isSkipped = (name: string): boolean =>
    !isSyncedName(folder, name) || [...skipped.keys()].some((one) => one === '' || `${name}/`.startsWith(`${one}/`));

  const local = filtered(files, (name) => !isSkipped(name));
  const theirs = filtered(onRemote, (name) => !isSkipped(name));
  const base = baseToMergeFrom(
    input,
    folder,
    filtered(storedHashes, (name) => !isSkipped(name)),
    local,
    theirs,
  );
  const versions = readVersions(remote, base, local, theirs);
  const merge = mergeFolder(setup, folder, versions, keepsDeleted);

  const arriving = [...new Set([...local.keys(), ...merge.files.keys()])].filter(
    (name) => !isSameFile(local.get(name), merge.files.get(name)),
  );
  const waiting = new Set(folder.kind === 'instructions' ? arriving : []);
  const waitingFiles = [...waiting].map((name): WaitingFile => {
    const path = pathOf(machine, folder, name);
    const id = waitingIdOf(path, base.get(name), theirs.get(name));
    return { id, path, before: textOf(local.get(name)), after: textOf(merge.files.get(name)) };
  });
  const isMerged = (name: string): boolean => !waiting.has(name);

  const factsHash = onRemote.get(FACTS_FILE);
  const factsText = factsHash && textOf(remote.read([factsHash]).get(factsHash));
  const facts = parseFactsFile({ text: factsText ?? '' }) ?? { modified: {}, conflicts: [] };
  return {
    ...merge,
    folder,
    facts,
    waitingFiles,
    base: versions.base,
    local: filtered(local, isMerged),
    remote: filtered(versions.remote, isMerged),
    files: filtered(merge.files, isMerged),
    conflicts: openConflicts([...facts.conflicts, ...stored.conflicts, ...merge.conflicts], merge),
    heldBack: [...skipped].map(([name, reason]) => ({ path: pathOf(machine, folder, name), reason })),
    nextBase: new Map([
      ...filtered(storedHashes, isSkipped),
      ...filtered(base, (name) => waiting.has(name)),
      ...filtered(theirs, isMerged),
    ]),
    isLeftAlone: (name) => isSkipped(name) || waiting.has(name),
  };
}
