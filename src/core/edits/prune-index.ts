import { type IndexItem, type Listing } from '../stores/index-items';
import type { Index, Store } from '../stores/store';
import { lineOffsets, type LineRange, type Splice } from '../text';
import { withoutLines } from './remove-lines';

/** Takes each listing off a shared line with one separator: the one after it, or at the line's end the one before. */
export function withoutListings(listings: readonly Listing[], goes: (listing: Listing) => boolean): Splice[] {
  const lastKept = listings.findLast((listing) => !goes(listing));
  return listings.flatMap((listing, at) => {
    if (!goes(listing) || !lastKept) return [];
    const span =
      listing.from < lastKept.from ? { from: listing.from, to: listings[at + 1]?.from } : { from: lastKept.to };
    return [{ from: span.from, to: span.to ?? listing.to, text: '' }];
  });
}

/**
 * The index without some notes and the listings of some topics. Other links to those topics become plain text.
 * An index line never takes another entry with it: nested items and other topics' only links stay.
 */
export function prunedIndex(
  store: Store,
  index: Index,
  topics: ReadonlySet<string>,
  notes: ReadonlySet<IndexItem>,
  others: readonly Splice[] = [],
): string {
  const { outline } = index;
  const offsets = lineOffsets(outline.source);
  const goes = ({ link }: Listing): boolean => topics.has(link.path);
  const indentOf = (line: number): number => /^[ \t]*/.exec(outline.lines[line] ?? '')?.[0].length ?? 0;
  const ranges: LineRange[] = [];
  const splices: Splice[] = [];

  /** Keeps a nested item whose parent goes, moved out to where the parent stood. */
  const lift = ({ block }: IndexItem, parent: IndexItem): void => {
    const extra = indentOf(block.start) - indentOf(parent.block.start);
    for (let line = block.start; line < block.end; line++) {
      const from = offsets[line] ?? 0;
      splices.push({ from, to: from + Math.min(extra, indentOf(line)), text: '' });
    }
  };

  const visit = (item: IndexItem): void => {
    if (notes.has(item)) return void ranges.push(item.block);
    const { block, listings, mentions, children } = item;
    const [first] = listings;
    const emptied = first !== undefined && listings.every(goes);
    const dependants = mentions.filter(({ path }) => !topics.has(path) && store.topics.get(path)?.item === item);

    if (emptied && dependants.length === 0) {
      const edges = [block.start, ...children.flatMap((child) => [child.block.start, child.block.end]), block.end];
      for (let at = 0; at < edges.length; at += 2) {
        const [start = 0, end = 0] = edges.slice(at);
        if (start < end) ranges.push({ start, end });
      }
      for (const child of children) lift(child, item);
      children.forEach(visit);
      return;
    }
    if (emptied) {
      const text = dependants.map(({ from, to }) => outline.source.slice(from, to)).join(' · ');
      splices.push({ from: first.from, to: listings.at(-1)?.to ?? first.to, text });
    }
    splices.push(
      ...withoutListings(listings, goes),
      ...mentions.filter(({ path }) => topics.has(path)).map(({ from, to, label }) => ({ from, to, text: label })),
    );
    children.forEach(visit);
  };
  index.items.forEach(visit);
  return withoutLines(outline, ranges, [...others, ...splices]);
}
