// Taking text out of an index, to put it somewhere else.
import { dedented, LIST_MARKER } from '../markdown/outline';
import { allItems, hasListings, type IndexItem } from '../stores/index-items';
import type { Index, Store } from '../stores/store';
import { lineOffsets, spliceWithin, withLf, type Splice } from '../text';
import { closed } from './promoted-text';

/** Whole blocks as one text, in which items stay one list. */
export const joinedBlocks = (texts: readonly string[]): string =>
  texts.reduce((all, text, at) => {
    const inList = LIST_MARKER.test(text) && LIST_MARKER.test(texts[at - 1] ?? '');
    return all + (at === 0 ? '' : inList ? '\n' : '\n\n') + closed(text);
  }, '');

/** The index lines that list only these topics and have only notes under them, which go where those go. */
export const linesWithNotes = ({ index }: Store, topics: ReadonlySet<string>): IndexItem[] =>
  allItems(index?.items ?? []).filter(
    ({ listings, children }) =>
      listings.length > 0 &&
      listings.every(({ link }) => topics.has(link.path)) &&
      children.length > 0 &&
      !children.some(hasListings),
  );

/** The text of some notes, and of the index lines of some topics, as it should stand in another index. */
export function indexTexts(
  { outline, items }: Pick<Index, 'outline' | 'items'>,
  topics: ReadonlySet<string>,
  notes: ReadonlySet<IndexItem>,
  splices: Splice[],
) {
  const offsets = lineOffsets(outline.source);
  const piece = (from = 0, to = Infinity): string =>
    withLf(spliceWithin(outline.source, { from, to }, splices)).trimEnd();
  const nested = new Set(allItems([...notes].flatMap(({ children }) => children)));
  return allItems(items).flatMap((item) => {
    const { block, listings } = item;
    if (nested.has(item)) return [];
    if (notes.has(item)) return dedented(piece(offsets[block.start], offsets[block.end]));
    const own = listings.filter(({ link }) => topics.has(link.path));
    return own.length > 0 && own.length === listings.length
      ? dedented(piece(offsets[block.start], offsets[block.ownEnd]))
      : own.map(({ from, to }) => `- ${piece(from, to)}`);
  });
}
