// Where a term stands in a normalized text, and whether it is a word of its own there.
import { endOfPhrase } from './phrase';
import type { SearchTerm } from './query';

/** How well a place in a text matches a term. */
const QUALITY = {
  word: 1,
  /** `deploys` for "deploy", or `get_user` for "getUser". */
  otherForm: 0.8,
  startOfWord: 0.7,
  insideWord: 0.3,
  none: 0,
} as const;

export const isWholeWord = (quality: number): boolean => quality >= QUALITY.otherForm;

/** The offset of a term in a normalized text, at or after `from`, or -1. */
export function indexOfTerm(text: string, { needle, pattern, isPhrase, whole }: SearchTerm, from = 0): number {
  let at = text.indexOf(needle, from);
  while (isPhrase && at >= 0 && endOfPhrase(text, whole, at) < 0) at = text.indexOf(needle, at + 1);
  if (at < 0 || !pattern) return at;
  pattern.lastIndex = Math.max(from, at - pattern.source.length);
  return pattern.exec(text)?.index ?? -1;
}

/**
 * The kind of word that a character can be part of. Chinese, Japanese and Thai have none, since nothing shows where
 * their words end. It goes by codes, since it runs for every match in every text.
 */
function scriptAt(text: string, at: number): 'alphabet' | 'hangul' | undefined {
  const code = text.charCodeAt(at);
  const isAsciiLetterOrDigit = (code >= 0x61 && code <= 0x7a) || (code >= 0x30 && code <= 0x39);
  // The range holds Latin, Greek, Cyrillic, Hebrew, Arabic and the scripts of India.
  if (isAsciiLetterOrDigit || (code >= 0xc0 && code < 0xe00)) return 'alphabet';
  return code >= 0xac00 && code <= 0xd7a3 ? 'hangul' : undefined;
}

/** Whether the characters before and after an offset belong to one word. */
function isInsideWord(text: string, at: number): boolean {
  const script = scriptAt(text, at - 1);
  return script !== undefined && script === scriptAt(text, at);
}

function endOfMatch(text: string, { needle, pattern, isPhrase, whole }: SearchTerm, at: number): number {
  if (isPhrase) return endOfPhrase(text, whole, at);
  if (!pattern) return at + needle.length;
  pattern.lastIndex = at;
  pattern.test(text);
  return pattern.lastIndex;
}

/** How well the match at `at` fits its term, from 1 for the very word down to 0 where `at` is -1. */
export function qualityAt(text: string, term: SearchTerm, at: number): number {
  if (at < 0) return QUALITY.none;
  if (isInsideWord(text, at)) return QUALITY.insideWord;
  const { whole, endings, isPhrase } = term;
  if (text.startsWith(whole, at) && !isInsideWord(text, at + whole.length)) return QUALITY.word;
  const end = endOfMatch(text, term, at);
  if (!isInsideWord(text, end)) return isPhrase ? QUALITY.word : QUALITY.otherForm;
  if (!endings) return QUALITY.startOfWord;
  endings.lastIndex = end;
  return endings.test(text) && !isInsideWord(text, endings.lastIndex) ? QUALITY.otherForm : QUALITY.startOfWord;
}

/** The first place where a term is a whole word, or else the best of its other places. Gives -1 if it has none. */
export function bestIndexOfTerm(text: string, term: SearchTerm, from = 0): number {
  let best = -1;
  let bestQuality = 0;
  for (let at = indexOfTerm(text, term, from); at >= 0; at = indexOfTerm(text, term, at + 1)) {
    const quality = qualityAt(text, term, at);
    if (isWholeWord(quality)) return at;
    if (quality <= bestQuality) continue;
    best = at;
    bestQuality = quality;
  }
  return best;
}
