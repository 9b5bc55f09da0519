// Merges what two machines have made of one folder. Merging a result with either side again gives the same result.
import { INDEX_FILE_NAME } from '../../../loading/places';
import type { Setup } from '../../../loading/setup';
import type { SyncConflict } from '../../../model/sync-state';
import { matchFiles, type FileMatch } from './match-files';
import { isMergeable, isSameBytes, mergeFile, NO_BYTES, plainTextOf, type MergedFile } from './merge-file';
import { mergeIndexBody, topicResolver, topicsWithEditedLines } from './merge-store-index';
import { uniqueNames, wantedName, withLinksFollowing } from './name-files';
import { pathOf, type FolderFiles, type SyncedFolder } from './synced-folder';
import { mapVersions, SIDES, type Versions } from './versions';

/** One folder as both sides last had it, as this machine has it, and as the remote has it. */
export type FolderVersions = Versions<FolderFiles>;

export interface FolderMerge {
  /** What both sides should have. A file that needs no change has the same bytes as before. */
  readonly files: FolderFiles;
  /** The new name of each file that this machine, or the remote, has under another. */
  readonly renamedHere: ReadonlyMap<string, string>;
  readonly renamedThere: ReadonlyMap<string, string>;
  /** Each has the remote's version first, and both as they are written in the file. */
  readonly conflicts: readonly SyncConflict[];
}

/** A folder whose files have been matched and named. */
interface NamedFolder {
  readonly names: ReadonlyMap<FileMatch, string>;
  readonly renames: Versions<ReadonlyMap<string, string>>;
  /** Its versions, in which links lead to the new names. */
  readonly linked: FolderVersions;
}

const bytesOf = (versions: FolderVersions, match: FileMatch): Versions<Uint8Array | undefined> =>
  mapVersions(versions, (files, version) => files.get(match[version] ?? ''));

const INDEX: FileMatch = { base: INDEX_FILE_NAME, local: INDEX_FILE_NAME, remote: INDEX_FILE_NAME };

const isDeletedByOneSide = ({ base, local, remote }: FileMatch): boolean =>
  base !== undefined && (local === undefined) !== (remote === undefined);

/** Whether the side that still has a file has renamed it or changed its text. Other line ends are no change. */
function isEdited(versions: FolderVersions, match: FileMatch): boolean {
  const { base = NO_BYTES, local, remote } = bytesOf(versions, match);
  const now = remote ?? local ?? NO_BYTES;
  if ((match.remote ?? match.local) !== match.base) return true;
  if (isSameBytes(base, now)) return false;
  return !isMergeable(base) || !isMergeable(now) || plainTextOf(base) !== plainTextOf(now);
}

function nameFiles({ machine }: Setup, folder: SyncedFolder, versions: FolderVersions, kept: FileMatch[]): NamedFolder {
  const isStore = folder.kind === 'store';
  const used = (): string[] => [...versions.base.keys(), ...versions.local.keys(), ...versions.remote.keys()];
  const names = isStore ? uniqueNames(kept, used) : new Map(kept.map((match) => [match, wantedName(match)]));
  const renames = mapVersions(versions, (_, version) => {
    const changed = new Map<string, string>();
    for (const [{ [version]: old }, name] of names) if (old !== undefined && old !== name) changed.set(old, name);
    return changed;
  });
  const linked = mapVersions(versions, (files, version) =>
    isStore ? withLinksFollowing(machine, folder, files, renames[version]) : files,
  );
  return { names, renames, linked };
}

/** The deleted topics whose index line the other side has changed. */
function keptByIndex({ machine }: Setup, folder: SyncedFolder, versions: FolderVersions, deleted: FileMatch[]) {
  const index = mapVersions(bytesOf(versions, INDEX), (bytes) => bytes ?? NO_BYTES);
  const sides = SIDES.filter((side) => deleted.some((one) => one[side]) && !isSameBytes(index.base, index[side]));
  if (sides.length === 0 || !versions.base.has(INDEX_FILE_NAME)) return [];
  const edited = topicsWithEditedLines(index, topicResolver(machine, folder, [...versions.base.keys()]));
  return deleted.filter((match) =>
    sides.some((side) => match[side] && edited[side].has(pathOf(machine, folder, wantedName(match)))),
  );
}

/** The version that is the whole merge, if at most one side has changed a file. */
function onlyChange({ base, local, remote }: Versions<Uint8Array | undefined>): MergedFile | undefined {
  const isRemote = !local || isSameBytes(local, remote) || (remote && isSameBytes(base, local));
  const isLocal = !remote || isSameBytes(base, remote);
  const bytes = isRemote ? remote : isLocal && local;
  return bytes ? { bytes, conflicts: [] } : undefined;
}

const orEmpty = (files: Versions<Uint8Array | undefined>): Versions<Uint8Array> =>
  mapVersions(files, (bytes) => bytes ?? NO_BYTES);

function mergeIndex({ machine }: Setup, folder: SyncedFolder, { names, linked }: NamedFolder): MergedFile | undefined {
  const files = bytesOf(linked, INDEX);
  const restored = [...names].filter(
    ([match]) => isDeletedByOneSide(match) || (match.base === undefined && linked.base.has(wantedName(match))),
  );
  const simple = onlyChange(files);
  if (!files.local || !files.remote || (simple && restored.length === 0)) return simple;
  const context = {
    resolve: topicResolver(machine, folder, [...names.values(), ...linked.base.keys()]),
    restored: new Set(restored.map(([, name]) => pathOf(machine, folder, name))),
  };
  return mergeFile(orEmpty(files), (bodies) => mergeIndexBody(bodies, context));
}

/** With `keepsDeleted`, a topic that one side has deleted comes back, with its index line. */
export function mergeFolder(
  setup: Setup,
  folder: SyncedFolder,
  versions: FolderVersions,
  keepsDeleted: boolean,
): FolderMerge {
  const isStore = folder.kind === 'store';
  const topics = mapVersions(versions, (all) => {
    const own = new Map(all);
    if (isStore) own.delete(INDEX_FILE_NAME);
    return own;
  });
  const matches = matchFiles(topics, isStore).filter(({ local, remote }) => (local ?? remote) !== undefined);
  const mayGo = keepsDeleted && isStore ? [] : matches.filter(isDeletedByOneSide);
  const deleted = new Set(mayGo.filter((match) => !isEdited(versions, match)));
  for (const match of isStore ? keptByIndex(setup, folder, versions, [...deleted]) : []) deleted.delete(match);
  const kept = matches.filter((match) => !deleted.has(match));
  const named = nameFiles(setup, folder, versions, kept);

  const merged = new Map<string, MergedFile>();
  for (const [match, name] of named.names) {
    const files = bytesOf(named.linked, match);
    merged.set(name, onlyChange(files) ?? mergeFile(orEmpty(files)));
  }
  const index = isStore ? mergeIndex(setup, folder, named) : undefined;
  if (index) merged.set(INDEX_FILE_NAME, index);
  return {
    files: new Map([...merged].map(([name, { bytes }]) => [name, bytes])),
    renamedHere: named.renames.local,
    renamedThere: named.renames.remote,
    conflicts: [...merged].flatMap(([path, { conflicts }]) => conflicts.map((both) => ({ path, versions: both }))),
  };
}
