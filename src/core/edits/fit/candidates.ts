// Finds the entries that could leave an index, and orders them so that the least important go first.
import type { Setup } from '../../loading/setup';
import { sectionAround, type Block } from '../../markdown/blocks';
import { textOfLines, textWithoutChildren, titleOfBlock, unwrapTitleSection } from '../../markdown/outline';
import { topicPage } from '../../model/page';
import { whyNotEditable } from '../../model/pages';
import { isLeadIn } from '../../model/statements';
import { flattenIndexItems, hasTopicListings, type IndexItem } from '../../model/stores/index-items';
import { nameWithoutTypePrefix } from '../../model/stores/resolve-links';
import type { Store, StoreIndex, Topic } from '../../model/stores/store';
import { cutAtWord } from '../cut-at-word';
import { indexTextShorteningSplice, type DetailMove, type FitMove, type PlannedTopic } from './moves';

const sizeOf = ({ outline }: StoreIndex, items: readonly IndexItem[]): number =>
  items.reduce((sum, { block }) => sum + textOfLines(outline, block).length + 125 * (block.end - block.start), 0);

/** Whether the items take at least the room of a few index lines. */
export const isWorthExtracting = ({ outline }: Pick<StoreIndex, 'outline'>, items: readonly IndexItem[]): boolean =>
  items.reduce((sum, { block }) => sum + block.end - block.start, 0) > 2 ||
  items.reduce((sum, { block }) => sum + textOfLines(outline, block).length, 0) > 250;

/** A move for each index line whose long index text or nested notes can go into its own topic, the largest first. */
export function indexTextShorteningMoves(setup: Setup, store: Store, index: StoreIndex): DetailMove[] {
  const moves = flattenIndexItems(index.items).flatMap((item) => {
    const topic = item.listings.length === 1 ? store.topics.get(item.listings[0]?.link.path ?? '') : undefined;
    const page = topic && topicPage(store, topic);
    const isOnlyLinkToOtherTopic = flattenIndexItems([item]).some((one) =>
      one.mentions.some(({ path }) => store.topics.get(path)?.item === one),
    );
    const isFree =
      page &&
      !whyNotEditable(setup, page) &&
      topic.item === item &&
      !isOnlyLinkToOtherTopic &&
      !item.children.some(hasTopicListings);
    if (!isFree) return [];
    const hasDetail = item.children.length > 0 || indexTextShorteningSplice(index, item);
    return hasDetail ? { kind: 'detail' as const, item, topic } : [];
  });
  return moves.sort((a, b) => sizeOf(index, [b.item]) - sizeOf(index, [a.item]));
}

/** A reference-style link, `[text][label]`. */
const LABELLED_LINK = /\[([^[\]]{1,200})\]\[([^[\]]{1,200})\]/g;

/** The spaces, full stops and colons at the end of a title. */
const TRAILING_PUNCTUATION = /(?<![\s.:])[\s.:]+$/;

