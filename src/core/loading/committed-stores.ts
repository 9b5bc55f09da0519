// A repository's `.claude/memory`. Claude Code never looks there by itself.
import { exists, listFolderSorted } from '../base/files';
import { count } from '../base/words';
import type { LoadedFile } from './instruction-file';
import type { NotLoadedFile } from './not-loaded';
import { describeTrigger, type OnDemandFile } from './on-demand';
import { INDEX_FILE_NAME } from './places';
import type { Setup } from './setup';

/** Where a folder of a project keeps a store for the team. */
export const committedStoreIn = ({ machine }: Setup, folder: string): string =>
  machine.paths.join(folder, '.claude', 'memory');

/**
 * The `.claude/memory` folders from the top of the checkout down to the start folder. One that is the project's auto
 * memory, by a setting or through a link, is left out. No file is read.
 */
export function findCommittedStores(setup: Setup): string[] {
  const { machine, project, configDir, autoMemory } = setup;
  const { paths, disk, home } = machine;
  if (!project) return [];
  const overlapsAutoMemory = (dir: string): boolean => {
    const [real, auto] = [disk.realPath(dir), autoMemory && disk.realPath(autoMemory.dir)];
    return auto !== undefined && (paths.within(real, auto) || paths.within(auto, real));
  };
  return paths
    .chain(project.cwd)
    .filter((folder) => paths.within(folder, project.checkout ?? project.cwd) && !paths.same(folder, home))
    .map((folder) => committedStoreIn(setup, folder))
    .filter((dir) => disk.stat(dir).kind === 'folder' && !paths.same(dir, paths.join(configDir, 'memory')))
    .filter((dir) => !overlapsAutoMemory(dir));
}

interface LoadedFiles {
  readonly setup: Setup;
  readonly startup: readonly LoadedFile[];
  readonly onDemand: readonly OnDemandFile[];
}

/** What Claude gets of a committed store. */
export interface CommittedStoreStatus {
  /** How its index gets to Claude. A `linked` one loads as auto memory's, and a `copy` from the main checkout. */
  readonly index: 'imported' | 'on-demand' | 'linked' | 'copy' | 'not-loaded';
  /** A few words, for a row. */
  readonly summary: string;
  /** Whole sentences. */
  readonly reason: string;
}

/** What stands before a path that is imported or is in the home folder: `@`, `@./`, `~/` or `$HOME/`. */
const IMPORT_OR_HOME = /(?:@(?:\.\/)?|(?:~|HOME\}?)\/)$/;
/** A character that makes a name longer, as in `memory-bank` or `memory.md`. */
const LONGER_NAME = /^(?:[\w-]|\.\w)/;
/** The end of a folder's name, as in `agent-` or `src/` before `memory/`. */
const END_OF_NAME = /[\w-]\/?$/;

/** Whether a file names a store's folder, from the top of the checkout or from its own folder. */
function namesStore({ machine: { paths }, project }: Setup, file: LoadedFile, dir: string): boolean {
  const text = file.text.replaceAll('\\', '/');
  const from = (folder: string): string => paths.slashed(paths.relative(folder, dir));
  const isNamedAs = (name: string): boolean =>
    text.split(name).some((after, at, parts) => {
      const before = parts[at - 1]?.slice(-10);
      if (before === undefined || IMPORT_OR_HOME.test(before)) return false;
      // In `.claude/CLAUDE.md` the folder is just `memory`, which is also a word.
      if (name === 'memory') return after.startsWith('/') && !END_OF_NAME.test(before);
      return !LONGER_NAME.test(after);
    });
  const folders = [project?.checkout ?? project?.cwd, project?.cwd, paths.dirname(file.path)];
  return [...new Set(folders.flatMap((folder) => (folder === undefined ? [] : from(folder))))].some(isNamedAs);
}

