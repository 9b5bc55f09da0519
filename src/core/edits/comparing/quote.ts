// Statements as a message or a question shows them, with their secrets masked.
import type { Span } from '../../base/text';
import { truncateToLine } from '../../base/words';
import { maskWithFileSecrets, outlineOf } from '../../markdown/outline';
import { markdownToPlainText } from '../../markdown/render';
import { isLeadIn, type Statement, type StatementTree } from '../../model/statements';
import { normalizedTextOf } from '../../plan/compare-text';
import type { InstructionComparison } from './compare';

const QUOTE_LENGTH = 70;

export const quoteOf = (tree: StatementTree, statement: Span, limit = QUOTE_LENGTH): string =>
  markdownToPlainText(maskWithFileSecrets(outlineOf(tree.source), normalizedTextOf(tree, statement)), limit);

/** The heading or lead-in that a statement stands under. */
export function headingOver(tree: StatementTree, { parents }: Statement): string | undefined {
  const parent = parents.findLast(({ kind }) => kind === 'heading' || kind === 'lead-in');
  const text = parent?.spans.map((span) => quoteOf(tree, span)).join(' ');
  return text?.replace(/^#+ /, '');
}

/** Such as `under "Never"`. */
export function describeHeading(tree: StatementTree, statement: Statement): string {
  const heading = headingOver(tree, statement);
  return heading === undefined ? 'under no heading' : `under "${heading}"`;
}

/**
 * Two versions of a statement in quotation marks, from a little before where they start to differ. If their words are
 * the same, their headings follow.
 */
export function quoteVersions(
  { ours, theirs }: InstructionComparison,
  [our, their]: readonly [Statement, Statement],
): [string, string] {
  const [one, other] = [quoteOf(ours, our, 2000), quoteOf(theirs, their, 2000)];
  if (one === other) {
    const quote = `"${truncateToLine(one, QUOTE_LENGTH)}"`;
    return [`${quote} ${describeHeading(ours, our)}`, `${quote} ${describeHeading(theirs, their)}`];
  }
  let common = 0;
  while (common < one.length && one[common] === other[common]) common++;
  const start = common > QUOTE_LENGTH / 2 ? one.lastIndexOf(' ', common - 15) + 1 : 0;
  const shown = (text: string): string => (start > 0 ? '…' : '') + truncateToLine(text.slice(start), QUOTE_LENGTH);
  return [`"${shown(one)}"`, `"${shown(other)}"`];
}

/** Words that make a sentence a rule. */
const ORDERS = /\b(?:always|never|must|do not|don't)\b/i;

/** The statement that stands for several. A rule says more than another sentence, and that more than a line of code. */
export function exampleOf(tree: StatementTree, statements: readonly Statement[]): Statement | undefined {
  const sentences = statements.filter((one) => one.kind === 'sentence' && !isLeadIn(normalizedTextOf(tree, one)));
  return sentences.find((one) => ORDERS.test(normalizedTextOf(tree, one))) ?? sentences[0] ?? statements[0];
}
