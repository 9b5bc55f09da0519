// The lines that list topics: in a store's index, and in the topics that are lists themselves.
import type { Span, Splice } from '../base/text';
import { spanOfBlock } from '../markdown/outline';
import { indexPage, topicPage, type MemoryPage } from '../model/page';
import { isLinkListTopic, parseTopicAsIndex } from '../model/reach';
import { flattenIndexItems, type IndexItem, type TopicListing } from '../model/stores/index-items';
import type { Store, StoreIndex } from '../model/stores/store';
import { escapeIndexText } from './index-lines';
import { separatorAfter } from './index-text-separator';
import type { PageEdit } from './page-edits';

/** An index, or a topic that is read as one. */
export interface TopicList extends Pick<StoreIndex, 'outline' | 'items'> {
  readonly page: MemoryPage;
}

/**
 * A list's items with only those listings that are a topic's sole listing. If the index has its own line for a topic,
 * the list merely mentions it.
 */
const gatheredIn = (store: Store, items: readonly IndexItem[]): IndexItem[] =>
  items.map((item) => ({
    ...item,
    listings: item.listings.filter(
      ({ link }) => item.block.kind !== 'paragraph' && !store.topics.get(link.path)?.listing,
    ),
    children: gatheredIn(store, item.children),
  }));

/** The index, and then the other lists that may have a line for one of `topics`. */
export function topicListsOf(store: Store, topics: ReadonlySet<string>): TopicList[] {
  const page = indexPage(store);
  const mayBeGathered = [...topics].some((path) => store.topics.has(path) && !store.topics.get(path)?.listing);
  const lists = (mayBeGathered ? [...store.topics.values()] : []).flatMap((topic): TopicList[] => {
    const own = topicPage(store, topic);
    if (!own?.utf8 || topics.has(topic.path) || !isLinkListTopic(topic)) return [];
    const { outline, items } = parseTopicAsIndex(store, topic);
    return [{ page: own, outline, items: gatheredIn(store, items) }];
  });
  return [...(page && store.index ? [{ page, ...store.index }] : []), ...lists];
}

/** Takes each listing off a shared line with one separator: the one after it, or at the line's end the one before. */
export function listingRemovalSplices<T extends Span>(listings: readonly T[], goes: (listing: T) => boolean): Splice[] {
  const lastKept = listings.findLast((listing) => !goes(listing));
  return listings.flatMap((listing, at) => {
    if (!goes(listing) || !lastKept) return [];
    const hasKeptAfter = listing.from < lastKept.from;
    if (hasKeptAfter) return [{ from: listing.from, to: listings[at + 1]?.from ?? listing.to, text: '' }];
    return [{ from: lastKept.to, to: listing.to, text: '' }];
  });
}

/**
 * The edit that removes some listings from a list. Items nested under a removed line stay, and so does a link on it
 * that is another topic's only link.
 */
export function removeListingsEdit(store: Store, list: TopicList, goes: (listing: TopicListing) => boolean): PageEdit {
  const { page, outline, items } = list;
  const removed: Span[] = [];
  const cuts: Splice[] = [];
  const going = new Set(
    flattenIndexItems(items).flatMap(({ listings }) => listings.filter(goes).map(({ link }) => link.path)),
  );
  const dependantsOf = (item: IndexItem) =>
    item.mentions.filter(({ path }) => !going.has(path) && store.topics.get(path)?.item === item);
  for (const item of flattenIndexItems(items)) {
    const { block, listings } = item;
    const first = listings[0];
    const last = listings.at(-1);
    if (!first || !last || !listings.every(goes)) cuts.push(...listingRemovalSplices(listings, goes));
    else if (dependantsOf(item).length === 0 || block.kind === 'row') {
      removed.push(spanOfBlock(outline, block, block.ownEnd));
    } else {
      const links = dependantsOf(item).map(({ from, to }) => outline.source.slice(from, to));
      cuts.push({ from: first.from, to: last.to, text: links.join(' · ') });
    }
  }
  return { page, removed, cuts };
}

/** Takes the lines of some topics out of those lists that have any. */
export const unlistTopicsEdits = (store: Store, lists: readonly TopicList[], topics: ReadonlySet<string>): PageEdit[] =>
  lists
    .map((list) => removeListingsEdit(store, list, ({ link }) => topics.has(link.path)))
    .filter(({ removed, cuts }) => removed?.length || cuts?.length);

/** The topics whose every index line lies within these items. They go where the items go. */
export function topicsListedOnlyUnder(store: Store, items: ReadonlySet<IndexItem>): string[] {
  if (items.size === 0) return [];
  const inside = new Set(flattenIndexItems([...items]));
  const listedIn = (within: boolean): Set<string> =>
    new Set(
      flattenIndexItems(store.index?.items ?? [])
        .filter((item) => inside.has(item) === within)
        .flatMap(({ listings }) => listings.map(({ link }) => link.path)),
    );
  const elsewhere = listedIn(false);
  return [...listedIn(true)].filter((path) => !elsewhere.has(path) && store.topics.has(path));
}

/** A `|` without a backslash before it, which would end a table cell. */
const UNESCAPED_PIPE = /(?<!\\)\|/g;

/** Escapes text for use as an item's index text, also where the item is a table row. */
export const escapeIndexTextForItem = ({ block }: IndexItem, text: string): string =>
  block.kind === 'row' ? escapeIndexText(text).replace(UNESCAPED_PIPE, '\\|') : escapeIndexText(text);

/** The splices that append other index texts to a listing's index text. An index text that it already contains is skipped. */
export function appendIndexTextSplices(item: IndexItem, listing: TopicListing, others: readonly string[]): Splice[] {
  const indexTexts = [...new Set(others)].filter((indexText) => !listing.indexText.includes(indexText));
  const joined = indexTexts.reduce(
    (all, indexText) => all + separatorAfter(all) + escapeIndexTextForItem(item, indexText),
    listing.indexText,
  );
  return indexTexts.length > 0
    ? [{ from: listing.to, to: listing.to, text: joined.slice(listing.indexText.length) }]
    : [];
}
