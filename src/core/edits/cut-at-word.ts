// Shortening a text without ending it in the middle of a word.
import { truncateToLine } from '../base/words';
import { codeSpans } from '../markdown/links';

/** A character of a script that has no spaces between its words. */
const WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** The marks that are left at the end of a cut text, and only led to what followed. */
const TRAILING_MARKS = /[\s,:;—–/|+=→(（「，、：-]{1,9}$/;

/** An opening bracket that nothing closes, and the rest of the text. */
export const OPEN_BRACKET = /[(（][^()（）]*$/;

/** What stands between the parts of a long name, such as a path or `Cart/Order/Invoice`. */
const BETWEEN_PARTS = /[/\\,|]/g;

const offsetsOf = (text: string, pattern: RegExp): number[] => [...text.matchAll(pattern)].map(({ index }) => index);

let segmenter: Intl.Segmenter | undefined;

/** The offsets at which a word ends, in order. */
function wordEndsIn(text: string): number[] {
  if (!WITHOUT_SPACES.test(text)) return offsetsOf(text, / /g);
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  return [...segmenter.segment(text)].flatMap(({ index, segment }) =>
    segment === ' ' || WITHOUT_SPACES.test(text.charAt(index - 1)) ? index : [],
  );
}

/** The segmenter needs to see this much past the limit to know where the last word ends. */
const LOOK_AHEAD = 10;

/**
 * One line of text in at most `limit` characters and an ellipsis. It ends with a whole word, outside code and brackets
 * if that leaves enough. Only a single word that is longer than the limit is split.
 */
export function cutAtWord(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const endingAt = (end: number): string => `${text.slice(0, end).replace(TRAILING_MARKS, '')}…`;
  const code = codeSpans(text);
  const lastOf = (ends: readonly number[]): number =>
    ends.findLast((at) => at <= limit && !code.some(({ from, to }) => from < at && at < to)) ?? 0;
  const start = text.slice(0, limit + LOOK_AHEAD);
  const wordEnds = wordEndsIn(start);
  const wordEnd = lastOf(wordEnds);
  const bracket = text.slice(0, wordEnd).search(OPEN_BRACKET);
  const beforeBracket = lastOf(wordEnds.filter((at) => at <= bracket));
  if (beforeBracket > (limit * 2) / 3) return endingAt(beforeBracket);
  if (wordEnd > limit / 3) return endingAt(wordEnd);
  if (code.length > 0) return cutAtWord(text.replaceAll('`', ''), limit);
  const end = Math.max(wordEnd, lastOf(offsetsOf(start, BETWEEN_PARTS)));
  return end > 0 ? endingAt(end) : truncateToLine(text, limit);
}
