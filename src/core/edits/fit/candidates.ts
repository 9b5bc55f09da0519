// What could leave an index, with what is missed least first.
import { clipped } from '../../base/words';
import type { Setup } from '../../loading/setup';
import { sectionAround } from '../../markdown/blocks';
import { ownText, textOf, titleOf, withoutTitle } from '../../markdown/outline';
import { topicPage } from '../../model/page';
import { obstacleTo } from '../../model/pages';
import { isLeadIn } from '../../model/statements';
import { allItems, hasListings, type IndexItem } from '../../model/stores/index-items';
import { untyped } from '../../model/stores/resolve-links';
import type { Index, Store, Topic } from '../../model/stores/store';
import { shortened, type Gathering, type Move } from './moves';

const sizeOf = ({ outline }: Index, items: readonly IndexItem[]): number =>
  items.reduce((sum, { block }) => sum + textOf(outline, block).length + 125 * (block.end - block.start), 0);

/** Whether it takes at least the room of a few index lines. */
export const isLong = ({ outline }: Pick<Index, 'outline'>, items: readonly IndexItem[]): boolean =>
  items.reduce((sum, { block }) => sum + block.end - block.start, 0) > 2 ||
  items.reduce((sum, { block }) => sum + textOf(outline, block).length, 0) > 250;

export function detailMoves(setup: Setup, store: Store, index: Index): Move[] {
  const moves = allItems(index.items).flatMap((item) => {
    const topic = item.listings.length === 1 ? store.topics.get(item.listings[0]?.link.path ?? '') : undefined;
    const page = topic && topicPage(store, topic);
    const holdsPlace = allItems([item]).some((one) =>
      one.mentions.some(({ path }) => store.topics.get(path)?.item === one),
    );
    const isFree =
      page && !obstacleTo(setup, page) && topic.item === item && !holdsPlace && !item.children.some(hasListings);
    return isFree && (item.children.length > 0 || shortened(index, item))
      ? { kind: 'detail' as const, item, topic }
      : [];
  });
  return moves.sort((a, b) => sizeOf(index, [b.item]) - sizeOf(index, [a.item]));
}

/** A reference-style link, `[text][label]`. */
const LABELLED_LINK = /\[([^[\]]{1,200})\]\[([^[\]]{1,200})\]/g;

