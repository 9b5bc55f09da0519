import { clipped, estimateTokens } from '../../base/words';
import { loadedPart } from '../../markdown/loaded-text';
import { ownText, textOf, titleOf } from '../../markdown/outline';
import { plainText } from '../../markdown/render';
import { allItems, type IndexItem, type Listing } from './index-items';
import type { Index, Store, Topic } from './store';

/** An entry's share of the index: its own lines, or on a shared line its link and its hook. */
export function indexText({ outline }: Index, item: IndexItem, listing?: Listing): string {
  if (listing && item.listings.length > 1) return outline.source.slice(listing.from, listing.to);
  return loadedPart(ownText(outline, item.block));
}

/** How much of an item's own lines Claude Code reads. */
export function reachOf({ cut }: Index, { block }: IndexItem): 'loaded' | 'partly' | 'cut' {
  if (cut.line === undefined || block.ownEnd < cut.line + (cut.midLine ? 0 : 1)) return 'loaded';
  return block.start < cut.line ? 'partly' : 'cut';
}

/** The tokens that an entry adds whenever its index loads. */
export function startCost({ index }: Store, item: IndexItem | undefined, listing?: Listing): number {
  if (!index || !item) return 0;
  const reach = reachOf(index, item);
  if (reach !== 'partly') return reach === 'cut' ? 0 : estimateTokens(indexText(index, item, listing));
  const read = textOf(index.outline, { start: item.block.start, end: index.cut.line ?? 0 });
  return estimateTokens(index.cut.midLine ? index.cut.text : read);
}

export const topicStartCost = (store: Store, { item, listing }: Topic): number =>
  listing ? startCost(store, item, listing) : 0;

export function entryTitle({ topics }: Store, { outline }: Index, { block }: IndexItem, listing?: Listing): string {
  if (!listing) return clipped(titleOf(outline, block), 100);
  const { path, label, target } = listing.link;
  return clipped(topics.get(path)?.title ?? (plainText(label) || target), 100);
}

/** The entries that lie partly or wholly past the cut. A topic with two index lines is judged by its first. */
export function lostEntries(store: Store, index: Index): { title: string }[] {
  const seen = new Set<string>();
  const lost: { title: string }[] = [];
  for (const item of allItems(index.items)) {
    if (item.block.kind === 'section') continue;
    const isLost = reachOf(index, item) !== 'loaded';
    if (isLost && item.listings.length === 0) lost.push({ title: entryTitle(store, index, item) });
    for (const listing of item.listings) {
      if (seen.has(listing.link.path)) continue;
      seen.add(listing.link.path);
      if (isLost) lost.push({ title: entryTitle(store, index, item, listing) });
    }
  }
  return lost;
}
