// Finds an agent's quote in a file.
import { applySplices, type Span } from '../../base/text';
import { findSecrets, type KnownSecrets } from '../../secrets/secrets';

/** A text with single spaces between its words, so that wrapping and line ends make no difference. */
export const withSingleSpaces = (text: string): string => text.trim().replace(/\s+/g, ' ');

/** The characters that have a meaning in a regular expression. */
const SPECIAL = /[$()*+.?[\\\]^{|}]/g;

/** A model often writes straight apostrophes and quotation marks where it has read curly ones. */
const APOSTROPHE = /['‘’]/g;
const QUOTATION_MARK = /["“”]/g;

/** Matches only between two characters that aren't both digits, so that "5" isn't found in "50". */
const NOT_WITHIN_NUMBER = '(?!(?<=\\d)\\d)';

/** The places where a text has a quote. They may differ from it only in spaces, line breaks and the shape of quotation marks. */
export function findQuote(source: string, quote: string): Span[] {
  if (quote.trim() === '') return [];
  const words = withSingleSpaces(quote)
    .replace(SPECIAL, '\\$&')
    .replace(APOSTROPHE, APOSTROPHE.source)
    .replace(QUOTATION_MARK, QUOTATION_MARK.source)
    .replaceAll(' ', '\\s+');
  const pattern = new RegExp(`${NOT_WITHIN_NUMBER}${words}${NOT_WITHIN_NUMBER}`, 'g');
  return Array.from(source.matchAll(pattern), ({ index, 0: found }) => ({ from: index, to: index + found.length }));
}

/**
 * A text of the same length in which no quote matches a secret. Otherwise an agent could learn a secret letter by
 * letter, from which quotes are refused.
 */
export const withSecretsBlanked = (source: string, known: KnownSecrets): string =>
  applySplices(
    source,
    findSecrets(source, known).map(({ from, to }) => ({ from, to, text: '\0'.repeat(to - from) })),
  );
