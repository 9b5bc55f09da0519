// Finds an agent's quote in a file.
import { applySplices, type Span } from '../../base/text';
import { findSecrets, type KnownSecrets } from '../../secrets/secrets';

/** A text with single spaces between its words, so that wrapping and line ends make no difference. */
export const withSingleSpaces = (text: string): string => text.trim().replace(/\s+/g, ' ');

/** The characters that have a meaning in a regular expression. */
const SPECIAL = /[$()*+.?[\\\]^{|}]/g;

/** The places where a text has a quote. They may differ from it in spaces and line breaks, and in nothing else. */
export function findQuote(source: string, quote: string): Span[] {
  if (quote.trim() === '') return [];
  const pattern = new RegExp(withSingleSpaces(quote).replace(SPECIAL, '\\$&').replaceAll(' ', '\\s+'), 'g');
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
