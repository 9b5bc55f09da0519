// Tells a statement that two copies only word differently from one that says something else.
import type { InstructionComparison } from '../../edits/comparing/compare';
import { headingOver } from '../../edits/comparing/quote';
import { disagreementKind, tokenizeText, wordsInOrder } from '../../model/alike';
import { LIMITING_HEADING, type Statement, type StatementTree } from '../../model/statements';
import { normalizedTextOf } from '../../plan/compare-text';

/** A rewording adds no more letters than this, and no larger share of them. More would be a clause of its own. */
const MOST_ADDED = { letters: 10, share: 1 / 3 } as const;

/** Each statement is tried with each of the other file's, so files that differ in more than this many aren't looked at. */
const MOST_COMPARED = 50;

/** A name in backticks, or a word such as "only" or "unless". */
const CODE_OR_LIMIT = new RegExp(`\`[^\`]+\`|${LIMITING_HEADING.source}`, 'gi');

function wordingOf(tree: StatementTree, statement: Statement) {
  const text = normalizedTextOf(tree, statement);
  const words = wordsInOrder(text);
  const marks = (text.match(CODE_OR_LIMIT) ?? []).filter((mark) => wordsInOrder(mark).length > 0);
  const isLimited = LIMITING_HEADING.test(headingOver(tree, statement) ?? '');
  // What must be the same in both. In code, any other word is another command.
  const fixed = [statement.kind, isLimited, ...marks, ...(statement.kind === 'code' ? words : [])].join('\n');
  return { ...tokenizeText(text), statement, words, letters: words.join('').length, fixed };
}

type Wording = ReturnType<typeof wordingOf>;

/** Whether one is the other with a word or an ending more. A word that takes another's place may be the point. */
function isRewording(one: Wording, other: Wording): boolean {
  if (one.fixed !== other.fixed || disagreementKind({ first: one, second: other })) return false;
  const [shorter, longer] = one.letters <= other.letters ? [one, other] : [other, one];
  if (longer.letters - shorter.letters > Math.min(MOST_ADDED.letters, MOST_ADDED.share * longer.letters)) return false;
  let found = 0;
  for (const word of longer.words) if (word === shorter.words[found]) found++;
  return found === shorter.words.length;
}

/** Leads from each of `onlyOurs` that is a rewording to the one of `onlyTheirs` that says the same. */
export function findRewordings(
  { ours, theirs }: InstructionComparison,
  onlyOurs: readonly Statement[],
  onlyTheirs: readonly Statement[],
): Map<Statement, Statement> {
  const reworded = new Map<Statement, Statement>();
  if (Math.min(onlyOurs.length, onlyTheirs.length) > MOST_COMPARED) return reworded;
  const others = onlyTheirs.map((one) => wordingOf(theirs, one));
  for (const one of others.length > 0 ? onlyOurs : []) {
    const wording = wordingOf(ours, one);
    const at = others.findIndex((other) => isRewording(wording, other));
    const [other] = at < 0 ? [] : others.splice(at, 1);
    if (other) reworded.set(one, other.statement);
  }
  return reworded;
}
