// Words that nothing names, but that could hardly be anything other than a credential.
import type { Span } from '../base/text';
import { allMatches } from './matches';
import { followsIdOrHash } from './names';
import { isCredential } from './values';

/** A word of the length of a key that stands alone, so not in an address, a path or a longer run of base64. */
const KEY = /(?<![^\s`"'(=|*])[\w+/-]{32,88}={0,2}(?![\w+/=-]|\.\w)/g;

/** The ids of Google Drive and IPFS. */
const CONTENT_ID = /^(?:1[\w-]{32}|1[\w-]{43}|Qm\w{44})$/;

/** The end of a line of a certificate, or of the type of a public key. */
const PUBLIC_LEAD = /(?:(?:-----|[\w+/]{20})\s{1,20}|(?:ssh|ecdsa)-[\w-]{1,20} |[?&]\w{1,20}(?<!code)=)$/;

/** A word with a symbol inside or at its end, in quotes or after a user's name and a slash. */
const PASSWORD = /(?:[`"']|[a-z] ?\/ ?)([A-Za-z\d]\w{1,20}[!@#$%^&*][\w!@#$%^&*]{0,20})(?![^\s`"'),;])/g;

/**
 * Code that only looks like a password, such as `Type#method2`, `Outer$Inner1`, `Sheet1!A10`, `Task@2` and `My%20File`.
 */
const CODE = /^\w+[#$&*][A-Za-z_]{2}\w*$|![A-Z]{1,2}\d+$|[@#][vL]?\d{1,3}$|%[\dA-F]{2}|\*\*|_/;

const hasBothCasesAndDigit = (word: string): boolean => /[a-z]/.test(word) && /[A-Z]/.test(word) && /\d/.test(word);

/** Signs of a name rather than a key: seven small letters in a row, or a word between separators as in `-test-`. */
const READABLE_PART = /[a-z]{7}|[-_/][a-z]{4,}[-_/]/;

export function findUnlabelledSecrets(text: string): Span[] {
  const keys = allMatches(KEY, text).flatMap(({ index: from, 0: word }) => {
    if (!hasBothCasesAndDigit(word) || CONTENT_ID.test(word) || !isCredential(word, 'key', 'nearby')) return [];
    const isPublic = followsIdOrHash(text, from) || PUBLIC_LEAD.test(text.slice(Math.max(0, from - 50), from));
    return isPublic || READABLE_PART.test(word.slice(0, 16)) ? [] : { from, to: from + word.length };
  });
  const passwords = allMatches(PASSWORD, text).flatMap(({ index, 0: whole, 1: word = '' }) => {
    if (
      word.length < 9 ||
      !hasBothCasesAndDigit(word) ||
      CODE.test(word) ||
      !isCredential(word, 'password', 'nearby')
    ) {
      return [];
    }
    return { from: index + whole.length - word.length, to: index + whole.length };
  });
  return [...keys, ...passwords];
}
