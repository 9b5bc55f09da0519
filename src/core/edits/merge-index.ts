import { sectionAround, type Block } from '../markdown/blocks';
import { dedented, outlineOf, ownText, spanOfBlock, titleOf, withoutTitle, type Outline } from '../markdown/outline';
import { allItems, indexItems, type IndexItem } from '../stores/index-items';
import type { Store } from '../stores/store';
import { splice } from '../text';
import { endOf, insertion, oneLine } from './index-lines';
import { indexTexts, joinedBlocks } from './index-texts';
import { withHooks } from './listings';
import { withoutStatements } from '../model/removal';
import { structureOf } from '../model/statements';
import { tidy, withDefinitions } from './promoted-text';
import { lineInto } from './reorder';

/** The index's own title is no heading. */
function headingOver(outline: Outline, { start }: Block): string {
  const section = sectionAround(
    withoutTitle(outline.blocks, (block) => block),
    start,
  );
  return section ? titleOf(outline, section) : '';
}

/** An index with those entries of another that it lacks, each under the heading that it had. */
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
  // A topic that is listed already keeps its line, which takes what their hook says besides.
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
      const isPartly = fresh.size < item.listings.length;
      return isPartly
        ? [
            ...indexTexts({ outline, items: [{ ...item, children: [] }] }, fresh, new Set(), []),
            ...textsOf(item.children),
          ]
        : withoutKnown(item);
    });
  const additions = new Map<number, string[]>();
  const add = (line: number, texts: readonly string[]): unknown =>
    texts.length > 0 && additions.set(line, [...(additions.get(line) ?? []), ...texts]);
  const top = withoutTitle(index.items, ({ block }) => block);
  const sections: string[] = [];
  const visit = (items: readonly IndexItem[], section: IndexItem | undefined): void => {
    const texts = textsOf(items.filter(({ block }) => block.kind !== 'section'));
    const twin =
      section &&
      allItems(index.items).find(
        ({ block }) => block.kind === 'section' && titleOf(index.outline, block) === titleOf(outline, section.block),
      );
    const beforeSections = top.findLast(({ block }) => block.kind !== 'section')?.block.end ?? top[0]?.block.start;
    if (section && !twin) {
      sections.push(...(texts.length > 0 ? [`${ownText(outline, section.block)}\n${joinedBlocks(texts)}`] : []));
    } else add(Math.min(endOf(index.outline), twin ? lineInto(index, twin) : (beforeSections ?? Infinity)), texts);
    for (const item of items.filter(({ block }) => block.kind === 'section')) visit(item.children, item);
  };
  visit(
    withoutTitle(theirs, ({ block }) => block),
    undefined,
  );
  add(endOf(index.outline), sections);
  const splices = [...additions].map(([line, texts]) =>
    insertion(index.outline, line, withDefinitions(joinedBlocks(texts), incoming)),
  );
  return splice(index.outline.source, [...moreHooks, ...splices]);
}
