// Search by scanning. An index of every body costs far more to build and to keep than a scan costs to run.
import { decode, readBytes } from '../../base/files';
import type { Machine } from '../../base/machine';
import { countBreaks, linesOf } from '../../base/text';
import { clipped } from '../../base/words';
import { LIST_MARKER } from '../../markdown/outline';
import { isPlainWord, masked, maskedWith, valuesIn, type KnownValues } from '../../secrets/secrets';
import { fold } from './fold';
import type { Item } from './items';
import { indexOfTerm, parseQuery, type Term } from './query';
import { mayHold } from './sieve';

export interface Result extends Pick<
  Item,
  'path' | 'line' | 'title' | 'kind' | 'type' | 'project' | 'store' | 'archived'
> {
  readonly snippet: string;
}

export interface Found {
  readonly results: readonly Result[];
  readonly total: number;
  /** Whether nothing had all the words, so that these have only some. */
  readonly isPartial: boolean;
}

function isWordAt(text: string, at: number): boolean {
  const character = text[at] ?? '';
  return (character >= 'a' && character <= 'z') || (character >= '0' && character <= '9');
}

/** A whole word counts for more than its start, and that for more than its middle. */
function quality(text: string, term: Term, from = 0): number {
  let best = 0;
  for (let at = indexOfTerm(text, term, from), tries = 1; at >= 0; at = indexOfTerm(text, term, at + 1), tries++) {
    if (isWordAt(text, at - 1) && isWordAt(text, at)) best = 0.3;
    else return text.startsWith(term.whole, at) && !isWordAt(text, at + term.whole.length) ? 1 : 0.7;
    if (tries === 3) break;
  }
  return best;
}

function scoreOf(item: Item, term: Term): number {
  const { head, about, text, bodyStart } = item;
  const mayHaveIt = term.parts?.every((part) => mayHold(item.sieve, part)) ?? mayHold(item.sieve, term.needle);
  const inBody = mayHaveIt ? quality(text, term, bodyStart) : 0;
  // A short text that has a word is more about it than a long one.
  return 6 * quality(head, term) + 3 * quality(about, term) + inBody * (1 + 150 / (150 + text.length - bodyStart));
}

interface Scored {
  readonly item: Item;
  readonly score: number;
}

const longestFirst = (terms: readonly Term[]): Term[] => terms.toSorted((a, b) => b.needle.length - a.needle.length);

const weighed = (item: Item, score: number): Scored => ({
  item,
  score: (score + 0.01) * (item.isHere ? 1.25 : 1) * (item.archived ? 0.5 : 1),
});

/** Each text is finished before the next, since fetching it from memory costs more than scanning it. */
function withAll(items: readonly Item[], terms: readonly Term[]): Scored[] {
  const ordered = longestFirst(terms);
  const found: Scored[] = [];
  for (const item of items) {
    let sum = 0;
    const hasAll = ordered.every((term) => {
      const score = scoreOf(item, term);
      sum += score;
      return score > 0;
    });
    if (hasAll) found.push(weighed(item, sum));
  }
  return found;
}

/** Those with at least half of the terms. A rare one counts for more. */
function withSome(items: readonly Item[], terms: readonly Term[]): Scored[] {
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
  return scored.map(({ item, score }) => weighed(item, score));
}

/** What the terms count for more where they stand together. */
const TOGETHER = 1.5;

/** The phrase is only looked for in texts that it could bring among the first `limit`. */
function best(found: readonly Scored[], terms: readonly Term[], limit: number): Item[] {
  const phrase = terms.map(({ whole }) => whole).join(' ');
  const hasPhrase = ({ head, about, sieve, text }: Item): boolean =>
    head.includes(phrase) || about.includes(phrase) || (mayHold(sieve, phrase) && text.includes(phrase));
  const most = terms.length > 1 ? TOGETHER : 1;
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
  readonly secrets: KnownValues;
}

function shownFile(machine: Machine, path: string): ShownFile {
  const read = readBytes(machine, path);
  const text = read.kind === 'read' ? decode(read.value) : '';
  const secrets = valuesIn([text]);
  return { secrets, lines: linesOf(secrets.size > 0 ? masked(text) : text) };
}

