// The lines that list topics: in a store's index, and in the topics that are lists themselves.
import type { Span, Splice } from '../base/text';
import { spanOfBlock } from '../markdown/outline';
import { indexPage, topicPage, type Page } from '../model/page';
import { asIndex, isList } from '../model/reach';
import { allItems, type IndexItem, type Listing } from '../model/stores/index-items';
import type { Index, Store } from '../model/stores/store';
import { asHook } from './index-lines';
import type { PageEdit } from './page-edits';

/** An index, or a topic that is read as one. */
export interface List extends Pick<Index, 'outline' | 'items'> {
  readonly page: Page;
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
export function listsOf(store: Store, topics: ReadonlySet<string>): List[] {
  const page = indexPage(store);
  const mayBeGathered = [...topics].some((path) => store.topics.has(path) && !store.topics.get(path)?.listing);
  const lists = (mayBeGathered ? [...store.topics.values()] : []).flatMap((topic): List[] => {
    const own = topicPage(store, topic);
    if (!own?.utf8 || topics.has(topic.path) || !isList(topic)) return [];
    const { outline, items } = asIndex(store, topic);
    return [{ page: own, outline, items: gatheredIn(store, items) }];
  });
  return [...(page && store.index ? [{ page, ...store.index }] : []), ...lists];
}

/** Takes each listing off a shared line with one separator: the one after it, or at the line's end the one before. */
export function withoutListings<T extends Span>(listings: readonly T[], goes: (listing: T) => boolean): Splice[] {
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
export function listingEdit(store: Store, list: List, goes: (listing: Listing) => boolean): PageEdit {
  const { page, outline, items } = list;
  const removed: Span[] = [];
  const cuts: Splice[] = [];
  const going = new Set(allItems(items).flatMap(({ listings }) => listings.filter(goes).map(({ link }) => link.path)));
  const dependantsOf = (item: IndexItem) =>
    item.mentions.filter(({ path }) => !going.has(path) && store.topics.get(path)?.item === item);
  for (const item of allItems(items)) {
    const { block, listings } = item;
    const first = listings[0];
    const last = listings.at(-1);
    if (!first || !last || !listings.every(goes)) cuts.push(...withoutListings(listings, goes));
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
export const listingEdits = (store: Store, lists: readonly List[], topics: ReadonlySet<string>): PageEdit[] =>
  lists
    .map((list) => listingEdit(store, list, ({ link }) => topics.has(link.path)))
    .filter(({ removed, cuts }) => removed?.length || cuts?.length);

/** The topics whose every index line lies within these items. They go where the items go. */
export function topicsUnder(store: Store, items: ReadonlySet<IndexItem>): string[] {
  if (items.size === 0) return [];
  const inside = new Set(allItems([...items]));
  const listedIn = (within: boolean): Set<string> =>
    new Set(
      allItems(store.index?.items ?? [])
        .filter((item) => inside.has(item) === within)
        .flatMap(({ listings }) => listings.map(({ link }) => link.path)),
    );
  const elsewhere = listedIn(false);
  return [...listedIn(true)].filter((path) => !elsewhere.has(path) && store.topics.has(path));
}

/** A `|` without a backslash before it, which would end a table cell. */
const UNESCAPED_PIPE = /(?<!\\)\|/g;

/** Escapes text for use as an item's hook, also where the item is a table row. */
export const hookIn = ({ block }: IndexItem, text: string): string =>
  block.kind === 'row' ? asHook(text).replace(UNESCAPED_PIPE, '\\|') : asHook(text);

/** A mark that ends a sentence or a clause, at the end of a text. */
const FINAL_PUNCTUATION = /[.!?;。]$/;

/** The splices that append other hooks to a listing's hook. A hook that it already contains is skipped. */
export function withHooks(item: IndexItem, listing: Listing, others: readonly string[]): Splice[] {
  const hooks = [...new Set(others)].filter((hook) => !listing.hook.includes(hook));
  const separatorAfter = (text: string): string => {
    if (!text) return ' — ';
    return FINAL_PUNCTUATION.test(text) ? ' ' : '; ';
  };
  const joined = hooks.reduce((all, hook) => all + separatorAfter(all) + hookIn(item, hook), listing.hook);
  return hooks.length > 0 ? [{ from: listing.to, to: listing.to, text: joined.slice(listing.hook.length) }] : [];
}
