// Which topics a change can have made wrong. The others needn't be parsed, which saves most of a hook's time.
import { constantsIn, isInCapitals } from '../../core/checks/claims/constants';
import { runnerOf } from '../../core/checks/claims/evidence';
import type { Topic } from '../../core/model/stores/store';
import type { Tree } from '../git/tree';
import { commitFolderOn } from '../machine/commit-machine';
import type { OpenCommit } from './check-commit';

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
 * Gives a test that holds if a topic has changed, or names a path, a script or a constant that may have. Nothing else in
 * a topic can be proven wrong.
 */
export function createAffectedTest(bases: readonly OpenCommit[], commit: OpenCommit): (topic: Topic) => boolean {
  const { tree, machine } = commit;
  const { paths, disk } = machine;
  const differs = (path: string): boolean => bases.some((base) => base.tree.get(path)?.hash !== tree.get(path)?.hash);
  const changed = bases.flatMap((base) => [...base.tree.keys()].filter(differs));
  const names = [...new Set(bases.flatMap((base) => removedNames(base.tree, tree)))];
  const hasChangedScripts = changed.some(runnerOf);
  const hasChangedCode = changed.some((path) => !path.endsWith('.md'));
  const top = commitFolderOn(machine);

  return ({ path, content }) => {
    if (bases.length === 0 || differs(paths.slashed(paths.relative(top, disk.realPath(path))))) return true;
    const text = content?.text ?? '';
    if (names.some((name) => text.includes(name))) return true;
    if (hasChangedScripts && SCRIPT_RUNNER.test(text)) return true;
    return hasChangedCode && CAPITALS.test(text) && constantsIn(text).some(({ name }) => isInCapitals(name));
  };
}
