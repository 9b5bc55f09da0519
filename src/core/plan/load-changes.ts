import { exists, readText } from '../base/files';
import type { Machine } from '../base/machine';
import { shortPath } from '../base/paths';
import { isBlank } from '../base/text';
import type { LoadedContext } from '../loading/context';
import type { LoadedFile } from '../loading/instruction-file';
import { instructionPathsIn } from '../loading/places';
import { readSetup } from '../loading/setup';
import { loadStartup } from '../loading/startup';
import { importTargets } from '../markdown/imports';
import { loadedText, splitFrontmatter } from '../markdown/loaded-text';
import type { FileChange } from './plan';

/** A file that starts or stops loading. */
export interface LoadStatusChange {
  /** The real path. */
  readonly path: string;
  readonly loads: boolean;
  /** Words that can follow "load", such as "at start". */
  readonly when: string;
}

/** The real paths that load, for each way in which files get loaded. */
function loadedFiles(
  { setup, startup, onDemand }: LoadedContext,
  elsewhere: readonly string[],
): Map<string, Set<string>> {
  const { machine } = setup;
  const ways: [string, readonly LoadedFile[]][] = [
    ['at start', startup],
    ['on demand', onDemand.map(({ file }) => file)],
  ];
  for (const folder of elsewhere) {
    ways.push([`when Claude starts in ${shortPath(machine, folder)}`, loadStartup(readSetup(machine, folder)).files]);
  }
  return new Map(ways.map(([when, loaded]) => [when, new Set(loaded.map(({ realPath }) => realPath))]));
}

/**
 * The other start folders in which the change may affect what loads. Loading for all of them is slow in a monorepo, and
 * a file affects others in only two ways: through its imports, or by hiding AGENTS.md once it has any text.
 */
function affectedFolders({ setup, start }: LoadedContext, after: Machine, changed: readonly string[]): string[] {
  const { machine } = setup;
  const differs = (fact: (source: string) => unknown): boolean =>
    changed.some((path) => fact(readText(machine, path) ?? '') !== fact(readText(after, path) ?? ''));
  const others = start.folders.filter((folder) => folder !== setup.project?.cwd);
  if (differs((source) => importTargets(splitFrontmatter(source).body).join('\n'))) return others;
  if (!differs((source) => isBlank(loadedText(source).text))) return [];
  return others.filter((folder) =>
    machine.paths
      .chain(folder)
      .some((parent) => instructionPathsIn(setup, parent).agents.some((path) => exists(machine, path))),
  );
}

/** The files that would start or stop loading. Each is given once, for the first way in which it is affected. */
export function findLoadStatusChanges(
  old: LoadedContext,
  now: LoadedContext,
  changes: readonly Pick<FileChange, 'path' | 'role'>[],
): LoadStatusChange[] {
  const texts = changes.filter(({ role }) => role === 'destination' || role === 'source').map(({ path }) => path);
  const elsewhere = affectedFolders(old, now.setup.machine, texts);
  const before = loadedFiles(old, elsewhere);
  const after = loadedFiles(now, elsewhere);
  const found = new Map<string, LoadStatusChange>();
  for (const [when, loaded] of after) {
    const was = before.get(when) ?? new Set();
    for (const path of [...was, ...loaded]) {
      if (was.has(path) !== loaded.has(path) && !found.has(path)) {
        found.set(path, { path, when, loads: loaded.has(path) });
      }
    }
  }
  return [...found.values()];
}
