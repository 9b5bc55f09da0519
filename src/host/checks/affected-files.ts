// Which files a change can have made wrong. The others needn't be parsed, which saves most of a hook's time.
import { readText } from '../../core/base/files';
import { constantsIn, isInCapitals } from '../../core/checks/claims/constants';
import { runnerOf } from '../../core/checks/claims/evidence';
import type { FileFilter } from '../../core/checks/claims/files-to-check';
import { isInRuleScope, type RuleScope } from '../../core/loading/rule-scope';
import { commitFolderOn } from '../machine/commit-machine';
import type { OpenCommit } from './check-commit';

/** The name of a program that runs scripts. */
const SCRIPT_RUNNER = /\b(?:p?npm|yarn|bun|make|just)\b/;

/** A quick first test for a name such as `MAX_ITEMS`. */
const CAPITALS = /[A-Z]{5}|[A-Z\d]_[A-Z\d]/;

/** A file that may be an instruction file, or may decide what loads and what git ignores. */
const SETUP_FILE = /\.md$|(?:^|\/)\.(?:claude\/|codex\/|gitignore$)/i;
const IN_STORE = /(?:^|\/)\.claude\/(?:agent-)?memory\//;

/** With more changed files than this, parsing every instruction file is quicker than comparing their words. */
const MOST_COMPARED = 50;

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The names of some files that a commit lacks, and of the folders above them that it lacks too. */
function lostNames({ machine }: OpenCommit, removed: readonly string[]): string[] {
  const { paths, disk } = machine;
  const isLost = (path: string): boolean => disk.stat(paths.join(commitFolderOn(machine), path)).kind === 'missing';
  const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  return [...new Set([...removed, ...[...new Set(removed.flatMap(foldersOf))].filter(isLost)].map(nameOf))];
}

/** Each word, and each name with dashes such as `nav-item`, in small letters. */
function wordsIn(text: string): string[] {
  const names = text.toLowerCase().match(/[\w-]+/g) ?? [];
  return names.flatMap((name) => (name.includes('-') ? [name, ...name.split('-').filter(Boolean)] : name));
}

/** The words that some files, or their paths, had in `base` and no longer have. */
function lostWords(base: OpenCommit, commit: OpenCommit, changed: readonly string[]): string[] {
  const { paths } = base.machine;
  const wordsAt = ({ machine, tree }: OpenCommit, path: string): string[] =>
    tree.has(path) ? wordsIn(`${readText(machine, paths.join(commitFolderOn(machine), path)) ?? ''} ${path}`) : [];
  const whole = changed.map((path) => paths.join(commitFolderOn(base.machine), path));
  for (const { machine } of [base, commit]) machine.disk.readAhead?.(whole);
  return changed.flatMap((path) => {
    const kept = new Set(wordsAt(commit, path));
    return wordsAt(base, path).filter((word) => !kept.has(word));
  });
}

/**
 * Gives a test that holds if a file has changed, or names something that may have. In a store, only a path, a script or
 * a constant can be proven wrong. In an instruction file, so can a name in backticks and a rule's `paths`.
 */
export function createAffectedTest(bases: readonly OpenCommit[], commit: OpenCommit): FileFilter {
  const [base, ...others] = bases;
  if (!base || others.length > 0) return () => true;
  const { tree, machine } = commit;
  const { paths, disk } = machine;
  const differs = (path: string): boolean => base.tree.get(path)?.hash !== tree.get(path)?.hash;
  const changed = [...base.tree.keys()].filter(differs);
  const added = [...tree.keys()].filter((path) => !base.tree.has(path));
  const removed = changed.filter((path) => !tree.has(path));
  const code = changed.filter((path) => !path.endsWith('.md'));

  const names = lostNames(commit, removed);
  const hasChangedScripts = code.some(runnerOf);
  const hasChangedSetup = [...changed, ...added].some((path) => SETUP_FILE.test(path) && !IN_STORE.test(path));
  const needsAllInstructions = hasChangedSetup || code.length > MOST_COMPARED;
  const words = new Set(needsAllInstructions ? [] : lostWords(base, commit, code));

  // A rule's patterns lead from its own folder, which may be any of those above a file.
  const tails = removed.flatMap((path) => path.split('/').map((_, at, parts) => parts.slice(at).join('/')));

  function isAffectedInstruction(source: string, scope: RuleScope | undefined): boolean {
    if (needsAllInstructions || (scope && tails.some((tail) => isInRuleScope(scope, tail)))) return true;
    const inCode = source.match(/`[^`\n]+`/g)?.join(' ') ?? '';
    return wordsIn(inCode).some((word) => words.has(word));
  }

  return ({ kind, path, source, scope }) => {
    if (differs(paths.slashed(paths.relative(commitFolderOn(machine), disk.realPath(path))))) return true;
    if (kind === 'instruction' && isAffectedInstruction(source, scope)) return true;
    if (kind === 'index' && hasChangedSetup) return true;
    if (names.some((name) => source.includes(name) || source.includes(name.replaceAll(' ', '%20')))) return true;
    if (hasChangedScripts && SCRIPT_RUNNER.test(source)) return true;
    return code.length > 0 && CAPITALS.test(source) && constantsIn(source).some(({ name }) => isInCapitals(name));
  };
}
