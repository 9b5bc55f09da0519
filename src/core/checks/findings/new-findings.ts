// Tells which findings a change has added, wherever the lines of the old ones have moved.
import { checkNamed } from '../checks';
import type { Finding } from './finding';

/** One of the things that a finding is about. */
interface Problem {
  readonly finding: Finding;
  /** Where the finding's file is after the change. */
  readonly path: string;
  readonly about: string;
}

/** The ways to know a problem again, the surest first. Each gives nothing for a problem that it doesn't apply to. */
const KEYS: readonly ((problem: Problem) => readonly string[] | undefined)[] = [
  ({ path, about, finding }) => [path, about, finding.text],
  // Its line has moved to another file.
  ({ about, finding }) => [about, finding.text],
  // Its line was reworded.
  ({ path, about }) => [path, about],
  ({ about }) => [about],
  // A finding about a whole file may be named after that file.
  ({ path, finding }) => (finding.text === '' ? [path] : undefined),
];

const problemsOf = (findings: readonly Finding[], newPathOf: (path: string) => string): Problem[] =>
  findings.flatMap((finding) => finding.about.map((about) => ({ finding, about, path: newPathOf(finding.path) })));

/** Removes pairs of problems with the same key from both sets. */
function removePairs(before: Set<Problem>, after: Set<Problem>, partsOf: (typeof KEYS)[number]): void {
  const keyOf = (problem: Problem): string => [problem.finding.check, ...(partsOf(problem) ?? [])].join('\0');
  const waiting = new Map<string, Problem[]>();
  for (const problem of [...before].filter(partsOf)) {
    waiting.set(keyOf(problem), [...(waiting.get(keyOf(problem)) ?? []), problem]);
  }
  for (const problem of [...after].filter(partsOf)) {
    const earlier = waiting.get(keyOf(problem))?.shift();
    if (!earlier) continue;
    before.delete(earlier);
    after.delete(problem);
  }
}

/**
 * A text that named something missing was wrong before, even if that was only a hint, and so was a copy that lacked a
 * statement. Any other hint that has become a warning, such as a nearly full index that is now cut, is the change's doing.
 */
const counts = ({ severity, check }: Finding): boolean =>
  severity !== 'hint' || checkNamed(check).group === 'stale' || check === 'agents-md-drifted';

/** The findings `after` a change that weren't there `before` it. `newPathOf` follows the files that it renamed. */
export function findingsAddedBy(
  before: readonly Finding[],
  after: readonly Finding[],
  newPathOf: (path: string) => string,
): Finding[] {
  const earlier = new Set(problemsOf(before.filter(counts), newPathOf));
  const later = new Set(problemsOf(after.filter(counts), (path) => path));
  for (const partsOf of KEYS) removePairs(earlier, later, partsOf);
  return [...new Set([...later].map(({ finding }) => finding))];
}
