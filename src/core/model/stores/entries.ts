import { dedented, LIST_MARKER, textWithoutChildren, titleOfBlock } from '../../markdown/outline';
import { markdownToPlainText } from '../../markdown/render';
import { flattenIndexItems, type IndexItem, type TopicListing } from './index-items';
import { isPastCut, wikiLinks, type Store, type StoreIndex, type Topic } from './store';
import { topicFileProblem } from './topic';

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
  problem: topicFileProblem(topic) ?? null,
  links: linksIn(store, topic.content?.body ?? ''),
});

function noteEntry(store: Store, { outline }: StoreIndex, item: IndexItem, listing?: TopicListing): ListedEntry {
  const { block } = item;
  const text = dedented(textWithoutChildren(outline, block));
  return {
    kind: 'note',
    path: store.indexPath,
    line: block.start + 1,
    title: listing ? markdownToPlainText(listing.link.label) : titleOfBlock(outline, block),
    name: null,
    description: listing ? listing.indexText : text.replace(LIST_MARKER, ''),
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
export const topicsOfIndexItem = (store: Store, item: IndexItem): Topic[] =>
  [...new Set([...item.listings.map(({ link }) => link.path), ...item.mentions.map(({ path }) => path)])]
    .flatMap((path) => store.topics.get(path) ?? [])
    .filter((topic) => topic.item === item);

export const unlistedTopics = ({ topics }: Store): Topic[] => [...topics.values()].filter(({ item }) => !item);

/** An item as notes: one if it is a note, and otherwise one for each of its links that leads to no topic. */
function noteEntries(store: Store, index: StoreIndex, item: IndexItem): ListedEntry[] {
  const isNote = item.listings.length === 0 && item.block.kind !== 'section';
  if (isNote) return [noteEntry(store, index, item)];
  const dead = item.listings.filter(({ link }) => !store.topics.has(link.path));
  return dead.map((listing) => noteEntry(store, index, item, listing));
}

/** Every topic once and every note, in the order of the index, and then the topics that it doesn't mention. */
export function listEntries(store: Store): ListedEntry[] {
  const { index } = store;
  const inIndex = flattenIndexItems(index?.items ?? []).flatMap((item) => [
    ...(index ? noteEntries(store, index, item) : []),
    ...topicsOfIndexItem(store, item).map((topic) => topicEntry(store, topic)),
  ]);
  return [...inIndex, ...unlistedTopics(store).map((topic) => topicEntry(store, topic))];
}
