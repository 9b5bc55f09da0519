// Finding the place in a file that an archived entry had.
import { applySplices, countLineBreaks, type Splice } from '../../base/text';
import { blockInsertionSplice, lineAfterContent, oneLine } from '../../edits/index-lines';
import { rawLineInsertionSplice, renumberListAfterInsert } from '../../edits/place-blocks';
import { findFormerParentItem, indentUnderItem } from '../../edits/prune/parent-items';
import { sentenceRestoreSplice } from '../../edits/prune/sentence-position';
import { allBlocks, type Block } from '../../markdown/blocks';
import {
  isEntryBlock,
  LIST_MARKER,
  outlineOf,
  textWithoutChildren,
  titleOfBlock,
  type Outline,
} from '../../markdown/outline';
import type { ArchiveOrigin } from '../../model/archived-entries';
import { isLeadIn, parseStatementTree } from '../../model/statements';

/** The marker of a numbered item: `3. ` or `3) `. */
const NUMBERED = /^ {0,3}\d{1,9}[.)] /;

const nearest = (blocks: readonly Block[], line: number): Block | undefined =>
  blocks.toSorted((a, b) => Math.abs(a.start - line) - Math.abs(b.start - line))[0];

/** Puts rows back into the table that has their head, if that is still there. */
function intoTable(outline: Outline, within: readonly Block[], line: number, text: string): Splice | undefined {
  const [head = '', , ...rows] = text.split('\n');
  const tables = within.filter(
    ({ kind, start }) => kind === 'table' && oneLine(outline.lines[start] ?? '') === oneLine(head),
  );
  const table = rows.length > 0 && rows.every((row) => row.includes('|')) ? nearest(tables, line) : undefined;
  return table && rawLineInsertionSplice(outline, Math.min(table.end, Math.max(table.ownEnd, line)), rows.join('\n'));
}

/** The blocks that a lead-in introduces: those after it, up to the next paragraph or heading. */
function introducedBy(blocks: readonly Block[], leadIn: Block): Block[] {
  const rest = blocks.slice(blocks.indexOf(leadIn) + 1);
  const end = rest.findIndex(({ kind }) => kind === 'paragraph' || kind === 'section');
  return end < 0 ? rest : rest.slice(0, end);
}

/** The line before which text goes among some blocks. `start` is where they would begin. */
function lineAmong(blocks: readonly Block[], wanted: number, start: number | undefined): number | undefined {
  const next = blocks.find((block) => block.start >= wanted);
  if (!next) return blocks.at(-1)?.end ?? start;
  const earliest = blocks[blocks.indexOf(next) - 1]?.end ?? start ?? next.start;
  return Math.min(next.start, Math.max(wanted, earliest));
}

/** Whether text can go before a block without parting a list, or a block from its lead-in. */
function standsAlone(outline: Outline, { kind }: Block, previous: Block | undefined): boolean {
  if (!previous || kind === 'paragraph') return true;
  return previous.kind !== kind && !isLeadIn(textWithoutChildren(outline, previous));
}

function underItem(outline: Outline, { start, ownEnd, children }: Block, line: number, text: string): Splice {
  const items = children.filter(({ kind }) => kind === 'item');
  const indented = indentUnderItem(outline.lines[start] ?? '', text, items[0] && outline.lines[items[0].start]);
  return rawLineInsertionSplice(outline, lineAmong(items, line, ownEnd) ?? ownEnd, indented);
}

/** The innermost section that still holds an entry's place, and the headings within it that have gone. */
function formerSection(outline: Outline, { section, headings, line = Infinity }: ArchiveOrigin) {
  const sections = allBlocks(outline.blocks).filter(({ kind }) => kind === 'section');
  // The records of version 0.4.0 name only the nearest heading.
  const trail = headings ?? (section === undefined ? [] : [{ title: section, level: 2 }]);
  const titled = (title: string): Block[] => sections.filter((block) => titleOfBlock(outline, block) === title);
  const found = trail.findLastIndex(({ title }) => titled(title).length > 0);
  const home = nearest(titled(trail[found]?.title ?? ''), line - 1);
  // A file's title may have been changed, and isn't written again.
  const gone = trail.slice(found + 1).filter(({ level }) => level > 1 || sections.every((one) => one.level > 1));
  return { home, lostHeadings: gone.map(({ title, level }) => `${'#'.repeat(level)} ${title}`) };
}

