// The parts in which a file's body is merged: headings, list items, rows, blocks of code, and the lines of paragraphs.
import { isBlank, lineOffsets, type Span } from '../../../base/text';
import { allBlocks, type Block } from '../../../markdown/blocks';
import type { Link } from '../../../markdown/links';
import { LIST_MARKER, outlineOf, type Outline } from '../../../markdown/outline';
import { sentencesIn } from '../../../markdown/sentences';
import { isLeadIn } from '../../../model/statements';
import { flattenIndexItems, parseIndexItems } from '../../../model/stores/index-items';

/** One topic's share of an index line, by its place in the part's text. */
export interface PartListing extends Span {
  readonly topic: string;
  readonly title: string;
  /** Where its link ends, and where its index text starts. A dash may stand between them. */
  readonly linkEnd: number;
  readonly textStart: number;
}

export interface Part {
  readonly kind: Block['kind'];
  /** The line breaks and blank lines before it. */
  readonly gap: string;
  /** A list item's indent and marker. */
  readonly marker: string;
  /** What follows the marker, without the last line break. */
  readonly text: string;
  readonly depth: number;
  /** The heading, lead-in, item or table's head that it stands under. */
  readonly parent: Part | undefined;
  readonly heading: Part | undefined;
  readonly listings: readonly PartListing[];
}

/** Gives the topic that a link of the index leads to. */
export type TopicResolver = (link: Pick<Link, 'kind' | 'target'>) => string | undefined;

/** Headings have the depths 1 to 6. Lists and rows are deeper than a paragraph, which may introduce them. */
export const DEPTHS = { block: 7, item: 8, row: 9 };

function depthOf(block: Block | undefined, line: string): number {
  if (block?.kind === 'section') return block.level;
  if (block?.kind === 'row') return DEPTHS.row;
  const indent = line.length - line.trimStart().length;
  return block && block.kind !== 'item' ? DEPTHS.block : DEPTHS.item + 2 * indent;
}

/** A table holds only its rows, and a paragraph only the list that it introduces. */
function canHold({ kind, text }: Part, block: Block | undefined): boolean {
  if (kind === 'table') return block?.kind === 'row';
  return kind === 'section' || kind === 'item' || isLeadIn(text);
}

/** The dash or the colon before an index text, with the marks that close the emphasis around the link. */
const BEFORE_INDEX_TEXT = /^([*_~]*)\s*(?:(?:[—–:：|]|--?\s)\s*)?/;

function listingsByBlock(outline: Outline, resolve: TopicResolver | undefined): Map<Block, PartListing[]> {
  const items = resolve ? flattenIndexItems(parseIndexItems(outline, resolve)) : [];
  return new Map(
    items.map(({ block, listings }) => [
      block,
      listings.map(({ link, from, to }) => {
        const [before = '', closers = ''] = BEFORE_INDEX_TEXT.exec(outline.source.slice(link.to, to)) ?? [];
        const [linkEnd, textStart] = [link.to + closers.length, link.to + before.length];
        return { topic: link.path, title: link.label, from, to, linkEnd, textStart };
      }),
    ]),
  );
}

/** A paragraph is cut where a line ends with a sentence, so a sentence that is wrapped stays whole. */
function paragraphSpans(source: string, span: Span): Span[] {
  const breaks = sentencesIn(source, span).flatMap(({ to }, at, all) => {
    const lineBreak = source.slice(to, all[at + 1]?.from ?? to).indexOf('\n');
    return lineBreak < 0 ? [] : to + lineBreak;
  });
  return [span.from - 1, ...breaks].map((before, at) => ({ from: before + 1, to: breaks[at] ?? span.to }));
}

/** Splits a body whose lines end in LF. With `resolve` it is read as an index. `end` is what follows the last part. */
export function partsOf(source: string, resolve?: TopicResolver): { parts: Part[]; end: string } {
  const outline = outlineOf(source, 0);
  const offsets = lineOffsets(source);
  const blocks = new Map(allBlocks(outline.blocks).map((block) => [block.start, block]));
  const listingsOf = listingsByBlock(outline, resolve);
  const parts: Part[] = [];
  let done = 0;

  function add({ from, to }: Span, block: Block | undefined, listed: readonly PartListing[]): void {
    const whole = source.slice(from, to);
    const marker = block?.kind === 'item' ? (LIST_MARKER.exec(whole)?.[0] ?? '') : '';
    const depth = depthOf(block, whole);
    let parent = parts.at(-1);
    while (parent && (parent.depth >= depth || !canHold(parent, block))) parent = parent.parent;
    const start = from + marker.length;
    const listings = listed.map((one) => ({
      ...one,
      from: Math.max(0, one.from - start),
      to: one.to - start,
      linkEnd: one.linkEnd - start,
      textStart: one.textStart - start,
    }));
    const heading = parent?.kind === 'section' ? parent : parent?.heading;
    const [gap, text] = [source.slice(done, from), whole.slice(marker.length)];
    // A comment that is left open is HTML, and stays the same part once it is closed.
    const kind = block?.kind === 'comment' ? 'html' : (block?.kind ?? 'paragraph');
    parts.push({ kind, gap, marker, text, depth, parent, heading, listings });
    done = to;
  }

  for (const [at, line] of outline.lines.entries()) {
    const from = offsets[at] ?? 0;
    if (from < done || isBlank(line)) continue;
    const block = blocks.get(at);
    const end = offsets[block?.ownEnd ?? at + 1] ?? source.length;
    const span = { from, to: source[end - 1] === '\n' ? end - 1 : end };
    const listings = (block && listingsOf.get(block)) ?? [];
    const isProse = block?.kind === 'paragraph' && listings.length === 0;
    for (const one of isProse ? paragraphSpans(source, span) : [span]) add(one, block, listings);
  }
  return { parts, end: source.slice(done) };
}
