// Search by scanning. An index of every body costs far more to build and to keep than a scan costs to run.
import { decodeUtf8, readBytes } from '../../base/files';
import type { Machine } from '../../base/machine';
import { countLineBreaks, linesOf } from '../../base/text';
import { truncateToLine } from '../../base/words';
import { LIST_MARKER } from '../../markdown/outline';
import {
  collectSecrets,
  isPlainWord,
  maskSecrets,
  maskWithKnownSecrets,
  type KnownSecrets,
} from '../../secrets/secrets';
import type { SearchItem } from './items';
import { normalizeForSearch } from './normalize';
import { indexOfTerm, parseSearchQuery, type SearchTerm } from './query';
import { filterMayContain } from './trigram-filter';

/** One entry that a search found, with the line that matches best. Secrets in its title and snippet are masked. */
export interface SearchHit extends Pick<
  SearchItem,
  'path' | 'line' | 'title' | 'kind' | 'type' | 'project' | 'store' | 'archived'
> {
  readonly snippet: string;
}

/** The best hits of a search, and how many there are in all. */
export interface SearchResults {
  readonly results: readonly SearchHit[];
  readonly total: number;
  /** Whether nothing had all the words, so that these have only some. */
  readonly isPartial: boolean;
}

function isWordAt(text: string, at: number): boolean {
  const character = text[at] ?? '';
  return (character >= 'a' && character <= 'z') || (character >= '0' && character <= '9');
}

/**
 * How well a text matches a term: 1 for a whole word, 0.7 for the start of one, 0.3 for its middle, and 0 for no match.
 */
function matchQuality(text: string, term: SearchTerm, from = 0): number {
  let best = 0;
  for (let at = indexOfTerm(text, term, from), tries = 1; at >= 0; at = indexOfTerm(text, term, at + 1), tries++) {
    if (isWordAt(text, at - 1) && isWordAt(text, at)) best = 0.3;
    else return text.startsWith(term.whole, at) && !isWordAt(text, at + term.whole.length) ? 1 : 0.7;
    if (tries === 3) break;
  }
  return best;
}

function scoreOf(item: SearchItem, term: SearchTerm): number {
  const { head, about, text, bodyStart } = item;
  const mayHaveIt =
    term.parts?.every((part) => filterMayContain(item.sieve, part)) ?? filterMayContain(item.sieve, term.needle);
  const inBody = mayHaveIt ? matchQuality(text, term, bodyStart) : 0;
  // A short text that has a word is more about it than a long one.
  return (
    6 * matchQuality(head, term) + 3 * matchQuality(about, term) + inBody * (1 + 150 / (150 + text.length - bodyStart))
  );
}

interface Scored {
  readonly item: SearchItem;
  readonly score: number;
}

const longestFirst = (terms: readonly SearchTerm[]): SearchTerm[] =>
  terms.toSorted((a, b) => b.needle.length - a.needle.length);

const withWeight = (item: SearchItem, score: number): Scored => ({
  item,
  score: (score + 0.01) * (item.isHere ? 1.25 : 1) * (item.archived ? 0.5 : 1),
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
    const hasAll = ordered.every((term) => {
      const score = scoreOf(item, term);
      sum += score;
      return score > 0;
    });
    if (hasAll) found.push(withWeight(item, sum));
  }
  return found;
}

