// Where a value starts and ends. A password may hold any punctuation, so only what clearly follows it is left out.
import type { Span } from '../base/text';
import { matchesOf, readAt } from './matches';
import { looksRandom } from './randomness';

export interface Value extends Span {
  readonly text: string;
  readonly isQuoted: boolean;
}

/** More than this is not needed to judge a value. `wholeOf` gives the rest. */
const READ_LENGTH = 300;

const CLOSING: Readonly<Record<string, string>> = {
  '"': '"',
  "'": "'",
  '`': '`',
  '“': '”',
  '„': '“',
  '‘': '’',
  '«': '»',
  '「': '」',
};

/** Chinese, Japanese and Korean set no space between a value and the next word. */
const WORD = /[!-~\u00C0-\u052F§£€]*/y;

/** The end of a code span, a string, a table's cell, an element or a link's label. */
const CLOSER = /`|\\?["'](?![\p{L}\d])|\*\*(?![\p{L}\d])|\|$|<\/|<br|\]\(/u;

/** The next setting of a connection string or a query, such as `;User Id=` or `&page=`. */
const NEXT_SETTING = /[;&,]([a-z][a-z_ -]{1,30})=/gi;

const countOf = (text: string, character: string): number => text.split(character).length - 1;

function withoutPunctuation(word: string): string {
  let rest = word;
  for (;;) {
    const last = rest.at(-1) ?? '';
    const opening = { ')': '(', ']': '[', '}': '{' }[last];
    const isPunctuation = opening ? countOf(rest, last) > countOf(rest, opening) : /[.,;:\\]/.test(last);
    if (!isPunctuation || rest.endsWith('...')) return rest;
    rest = rest.slice(0, -1);
  }
}

function unquoted(rest: string): string {
  const word = readAt(WORD, rest, 0);
  const setting = matchesOf(NEXT_SETTING, rest.slice(0, word.length + 32)).find(
    ({ 1: name = '' }) => !looksRandom(name),
  );
  const end = Math.min(CLOSER.exec(word)?.index ?? word.length, setting?.index ?? word.length);
  return withoutPunctuation(word.slice(0, end));
}

/** The text within the quotes that `rest` starts with, if they close on the same line. */
function quoted(rest: string): string | undefined {
  const closing = CLOSING[rest.charAt(0)];
  for (let at = 1; closing && at < rest.length && !/[\r\n]/.test(rest.charAt(at)); at++) {
    if (rest[at] === closing) return rest.slice(1, at);
    if (closing === '"' && rest[at] === '\\') at++;
  }
  return undefined;
}

/** The value that starts at an offset, without its quotes. */
export function valueAt(text: string, offset: number): Value {
  const opening = /^(?:\*\*|\\(?=")|``?(?=["'`])|""(?=")|''(?='))?/.exec(text.slice(offset, offset + 3))?.[0] ?? '';
  const start = offset + opening.length;
  const rest = text.slice(start, start + READ_LENGTH);
  const inner = opening === '\\' ? undefined : quoted(rest);
  const padding = inner ? inner.length - inner.trimStart().length : 0;
  const from = rest.charAt(0) in CLOSING ? start + 1 + padding : start;
  const value = inner?.trim() ?? unquoted(rest.slice(from - start));
  return { from, to: from + value.length, text: value, isQuoted: inner !== undefined };
}

/** All of a value that may be longer than what was read of it. */
export function wholeOf(text: string, { from, to, isQuoted }: Value): Span {
  if (isQuoted || to - from < READ_LENGTH - 10) return { from, to };
  const rest = readAt(WORD, text, to);
  return { from, to: to + (/^[\w+/=.~%-]*[\w+/=]/.exec(rest)?.[0].length ?? 0) };
}
