import { plainText } from '../markdown/render';
import { differenceOf, type Pair } from '../model/alike';
import { defineCheck, type CheckFunction } from './shared/check';
import { at, type Report } from './shared/report';
import { pairsOf, type ComparedText } from './similarity/likeness';
import { nameOf, placeOf, pruneComparedText, showBoth, spanOf } from './similarity/pairs';

/** These number things rather than measure them, so two statements that differ in one are about two things. */
const NUMBERING =
  /(?:\b(?:phase|step|stage|round|part|pr|issue|sprint|week|wave|task|level|option|line|row|zone|tier|v)s?[ -]?|#|\b[a-z]+[-_:])\d|20\d\d-\d\d/i;

function contradicts(pair: Pair<ComparedText>): boolean {
  const { first, second, shared } = pair;
  const difference = differenceOf(pair);
  // Any other word that only one of them has could be the condition that reconciles them.
  if (!difference || first.words.size + second.words.size - 2 * shared > Math.floor(shared / 12)) return false;
  if (difference === 'negation') return first.negations % 2 !== second.negations % 2;
  const [ours, theirs] = [first[difference], second[difference]];
  if (ours.length !== theirs.length) return false;
  return (
    difference === 'tools' ||
    (!NUMBERING.test(first.text) && ours.filter((number, place) => number !== theirs[place]).length === 1)
  );
}

const DIFFERENCES = { negation: 'a negation', numbers: 'a number', tools: 'the tool or style that it names' };

const findConflicts: CheckFunction = (input) => {
  const pairs = pairsOf(input).filter(contradicts);
  // Three or more that vary alike are a list, such as of ports or sizes.
  const uses = new Map<object, Set<string>>();
  for (const { first, second } of pairs) {
    uses.set(first, (uses.get(first) ?? new Set<string>()).add(second.numbers.join()));
    uses.set(second, (uses.get(second) ?? new Set<string>()).add(first.numbers.join()));
  }
  const seen = new Set<string>();
  return pairs.flatMap((pair): Report[] => {
    const { first, second } = pair;
    const key = JSON.stringify(placeOf(second));
    if (seen.has(key) || [first, second].some((one) => (uses.get(one)?.size ?? 0) > 1)) return [];
    seen.add(key);
    return [
      {
        ...at(second.doc, spanOf(second)),
        subject: second.text,
        message:
          `It differs only in ${DIFFERENCES[differenceOf(pair) ?? 'negation']} from ${nameOf(input, first)}, which says "${plainText(first.text, 120)}".`.replace(
            '.".',
            '."',
          ),
        other: placeOf(first),
        identity: `${second.text}\n${first.text}`,
        fixes: [
          showBoth(first),
          ...pruneComparedText(input, first, 'Keep this one, and prune the other'),
          ...pruneComparedText(input, second, 'Keep the other, and prune this one'),
        ],
      },
    ];
  });
};

export const conflict = defineCheck({
  name: 'conflict',
  help: 'Two statements that contradict each other',
  severity: 'hint',
  group: 'conflicts',
  word: 'conflict',
  hasProseSubject: true,
  run: findConflicts,
});
