import { isBlank, lineEndOf, lineOffsets, splice, type LineRange } from '../base/text';
import { allBlocks, unclosedBlock, type Block } from '../markdown/blocks';
import { isEntry, ownText, titleOf, type Outline } from '../markdown/outline';
import { isLeadIn } from '../model/statements';

export const DEFAULT_SECTION = 'Notes from memory';

export interface Section {
  readonly title: string;
  readonly block: Block;
  /** Whether a tool says that it writes this section, and so would drop what is added. */
  readonly generated: boolean;
}

const GENERATED = /\b(?:auto-?generated|generated (?:by|from|file|section)|do not edit|don't edit)\b|\(generated\)/i;
const END_MARKER = /\bend\b|<!--\s*\//i;

/** The lines that a tool regenerates: between marker comments, or from a warning to the end of its section. */
function generatedRanges(outline: Outline): LineRange[] {
  const blocks = allBlocks(outline.blocks);
  const own = (block: Block): string => ownText(outline, block).replaceAll('_', ' ');
  const isEnd = (block: Block): boolean => block.kind === 'comment' && END_MARKER.test(own(block));
  return blocks.flatMap((block, at): LineRange[] => {
    if (block.kind === 'section') return GENERATED.test(own(block)) ? [block] : [];
    if (block.kind !== 'comment' || isEnd(block) || /\bmanual additions\b/i.test(own(block))) return [];
    const warns = GENERATED.test(own(block));
    const close = warns || /\b(?:begin|start)\b/i.test(own(block)) ? blocks.slice(at + 1).find(isEnd) : undefined;
    if (close) return [{ start: block.start, end: close.end }];
    const heading = blocks[at - 1];
    if (!warns) return [];
    return heading?.kind === 'section' ? [heading] : [{ start: block.start, end: outline.lines.length }];
  });
}

export function sectionsOf(outline: Outline): Section[] {
  const generated = generatedRanges(outline);
  return allBlocks(outline.blocks)
    .filter(({ kind }) => kind === 'section')
    .map((block) => ({
      block,
      title: titleOf(outline, block),
      generated: generated.some(({ start, end }) => start <= block.start && block.start < end),
    }));
}

/** Where text goes in a file, and what it stands under. */
export interface Spot {
  /** It is inserted before this line. */
  readonly line: number;
  /** Of the heading above it. */
  readonly level: number;
  /** The list item that it would follow directly. */
  readonly afterBullet: string | undefined;
  readonly generated: boolean;
}

function spotAt(
  outline: Outline,
  wanted: number,
  level: number,
  earliest: (range: LineRange) => number | undefined,
): Spot {
  const open = unclosedBlock(outline.source, outline.bodyLine);
  const generated = generatedRanges(outline);
  const closes = ({ end }: LineRange): boolean => END_MARKER.test((outline.lines[end - 1] ?? '').replaceAll('_', ' '));
  const swallows = (range: LineRange, line: number): boolean =>
    range.start < line && (line < range.end || (line === range.end && !closes(range)));

  let line = wanted;
  for (const range of [...(open ? [{ start: open.start, end: Infinity }] : []), ...generated.toReversed()]) {
    if (swallows(range, line)) line = earliest(range) ?? line;
  }
  while (line > outline.bodyLine && isBlank(outline.lines[line - 1])) line--;
  const above = allBlocks(outline.blocks).find(({ kind, end }) => kind === 'item' && end === line);
  const afterBullet = above && /^([-*+]) /.exec(outline.lines[above.start] ?? '')?.[1];
  return { line, level, afterBullet, generated: generated.some((range) => swallows(range, line)) };
}

/** Some blocks without the lead-ins and their lists at the end, which an item after them would become part of. */
function beforeLeadIns(outline: Outline, blocks: readonly Block[]): readonly Block[] {
  const at = blocks.findLastIndex(({ kind }) => kind !== 'item');
  const lead = blocks[at];
  const introduces = lead?.kind === 'paragraph' && isLeadIn(ownText(outline, lead));
  return introduces ? beforeLeadIns(outline, blocks.slice(0, at)) : blocks;
}

/** The end of a section's own text, or with `last` the end of its subsections too. */
export function spotIn(outline: Outline, section: Block, last: boolean): Spot {
  const own = section.children.filter((block) => block.kind !== 'section' && isEntry(block));
  const content = last ? allBlocks(section.children).filter(isEntry) : beforeLeadIns(outline, own);
  const end = content.reduce(
    (most, block) => Math.max(most, block.kind === 'section' ? block.ownEnd : block.end),
    section.ownEnd,
  );
  return spotAt(outline, end, section.level, ({ start }) => (start >= section.ownEnd ? start : undefined));
}

/** The place for a new section: the file's end, or before whatever would swallow it there. */
export function spotAtEnd(outline: Outline): Spot {
  const level = outline.blocks.filter((block) => block.level === 1).length > 1 ? 1 : 2;
  return spotAt(outline, outline.lines.length, level, (range) => {
    const around = allBlocks(outline.blocks).find(
      (block) => block.level >= level && block.start <= range.start && range.start < block.end,
    );
    // Nothing can stand before a warning that covers the whole file.
    const wholeFile = range.end !== Infinity && range.start === outline.blocks[0]?.start;
    return wholeFile ? undefined : (around?.start ?? range.start);
  });
}

/** The file with `text` at a spot, set off by blank lines, in the file's own line ends. */
export function inserted({ source, lines, bodyLine }: Outline, { line, afterBullet }: Spot, text: string): string {
  const at = lineOffsets(source)[line] ?? source.length;
  const unended = line > 0 && !/[\r\n]/.test(source[at - 1] ?? '');
  const joinsList = afterBullet !== undefined && text.startsWith(`${afterBullet} `);
  const above = (unended ? '\n' : '') + (line > bodyLine && !joinsList ? '\n' : '');
  const below = (unended ? '' : '\n') + (isBlank(lines[line]) ? '' : '\n');
  return splice(source, [{ from: at, to: at, text: (above + text + below).replaceAll('\n', lineEndOf(source)) }]);
}
