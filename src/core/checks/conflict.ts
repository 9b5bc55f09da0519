import { markdownToPlainText } from '../markdown/render';
import { disagreementKind, type SimilarPair } from '../model/alike';
import { defineCheck, type CheckInput } from './shared/check';
import { locationOf, withOneFullStop, type CheckReport } from './shared/report';
import { similarPairsOf, type ComparedText } from './similarity/likeness';
import { describeText, placeOf, pruneComparedText, showBothFix, spanOf } from './similarity/pairs';

/** A number that names a thing, as in "phase 2" or "#14". Two statements that differ in one are about two things. */
const NUMBERING =
  /(?:\b(?:phase|step|stage|round|part|pr|issue|sprint|week|wave|task|level|option|line|row|zone|tier|v)s?[ -]?|#|\b[a-z]+[-_:])\d|20\d\d-\d\d/i;

function contradicts(pair: SimilarPair<ComparedText>): boolean {
  const { first, second, shared } = pair;
  const difference = disagreementKind(pair);
  // Any other word that only one of them has could be the condition that reconciles them.
  if (!difference || first.words.size + second.words.size - 2 * shared > Math.floor(shared / 12)) return false;
  if (difference === 'negation') return first.negations % 2 !== second.negations % 2;
  const [ours, theirs] = [first[difference], second[difference]];
  if (ours.length !== theirs.length) return false;
  if (difference === 'tools') return true;
  return !NUMBERING.test(first.text) && ours.filter((number, place) => number !== theirs[place]).length === 1;
}

const DIFFERENCES = { negation: 'a negation', numbers: 'a number', tools: 'the tool or style that it names' };

/** Three or more statements that differ only in their numbers are a list, such as of ports or sizes. */
function withoutLists(pairs: readonly SimilarPair<ComparedText>[]): SimilarPair<ComparedText>[] {
  const otherNumbers = new Map<ComparedText, Set<string>>();
  for (const { first, second } of pairs) {
    otherNumbers.set(first, (otherNumbers.get(first) ?? new Set<string>()).add(second.numbers.join()));
    otherNumbers.set(second, (otherNumbers.get(second) ?? new Set<string>()).add(first.numbers.join()));
  }
  const isInList = (text: ComparedText): boolean => (otherNumbers.get(text)?.size ?? 0) > 1;
  return pairs.filter(({ first, second }) => !isInList(first) && !isInList(second));
}

function reportOf(input: CheckInput, pair: SimilarPair<ComparedText>): CheckReport {
  const { first, second } = pair;
  const difference = DIFFERENCES[disagreementKind(pair) ?? 'negation'];
  const message = `It differs only in ${difference} from ${describeText(input, first)}, which says "${markdownToPlainText(first.text, 120)}".`;
  return {
    ...locationOf(second.doc, spanOf(second)),
    subject: second.text,
    message: withOneFullStop(message),
    other: placeOf(first),
    identity: `${second.text}\n${first.text}`,
    fixes: [
      showBothFix(first),
      ...pruneComparedText(input, first, 'Keep this one, and prune the other'),
      ...pruneComparedText(input, second, 'Keep the other, and prune this one'),
    ],
  };
}

function findConflicts(input: CheckInput): CheckReport[] {
  const byPlace = new Map<string, CheckReport>();
  for (const pair of withoutLists(similarPairsOf(input).filter(contradicts))) {
    const place = JSON.stringify(placeOf(pair.second));
    if (!byPlace.has(place)) byPlace.set(place, reportOf(input, pair));
  }
  return [...byPlace.values()];
}

export const conflict = defineCheck({
  name: 'conflict',
  help: 'Two statements that contradict each other',
  severity: 'hint',
  group: 'stale',
  word: 'conflict',
  hasProseSubject: true,
  run: findConflicts,
});
