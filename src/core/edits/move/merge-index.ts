import { applySplices } from '../../base/text';
import { sectionAround, type Block } from '../../markdown/blocks';
import {
  dedented,
  outlineOf,
  spanOfBlock,
  textWithoutChildren,
  titleOfBlock,
  unwrapTitleSection,
  type Outline,
} from '../../markdown/outline';
import { withoutStatements } from '../../model/removal';
import { parseStatementTree } from '../../model/statements';
import { flattenIndexItems, parseIndexItems, type IndexItem } from '../../model/stores/index-items';
import type { Store } from '../../model/stores/store';
import { blockInsertionSplice, insertionLineInSection, lineAfterContent, oneLine } from '../index-lines';
import { indexBlocksToMove, joinMarkdownBlocks } from '../index-texts';
import { appendIndexTextSplices } from '../listings';
import { trimAndNormalizeText, withLinkDefinitions } from '../promoted-text';

/** The title of the section that holds a block, or `''`. The index's own title doesn't count. */
function headingOver(outline: Outline, { start }: Block): string {
  const section = sectionAround(
    unwrapTitleSection(outline.blocks, (block) => block),
    start,
  );
  return section ? titleOfBlock(outline, section) : '';
}

/**
 * The text of the index of `to`, with the entries of the index `incoming` that it lacks, each under the heading that it
 * had.
 */
export function mergeIndexText(
  to: Pick<Store, 'index' | 'indexPath'>,
  incoming: string,
  resolve: Store['resolve'],
): string {
  const { index, indexPath } = to;
  if (!index?.outline.source.trim()) return incoming;
  const outline = outlineOf(incoming);
  const theirs = parseIndexItems(outline, (link) => resolve(link, indexPath));
  const present = new Map(
    flattenIndexItems(index.items)
      .toReversed()
      .flatMap((item) => item.listings.map((listing) => [listing.link.path, { item, listing }] as const)),
  );
  // A topic that is listed already keeps its line. If the incoming index text says more, that is appended.
  const indexTexts = new Map<string, string[]>();
  for (const { link, indexText } of flattenIndexItems(theirs).flatMap(({ listings }) => listings)) {
    indexTexts.set(link.path, [...(indexTexts.get(link.path) ?? []), indexText]);
  }
  const moreIndexTexts = [...present].flatMap(([path, { item, listing }]) =>
    appendIndexTextSplices(item, listing, indexTexts.get(path) ?? []),
  );
  // The same note under another heading speaks of something else.
  const known = new Set(
    flattenIndexItems(index.items).flatMap(({ block }) =>
      ['', headingOver(index.outline, block)].map(
        (heading) => `${heading}\n${oneLine(textWithoutChildren(index.outline, block))}`,
      ),
    ),
  );
  const isKnown = ({ block, listings }: IndexItem): boolean =>
    listings.length > 0
      ? listings.every(({ link }) => present.has(link.path))
      : known.has(`${headingOver(outline, block)}\n${oneLine(textWithoutChildren(outline, block))}`);

  /** An item or a table, less the lines in it that are there already. */
  function withoutKnown(item: IndexItem): string[] {
    const repeated = flattenIndexItems(item.children).filter((child) => child.listings.length > 0 && isKnown(child));
    const { from, to } = spanOfBlock(outline, item.block);
    const spans = repeated.map(({ block }) => spanOfBlock(outline, block, block.ownEnd));
    if (spans.length === 0) return indexBlocksToMove({ outline, items: [item] }, new Set(), new Set([item]), []);
    const inside = spans.map((span) => ({ from: span.from - from, to: span.to - from }));
    return [trimAndNormalizeText(withoutStatements(parseStatementTree(incoming.slice(from, to), 0), inside))]
      .filter(Boolean)
      .map(dedented);
  }
  const textsOf = (items: readonly IndexItem[]): string[] =>
    items.flatMap((item) => {
      if (isKnown(item)) return textsOf(item.children);
      const fresh = new Set(item.listings.map(({ link }) => link.path).filter((path) => !present.has(path)));
      const isPartlyKnown = fresh.size < item.listings.length;
      if (!isPartlyKnown) return withoutKnown(item);
      const freshListings = indexBlocksToMove({ outline, items: [{ ...item, children: [] }] }, fresh, new Set(), []);
      return [...freshListings, ...textsOf(item.children)];
    });
  const additions = new Map<number, string[]>();
  const add = (line: number, texts: readonly string[]): void => {
    if (texts.length > 0) additions.set(line, [...(additions.get(line) ?? []), ...texts]);
  };
  const top = unwrapTitleSection(index.items, ({ block }) => block);
  const isSection = ({ block }: IndexItem): boolean => block.kind === 'section';
  const notesOf = (items: readonly IndexItem[]): string[] => textsOf(items.filter((item) => !isSection(item)));
  /** A section that the index lacks, unless it has nothing new. */
  const newSection = ({ block, children }: IndexItem): string[] => {
    const parts = [joinMarkdownBlocks(notesOf(children)), ...children.filter(isSection).flatMap(newSection)].filter(
      Boolean,
    );
    return parts.length > 0 ? [`${textWithoutChildren(outline, block)}\n${parts.join('\n\n')}`] : [];
  };
  /** Adds what stands under one of their headings to our section of that name, or to the top of the index. */
  const mergeSection = (items: readonly IndexItem[], home: IndexItem | undefined): void => {
    const end = lineAfterContent(index.outline);
    const beforeSections = top.findLast((item) => !isSection(item))?.block.end ?? top[0]?.block.start;
    add(Math.min(end, home ? insertionLineInSection(index, home) : (beforeSections ?? end)), notesOf(items));
    const ours = flattenIndexItems(home?.children ?? index.items).filter(isSection);
    const twinOf = (section: IndexItem): IndexItem | undefined =>
      ours.find(({ block }) => titleOfBlock(index.outline, block) === titleOfBlock(outline, section.block));
    const sections = items.filter(isSection);
    for (const section of sections.filter(twinOf)) mergeSection(section.children, twinOf(section));
    add(Math.min(end, home?.block.end ?? end), sections.filter((section) => !twinOf(section)).flatMap(newSection));
  };
  mergeSection(
    unwrapTitleSection(theirs, ({ block }) => block),
    undefined,
  );
  const splices = [...additions].map(([line, texts]) =>
    blockInsertionSplice(index.outline, line, withLinkDefinitions(joinMarkdownBlocks(texts), incoming)),
  );
  return applySplices(index.outline.source, [...moreIndexTexts, ...splices]);
}
