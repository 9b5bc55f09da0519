// The folders that are synced, and what this machine has in them.
import { listFolderSorted, readBytes, walkMarkdownFiles } from '../../base/files';
import type { Machine } from '../../base/machine';
import { INDEX_FILE_NAME } from '../../loading/places';
import { autoMemoryOf, type Snapshot } from '../../model/snapshot';
import type { SyncSettings } from '../../model/sync-state';
import { projectFolderOnRemote } from './layout';

/** A store, or the config folder with the global instruction files. */
export interface SyncedFolder {
  readonly kind: 'store' | 'instructions';
  /** Its real path. It need not exist. */
  readonly dir: string;
  /** Its path on the remote. */
  readonly prefix: string;
}

/** The bytes of files, by their paths within a synced folder, with forward slashes. */
export type FolderFiles = ReadonlyMap<string, Uint8Array>;

/** A name that Claude Code gives a subagent's store. */
const STORE_NAME = /^[\w-]+$/;

/** The subagents' stores in one parent folder, on this machine or on the remote. A link could lead anywhere. */
function subagentStores(machine: Machine, parent: string, prefix: string, onRemote: readonly string[]): SyncedFolder[] {
  const { paths, disk } = machine;
  const names = [
    ...listFolderSorted(machine, parent).flatMap(({ name, kind }) => (kind === 'folder' ? name : [])),
    ...onRemote.flatMap((path) => (path.startsWith(`${prefix}/`) ? path.slice(prefix.length + 1).split('/', 1) : [])),
  ];
  return [...new Set(names)]
    .filter((name) => STORE_NAME.test(name))
    .map((name): SyncedFolder => ({ kind: 'store', dir: paths.join(parent, name), prefix: `${prefix}/${name}` }))
    .filter(({ dir }) => paths.same(disk.realPath(dir), dir));
}

/** Git carries what it tracks. Where it can't say, the store is left alone. */
const isTrackedStore = (machine: Machine, { dir }: SyncedFolder): boolean =>
  [machine.paths.join(dir, INDEX_FILE_NAME), ...walkMarkdownFiles(machine, dir).map(({ path }) => path)].some(
    (path) => machine.isTracked(path) !== false,
  );

/** The folders that a project syncs. `onRemote` are the paths of the remote's files. */
export function syncedFoldersOf(
  snapshot: Snapshot,
  settings: SyncSettings,
  onRemote: readonly string[],
): SyncedFolder[] {
  const { machine, configDir } = snapshot.setup;
  const { paths, disk } = machine;
  const project = projectFolderOnRemote(settings.name);
  const auto = autoMemoryOf(snapshot)?.store;
  const own: SyncedFolder[] = [
    ...(auto ? [{ kind: 'store', dir: disk.realPath(auto.dir), prefix: `${project}/memory` } as const] : []),
    ...['agent-memory', 'agent-memory-local'].flatMap((name) =>
      subagentStores(machine, paths.join(settings.root, '.claude', name), `${project}/${name}`, onRemote),
    ),
  ];
  const userStores = disk.realPath(paths.join(configDir, 'agent-memory'));
  return [
    ...own.filter((folder) => !paths.within(folder.dir, settings.root) || !isTrackedStore(machine, folder)),
    ...(settings.withUserStores ? subagentStores(machine, userStores, 'global/agent-memory', onRemote) : []),
    ...(settings.withInstructions
      ? [{ kind: 'instructions', dir: disk.realPath(configDir), prefix: 'global/instructions' } as const]
      : []),
  ];
}

/** A name that is hidden, or that Windows can't store: one with a reserved character, a device's name, or a final dot or space. */
const UNSAFE_NAME = /^\.|[\p{Cc}<>:"|?*\\]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|^$/iu;

/** Claude Code loads a file with such a name as instructions, wherever it lies. */
const INSTRUCTION_NAME = /^(?:claude(?:\.local)?|agents(?:\.override)?)\.md$/i;

/** Whether a path within a folder is one that sync carries. The remote is untrusted, so this decides what it can write. */
export function isSyncedName({ kind }: SyncedFolder, name: string): boolean {
  const parts = name.split('/');
  if (!/\.md$/i.test(name) || parts.some((part) => UNSAFE_NAME.test(part))) return false;
  if (kind === 'instructions') return name === 'CLAUDE.md' || parts[0] === 'rules';
  return !INSTRUCTION_NAME.test(parts.at(-1) ?? '');
}

export const pathOf = ({ paths }: Machine, { dir }: SyncedFolder, name: string): string =>
  paths.join(dir, ...name.split('/'));

/** What a folder holds on this machine. */
export interface LocalFiles {
  readonly files: FolderFiles;
  /** The files and folders that are left as they are on both sides, each with words that follow "since". */
  readonly skipped: ReadonlyMap<string, string>;
}

export function readLocalFiles(machine: Machine, folder: SyncedFolder): LocalFiles {
  const { paths, disk } = machine;
  const files = new Map<string, Uint8Array>();
  const skipped = new Map<string, string>();
  const nameOf = (path: string): string => paths.slashed(paths.relative(folder.dir, path));
  const walk = (top: string): string[] =>
    walkMarkdownFiles(machine, top, (path, cause) => skipped.set(nameOf(path), cause)).map(({ path }) => path);
  const found =
    folder.kind === 'store'
      ? walk(folder.dir)
      : [pathOf(machine, folder, 'CLAUDE.md'), ...walk(pathOf(machine, folder, 'rules'))];
  for (const path of found) {
    const name = nameOf(path);
    const read =
      disk.realPath(path) === path
        ? readBytes(machine, path)
        : { kind: 'failed' as const, cause: 'it is reached by a link' };
    if (read.kind === 'failed') skipped.set(name, read.cause);
    else if (!isSyncedName(folder, name)) skipped.set(name, "its name can't be used on every machine");
    else if (read.kind === 'read') files.set(name, read.value);
  }
  return { files, skipped };
}
