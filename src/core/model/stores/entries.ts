import { dedented, LIST_MARKER, ownText, titleOf } from '../../markdown/outline';
import { plainText } from '../../markdown/render';
import { allItems, type IndexItem, type Listing } from './index-items';
import { isPastCut, wikiLinks, type Index, type Store, type Topic } from './store';
import { problemOf } from './topic';

/** An entry of a store as `list --json` gives it. Lines count from 1. */
export interface ListedEntry {
  readonly kind: 'topic' | 'note';
  readonly path: string;
  readonly line: number;
  readonly title: string;
  readonly name: string | null;
  readonly description: string | null;
  readonly type: string | null;
  readonly indexed: boolean;
  readonly indexLine: number | null;
  readonly pastCut: boolean;
  readonly modified: string | null;
  /** For an index line that leads to no topic of the store, where it leads. */
  readonly missing: string | null;
  readonly problem: string | null;
  readonly links: readonly { readonly target: string; readonly path: string | null }[];
}

const linksIn = (store: Store, text: string): ListedEntry['links'] =>
  wikiLinks(store, text).map(({ target, path }) => ({ target, path: path ?? null }));

const placeOf = (store: Store, item: IndexItem | undefined) => ({
  indexed: item !== undefined,
  indexLine: item ? item.block.start + 1 : null,
  pastCut: isPastCut(store, item),
});

const topicEntry = (store: Store, topic: Topic): ListedEntry => ({
  kind: 'topic',
  path: topic.path,
  line: 1,
  title: topic.title,
  name: topic.name ?? null,
  description: topic.description ?? null,
  type: topic.type ?? null,
  ...placeOf(store, topic.item),
  modified: topic.modified === undefined ? null : new Date(topic.modified).toISOString(),
  missing: null,
  problem: problemOf(topic) ?? null,
  links: linksIn(store, topic.content?.body ?? ''),
});

function noteEntry(store: Store, { outline }: Index, item: IndexItem, listing?: Listing): ListedEntry {
  const { block } = item;
  const text = dedented(ownText(outline, block));
  return {
    kind: 'note',
    path: store.indexPath,
    line: block.start + 1,
    title: listing ? plainText(listing.link.label) : titleOf(outline, block),
    name: null,
    description: listing ? listing.hook : text.replace(LIST_MARKER, ''),
    type: null,
    ...placeOf(store, item),
    modified: null,
    missing: listing?.link.path ?? null,
    problem: null,
    links: linksIn(store, text),
  };
}

/**
 * The topics that belong to an item: those for which it is the first index line or, lacking one, the first note that
 * links to them.
 */
export const topicsAt = (store: Store, item: IndexItem): Topic[] =>
  [...new Set([...item.listings.map(({ link }) => link.path), ...item.mentions.map(({ path }) => path)])]
    .flatMap((path) => store.topics.get(path) ?? [])
    .filter((topic) => topic.item === item);

export const unlistedTopics = ({ topics }: Store): Topic[] => [...topics.values()].filter(({ item }) => !item);

/** An item as notes: one if it is a note, and otherwise one for each of its links that leads to no topic. */
function noteEntries(store: Store, index: Index, item: IndexItem): ListedEntry[] {
  const isNote = item.listings.length === 0 && item.block.kind !== 'section';
  if (isNote) return [noteEntry(store, index, item)];
  const dead = item.listings.filter(({ link }) => !store.topics.has(link.path));
  return dead.map((listing) => noteEntry(store, index, item, listing));
}

/** Every topic once and every note, in the order of the index, and then the topics that it doesn't mention. */
export function listEntries(store: Store): ListedEntry[] {
  const { index } = store;
  const inIndex = allItems(index?.items ?? []).flatMap((item) => [
    ...(index ? noteEntries(store, index, item) : []),
    ...topicsAt(store, item).map((topic) => topicEntry(store, topic)),
  ]);
  return [...inIndex, ...unlistedTopics(store).map((topic) => topicEntry(store, topic))];
}
