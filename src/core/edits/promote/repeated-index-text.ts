// What an index line would say a second time, once its topic's rule is an instruction.
import type { Span } from '../../base/text';
import { codeSpans } from '../../markdown/links';
import { tokenizeText } from '../../model/alike';
import { indexPage } from '../../model/page';
import { INDEX_TEXT_SEPARATOR } from '../../model/stores/index-items';
import type { Store, Topic } from '../../model/stores/store';
import type { PageSpan } from '../prune/move-to-archive';

/** An index text is a summary in other words, so it repeats a text that has this share of its words. */
const MIN_SHARED = 0.4;

/** The starts of a text's words, by which "commits" and "committing" are the same. */
export const stemsOf = (text: string): Set<string> =>
  new Set([...tokenizeText(text).words].map((word) => (word.startsWith('tool:') ? word : word.slice(0, 5))));

/** A semicolon or a full stop between two clauses, or a bracket, inside which neither counts. */
const CLAUSE_END_OR_BRACKET = /[;.]\s+|[；。]\s*(?=\S)|[()（）]|\*\*|"/g;

/** Where the clauses of a text start. The first starts at 0. */
function clauseStarts(text: string): number[] {
  const code = codeSpans(text);
  const starts = [0];
  let marks = 0;
  for (const { index, 0: mark } of text.matchAll(CLAUSE_END_OR_BRACKET)) {
    if (code.some(({ from, to }) => from < index && index < to)) continue;
    if (!/^[;.；。]/.test(mark)) marks++;
    else if (marks % 2 === 0) starts.push(index + mark.length);
  }
  return starts;
}

/** A word that limits where a rule holds, in English and some other languages. The "only" of "read-only" is none. */
const LIMIT =
  /(?<![\p{L}-])(?:only|unless|except|until|nur|außer|sauf|seulement|s[oó]lo|salvo|exce[p]?to|только|кроме)(?!\p{L})|例外|除非|除了|以外|[仅僅]|のみ|예외|제외/iu;

/** The start of a link, which may be all that leads to another topic. */
const LINK = /\]\(|\[\[|\]\[|\.md\b/;

/**
 * The parts of a topic's index text that `promoted` says too. A clause with anything else, such as a limit or a link,
 * stays. So does the topic's own link, by which Claude can still find the detail.
 */
export function repeatedIndexText(store: Store, { listing, item }: Topic, promoted: string): PageSpan[] {
  const page = indexPage(store);
  if (!page?.utf8 || !listing?.indexText || !item) return [];
  const { indexTextAt } = listing;
  const dash = INDEX_TEXT_SEPARATOR.exec(page.source.slice(indexTextAt.from, indexTextAt.to))?.[0] ?? '';
  const start = indexTextAt.from + dash.length;
  const text = page.source.slice(start, indexTextAt.to);
  const known = stemsOf(promoted);
  const isRepeated = ({ from, to }: Span): boolean => {
    const clause = page.source.slice(from, to);
    const stems = [...stemsOf(clause)];
    if (stems.length === 0 || LINK.test(clause) || (LIMIT.test(clause) && !LIMIT.test(promoted))) return false;
    return stems.filter((stem) => known.has(stem)).length >= MIN_SHARED * stems.length;
  };
  const clauses = clauseStarts(text).map((at, index, all) => ({
    from: start + at,
    to: start + (all[index + 1] ?? text.length),
  }));
  const lastKept = clauses.findLast((clause) => !isRepeated(clause));
  if (!lastKept) return [{ page, span: indexTextAt, isPartOfLine: true }];

  const spans = clauses.filter((clause) => clause.to <= lastKept.from && isRepeated(clause));
  // The clauses at the end go as one, with the mark before them.
  const keptEnd = lastKept.from + page.source.slice(lastKept.from, lastKept.to).trimEnd().length - 1;
  if (lastKept !== clauses.at(-1)) spans.push({ from: keptEnd, to: indexTextAt.to });
  return spans.map((span) => ({ page, span, isPartOfLine: true }));
}
