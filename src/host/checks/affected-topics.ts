// Which topics a change can have made wrong. The others needn't be parsed, which saves most of a hook's time.
import { constantsIn, isInCapitals } from '../../core/checks/claims/constants';
import { runnerOf } from '../../core/checks/claims/evidence';
import type { Tree } from '../git/tree';

/** The name of a program that runs scripts. */
const SCRIPT_RUNNER = /\b(?:p?npm|yarn|bun|make|just)\b/;

/** A quick first test for a name such as `MAX_ITEMS`. */
const CAPITALS = /[A-Z]{5}|[A-Z\d]_[A-Z\d]/;

/** The names of the files and folders that `before` has and `after` lacks. */
function removedNames(before: Tree, after: Tree): string[] {
  const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  const removed = [...before.keys()].filter((path) => !after.has(path));
  const folders = new Set(removed.length > 0 ? [...after.keys()].flatMap(foldersOf) : []);
  const emptied = removed.flatMap(foldersOf).filter((folder) => !folders.has(folder));
  return [...removed, ...emptied].map((path) => path.slice(path.lastIndexOf('/') + 1));
}

/**
 * Gives a test of a topic, by its path from the top and its text. It holds if the topic has changed, or names a path, a
 * script or a constant that may have. Nothing else in a topic can be proven wrong.
 */
export function createAffectedTest(bases: readonly Tree[], after: Tree): (path: string, text: string) => boolean {
  const differs = (path: string): boolean => bases.some((base) => base.get(path)?.hash !== after.get(path)?.hash);
  const changed = bases.flatMap((base) => [...base.keys()].filter(differs));
  const names = [...new Set(bases.flatMap((base) => removedNames(base, after)))];
  const hasChangedScripts = changed.some(runnerOf);
  const hasChangedCode = changed.some((path) => !path.endsWith('.md'));
  return (path, text) =>
    differs(path) ||
    names.some((name) => text.includes(name)) ||
    (hasChangedScripts && SCRIPT_RUNNER.test(text)) ||
    (hasChangedCode && CAPITALS.test(text) && constantsIn(text).some(({ name }) => isInCapitals(name)));
}
