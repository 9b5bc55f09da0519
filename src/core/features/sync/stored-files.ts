// Files as git stores them, and what this machine remembers of the remote's.
import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { stableId } from '../../base/ids';
import type { Machine } from '../../base/machine';
import { jsonParser } from '../../base/stored-json';
import { conflictSchema, readStored, syncFolder, type SyncSettings } from '../../model/sync-state';
import type { SyncedFolder } from './folders';

/** The hash by which git knows some bytes. */
export const blobHashOf = (bytes: Uint8Array): string =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

/** The hashes of files, by their paths. */
export type FileHashes = ReadonlyMap<string, string>;

/** The remote's newest commit. */
export interface RemoteFiles {
  /** Its regular files that aren't too large. */
  readonly hashes: FileHashes;
  /** The paths of its links, its submodules and its files that are too large. */
  readonly unusable: ReadonlySet<string>;
  /** Gives the bytes with each of these hashes, of this commit or an earlier one. */
  readonly read: (hashes: readonly string[]) => ReadonlyMap<string, Uint8Array>;
  /** Whether its history has a commit. */
  readonly hasCommit: (commit: string) => boolean;
}

const hashesSchema = v.record(v.string(), v.string());

const baseSchema = v.object({
  /** The version of each of the remote's files that this machine's own has taken in. */
  files: hashesSchema,
  /** The same once `commit` is on the remote. It is written before a push, whose answer may never come. */
  pushed: v.optional(v.object({ commit: v.string(), files: hashesSchema })),
  /** The conflicts that the remote may not know yet. */
  conflicts: v.array(conflictSchema),
});

/** What a merge of one folder starts from. */
export type FolderBase = v.InferOutput<typeof baseSchema>;

export const parseBase = jsonParser(baseSchema);

/** Holds the clone of a remote, and the base of each folder that is synced with it. */
export const remoteFolder = (machine: Machine, { remote }: Pick<SyncSettings, 'remote'>, ...names: string[]): string =>
  syncFolder(machine, 'remotes', stableId(remote), ...names);

export const baseFile = (machine: Machine, settings: SyncSettings, { dir, prefix }: SyncedFolder): string =>
  remoteFolder(machine, settings, 'bases', `${stableId(machine.paths.key(dir), prefix)}.json`);

/** Without a base nothing counts as deleted, so one that is missing or damaged loses no text. */
export function readBase(
  machine: Machine,
  settings: SyncSettings,
  folder: SyncedFolder,
  remote: RemoteFiles,
): FolderBase {
  const {
    files = {},
    pushed,
    conflicts = [],
  } = readStored(machine, baseFile(machine, settings, folder), parseBase) ?? {};
  return { files: pushed && remote.hasCommit(pushed.commit) ? pushed.files : files, conflicts };
}