/** Those with at least half of the terms. A rare one counts for more. */
function matchingHalf(items: readonly SearchItem[], terms: readonly SearchTerm[]): Scored[] {
  let scored = items.map((item) => ({ item, score: 0, has: 0, last: 0 }));
  for (const [at, term] of longestFirst(terms).entries()) {
    for (const one of scored) one.last = scoreOf(one.item, term);
    const holders = scored.filter(({ last }) => last > 0);
    const rarity = Math.log(2 + items.length / (1 + holders.length));
    for (const one of holders) {
      one.score += rarity * (4 + one.last);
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
  const phrase = terms.map(({ whole }) => whole).join(' ');
  const hasPhrase = ({ head, about, sieve, text }: SearchItem): boolean =>
    head.includes(phrase) || about.includes(phrase) || (filterMayContain(sieve, phrase) && text.includes(phrase));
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

/** A file's lines as they may be shown, and its secrets, which a title may repeat. */
interface ShownFile {
  readonly lines: readonly string[];
  readonly secrets: KnownSecrets;
}

function shownFile(machine: Machine, path: string): ShownFile {
  const read = readBytes(machine, path);
  const text = read.kind === 'read' ? decodeUtf8(read.value) : '';
  const secrets = collectSecrets([text]);
  return { secrets, lines: linesOf(secrets.size > 0 ? maskSecrets(text) : text) };
}

/** A word that could be a credential: it is long, and has letters and digits. */
const MIXED_WORD = /(?<![\w!#$%^&+-])(?=[\w!#$%^&+-]{0,60}\d)(?=[\w!#$%^&+-]{0,60}[a-z])[\w!#$%^&+-]{8,}/gi;

/** Only this many of a line's words are searched for in other files, and only this many files are read for each. */
const MOST_FOLLOWED = 10;

/**
 * The secrets of the other files that share such a word with a line. One of those files may show that the word is a
 * secret.
 */
function secretsInRelatedFiles(
  line: string,
  items: readonly SearchItem[],
  fileAt: (path: string) => ShownFile,
): KnownSecrets {
  const words = (line.match(MIXED_WORD) ?? []).slice(0, MOST_FOLLOWED).map(normalizeForSearch);
  const holders = words.flatMap((word) =>
    items.filter(({ sieve, text }) => filterMayContain(sieve, word) && text.includes(word)).slice(0, MOST_FOLLOWED),
  );
  return new Map(holders.flatMap(({ path }) => [...fileAt(path).secrets].filter(([value]) => !isPlainWord(value))));
}

/** The start of the first line that is not blank, indented or a heading. */
const FIRST_PROSE_LINE = /^[^#\s]/m;

/** A heading's `#` signs, and every `**`. */
const HEADING_OR_BOLD_MARKS = /^#+ |\*\*/g;

/** The line with the most of the terms, or else the first that says something. Its file is read again for it. */
function resultOf(
  item: SearchItem,
  terms: readonly SearchTerm[],
  items: readonly SearchItem[],
  fileAt: (path: string) => ShownFile,
): SearchHit {
  const { path, title, kind, type, project, store, archived, text, bodyStart } = item;
  const starts = terms.map((term) => indexOfTerm(text, term, bodyStart)).filter((at) => at >= 0);
  const lineAround = (at: number): string => text.slice(text.lastIndexOf('\n', at) + 1, text.indexOf('\n', at) >>> 0);
  const hits = (at: number): number => terms.filter((term) => indexOfTerm(lineAround(at), term) >= 0).length;
  const [bestStart] = starts.sort((a, b) => hits(b) - hits(a));
  const at = bestStart ?? bodyStart + Math.max(0, text.slice(bodyStart).search(FIRST_PROSE_LINE));
  const line = item.line + countLineBreaks(text.slice(0, at));

  const { lines, secrets: own } = fileAt(path);
  const written = lines[line] ?? '';
  const secrets = new Map([...own, ...secretsInRelatedFiles(`${title} ${written}`, items, fileAt)]);
  const whole = (secrets.size > own.size ? maskWithKnownSecrets(secrets, written) : written)
    .replace(LIST_MARKER, '')
    .replace(HEADING_OR_BOLD_MARKS, '');
  const first = Math.min(
    ...terms.map((term) => indexOfTerm(normalizeForSearch(whole), term)).filter((offset) => offset >= 0),
  );
  const from = first > 50 && first < Infinity ? whole.lastIndexOf(' ', first - 25) + 1 : 0;
  const start = first - from > 60 && first < Infinity ? first - 20 : from;
  const snippet = (start > 0 ? '…' : '') + truncateToLine(whole.slice(start), 160);
  return { path, line, title: maskWithKnownSecrets(secrets, title), kind, type, project, store, archived, snippet };
}

/**
 * Searches `items` for the query `text`, and gives the best `limit` hits. If no item has every word, those with at
 * least half of the words count.
 */
export function search(machine: Machine, items: readonly SearchItem[], text: string, limit: number): SearchResults {
  const { terms, loose, types, projects } = parseSearchQuery(text);
  const isOfType = ({ type, kind, archived }: SearchItem): boolean =>
    types.some((one) => one === type || one === kind || (one === 'archived' && archived));
  const chosen = items.filter(
    (item) =>
      (types.length === 0 || isOfType(item)) &&
      (projects.length === 0 || projects.some((one) => item.where.includes(one))),
  );
  if (terms.length + types.length + projects.length === 0) return { results: [], total: 0, isPartial: false };
  const exact = matchingAll(chosen, terms);
  const isPartial =
    exact.length === 0 &&
    loose.length > 0 &&
    (loose.length > 1 || loose[0]?.whole !== terms.map(({ whole }) => whole).join());
  const found = isPartial ? matchingHalf(chosen, loose) : exact;
  const used = isPartial ? loose : terms;
  const files = new Map<string, ShownFile>();
  function fileAt(path: string): ShownFile {
    const file = files.get(path) ?? shownFile(machine, path);
    files.set(path, file);
    return file;
  }
  const results = topItems(found, used, limit).map((item) => resultOf(item, used, items, fileAt));
  return { results, total: found.length, isPartial: isPartial && found.length > 0 };
}
