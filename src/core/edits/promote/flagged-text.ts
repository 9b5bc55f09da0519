// Asking before a statement that a check has flagged becomes an instruction.
import { LIST_MARKER, textOfLines } from '../../markdown/outline';
import type { ConfirmationQuestion } from '../../plan/questions';
import type { Entry } from '../entry-ref';
import { oneLine } from '../index-lines';

/** A finding as a promotion needs it. It names its place by text, since each step of a plan can move the lines. */
export interface FlaggedText {
  readonly path: string;
  /** The line that it starts on, and the words there that it is about. Both are empty if it concerns all of the file. */
  readonly line: string;
  readonly words: string;
  /** The finding's evidence, masked. */
  readonly message: string;
}

function isInEntry(entry: Entry, { path, line, words }: FlaggedText): boolean {
  if (entry.kind === 'instruction') return false;
  if (entry.kind === 'topic' && path === entry.path) return true;
  if (path !== entry.store.indexPath || words === '') return false;
  if (entry.kind === 'topic') return entry.listing?.indexText.includes(words) === true;
  return textOfLines(entry.index.outline, entry.item.block).includes(line);
}

/** Whether a text has these words whole. `app.js` is neither in `lib/app.js` nor in `app.json`. */
function hasWords(text: string, words: string): boolean {
  const parts = text.split(words);
  return parts.slice(1).some((after, at) => !/[\w/]/.test(parts[at]?.at(-1) ?? '') && !/^\w/.test(after));
}

const plain = (text: string): string => oneLine(text.replace(LIST_MARKER, ''));

/** Whether a text has the flagged words, or is a part of them. */
const takesAlong = (text: string, words: string): boolean =>
  words === '' || hasWords(text, words) || words.includes(text);

/** Asks about each of an entry's findings whose words are in the promoted text. Rewording them away ends the question. */
export const findingQuestions = (entry: Entry, text: string, flagged: readonly FlaggedText[]): ConfirmationQuestion[] =>
  flagged
    .filter((one) => isInEntry(entry, one) && takesAlong(plain(text), plain(one.words)))
    .map(({ message }) => ({ kind: 'has-finding', title: entry.title, message }));
