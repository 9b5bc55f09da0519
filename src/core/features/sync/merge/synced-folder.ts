// A folder that is synced, and its files.
import type { Machine } from '../../../base/machine';

/** A store, or the config folder with the global instruction files. */
export interface SyncedFolder {
  readonly kind: 'store' | 'instructions';
  /** Its real path, unless it has a `problem`. It need not exist. */
  readonly dir: string;
  /** Its path on the remote. */
  readonly prefix: string;
  /** Why all of it is left as it is on both sides, as words that follow "since". */
  readonly problem?: string | undefined;
}

/** The bytes of files, by their paths within a synced folder, with forward slashes. */
export type FolderFiles = ReadonlyMap<string, Uint8Array>;

export const pathOf = ({ paths }: Machine, { dir }: SyncedFolder, name: string): string =>
  paths.join(dir, ...name.split('/'));
