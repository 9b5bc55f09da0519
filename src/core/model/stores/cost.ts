import { estimateTokens, truncateToLine } from '../../base/words';
import { loadedTextOfBlocks } from '../../markdown/loaded-text';
import { textOfLines, textWithoutChildren, titleOfBlock } from '../../markdown/outline';
import { markdownToPlainText } from '../../markdown/render';
import { flattenIndexItems, type IndexItem, type TopicListing } from './index-items';
import type { Store, StoreIndex, Topic } from './store';

/** An entry's share of the index: its own lines, or on a shared line its link and its index text. */
export function indexLinesOfEntry({ outline }: StoreIndex, item: IndexItem, listing?: TopicListing): string {
  if (listing && item.listings.length > 1) return outline.source.slice(listing.from, listing.to);
  return loadedTextOfBlocks(textWithoutChildren(outline, item.block));
}

/** How much of an item's own lines Claude Code reads. */
export function cutStatusOf({ cut }: StoreIndex, { block }: IndexItem): 'loaded' | 'partly' | 'cut' {
  if (cut.line === undefined || block.ownEnd < cut.line + (cut.midLine ? 0 : 1)) return 'loaded';
  return block.start < cut.line ? 'partly' : 'cut';
}

/** The tokens that an entry adds whenever its index loads. */
export function entryStartupTokens(
  { index, loading }: Store,
  item: IndexItem | undefined,
  listing?: TopicListing,
): number {
  if (!index || !item || loading === 'none') return 0;
  const reach = cutStatusOf(index, item);
  if (reach !== 'partly') return reach === 'cut' ? 0 : estimateTokens(indexLinesOfEntry(index, item, listing));
  const read = textOfLines(index.outline, { start: item.block.start, end: index.cut.line ?? 0 });
  return estimateTokens(index.cut.midLine ? index.cut.text : read);
}

export const topicStartupTokens = (store: Store, { item, listing }: Topic): number =>
  listing ? entryStartupTokens(store, item, listing) : 0;

export function entryTitle(
  { topics }: Store,
  { outline }: StoreIndex,
  { block }: IndexItem,
  listing?: TopicListing,
): string {
  if (!listing) return truncateToLine(titleOfBlock(outline, block), 100);
  const { path, label, target } = listing.link;
  return truncateToLine(topics.get(path)?.title ?? (markdownToPlainText(label) || target), 100);
}

/** The entries that lie partly or wholly past the cut. A topic with two index lines is judged by its first. */
export function entriesPastCut(store: Store, index: StoreIndex): { title: string }[] {
  const seen = new Set<string>();
  const lost: { title: string }[] = [];
  for (const item of flattenIndexItems(index.items)) {
    if (item.block.kind === 'section') continue;
    const isLost = cutStatusOf(index, item) !== 'loaded';
    if (isLost && item.listings.length === 0) lost.push({ title: entryTitle(store, index, item) });
    for (const listing of item.listings) {
      if (seen.has(listing.link.path)) continue;
      seen.add(listing.link.path);
      if (isLost) lost.push({ title: entryTitle(store, index, item, listing) });
    }
  }
  return lost;
}
