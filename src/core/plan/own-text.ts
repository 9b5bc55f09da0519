// Telling the text that an edit wrote from what others have written since, even where the two are the same.
import type { Span } from '../base/text';
import { wordsOf } from '../model/alike';
import type { Parent, Statement, Structure } from '../model/statements';
import { identifier, parentText, pool, wordingOf, type Picks } from './compare-text';

/** The statements of `file` that `other` doesn't have in that place. */
export function statementsOnlyIn(file: Structure, other: Structure): Statement[] {
  const [keyOf, inOther] = [identifier(file), pool(other.statements, identifier(other))];
  return file.statements.filter((one) => !inOther(keyOf(one)));
}

export const parentTexts = (file: Structure): Set<string> =>
  new Set([...new Set(file.statements.flatMap(({ parents }) => parents))].map((parent) => parentText(file, parent)));

/** Finds, in a later text, the statements that an edit from `older` to `newer` wrote. */
function writtenByEdit(older: Structure, newer: Structure, now: Structure): Set<Statement> {
  const [newerKey, nowKey] = [identifier(newer), identifier(now)];
  // An equal statement that was there before the edit is spoken for.
  const inOlder = pool(older.statements, identifier(older));
  const candidates = now.statements.filter((one) => !inOlder(nowKey(one)));
  const samePlace = pool(candidates, nowKey);
  const own = new Set<Statement>();
  const elsewhere = statementsOnlyIn(newer, older).filter((one) => {
    const found = samePlace(newerKey(one));
    return !(found && own.add(found));
  });

  // Someone may have reworded what it stands under, or put a heading above it.
  const [parentsThen, parentsNow] = [parentTexts(newer), parentTexts(now)];
  const lasting = (file: Structure, others: ReadonlySet<string>, { parents }: Statement): string[] =>
    parents.map((parent) => parentText(file, parent)).filter((text) => others.has(text));
  const inNewer = pool(newer.statements, newerKey);
  const strangers = candidates.filter((one) => !inNewer(nowKey(one)));
  for (const one of elsewhere) {
    const above = lasting(newer, parentsNow, one).join('\n');
    const found = strangers.find(
      (other) =>
        !own.has(other) &&
        wordingOf(now, other) === wordingOf(newer, one) &&
        lasting(now, parentsThen, other).join('\n') === above,
    );
    if (found) own.add(found);
  }
  return own;
}

function isRewordingOf(text: string, other: string): boolean {
  const [ours, theirs] = [wordsOf(text).words, wordsOf(other).words];
  return [...ours].filter((word) => theirs.has(word)).length * 2 >= Math.max(1, Math.min(ours.size, theirs.size));
}

export interface OwnText extends Picks {
  /** The headings, lead-ins and the like that the edit wrote, and that others' statements now stand under. */
  readonly needed: readonly Parent[];
}

/** What may go from a file when an edit from `older` to `newer` is taken back. */
export function ownText(older: Structure, newer: Structure, now: Structure): OwnText {
  const own = writtenByEdit(older, newer, now);
  const inUse = new Set(now.statements.flatMap((one) => (own.has(one) ? [] : one.parents)));
  const replaced = statementsOnlyIn(older, newer).map((one) => ({ kind: one.kind, text: wordingOf(older, one) }));
  const wasReworded = (one: Statement): boolean =>
    replaced.some(({ kind, text }) => kind === one.kind && isRewordingOf(wordingOf(now, one), text));
  const parentsBefore = parentTexts(older);

  const [needed, reworded]: [Parent[], Span[]] = [[], []];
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
