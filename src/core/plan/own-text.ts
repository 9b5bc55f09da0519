// Telling the text that an edit wrote from what others have written since, even where the two are the same.
import type { Span } from '../base/text';
import { tokenizeText } from '../model/alike';
import type { Statement, StatementParent, StatementTree } from '../model/statements';
import { normalizedTextOf, parentText, statementKeyMaker, statementPool, type EditableSpans } from './compare-text';

/** The statements of `file` that `other` doesn't have in that place. */
export function statementsOnlyIn(file: StatementTree, other: StatementTree): Statement[] {
  const keyOf = statementKeyMaker(file);
  const inOther = statementPool(other.statements, statementKeyMaker(other));
  return file.statements.filter((one) => !inOther(keyOf(one)));
}

export const parentTexts = (file: StatementTree): Set<string> =>
  new Set([...new Set(file.statements.flatMap(({ parents }) => parents))].map((parent) => parentText(file, parent)));

/** Finds, in a later text, the statements that an edit from `older` to `newer` wrote. */
function writtenByEdit(older: StatementTree, newer: StatementTree, now: StatementTree): Set<Statement> {
  const newerKey = statementKeyMaker(newer);
  const nowKey = statementKeyMaker(now);
  // An equal statement that was there before the edit can't be one that the edit wrote.
  const inOlder = statementPool(older.statements, statementKeyMaker(older));
  const candidates = now.statements.filter((one) => !inOlder(nowKey(one)));
  const samePlace = statementPool(candidates, nowKey);
  const own = new Set<Statement>();
  const elsewhere: Statement[] = [];
  for (const one of statementsOnlyIn(newer, older)) {
    const found = samePlace(newerKey(one));
    if (found) own.add(found);
    else elsewhere.push(one);
  }

  // Someone may have reworded what it stands under, or put a heading above it.
  const parentsThen = parentTexts(newer);
  const parentsNow = parentTexts(now);
  const parentsAlsoIn = (file: StatementTree, others: ReadonlySet<string>, { parents }: Statement): string[] =>
    parents.map((parent) => parentText(file, parent)).filter((text) => others.has(text));
  const inNewer = statementPool(newer.statements, newerKey);
  const notInNewer = candidates.filter((one) => !inNewer(nowKey(one)));
  for (const one of elsewhere) {
    const above = parentsAlsoIn(newer, parentsNow, one).join('\n');
    const found = notInNewer.find(
      (other) =>
        !own.has(other) &&
        normalizedTextOf(now, other) === normalizedTextOf(newer, one) &&
        parentsAlsoIn(now, parentsThen, other).join('\n') === above,
    );
    if (found) own.add(found);
  }
  return own;
}

/** Whether two texts share at least half of the shorter one's words. */
function isRewordingOf(text: string, other: string): boolean {
  const ours = tokenizeText(text).words;
  const theirs = tokenizeText(other).words;
  return [...ours].filter((word) => theirs.has(word)).length * 2 >= Math.max(1, Math.min(ours.size, theirs.size));
}

/** The text that an undo may remove or reword, because the edit wrote it. */
export interface UndoableText extends EditableSpans {
  /** The headings, lead-ins and the like that the edit wrote, and that others' statements now stand under. */
  readonly needed: readonly StatementParent[];
}

/** What may go from a file when an edit from `older` to `newer` is taken back. */
export function findUndoableText(older: StatementTree, newer: StatementTree, now: StatementTree): UndoableText {
  const own = writtenByEdit(older, newer, now);
  const inUse = new Set(now.statements.flatMap((one) => (own.has(one) ? [] : one.parents)));
  const replaced = statementsOnlyIn(older, newer).map((one) => ({
    kind: one.kind,
    text: normalizedTextOf(older, one),
  }));
  const wasReworded = (one: Statement): boolean =>
    replaced.some(({ kind, text }) => kind === one.kind && isRewordingOf(normalizedTextOf(now, one), text));
  const parentsBefore = parentTexts(older);

  const needed: StatementParent[] = [];
  const reworded: Span[] = [];
  for (const parent of inUse) {
    const written = now.statements.filter((one) => own.has(one) && parent.spans.includes(one));
    if (parent.kind === 'paths' && !parentsBefore.has(parentText(now, parent))) {
      if (older.bodyLine === 0) needed.push(parent);
      else reworded.push(...parent.spans);
    }
    if (written.length === 0) continue;
    for (const one of written) own.delete(one);
    if (written.length < parent.spans.length || written.some(wasReworded)) reworded.push(...written);
    else needed.push(parent);
  }
  return { removed: [...own], reworded, needed };
}
