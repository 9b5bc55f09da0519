// Tells a correction by the words that it changes, since two corrections often start alike.
import { truncateToLine } from '../../base/words';
import { markdownToPlainText } from '../../markdown/render';
import { PROPOSAL_LIMITS } from '../../model/proposals';
import { maskedExcerpt } from '../../secrets/secrets';

/** The place before a space, before punctuation that ends a word, and around each character of a script without spaces. */
const WORD_BOUNDARY =
  /(?= |[.,;:!?](?: |$)|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])|(?<=[ \p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])/u;

/** The old words are cut short, so that a narrow sidebar still shows the start of the new ones. */
const MOST_OF_OLD = 20;
const MOST_OF_NEW = 55;

function sharedStartLength(a: readonly string[], b: readonly string[]): number {
  const different = a.findIndex((word, at) => word !== b[at]);
  return different < 0 ? a.length : different;
}

/** What is left of each text without the start and the end that both have. */
function differingParts(before: string, after: string): [removed: string, added: string] {
  const [old, now] = [before.split(WORD_BOUNDARY), after.split(WORD_BOUNDARY)];
  const start = sharedStartLength(old, now);
  const end = sharedStartLength(old.slice(start).reverse(), now.slice(start).reverse());
  const middleOf = (words: readonly string[]): string =>
    words
      .slice(start, words.length - end)
      .join('')
      .trim();
  return [middleOf(old), middleOf(now)];
}

/** Such as `three → five`, `Insert "not"` or `Remove "still"`. Markup only shows where nothing else changes. */
export function describeRewording(quote: string, text: string): string {
  const most = PROPOSAL_LIMITS.text;
  const [before, after] = [markdownToPlainText(quote, most), markdownToPlainText(text, most)];
  const [removed, added] =
    before === after
      ? differingParts(maskedExcerpt(quote, most), maskedExcerpt(text, most))
      : differingParts(before, after);
  if (removed === '') return `Insert "${truncateToLine(added, MOST_OF_NEW)}"`;
  if (added === '') return `Remove "${truncateToLine(removed, MOST_OF_NEW)}"`;
  return `${truncateToLine(removed, MOST_OF_OLD)} → ${truncateToLine(added, MOST_OF_NEW)}`;
}
