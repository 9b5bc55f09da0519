import { exists, readText } from '../files';
import type { Context, Start } from '../loading/context';
import { loadOnDemand } from '../loading/on-demand';
import { placesIn } from '../loading/places';
import { readSetup } from '../loading/setup';
import { loadStartup } from '../loading/startup';
import type { Machine } from '../machine';
import { importTargets } from '../markdown/imports';
import { loadedText, splitFrontmatter } from '../markdown/loaded-text';
import { shortPath } from '../paths';
import { isBlank } from '../text';
import { overlaid } from '../plan/overlay';
import type { Change } from '../plan/plan';

export interface LoadChange {
  /** The real path. */
  readonly path: string;
  readonly loads: boolean;
  /** Words that follow "load". */
  readonly when: string;
}

/** The real paths that load, for each way in which files get loaded. */
function reach(machine: Machine, start: Start, elsewhere: readonly string[]): Map<string, Set<string>> {
  const setup = readSetup(machine, start.folder);
  const { files } = loadStartup(setup);
  return new Map(
    [
      ['at start', files] as const,
      ['on demand', loadOnDemand(setup, files, start.folders).files.map(({ file }) => file)] as const,
      ...elsewhere.map(
        (folder) =>
          [
            `when Claude starts in ${shortPath(machine, folder)}`,
            loadStartup(readSetup(machine, folder)).files,
          ] as const,
      ),
    ].map(([when, loaded]) => [when, new Set(loaded.map(({ realPath }) => realPath))]),
  );
}

/**
 * The other start folders that are worth loading for, which in a monorepo is slow. A file bears on others through its
 * imports, or on AGENTS.md by having any text at all.
 */
function affectedFolders({ setup, start }: Context, after: Machine, changed: readonly string[]): string[] {
  const { machine } = setup;
  const differs = (fact: (source: string) => unknown): boolean =>
    changed.some((path) => fact(readText(machine, path) ?? '') !== fact(readText(after, path) ?? ''));
  const others = start.folders.filter((folder) => folder !== setup.project?.cwd);
  if (differs((source) => importTargets(splitFrontmatter(source).body).join('\n'))) return others;
  if (!differs((source) => isBlank(loadedText(source).text))) return [];
  return others.filter((folder) =>
    machine.paths.chain(folder).some((parent) => placesIn(setup, parent).agents.some((path) => exists(machine, path))),
  );
}

/** The files that would start or stop loading. Each is given once, for the first way in which it is affected. */
export function loadChanges(
  context: Context,
  changes: readonly Pick<Change, 'path' | 'after' | 'role'>[],
): LoadChange[] {
  const { setup, start } = context;
  const changed = overlaid(setup.machine, changes);
  const texts = changes.filter(({ role }) => role === 'destination' || role === 'source').map(({ path }) => path);
  const elsewhere = affectedFolders(context, changed, texts);
  const before = reach(setup.machine, start, elsewhere);
  const after = reach(changed, start, elsewhere);
  const found = new Map<string, LoadChange>();
  for (const [when, now] of after) {
    const was = before.get(when) ?? new Set();
    for (const path of [...was, ...now]) {
      if (was.has(path) !== now.has(path) && !found.has(path)) found.set(path, { path, when, loads: now.has(path) });
    }
  }
  return [...found.values()];
}