/** Captures the `#` signs that a heading starts with. */
const HEADING_MARKER = /^(#+) /;

/** The colon and the emphasis marks that a lead-in ends with. */
const LEAD_IN_ENDING = /[:：*_]{1,5}$/;

/**
 * The file with an archived text at the best place that is left: in its paragraph, under its item, in its table, after
 * its lead-in, in its numbered list, or else in its section.
 */
function withTextAtOldPlace(outline: Outline, origin: ArchiveOrigin, archived: string): string {
  const inParagraph =
    origin.sentences && sentenceRestoreSplice(parseStatementTree(outline.source, outline.bodyLine), origin, archived);
  if (inParagraph) return applySplices(outline.source, [inParagraph]);

  const done = (added: Splice): string =>
    renumberListAfterInsert(applySplices(outline.source, [added]), archived, outline);
  const at = (place: number, whole: string): string =>
    done(blockInsertionSplice(outline, Math.min(place, lineAfterContent(outline)), whole));
  const { home, lostHeadings } = formerSection(outline, origin);
  const inside = (home?.children ?? outline.blocks).filter(isEntryBlock);
  const blocks = lostHeadings.length > 0 ? [] : inside.filter(({ kind }) => kind !== 'section');
  const { item, text } = findFormerParentItem(outline, blocks, origin, archived);
  const line = (origin.line ?? Infinity) - 1 - (countLineBreaks(text) - countLineBreaks(archived));
  if (item && LIST_MARKER.test(text)) return done(underItem(outline, item, line, text));

  const { leadIn } = origin;
  const introduced = leadIn === undefined ? text : `${leadIn}\n\n${text}`;
  const headed = [...lostHeadings, introduced].join('\n\n');
  // A heading takes over whatever follows it, so it only goes before another or after all.
  const level = HEADING_MARKER.exec(headed)?.[1]?.length;
  if (level !== undefined) {
    const siblings = inside.filter((block) => block.kind === 'section' && block.level <= level);
    return at(lineAmong(siblings, line - 2 * lostHeadings.length, undefined) ?? home?.end ?? Infinity, headed);
  }

  const rows = intoTable(outline, blocks, line, text);
  if (rows) return done(rows);
  const words = oneLine(leadIn ?? '').replace(LEAD_IN_ENDING, '');
  const lead = blocks.find(
    (one) => words && one.kind === 'paragraph' && oneLine(textWithoutChildren(outline, one)).includes(words),
  );
  if (lead) return at(lineAmong(introducedBy(blocks, lead), line, lead.end) ?? lead.end, text);
  const steps = blocks.filter(({ start }) => NUMBERED.test(outline.lines[start] ?? ''));
  const step = NUMBERED.test(introduced) && parseInt(introduced) > 1 ? nearest(steps, line) : undefined;
  if (step) return at(step.start >= line ? step.start : step.end, text);
  const last = blocks.at(-1)?.end ?? home?.ownEnd ?? inside[0]?.start ?? Infinity;
  const first = leadIn === undefined ? line : line - 2;
  const next = blocks.find(
    (block, place) =>
      block.start >= first && (LIST_MARKER.test(introduced) || standsAlone(outline, block, blocks[place - 1])),
  );
  const earliest = next && (blocks[blocks.indexOf(next) - 1]?.end ?? home?.ownEnd ?? next.start);
  return at(next ? Math.min(next.start, Math.max(first, earliest ?? 0)) : last, introduced);
}

/** The definitions of its reference links, with which an archived text ends. */
const LAST_DEFINITIONS = /\n(?:\n {0,3}\[[^\]\n]+\]: .*)+$/;

/**
 * A file with text put back into the paragraph, or under the heading, the lead-in and the item that it had, as near to
 * its old line as that allows. Definitions that the file has lost go to its end.
 */
export function reinsertArchivedText(outline: Outline, origin: ArchiveOrigin, archived: string): string {
  const definitions = LAST_DEFINITIONS.exec(archived)?.[0] ?? '';
  const text = withTextAtOldPlace(outline, origin, archived.slice(0, archived.length - definitions.length));
  const lost = definitions.split('\n').filter((line) => !text.includes(line));
  if (lost.length === 0) return text;
  const now = outlineOf(text, outline.bodyLine);
  return applySplices(text, [blockInsertionSplice(now, lineAfterContent(now), lost.join('\n'))]);
}
