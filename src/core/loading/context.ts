import type { Machine } from '../base/machine';

import type { LoadedFile } from './instruction-file';
import { misplacedFiles } from './misplaced';
import { explain, type NotLoaded, type Skipped } from './not-loaded';
import { loadOnDemand, type OnDemandFile } from './on-demand';
import { readSetup, type Setup } from './setup';
import { loadStartup } from './startup';

/** Where Claude starts. */
export interface Start {
  readonly folder: string | undefined;
  /** The real paths of the folders that hold instruction files, below it or elsewhere in its checkout, parents first. */
  readonly folders: readonly string[];
  readonly externalStores?: readonly ExternalStore[];
}

/** What Claude Code loads for one start folder, what it may add, and what it leaves out. */
export interface Context {
  readonly setup: Setup;
  readonly start: Start;
  readonly startup: readonly LoadedFile[];
  readonly onDemand: readonly OnDemandFile[];
  readonly notLoaded: readonly NotLoaded[];
}

const brokenSettings = ({ settings }: Setup): Skipped[] =>
  settings.flatMap(({ path, scope, problem: cause }) =>
    cause ? [{ path, reason: { code: scope === 'managed' ? 'settings-fatal' : 'settings-ignored', cause } }] : [],
  );

export const instructionFilesOf = ({ startup, onDemand }: Pick<Context, 'startup' | 'onDemand'>): LoadedFile[] =>
  [...startup, ...onDemand.map(({ file }) => file)].filter(({ layer }) => layer !== 'auto');

export function loadContext(machine: Machine, start: Start): Context {
  const { paths, disk } = machine;
  const setup = readSetup(machine, start.folder);
  const startup = loadStartup(setup);
  const onDemand = loadOnDemand(setup, startup.files, start.folders);

  // A file can be refused on one route and still load by another, and its first reason is the one that counts.
  const loaded = [...startup.files, ...onDemand.files.map(({ file }) => file)];
  const settled = new Set(loaded.map(({ path }) => paths.key(path)));
  const loadedReally = new Set(loaded.map(({ realPath }) => paths.key(realPath)));
  const notLoaded = [...brokenSettings(setup), ...startup.skipped, ...onDemand.skipped, ...misplacedFiles(setup)]
    .filter(({ path, reason }) => reason.code === 'same-file' || !loadedReally.has(paths.key(disk.realPath(path))))
    .filter(({ path }) => !settled.has(paths.key(path)) && settled.add(paths.key(path)))
    .map((skipped) => explain(skipped, setup));
  return { setup, start, startup: startup.files, onDemand: onDemand.files, notLoaded };
}

/** The folder that Claude Code is told to keep auto memory in. */
export const memoryDirOf = ({ autoMemory }: Setup): string | null =>
  autoMemory && !autoMemory.offBy ? autoMemory.dir : null;

/** A store of another project, or of none, that the user has opened. */
export interface ExternalStore {
  readonly dir: string;
  readonly name: string;
  /** A sentence on why Claude Code doesn't load it, where that is known. */
  readonly remark: string | undefined;
  /** The folders that it belongs to: none if that is unknown, several if they share it. */
  readonly projects: readonly string[];
}