/** A word that could be a credential: it is long, and has letters and digits. */
const MIXED_WORD = /(?<![\w!#$%^&+-])(?=[\w!#$%^&+-]{0,60}\d)(?=[\w!#$%^&+-]{0,60}[a-z])[\w!#$%^&+-]{8,}/gi;

/** Only this many of a line's words are looked for in other files, and only this many files are read for each. */
const MOST_FOLLOWED = 10;

/** The credentials of the files that share such a word with a line. One of them may say what it is. */
function secretsBehind(line: string, items: readonly Item[], fileAt: (path: string) => ShownFile): KnownValues {
  const words = (line.match(MIXED_WORD) ?? []).slice(0, MOST_FOLLOWED).map(fold);
  const holders = words.flatMap((word) =>
    items.filter(({ sieve, text }) => mayHold(sieve, word) && text.includes(word)).slice(0, MOST_FOLLOWED),
  );
  return new Map(holders.flatMap(({ path }) => [...fileAt(path).secrets].filter(([value]) => !isPlainWord(value))));
}

/** The line with the most of the terms, or else the first that says something. Its file is read again for it. */
function resultOf(
  item: Item,
  terms: readonly Term[],
  items: readonly Item[],
  fileAt: (path: string) => ShownFile,
): Result {
  const { path, title, kind, type, project, store, archived, text, bodyStart } = item;
  const starts = terms.map((term) => indexOfTerm(text, term, bodyStart)).filter((at) => at >= 0);
  const lineAround = (at: number): string => text.slice(text.lastIndexOf('\n', at) + 1, text.indexOf('\n', at) >>> 0);
  const hits = (at: number): number => terms.filter((term) => indexOfTerm(lineAround(at), term) >= 0).length;
  const [at = bodyStart + Math.max(0, text.slice(bodyStart).search(/^[^#\s]/m))] = starts.sort(
    (a, b) => hits(b) - hits(a),
  );
  const line = item.line + countBreaks(text.slice(0, at));

  const { lines, secrets: own } = fileAt(path);
  const written = lines[line] ?? '';
  const secrets = new Map([...own, ...secretsBehind(`${title} ${written}`, items, fileAt)]);
  const whole = (secrets.size > own.size ? maskedWith(secrets, written) : written)
    .replace(LIST_MARKER, '')
    .replace(/^#+ |\*\*/g, '');
  const first = Math.min(...terms.map((term) => indexOfTerm(fold(whole), term)).filter((offset) => offset >= 0));
  const from = first > 50 && first < Infinity ? whole.lastIndexOf(' ', first - 25) + 1 : 0;
  const start = first - from > 60 && first < Infinity ? first - 20 : from;
  const snippet = (start > 0 ? '…' : '') + clipped(whole.slice(start), 160);
  return { path, line, title: maskedWith(secrets, title), kind, type, project, store, archived, snippet };
}

/** The best `limit` of the items that a query finds. */
export function search(machine: Machine, items: readonly Item[], text: string, limit: number): Found {
  const { terms, loose, types, projects } = parseQuery(text);
  const isOfType = ({ type, kind, archived }: Item): boolean =>
    types.some((one) => one === type || one === kind || (one === 'archived' && archived));
  const chosen = items.filter(
    (item) =>
      (types.length === 0 || isOfType(item)) &&
      (projects.length === 0 || projects.some((one) => item.where.includes(one))),
  );
  if (terms.length + types.length + projects.length === 0) return { results: [], total: 0, isPartial: false };
  const exact = withAll(chosen, terms);
  const isPartial =
    exact.length === 0 &&
    loose.length > 0 &&
    (loose.length > 1 || loose[0]?.whole !== terms.map(({ whole }) => whole).join());
  const [found, used] = isPartial ? [withSome(chosen, loose), loose] : [exact, terms];
  const files = new Map<string, ShownFile>();
  function fileAt(path: string): ShownFile {
    const file = files.get(path) ?? shownFile(machine, path);
    files.set(path, file);
    return file;
  }
  const results = best(found, used, limit).map((item) => resultOf(item, used, items, fileAt));
  return { results, total: found.length, isPartial: isPartial && found.length > 0 };
}
