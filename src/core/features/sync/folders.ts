// The folders that are synced, and the names that sync carries in them.
import { listFolderSorted, markdownFiles } from '../../base/files';
import type { Machine } from '../../base/machine';
import { INDEX_FILE_NAME } from '../../loading/places';
import { findCheckoutRoot } from '../../loading/project';
import { usualMemoryDir, type Setup } from '../../loading/setup';
import type { Snapshot } from '../../model/snapshot';
import type { SyncSettings } from '../../model/sync-state';
import { projectFolderOnRemote } from './layout';
import { type SyncedFolder } from './merge/synced-folder';

export const IS_A_LINK = "it is a link, which sync doesn't follow";

/** A name that is hidden, or that Windows can't store: one with a reserved character, a device's name, or a final dot or space. */
const UNSAFE_NAME = /^\.|[\p{Cc}<>:"|?*\\]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|^$/iu;

/** What every disk can hold, and every walk of a store reaches. */
const NAME_LIMITS = { partBytes: 255, bytes: 512, parts: 16 };

const isUsablePart = (part: string): boolean =>
  !UNSAFE_NAME.test(part) && Buffer.byteLength(part) <= NAME_LIMITS.partBytes;

/** Equal for two names that some disk takes for the same one. */
export const foldedName = (name: string): string =>
  name
    .normalize()
    .replace(/\p{Cf}/gu, '')
    .toUpperCase();

/** Claude Code or Codex loads a file with such a name as instructions, wherever it lies. */
const INSTRUCTION_NAME = /^(?:claude(?:\.local)?|agents(?:\.override)?)\.md$/i;

export const GLOBAL_FILE_NAME = 'CLAUDE.md';
export const RULES_FOLDER_NAME = 'rules';

/**
 * Why sync doesn't carry a path within a folder, as words that follow "since". The remote is untrusted, so this decides
 * what it can write.
 */
export function whyNameIsNotSynced({ kind }: SyncedFolder, name: string): string | undefined {
  const parts = name.split('/');
  const isTooLong = parts.length > NAME_LIMITS.parts || Buffer.byteLength(name) > NAME_LIMITS.bytes;
  if (!/\.md$/i.test(name)) return 'it is not a Markdown file';
  if (isTooLong || !parts.every(isUsablePart)) return "its name can't be used on every machine";
  if (kind === 'instructions') {
    return name === GLOBAL_FILE_NAME || parts[0] === RULES_FOLDER_NAME ? undefined : 'it is not a global rule';
  }
  if (INSTRUCTION_NAME.test(foldedName(parts.at(-1) ?? ''))) return 'a file of that name is loaded as instructions';
  const passesForIndex = name !== INDEX_FILE_NAME && foldedName(parts[0] ?? '') === foldedName(INDEX_FILE_NAME);
  return passesForIndex ? `some disks can't tell its name from ${INDEX_FILE_NAME}` : undefined;
}

export const isSyncedName = (folder: SyncedFolder, name: string): boolean =>
  whyNameIsNotSynced(folder, name) === undefined;

export const nameOf = ({ paths }: Machine, { dir }: SyncedFolder, path: string): string =>
  paths.slashed(paths.relative(dir, path));

/** A name that Claude Code gives a subagent's store. */
const STORE_NAME = /^[\w-]+$/;

/** The subagents' stores in one parent folder, on this machine or on the remote. A link could lead anywhere. */
function subagentStores(machine: Machine, parent: string, prefix: string, onRemote: readonly string[]): SyncedFolder[] {
  const { paths, disk } = machine;
  const own = listFolderSorted(machine, parent).flatMap(({ name, kind }) => (kind === 'file' ? [] : name));
  const theirs = onRemote
    .filter((path) => path.startsWith(`${prefix}/`))
    .flatMap((path) => path.slice(prefix.length + 1).split('/', 1));
  const names = [...new Set([...own, ...theirs])].filter((name) => STORE_NAME.test(name) && isUsablePart(name));
  const firstSpellings = new Map(names.toReversed().map((name) => [foldedName(name), name]));
  function problemOf(name: string, dir: string): string | undefined {
    if (firstSpellings.get(foldedName(name)) !== name) return "another store's name differs from its own only in case";
    return paths.same(disk.realPath(dir), dir) ? undefined : IS_A_LINK;
  }
  return names.map((name) => {
    const dir = paths.join(parent, name);
    return { kind: 'store', dir, prefix: `${prefix}/${name}`, problem: problemOf(name, dir) };
  });
}

/** From the config folder, the place where Memory Lens gives a project a store of its own. */
const OWN_STORE = /^project-memory\/[^/]+$/;

/** From the config folder, the places whose Markdown files instruct Claude, and the subagents' stores. */
const RESERVED_FOLDER = /^(?:rules|agents|commands|skills|plugins|output-styles|agent-memory(?:-local)?)(?:\/|$)/i;

/** Why the remote may not write to the folder that auto memory is in. `dir` is its real path. */
function whyPlaceIsUnsafe({ machine, project, configDir, autoMemory }: Setup, root: string, dir: string) {
  const { paths, disk } = machine;
  const config = disk.realPath(configDir);
  const tops = [root, project?.checkout ?? root, project?.cwd ?? root];
  const from = (top: string): string => paths.slashed(paths.relative(top, dir));
  const isUsual = paths.same(dir, usualMemoryDir({ machine, configDir: config }, root)) || OWN_STORE.test(from(config));
  if (isUsual || tops.some((top) => from(top) === '.claude/memory')) return undefined;

  const named = autoMemory?.dir ?? dir;
  const isInRepository = !paths.within(named, configDir) && tops.some((top) => paths.within(named, top));
  if (autoMemory?.placedByRepository || (isInRepository && !paths.same(named, dir))) {
    return "the repository's settings or links have placed it there";
  }
  const claudeFolders = [config, ...tops.map((top) => paths.join(top, '.claude'))];
  const holdsMore = [...claudeFolders, machine.stateDir].some((folder) => paths.within(folder, dir));
  const isReserved = claudeFolders.some((folder) => RESERVED_FOLDER.test(from(folder)));
  return holdsMore || isReserved ? 'that folder holds more than auto memory' : undefined;
}

function autoMemoryFolder(setup: Setup, root: string, prefix: string): SyncedFolder[] {
  const { machine, autoMemory } = setup;
  if (!autoMemory) return [];
  const dir = machine.disk.realPath(autoMemory.dir);
  const stat = machine.disk.stat(autoMemory.dir);
  const problem = stat.kind === 'failed' ? stat.cause : whyPlaceIsUnsafe(setup, root, dir);
  return [{ kind: 'store', dir, prefix, problem }];
}

/**
 * The folders that a project syncs, unless git tracks them. They are the same from every worktree and subfolder.
 * `onRemote` are the paths of the remote's files.
 */
export function syncedFoldersOf(
  { setup }: Snapshot,
  settings: SyncSettings,
  onRemote: readonly string[],
): SyncedFolder[] {
  const { machine, configDir } = setup;
  const { paths, disk } = machine;
  const project = projectFolderOnRemote(settings.name);
  const userStores = disk.realPath(paths.join(configDir, 'agent-memory'));
  const projectStores = ['agent-memory', 'agent-memory-local'].flatMap((name) => {
    const parent = paths.join(settings.root, '.claude', name);
    // In a project that is the home folder, these are the user-wide stores.
    return paths.same(parent, userStores) ? [] : subagentStores(machine, parent, `${project}/${name}`, onRemote);
  });
  const instructions = { kind: 'instructions', dir: disk.realPath(configDir), prefix: 'global/instructions' } as const;
  return [
    ...autoMemoryFolder(setup, settings.root, `${project}/memory`),
    ...projectStores,
    ...(settings.withUserStores ? subagentStores(machine, userStores, 'global/agent-memory', onRemote) : []),
    ...(settings.withInstructions ? [instructions] : []),
  ];
}

/** Git carries a store that it tracks. Where it can't say, the store is left alone too. Gives words that follow "since". */
export function whyStoreIsLeftToGit(machine: Machine, { kind, dir, problem }: SyncedFolder): string | undefined {
  if (kind !== 'store' || problem !== undefined || findCheckoutRoot(machine, dir) === undefined) return undefined;
  const answers = [machine.paths.join(dir, INDEX_FILE_NAME), ...markdownFiles(machine, dir)].map(machine.isTracked);
  if (answers.includes(true)) return 'git tracks it';
  return answers.includes(undefined) ? "git can't be asked whether it tracks it" : undefined;
}