/** The first 12 to 56 characters, up to a punctuation mark, a dash or an opening bracket. */
const FIRST_CLAUSE = /^.{12,56}?(?=[.,:;] | [—–(]|[。，：])/u;

/**
 * The title for a topic that is made from an item. A long title ends after its first clause, or else with an ellipsis.
 */
export function titleForNewTopic({ outline }: StoreIndex, { block }: IndexItem): string {
  // A table's columns say less about it than the heading over it.
  const sectionOver = (): Block | undefined =>
    sectionAround(
      unwrapTitleSection(outline.blocks, (one) => one),
      block.start,
    );
  const heading = block.kind === 'table' ? sectionOver() : undefined;
  const whole = titleOfBlock(outline, heading ?? block)
    .replace(LABELLED_LINK, (link, text: string, label: string) =>
      outline.source.includes(`[${label}]:`) ? text : link,
    )
    .replace(TRAILING_PUNCTUATION, '');
  const clause = FIRST_CLAUSE.exec(whole)?.[0];
  return whole.length <= 56 && !whole.endsWith('…') ? whole : (clause ?? cutAtWord(whole, 56));
}

/** Whether an item is a lead-in, which must stay with the list under it. */
const introducesList = ({ outline }: StoreIndex, { block }: IndexItem): boolean =>
  block.kind === 'paragraph' && isLeadIn(textWithoutChildren(outline, block));

/** The entries that can leave an index one by one. In a table or under an item that lists topics, each line is one. */
export function movableIndexItems(
  index: StoreIndex,
  items = unwrapTitleSection(index.items, ({ block }) => block),
): IndexItem[] {
  return items.flatMap((item) => {
    const isGroup = item.block.kind === 'section' || item.children.some(hasTopicListings);
    if (isGroup) return movableIndexItems(index, item.children);
    return introducesList(index, item) ? [] : [item];
  });
}

/**
 * The moves that turn notes into topics, the largest first. A section without index lines moves whole, and other long
 * notes move one by one.
 */
export function noteExtractionMoves(index: StoreIndex): FitMove[] {
  const movesIn = (level: readonly IndexItem[]): Extract<FitMove, { items: unknown }>[] =>
    level.flatMap((item) => {
      const isSection = item.block.kind === 'section';
      if (hasTopicListings(item)) return isSection ? movesIn(item.children) : [];
      const items = isSection ? item.children : [item];
      return isWorthExtracting(index, items) && !introducesList(index, item)
        ? [{ kind: 'extract', items, into: { title: titleForNewTopic(index, item), type: 'project' } }]
        : [];
    });
  return movesIn(unwrapTitleSection(index.items, ({ block }) => block)).sort(
    (a, b) => sizeOf(index, b.items) - sizeOf(index, a.items),
  );
}

/**
 * A higher rank leaves the index later. Claude follows feedback and user topics from their index lines alone, so they
 * go last.
 */
const RANKS: Readonly<Record<string, number>> = { note: 1, feedback: 2, user: 2 };

const topicOf = (store: Store, item: IndexItem): Topic | undefined =>
  store.topics.get(item.listings[0]?.link.path ?? '');

/** Sorts project facts before notes, and notes before guidance. Within each, the oldest comes first. */
export function leastImportantFirst(store: Store, items: readonly IndexItem[]): IndexItem[] {
  const rank = (item: IndexItem): number =>
    RANKS[item.listings.length > 0 ? (topicOf(store, item)?.type ?? '') : 'note'] ?? 0;
  const time = (item: IndexItem): number => topicOf(store, item)?.modified ?? 0;
  return items.toSorted((a, b) => rank(a) - rank(b) || time(a) - time(b));
}

/** How many related lines must have file names that start with the same word, to get a topic named after that word. */
const MIN_THEME = 4;

/** The most lines that go into one topic, since Claude reads all of it to find one line. */
const MAX_GATHERED = 80;

const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The word of three or more letters that a file name starts with. */
const FIRST_WORD = /^\p{L}{3,}/u;

/** An index line or a note, with what relates it to others. */
interface GatherCandidate {
  readonly item: IndexItem;
  /** The section, table or item that holds it. */
  readonly section: IndexItem | undefined;
  /** Its topic's type, or `note`. */
  readonly kind: string;
  /** The word that its topic's file name starts with. */
  readonly word: string;
  /** A key for its section and kind. */
  readonly place: string;
  /** A key for its section, kind and word. */
  readonly theme: string;
}

/**
 * The moves that gather related lines into new topics. Lines are related by their section, their type, and the word
 * that their file names start with.
 */
export function lineGroupingMoves(
  { machine: { paths } }: Setup,
  store: Store,
  index: StoreIndex,
  taken: ReadonlySet<IndexItem>,
): FitMove[] {
  const top = unwrapTitleSection(index.items, ({ block }) => block);
  const sections = new Map(
    flattenIndexItems(top).flatMap((item) => item.children.map((child) => [child, item] as const)),
  );
  const candidates = leastImportantFirst(store, movableIndexItems(index))
    .filter((item) => !taken.has(item))
    .map((item): GatherCandidate => {
      const section = sections.get(item);
      const topic = topicOf(store, item);
      const kind = item.listings.length === 0 ? 'note' : (topic?.type ?? '');
      const word = (topic && FIRST_WORD.exec(nameWithoutTypePrefix(paths.basename(topic.path)))?.[0]) ?? '';
      const place = `${section?.block.start ?? ''} ${kind}`;
      return { item, section, kind, word, place, theme: `${place} ${word}` };
    });
  const sizes = new Map<string, number>();
  for (const key of candidates.flatMap(({ place, theme }) => [place, theme])) sizes.set(key, (sizes.get(key) ?? 0) + 1);

  /** The key of the group that a line joins, and the title of that group's topic. */
  function groupOf({ item, section, kind, word, place, theme }: GatherCandidate): { key: string; title: string } {
    const inPlace = sizes.get(place) ?? 0;
    const inTheme = sizes.get(theme) ?? 0;
    if (word && inTheme >= MIN_THEME && inTheme < inPlace) {
      const spelledAsInTitle = new RegExp(`\\b${word}\\b`, 'i').exec(topicOf(store, item)?.title ?? '')?.[0];
      return { key: theme, title: `${spelledAsInTitle ?? word} topics` };
    }

    const noun = kind === 'note' ? 'notes' : `${kind} topics`.trim();
    const staysWithPlace = inPlace > 1 || (section && section.block.kind !== 'section');
    if (!staysWithPlace) return { key: kind, title: `Other ${noun}` };
    const hasTitle = section && (section.block.kind !== 'table' || sections.has(section));
    if (!hasTitle) return { key: place, title: `More ${noun}` };

    const kindName = kind === 'note' ? noun : kind;
    const suffix = inPlace < section.children.length && kind ? ` (${kindName})` : '';
    return { key: place, title: `More on ${titleForNewTopic(index, section)}${suffix}` };
  }

  const groups = new Map<string, { into: PlannedTopic; rank: number; items: IndexItem[] }>();
  for (const candidate of candidates) {
    const { item, kind, place } = candidate;
    const { key, title } = groupOf(candidate);
    const inPlace = sizes.get(place) ?? 0;
    // One line for a single line saves nothing, so lines without relatives come after all others.
    const rank = (RANKS[kind] ?? 0) + (inPlace > 1 ? 0 : 0.5);
    const group = groups.get(key) ?? {
      into: { title: capitalized(title), type: kind === 'note' ? 'project' : 'reference' },
      rank,
      items: [],
    };
    group.items.push(item);
    groups.set(key, group);
  }
  const uses = new Map<string, number>();
  return [...groups.values()]
    .filter(({ items }) => items.length > 1)
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ into: whole, items }) => {
      let into = whole;
      return items.map((item, at) => {
        if (at % MAX_GATHERED === 0) {
          const part = (uses.get(whole.title) ?? 0) + 1;
          uses.set(whole.title, part);
          into = { ...whole, title: part > 1 ? `${whole.title}, part ${part}` : whole.title };
        }
        return { kind: 'gather' as const, items: [item], into };
      });
    });
}
