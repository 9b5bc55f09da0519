// Finds a phrase as a reader sees it: the text may wrap, and may have Markdown's inline marks between its words.

/** A character of a script in which spaces don't separate all words. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]/u;

/** One mark of code, emphasis or a link, or a backslash. The end of a link takes its `(address)` with it. */
const INLINE_MARK = /[`*_~[\\]|\](?:\([^()\s]{0,500}\))?/y;

/** One line break, with the indent and the quote marks that follow it. A blank line ends a phrase. */
const LINE_BREAK = /[ \t]*(?:\r\n?|\n)[ \t>]*/y;

const SPACES = /[ \t]+/y;

/** No real text has more marks in a row, and a row of thousands mustn't be crossed again from each of its places. */
const MOST_MARKS = 8;

/** Where a sticky expression ends that matches at `at`, or -1. */
function endOf(expression: RegExp, text: string, at: number): number {
  expression.lastIndex = at;
  return expression.test(text) ? expression.lastIndex : -1;
}

/** Where one character of a phrase ends if it stands at `at`, or -1. */
function endOfCharacter(text: string, character: string, at: number): number {
  if (character === ' ') return Math.max(endOf(LINE_BREAK, text, at), endOf(SPACES, text, at));
  if (text.startsWith(character, at)) return at + character.length;
  // Chinese and Japanese wrap between any two characters.
  const nextLine = endOf(LINE_BREAK, text, at);
  return nextLine >= 0 && text.startsWith(character, nextLine) && UNSPACED.test(character)
    ? nextLine + character.length
    : -1;
}

/** Where a phrase ends that starts at `start` of a normalized text, or -1 if it doesn't stand there. */
export function endOfPhrase(text: string, phrase: string, start: number): number {
  let at = start;
  for (const character of phrase) {
    let end = endOfCharacter(text, character, at);
    for (let marks = 0; end < 0; marks++) {
      at = marks < MOST_MARKS ? endOf(INLINE_MARK, text, at) : -1;
      if (at < 0) return -1;
      end = endOfCharacter(text, character, at);
    }
    at = end;
  }
  return at;
}

/** Splits a text so that each character of an unspaced script is a part of its own. */
const AROUND_UNSPACED = new RegExp(`(${UNSPACED.source})`, 'u');

/** A word, or one other character that is no space. */
const WORD_OR_SIGN = /[\p{L}\p{N}]+|\S/gu;

/** The pieces of a phrase that every match has just as they are, in order. */
export const piecesOfPhrase = (phrase: string): string[] =>
  phrase.split(AROUND_UNSPACED).flatMap((part) => part.match(WORD_OR_SIGN) ?? []);
