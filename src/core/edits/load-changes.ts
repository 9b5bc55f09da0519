import type { Context, Start } from '../loading/context';
import { loadOnDemand } from '../loading/on-demand';
import { readSetup } from '../loading/setup';
import { loadStartup } from '../loading/startup';
import type { Machine } from '../machine';
import { overlaid } from './overlay';
import type { Change } from './plan';

export interface LoadChange {
  /** The real path. */
  readonly path: string;
  readonly loads: boolean;
  /** Words that follow "load". */
  readonly when: string;
}

/** The real paths that load, for each way in which files get loaded. */
function reach(machine: Machine, start: Start, label: (path: string) => string): Map<string, Set<string>> {
  const setup = readSetup(machine, start.folder);
  const { files } = loadStartup(setup);
  const elsewhere = start.folders.filter((folder) => folder !== setup.project?.cwd);
  return new Map(
    [
      ['at start', files] as const,
      ['on demand', loadOnDemand(setup, files, start.folders).files.map(({ file }) => file)] as const,
      ...elsewhere.map(
        (folder) => [`when Claude starts in ${label(folder)}`, loadStartup(readSetup(machine, folder)).files] as const,
      ),
    ].map(([when, loaded]) => [when, new Set(loaded.map(({ realPath }) => realPath))]),
  );
}

/** The files that would start or stop loading. Each is given once, for the first way in which it is affected. */
export function loadChanges(
  { setup, start }: Context,
  changes: readonly Pick<Change, 'path' | 'after'>[],
): LoadChange[] {
  const before = reach(setup.machine, start, setup.label);
  const after = reach(overlaid(setup.machine, changes), start, setup.label);
  const found = new Map<string, LoadChange>();
  for (const [when, now] of after) {
    const was = before.get(when) ?? new Set();
    for (const path of [...was, ...now]) {
      if (was.has(path) !== now.has(path) && !found.has(path)) found.set(path, { path, when, loads: now.has(path) });
    }
  }
  return [...found.values()];
}
