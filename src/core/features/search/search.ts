// Search by scanning. An index of every body costs far more to build and to keep than a scan costs to run.
import type { Machine } from '../../base/machine';
import { hitsOf, type SearchHit } from './hit';
import type { SearchItem } from './items';
import { bestIndexOfTerm, indexOfTerm, isWholeWord, qualityAt } from './match';
import { parseSearchQuery, phraseTermOf, type SearchTerm } from './query';
import { filterMayContain } from './trigram-filter';

/** The best hits of a search, and how many there are in all. */
export interface SearchResults {
  readonly results: readonly SearchHit[];
  readonly total: number;
  /** Whether nothing had all the words, so that these have only some. */
  readonly isPartial: boolean;
  /** Whether the end of the query was ignored. */
  readonly isCut: boolean;
}

const matchQuality = (text: string, term: SearchTerm, from = 0): number =>
  qualityAt(text, term, bestIndexOfTerm(text, term, from));

/** How well an item matches a term, and whether it has the term as a whole word anywhere. */
function matchOf(item: SearchItem, term: SearchTerm): { score: number; isWhole: boolean } {
  const { head, about, text, bodyStart } = item;
  const inHead = matchQuality(head, term);
  const inAbout = matchQuality(about, term);
  const inBody = filterMayContain(item.sieve, term.bits) ? matchQuality(text, term, bodyStart) : 0;
  const isWhole = isWholeWord(Math.max(inHead, inAbout, inBody));
  // Where an item has the word itself, a longer one in its title says little more.
  const weigh = (quality: number): number => (isWhole && !isWholeWord(quality) ? quality / 10 : quality);
  // A short text that has a word is more about it than a long one.
  const bodyWeight = 1 + 150 / (150 + text.length - bodyStart);
  return { score: 6 * weigh(inHead) + 3 * weigh(inAbout) + bodyWeight * weigh(inBody), isWhole };
}

/** The factor for each term that an item only has within longer words. No title or bonus makes up for it. */
const WITHIN_LONGER_WORD = 0.02;

interface Scored {
  readonly item: SearchItem;
  readonly score: number;
}

const longestFirst = (terms: readonly SearchTerm[]): SearchTerm[] =>
  terms.toSorted((a, b) => b.needle.length - a.needle.length);

const withWeight = (item: SearchItem, score: number): Scored => ({
  item,
  score: (score || 1) * (item.isHere ? 1.25 : 1) * (item.archived ? 0.5 : 1),
});

/**
 * The items that have every term. It tries all terms on one text before the next, since fetching a text from memory
 * costs more than scanning it.
 */
function matchingAll(items: readonly SearchItem[], terms: readonly SearchTerm[]): Scored[] {
  const ordered = longestFirst(terms);
  const found: Scored[] = [];
  for (const item of items) {
    let sum = 0;
    let factor = 1;
    const hasAll = ordered.every((term) => {
      const { score, isWhole } = matchOf(item, term);
      sum += score;
      if (!isWhole) factor *= WITHIN_LONGER_WORD;
      return score > 0;
    });
    if (hasAll) found.push(withWeight(item, sum * factor));
  }
  return found;
}

/** Those with at least half of the terms. A rare one counts for more. */
function matchingHalf(items: readonly SearchItem[], terms: readonly SearchTerm[]): Scored[] {
  let scored = items.map((item) => ({ item, score: 0, has: 0, last: 0 }));
  for (const [at, term] of longestFirst(terms).entries()) {
    for (const one of scored) {
      const { score, isWhole } = matchOf(one.item, term);
      one.last = isWhole ? 4 + score : score / 4;
    }
    const holders = scored.filter(({ last }) => last > 0);
    const rarity = Math.log(2 + items.length / (1 + holders.length));
    for (const one of holders) {
      one.score += rarity * one.last;
      one.has++;
    }
    scored = scored.filter(({ has }) => has + terms.length - at - 1 >= terms.length / 2);
  }
  return scored.map(({ item, score }) => withWeight(item, score));
}

/** The factor by which a score grows where the terms stand together, as a phrase. */
const PHRASE_BONUS = 1.5;

/** The `limit` best items. The phrase is only searched for in those that its bonus could bring among them. */
function topItems(found: readonly Scored[], terms: readonly SearchTerm[], limit: number): SearchItem[] {
  const phrase = phraseTermOf(terms.map(({ whole }) => whole).join(' '));
  const hasPhrase = ({ head, about, text }: SearchItem): boolean =>
    [head, about, text].some((part) => indexOfTerm(part, phrase) >= 0);
  const most = terms.length > 1 ? PHRASE_BONUS : 1;
  const floor =
    Float64Array.from(found.map(({ score }) => score))
      .sort()
      .at(-limit) ?? 0;
  return found
    .filter(({ score }) => score * most >= floor)
    .map(({ item, score }) => ({ item, score: most > 1 && hasPhrase(item) ? score * most : score }))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ item }) => item);
}

/**
 * Searches `items` for the query `text`, and gives the best `limit` hits. If no item has every word, those with at
 * least half of the words count.
 */
export function search(machine: Machine, items: readonly SearchItem[], text: string, limit: number): SearchResults {
  const { terms, loose, types, projects, isCut } = parseSearchQuery(text);
  const isOfType = ({ type, kind, archived, proposedBy }: SearchItem): boolean =>
    types.some(
      (one) =>
        one === type ||
        one === kind ||
        (one === 'archived' && archived) ||
        (one === 'proposal' && proposedBy !== undefined),
    );
  const chosen = items.filter(
    (item) =>
      (types.length === 0 || isOfType(item)) &&
      (projects.length === 0 || projects.some((one) => item.where.includes(one))),
  );
  if (terms.length + types.length + projects.length === 0) return { results: [], total: 0, isPartial: false, isCut };
  const exact = matchingAll(chosen, terms);
  const isPartial =
    exact.length === 0 &&
    loose.length > 0 &&
    (loose.length > 1 || loose[0]?.whole !== terms.map(({ whole }) => whole).join());
  const found = isPartial ? matchingHalf(chosen, loose) : exact;
  const used = isPartial ? loose : terms;
  const results = hitsOf(machine, topItems(found, used, limit), used, items);
  return { results, total: found.length, isPartial: isPartial && found.length > 0, isCut };
}
