// Where a value starts and ends. A password may hold any punctuation, so only what clearly follows it is left out.
import type { Span } from '../base/text';
import { allMatches, stickyMatchAt } from './matches';
import { looksRandom } from './randomness';

/** A piece of text that may be a credential, without the quotes around it. */
export interface SecretCandidate extends Span {
  readonly text: string;
  readonly isQuoted: boolean;
}

/** A value is judged by this many characters at most, though all of a longer one is masked. */
const READ_LENGTH = 300;

const CLOSING_QUOTES: Readonly<Record<string, string>> = {
  '"': '"',
  "'": "'",
  '`': '`',
  '“': '”',
  '„': '“',
  '‘': '’',
  '«': '»',
  '「': '」',
};

/**
 * The characters of an unquoted value. Chinese, Japanese and Korean are left out, since they set no space after a
 * value.
 */
const WORD = /[!-~\u00C0-\u052F§£€]*/y;

/** The end of a code span, a string, a table's cell, an element or a link's label. */
const VALUE_END = /`|\\?["'](?![\p{L}\d])|\*\*(?![\p{L}\d])|\|$|<\/|<br|\]\(/u;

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

function readUnquoted(rest: string): string {
  const word = stickyMatchAt(WORD, rest, 0);
  const setting = allMatches(NEXT_SETTING, rest.slice(0, word.length + 32)).find(
    ({ 1: name = '' }) => !looksRandom(name),
  );
  const end = Math.min(VALUE_END.exec(word)?.index ?? word.length, setting?.index ?? word.length);
  return withoutPunctuation(word.slice(0, end));
}

/** The text within the quotes that `rest` starts with, if they close on the same line. */
function readQuoted(rest: string): string | undefined {
  const closing = CLOSING_QUOTES[rest.charAt(0)];
  for (let at = 1; closing && at < rest.length && !/[\r\n]/.test(rest.charAt(at)); at++) {
    if (rest[at] === closing) return rest.slice(1, at);
    if (closing === '"' && rest[at] === '\\') at++;
  }
  return undefined;
}

/** What may stand before a value or its quote: `**`, a backslash, backticks, or the first two of three quotes. */
const OUTER_MARKS = /^(?:\*\*|\\(?=")|``?(?=["'`])|""(?=")|''(?='))?/;

/** The value that starts at an offset, without its quotes. */
export function secretCandidateAt(text: string, offset: number): SecretCandidate {
  const opening = OUTER_MARKS.exec(text.slice(offset, offset + 3))?.[0] ?? '';
  const start = offset + opening.length;
  const rest = text.slice(start, start + READ_LENGTH);
  const inner = opening === '\\' ? undefined : readQuoted(rest);
  const padding = inner ? inner.length - inner.trimStart().length : 0;
  const from = rest.charAt(0) in CLOSING_QUOTES ? start + 1 + padding : start;
  const value = inner?.trim() ?? readUnquoted(rest.slice(from - start));
  return { from, to: from + value.length, text: value, isQuoted: inner !== undefined };
}

/** The rest of a long token, without the punctuation after it. */
const REST_OF_TOKEN = /^[\w+/=.~%-]*[\w+/=]/;

/** All of a value that may be longer than what was read of it. */
export function fullSpanOfCandidate(text: string, { from, to, isQuoted }: SecretCandidate): Span {
  if (isQuoted || to - from < READ_LENGTH - 10) return { from, to };
  const rest = stickyMatchAt(WORD, text, to);
  return { from, to: to + (REST_OF_TOKEN.exec(rest)?.[0].length ?? 0) };
}