/** A long one ends with its first clause, or else says that it is cut. */
export function titleFor({ outline }: Index, { block }: IndexItem): string {
  // A table's columns say less about it than the heading over it.
  const heading =
    block.kind === 'table'
      ? sectionAround(
          withoutTitle(outline.blocks, (one) => one),
          block.start,
        )
      : undefined;
  const whole = titleOf(outline, heading ?? block)
    .replace(LABELLED_LINK, (link, text: string, label: string) =>
      outline.source.includes(`[${label}]:`) ? text : link,
    )
    .replace(/(?<![\s.:])[\s.:]+$/, '');
  const clause = /^.{12,56}?(?=[.,:;] | [—–(]|[。，：])/u.exec(whole)?.[0];
  return whole.length <= 56 && !whole.endsWith('…') ? whole : (clause ?? clipped(whole, 56));
}

/** A lead-in stays with the list under it. */
const introducesList = ({ outline }: Index, { block }: IndexItem): boolean =>
  block.kind === 'paragraph' && isLeadIn(ownText(outline, block));

/** The entries that can leave an index one by one. In a table or under an item that lists topics, each line is one. */
export function separateEntries(index: Index, items = withoutTitle(index.items, ({ block }) => block)): IndexItem[] {
  return items.flatMap((item) => {
    const isGroup = item.block.kind === 'section' || item.children.some(hasListings);
    if (isGroup) return separateEntries(index, item.children);
    return introducesList(index, item) ? [] : [item];
  });
}

/** Sections without index lines go whole, and other long notes one by one. */
export function extractMoves(index: Index): Move[] {
  const movesIn = (level: readonly IndexItem[]): Extract<Move, { items: unknown }>[] =>
    level.flatMap((item) => {
      const isSection = item.block.kind === 'section';
      if (hasListings(item)) return isSection ? movesIn(item.children) : [];
      const items = isSection ? item.children : [item];
      return isLong(index, items) && !introducesList(index, item)
        ? [{ kind: 'extract', items, into: { title: titleFor(index, item), type: 'project' } }]
        : [];
    });
  return movesIn(withoutTitle(index.items, ({ block }) => block)).sort(
    (a, b) => sizeOf(index, b.items) - sizeOf(index, a.items),
  );
}

/** Standing guidance works through its index line, so it is the last to go behind another link. */
const RANKS: Readonly<Record<string, number>> = { note: 1, feedback: 2, user: 2 };

const topicOf = (store: Store, item: IndexItem): Topic | undefined =>
  store.topics.get(item.listings[0]?.link.path ?? '');

/** Facts of a project before notes before guidance, and the oldest first. */
export function leastMissedFirst(store: Store, items: readonly IndexItem[]): IndexItem[] {
  const rank = (item: IndexItem): number =>
    RANKS[item.listings.length > 0 ? (topicOf(store, item)?.type ?? '') : 'note'] ?? 0;
  const time = (item: IndexItem): number => topicOf(store, item)?.modified ?? 0;
  return items.toSorted((a, b) => rank(a) - rank(b) || time(a) - time(b));
}

const MIN_THEME = 4;

/** Claude reads a gathering topic whole to find one line. */
const MAX_GATHERED = 80;

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Lines are related by their section, their type, and the word that their files' names start with. */
export function gatherMoves(
  { machine: { paths } }: Setup,
  store: Store,
  index: Index,
  taken: ReadonlySet<IndexItem>,
): Move[] {
  const top = withoutTitle(index.items, ({ block }) => block);
  const sections = new Map(allItems(top).flatMap((item) => item.children.map((child) => [child, item] as const)));
  const facts = leastMissedFirst(store, separateEntries(index))
    .filter((item) => !taken.has(item))
    .map((item) => {
      const [section, topic] = [sections.get(item), topicOf(store, item)];
      const kind = item.listings.length === 0 ? 'note' : (topic?.type ?? '');
      const word = (topic && /^\p{L}{3,}/u.exec(untyped(paths.basename(topic.path)))?.[0]) ?? '';
      const place = `${section?.block.start ?? ''} ${kind}`;
      return { item, section, kind, word, place, theme: `${place} ${word}` };
    });
  const sizes = new Map<string, number>();
  for (const key of facts.flatMap(({ place, theme }) => [place, theme])) sizes.set(key, (sizes.get(key) ?? 0) + 1);

  const groups = new Map<string, { into: Gathering; rank: number; items: IndexItem[] }>();
  for (const { item, section, kind, word, place, theme } of facts) {
    const [inPlace = 0, inTheme = 0] = [sizes.get(place), sizes.get(theme)];
    const noun = kind === 'note' ? 'notes' : `${kind} topics`.trim();
    const [key, title] =
      word && inTheme >= MIN_THEME && inTheme < inPlace
        ? [theme, `${new RegExp(`\\b${word}\\b`, 'i').exec(topicOf(store, item)?.title ?? '')?.[0] ?? word} topics`]
        : inPlace > 1 || (section && section.block.kind !== 'section')
          ? [
              place,
              section && (section.block.kind !== 'table' || sections.has(section))
                ? `More on ${titleFor(index, section)}${inPlace < section.children.length && kind ? ` (${kind === 'note' ? noun : kind})` : ''}`
                : `More ${noun}`,
            ]
          : [kind, `Other ${noun}`];
    // One line for a single line saves nothing, so lines without relatives come after all others.
    const rank = (RANKS[kind] ?? 0) + (inPlace > 1 ? 0 : 0.5);
    const group = groups.get(key) ?? {
      into: { title: capital(title), type: kind === 'note' ? 'project' : 'reference' },
      rank,
      items: [],
    };
    groups.set(key, group).get(key)?.items.push(item);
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
