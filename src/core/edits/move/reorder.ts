import { withLf } from '../../base/text';
import { titleOrEntryCount } from '../../base/words';
import type { Block } from '../../markdown/blocks';
import { dedented, outlineOf, spanOfBlock, textOfLines } from '../../markdown/outline';
import type { Snapshot } from '../../model/snapshot';
import { flattenIndexItems, topLevelItems, type IndexItem } from '../../model/stores/index-items';
import type { Store } from '../../model/stores/store';
import { Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { findEntry, type Entry, type EntryRef } from '../entry-ref';
import {
  addToIndex,
  blockInsertionSplice,
  indexLineForTopic,
  insertionLineInSection,
  lineAfterContent,
  nearestInsertionLine,
  rewriteIndex,
} from '../index-lines';
import { joinMarkdownBlocks, rowAsStandaloneText } from '../index-texts';
import { listingRemovalSplices } from '../listings';
import { insertionAtBlock, moveWithinFile, parentItemOrTable } from '../place-blocks';

/**
 * A place in an index. Entries dropped `onto` a section join it. Dropped onto any other entry, they take its position.
 */
export type IndexDropTarget = 'top' | 'end' | { readonly kind: 'before' | 'onto'; readonly ref: EntryRef };

function itemOf(entry: Entry): IndexItem | undefined {
  if (entry.kind === 'note') return entry.item;
  if (entry.kind !== 'topic') return undefined;
  return flattenIndexItems(entry.store.index?.items ?? []).find(({ listings }) =>
    listings.some((one) => one === entry.listing),
  );
}

/**
 * The line before which entries go, or nothing for the end. `moving.from` is their first line, if they stand in this
 * index now.
 */
export function lineForDropTarget(
  snapshot: Snapshot,
  { index }: Store,
  place: IndexDropTarget,
  moving: { readonly from?: number | undefined; readonly hasSection: boolean },
): number | undefined {
  if (!index || place === 'end') return undefined;
  const all = flattenIndexItems(index.items);
  const isTitle = ({ block }: IndexItem): boolean => block.level === 1 && block === index.items[0]?.block;
  const sections = all.filter((item) => item.block.kind === 'section' && !isTitle(item));
  const isIntroduction = ({ block, listings }: IndexItem): boolean =>
    ['paragraph', 'quote'].includes(block.kind) && listings.length === 0;
  if (place === 'top') {
    return (moving.hasSection ? sections[0] : all.find((item) => !isTitle(item) && !isIntroduction(item)))?.block.start;
  }

  const entry = findEntry(snapshot, place.ref);
  const item = itemOf(entry) ?? (entry.kind === 'topic' ? entry.topic?.item : undefined);
  if (!item || !all.includes(item)) return undefined;
  const holds = ({ block }: IndexItem): boolean => block.start <= item.block.start && item.block.start < block.end;
  if (place.kind === 'onto' && item.block.kind === 'section' && !moving.hasSection) {
    return insertionLineInSection(index, item);
  }
  // A heading would take over whatever follows it, and an item put into a nested list would cut that in two.
  const beside = moving.hasSection ? sections.findLast(holds) : (topLevelItems(index.items).find(holds) ?? item);
  if (!beside) return sections[0]?.block.start;
  const isDownward = place.kind === 'onto' && moving.from !== undefined && moving.from < beside.block.start;
  return Math.min(isDownward ? beside.block.end : beside.block.start, lineAfterContent(index.outline));
}

/** Moves entries within their index. A topic on a shared line, or on none, gets a line of its own. */
export function planReorderIndex(
  snapshot: Snapshot,
  store: Store,
  entries: readonly Entry[],
  place: IndexDropTarget,
): Plan {
  const { setup } = snapshot;
  const { index } = store;
  const outline = index?.outline ?? outlineOf('');
  const chosen = new Set(entries.map((entry) => (entry.kind === 'topic' ? entry.listing : undefined)));
  const isWhole = ({ listings }: IndexItem): boolean => listings.every((listing) => chosen.has(listing));
  const items = [...new Set(entries.flatMap((entry) => itemOf(entry) ?? []))];
  const nested = new Set(flattenIndexItems(items.filter(isWhole).flatMap(({ children }) => children)));
  const own = items.filter((item) => !nested.has(item)).sort((a, b) => a.block.start - b.block.start);
  const unlisted = entries.flatMap((entry) => (entry.kind === 'topic' && !entry.listing ? (entry.topic ?? []) : []));
  const textOfItem = (item: IndexItem): string[] => {
    if (!isWhole(item)) {
      const shares = item.listings.filter((listing) => chosen.has(listing));
      return shares.map(({ from, to }) => `- ${withLf(outline.source.slice(from, to))}`);
    }
    const text = dedented(textOfLines(outline, item.block));
    return [item.block.kind === 'row' ? rowAsStandaloneText(outline, item, text) : text];
  };
  const text = joinMarkdownBlocks([
    ...own.flatMap(textOfItem),
    ...unlisted.map((topic) => indexLineForTopic(setup, store, topic)),
  ]);

  const hasSection = own.some(({ block }) => block.kind === 'section');
  const line =
    lineForDropTarget(snapshot, store, place, { from: own[0]?.block.start, hasSection }) ?? lineAfterContent(outline);
  const blocks = own.filter(isWhole).map(({ block }) => block);
  const target = typeof place === 'object' ? itemOf(findEntry(snapshot, place.ref))?.block : undefined;
  const isInto = ({ start, end }: Block): boolean =>
    [line, target?.start ?? -1].some((other) => start < other && other < end);
  if (blocks.some(isInto)) throw new Refusal("An entry can't move into itself.");

  // Rows and nested items stay in their table or list when they move within it.
  const holder = target && parentItemOrTable(outline, target);
  const areSiblings =
    holder && blocks.length === entries.length && blocks.every((block) => parentItemOrTable(outline, block) === holder);
  const fitting = blocks.some(({ start }) => start === line) ? line : nearestInsertionLine(outline, line, text);
  const added = areSiblings
    ? insertionAtBlock(outline, target, blocks, text)
    : blockInsertionSplice(outline, fitting, text);
  const removed = blocks.map((block) => spanOfBlock(outline, block));
  const cuts = own.flatMap((item) => listingRemovalSplices(item.listings, (listing) => chosen.has(listing)));
  const moved = moveWithinFile(outline, added, removed, cuts);
  const changesNothing = unlisted.length === 0 && moved.replace(/\s+/g, '') === outline.source.replace(/\s+/g, '');
  const what = titleOrEntryCount(entries);
  const verb = entries.length === 1 ? 'is' : 'are';
  const paths = unlisted.map(({ path }) => path);
  const change = index ? rewriteIndex(setup, store, moved) : addToIndex(setup, store, text, undefined, paths);
  return validatePlan(snapshot, {
    title: `Move ${what}`,
    summary: changesNothing ? `${what} ${verb} there already.` : `Moved ${what}.`,
    changes: changesNothing ? [] : [change],
    intent: { moves: [...removed, ...cuts].map((span) => ({ path: store.indexPath, span })) },
  });
}