function statusOfLoadedIndex({ setup, startup, onDemand }: LoadedFiles, dir: string): CommittedStoreStatus | undefined {
  const { machine, label } = setup;
  const indexPath = machine.disk.realPath(machine.paths.join(dir, INDEX_FILE_NAME));
  const isIndex = ({ realPath }: LoadedFile): boolean => machine.paths.same(realPath, indexPath);
  const routeOf = ({ importers, path }: LoadedFile): string =>
    `${label(importers.at(-1) ?? path)} ${importers.length > 0 ? 'imports' : 'is a link to'} this index`;
  const atStart = startup.find(isIndex);
  if (atStart?.layer === 'auto') {
    return { index: 'linked', summary: 'index linked', reason: `${routeOf(atStart)}, so it loads as auto memory.` };
  }
  if (atStart) {
    return { index: 'imported', summary: 'index imported', reason: `${routeOf(atStart)}, so all of it loads.` };
  }
  const later = onDemand.find(({ file }) => isIndex(file));
  if (!later) return undefined;
  const reason = `${routeOf(later.file)}, so it loads when Claude reads ${describeTrigger(later.trigger, setup)}.`;
  return { index: 'on-demand', summary: 'index on demand', reason };
}

/** In a worktree, whether auto memory is the main checkout's copy of this store. */
function isCopyOfAutoMemory({ machine: { paths, disk }, project, autoMemory }: Setup, dir: string): boolean {
  if (!project?.checkout || !autoMemory || autoMemory.offBy) return false;
  const inMainCheckout = paths.join(project.root, paths.relative(project.checkout, dir));
  return paths.same(disk.realPath(inMainCheckout), disk.realPath(autoMemory.dir));
}

/** Says whether a committed store loads and why, from the files that load. None of the store's own is read. */
export function committedStoreStatus(loaded: LoadedFiles, dir: string): CommittedStoreStatus {
  const { setup, startup, onDemand } = loaded;
  const { machine, autoMemory, label } = setup;
  const ofIndex = statusOfLoadedIndex(loaded, dir);
  if (ofIndex) return ofIndex;
  if (isCopyOfAutoMemory(setup, dir)) {
    const reason = `Auto memory is the main checkout's copy, ${label(autoMemory?.dir ?? '')}, so this worktree's doesn't load.`;
    return { index: 'copy', summary: "this worktree's copy, not loaded", reason };
  }

  const files = [...startup, ...onDemand.map(({ file }) => file)];
  const realDir = machine.disk.realPath(dir);
  const own = files.filter(({ realPath }) => machine.paths.within(realPath, realDir));
  const naming = files.find((file) => !own.includes(file) && namesStore(setup, file, dir));
  const sentences = [
    "Claude Code doesn't load this folder by itself, and no setting makes it the project's auto memory.",
    own.length > 0 && `Only ${count(own.length, 'file of it loads', 'files of it load')}, as instructions.`,
    naming && `${label(naming.path)} names it, so Claude may open its files.`,
  ];
  const summary = own.length > 0 ? `only ${count(own.length, 'file loads', 'files load')}` : 'not loaded';
  return { index: 'not-loaded', summary, reason: sentences.filter(Boolean).join(' ') };
}

/** For each committed store whose index doesn't load, that index, or the folder if it has none. */
export function unloadedCommittedStores(loaded: LoadedFiles): NotLoadedFile[] {
  const { machine } = loaded.setup;
  return findCommittedStores(loaded.setup).flatMap((dir): NotLoadedFile[] => {
    const mayHoldMemory = listFolderSorted(machine, dir).some(
      ({ name, kind }) => kind === 'folder' || /\.md$/i.test(name),
    );
    const { index, summary, reason } = committedStoreStatus(loaded, dir);
    if (!mayHoldMemory || (index !== 'not-loaded' && index !== 'copy')) return [];
    const indexPath = machine.paths.join(dir, INDEX_FILE_NAME);
    return [{ path: exists(machine, indexPath) ? indexPath : dir, code: 'wrong-place', summary, reason }];
  });
}
