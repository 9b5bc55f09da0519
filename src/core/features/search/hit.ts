// An item that a search found, as it is shown: its best line, without secrets.
import { cached } from '../../base/cache';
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
import { bestIndexOfTerm, indexOfTerm } from './match';
import { normalizeForSearch } from './normalize';
import type { SearchTerm } from './query';
import { bitsOf, filterMayContain } from './trigram-filter';

/** One entry that a search found, with the line that matches best. Secrets in its title and snippet are masked. */
export interface SearchHit extends Pick<
  SearchItem,
  'path' | 'line' | 'title' | 'kind' | 'type' | 'project' | 'store' | 'archived' | 'proposedBy'
> {
  readonly snippet: string;
}

/** A file's lines as they may be shown, and its secrets, which a title may repeat. */
interface ShownFile {
  readonly lines: readonly string[];
  readonly secrets: KnownSecrets;
}

/** Finding secrets takes longer than searching, and each keystroke finds mostly the same items as the last. */
const maskedText = cached((_: SearchItem, text: string): ShownFile => {
  const secrets = collectSecrets([text]);
  return { secrets, lines: linesOf(secrets.size > 0 ? maskSecrets(text) : text) };
});

function shownFile(machine: Machine, item: SearchItem): ShownFile {
  if (item.shownText) return maskedText(item, item.shownText());
  const read = readBytes(machine, item.path);
  return maskedText(item, read.kind === 'read' ? decodeUtf8(read.value) : '');
}

/** A word that could be a credential: it is long, and has letters and digits. */
const MIXED_WORD = /(?<![\w!#$%^&+-])(?=[\w!#$%^&+-]{0,60}\d)(?=[\w!#$%^&+-]{0,60}[a-z])[\w!#$%^&+-]{8,}/gi;

/** Only this many of a line's words are searched for in other files, and only this many files are read for each. */
const MOST_FOLLOWED = 10;

const mixedWordsIn = (text: string): string[] =>
  (text.match(MIXED_WORD) ?? []).slice(0, MOST_FOLLOWED).map(normalizeForSearch);

/**
 * The first items that have each word. It tries all words on one item before the next, since fetching a filter from
 * memory costs more than using it.
 */
function itemsByWord(words: readonly string[], items: readonly SearchItem[]): Map<string, SearchItem[]> {
  const wanted = [...new Set(words)].map((word) => ({ word, bits: bitsOf([word]), holders: [] as SearchItem[] }));
  for (const item of items) {
    for (const { word, bits, holders } of wanted) {
      const hasRoom = holders.length < MOST_FOLLOWED;
      if (hasRoom && filterMayContain(item.sieve, bits) && item.text.includes(word)) holders.push(item);
    }
  }
  return new Map(wanted.map(({ word, holders }) => [word, holders]));
}

/** The start of the first line that is not blank, indented or a heading. */
const FIRST_PROSE_LINE = /^[^#\s]/m;

/** A heading's `#` signs, and every `**`. */
const HEADING_OR_BOLD_MARKS = /^#+ |\*\*/g;

/** The line with the most of the terms, or else the first that says something. A phrase that wraps takes two. */
function bestLineOf(
  item: SearchItem,
  terms: readonly SearchTerm[],
  { lines }: ShownFile,
): { line: number; written: string } {
  const { text, bodyStart } = item;
  const starts = terms.map((term) => bestIndexOfTerm(text, term, bodyStart)).filter((at) => at >= 0);
  const lineAround = (at: number): string => text.slice(text.lastIndexOf('\n', at) + 1, text.indexOf('\n', at) >>> 0);
  const hits = (at: number): number => terms.filter((term) => indexOfTerm(lineAround(at), term) >= 0).length;
  const [bestStart] = starts.sort((a, b) => hits(b) - hits(a));
  const at = bestStart ?? bodyStart + Math.max(0, text.slice(bodyStart).search(FIRST_PROSE_LINE));
  const line = item.line + countLineBreaks(text.slice(0, at));
  const wraps = terms.some((term) => indexOfTerm(text, term, at) === at && indexOfTerm(lineAround(at), term) < 0);
  return { line, written: lines.slice(line, line + (wraps ? 2 : 1)).join('') };
}

/** A line without its marks, from a little before the first term. */
function snippetOf(line: string, terms: readonly SearchTerm[]): string {
  const whole = line.replace(LIST_MARKER, '').replace(HEADING_OR_BOLD_MARKS, '');
  const first = Math.min(
    ...terms.map((term) => bestIndexOfTerm(normalizeForSearch(whole), term)).filter((offset) => offset >= 0),
  );
  const from = first > 50 && first < Infinity ? whole.lastIndexOf(' ', first - 25) + 1 : 0;
  const start = first - from > 60 && first < Infinity ? first - 20 : from;
  return (start > 0 ? '…' : '') + truncateToLine(whole.slice(start), 160);
}

/** The hits for the items that were `found` among all `items`. */
export function hitsOf(
  machine: Machine,
  found: readonly SearchItem[],
  terms: readonly SearchTerm[],
  items: readonly SearchItem[],
): SearchHit[] {
  const files = new Map<string, ShownFile>();
  function fileOf(item: SearchItem): ShownFile {
    const file = files.get(item.path) ?? shownFile(machine, item);
    files.set(item.path, file);
    return file;
  }
  const places = found.map((item) => {
    const { line, written } = bestLineOf(item, terms, fileOf(item));
    return { item, line, written, words: mixedWordsIn(`${item.title} ${written}`) };
  });
  // Another file that has such a word may show that it is a secret.
  const holders = itemsByWord(
    places.flatMap(({ words }) => words),
    items,
  );
  return places.map(({ item, line, written, words }) => {
    const { path, title, kind, type, project, store, archived, proposedBy } = item;
    const own = fileOf(item).secrets;
    const related = words.flatMap((word) => holders.get(word) ?? []).flatMap((holder) => [...fileOf(holder).secrets]);
    const secrets = new Map([...own, ...related.filter(([value]) => !isPlainWord(value))]);
    const snippet = snippetOf(secrets.size > own.size ? maskWithKnownSecrets(secrets, written) : written, terms);
    const hit = {
      path,
      line,
      title: maskWithKnownSecrets(secrets, title),
      kind,
      type,
      project,
      store,
      archived,
      snippet,
    };
    return proposedBy === undefined ? hit : { ...hit, proposedBy };
  });
}
