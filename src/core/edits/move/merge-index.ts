import { splice } from '../../base/text';
import { sectionAround, type Block } from '../../markdown/blocks';
import { dedented, outlineOf, ownText, spanOfBlock, titleOf, withoutTitle, type Outline } from '../../markdown/outline';
import { withoutStatements } from '../../model/removal';
import { structureOf } from '../../model/statements';
import { allItems, indexItems, type IndexItem } from '../../model/stores/index-items';
import type { Store } from '../../model/stores/store';
import { endOf, insertion, lineInto, oneLine } from '../index-lines';
import { indexTexts, joinedBlocks } from '../index-texts';
import { withHooks } from '../listings';
import { tidy, withDefinitions } from '../promoted-text';

/** The title of the section that holds a block, or `''`. The index's own title doesn't count. */
function headingOver(outline: Outline, { start }: Block): string {
  const section = sectionAround(
    withoutTitle(outline.blocks, (block) => block),
    start,
  );
  return section ? titleOf(outline, section) : '';
}

/**
 * The text of the index of `to`, with the entries of the index `incoming` that it lacks, each under the heading that it
 * had.
 */
export function mergedIndex(to: Store, incoming: string, resolve: Store['resolve']): string {
  const { index, indexPath } = to;
  if (!index?.outline.source.trim()) return incoming;
  const outline = outlineOf(incoming);
  const theirs = indexItems(outline, (link) => resolve(link, indexPath));
  const present = new Map(
    allItems(index.items)
      .toReversed()
      .flatMap((item) => item.listings.map((listing) => [listing.link.path, { item, listing }] as const)),
  );
  // A topic that is listed already keeps its line. If the incoming hook says more, that is appended.
  const hooks = new Map<string, string[]>();
  for (const { link, hook } of allItems(theirs).flatMap(({ listings }) => listings)) {
    hooks.set(link.path, [...(hooks.get(link.path) ?? []), hook]);
  }
  const moreHooks = [...present].flatMap(([path, { item, listing }]) =>
    withHooks(item, listing, hooks.get(path) ?? []),
  );
  // The same note under another heading speaks of something else.
  const known = new Set(
    allItems(index.items).flatMap(({ block }) =>
      ['', headingOver(index.outline, block)].map((heading) => `${heading}\n${oneLine(ownText(index.outline, block))}`),
    ),
  );
  const isKnown = ({ block, listings }: IndexItem): boolean =>
    listings.length > 0
      ? listings.every(({ link }) => present.has(link.path))
      : known.has(`${headingOver(outline, block)}\n${oneLine(ownText(outline, block))}`);

  /** An item or a table, less the lines in it that are there already. */
  function withoutKnown(item: IndexItem): string[] {
    const repeated = allItems(item.children).filter((child) => child.listings.length > 0 && isKnown(child));
    const { from, to } = spanOfBlock(outline, item.block);
    const spans = repeated.map(({ block }) => spanOfBlock(outline, block, block.ownEnd));
    if (spans.length === 0) return indexTexts({ outline, items: [item] }, new Set(), new Set([item]), []);
    const inside = spans.map((span) => ({ from: span.from - from, to: span.to - from }));
    return [tidy(withoutStatements(structureOf(incoming.slice(from, to), 0), inside))].filter(Boolean).map(dedented);
  }
  const textsOf = (items: readonly IndexItem[]): string[] =>
    items.flatMap((item) => {
      if (isKnown(item)) return textsOf(item.children);
      const fresh = new Set(item.listings.map(({ link }) => link.path).filter((path) => !present.has(path)));
      const isPartlyKnown = fresh.size < item.listings.length;
      if (!isPartlyKnown) return withoutKnown(item);
      const freshListings = indexTexts({ outline, items: [{ ...item, children: [] }] }, fresh, new Set(), []);
      return [...freshListings, ...textsOf(item.children)];
    });
  const additions = new Map<number, string[]>();
  const add = (line: number, texts: readonly string[]): void => {
    if (texts.length > 0) additions.set(line, [...(additions.get(line) ?? []), ...texts]);
  };
  const top = withoutTitle(index.items, ({ block }) => block);
  const isSection = ({ block }: IndexItem): boolean => block.kind === 'section';
  const notesOf = (items: readonly IndexItem[]): string[] => textsOf(items.filter((item) => !isSection(item)));
  /** A section that the index lacks, unless it has nothing new. */
  const newSection = ({ block, children }: IndexItem): string[] => {
    const parts = [joinedBlocks(notesOf(children)), ...children.filter(isSection).flatMap(newSection)].filter(Boolean);
    return parts.length > 0 ? [`${ownText(outline, block)}\n${parts.join('\n\n')}`] : [];
  };
  /** Adds what stands under one of their headings to our section of that name, or to the top of the index. */
  const mergeSection = (items: readonly IndexItem[], home: IndexItem | undefined): void => {
    const end = endOf(index.outline);
    const beforeSections = top.findLast((item) => !isSection(item))?.block.end ?? top[0]?.block.start;
    add(Math.min(end, home ? lineInto(index, home) : (beforeSections ?? end)), notesOf(items));
    const ours = allItems(home?.children ?? index.items).filter(isSection);
    const twinOf = (section: IndexItem): IndexItem | undefined =>
      ours.find(({ block }) => titleOf(index.outline, block) === titleOf(outline, section.block));
    const sections = items.filter(isSection);
    for (const section of sections.filter(twinOf)) mergeSection(section.children, twinOf(section));
    add(Math.min(end, home?.block.end ?? end), sections.filter((section) => !twinOf(section)).flatMap(newSection));
  };
  mergeSection(
    withoutTitle(theirs, ({ block }) => block),
    undefined,
  );
  const splices = [...additions].map(([line, texts]) =>
    insertion(index.outline, line, withDefinitions(joinedBlocks(texts), incoming)),
  );
  return splice(index.outline.source, [...moreHooks, ...splices]);
}
