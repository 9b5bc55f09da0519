// Finding the place in a file that an archived entry had.
import { endOf, insertion, oneLine } from '../edits/index-lines';
import { lineInsertion, renumbered } from '../edits/place-blocks';
import { allBlocks, type Block } from '../markdown/blocks';
import { isEntry, LIST_MARKER, ownText, titleOf, type Outline } from '../markdown/outline';
import { splice, type Splice } from '../text';
import type { Origin } from './entries';

const nearest = (blocks: readonly Block[], line: number): Block | undefined =>
  blocks.toSorted((a, b) => Math.abs(a.start - line) - Math.abs(b.start - line))[0];

/** Puts rows back into the table that has their head, if that is still there. */
function intoTable(outline: Outline, within: readonly Block[], line: number, text: string): Splice | undefined {
  const [head = '', , ...rows] = text.split('\n');
  const tables = within.filter(
    ({ kind, start }) => kind === 'table' && oneLine(outline.lines[start] ?? '') === oneLine(head),
  );
  const table = rows.length > 0 && rows.every((row) => row.includes('|')) ? nearest(tables, line) : undefined;
  return table && lineInsertion(outline, Math.min(table.end, Math.max(table.ownEnd, line)), rows.join('\n'));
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

/** A file with text put back under the heading and the lead-in that it had, as near to its old line as that allows. */
export function putBack(outline: Outline, { section, leadIn, line: number = Infinity }: Origin, text: string): string {
  const line = number - 1;
  const done = (added: Splice): string => renumbered(splice(outline.source, [added]), text, outline);
  const at = (place: number, whole: string): string => done(insertion(outline, Math.min(place, endOf(outline)), whole));
  const sections = allBlocks(outline.blocks).filter(({ kind }) => kind === 'section');
  const home = nearest(
    sections.filter((block) => titleOf(outline, block) === section),
    line,
  );
  const inside = (home?.children ?? outline.blocks).filter(isEntry);
  // A heading takes over whatever follows it, so it only goes before another or after all.
  if (/^#+ /.test(text)) {
    const siblings = inside.filter(({ kind }) => kind === 'section');
    return at(lineAmong(siblings, line, undefined) ?? home?.end ?? Infinity, text);
  }

  const introduced = leadIn === undefined ? text : `${leadIn}\n\n${text}`;
  if (section !== undefined && !home) {
    const next = sections.find(({ start, level }) => level === 2 && start >= line - 2);
    return at(next?.start ?? Infinity, `## ${section}\n${introduced}`);
  }
  const blocks = inside.filter(({ kind }) => kind !== 'section');
  const rows = intoTable(outline, blocks, line, text);
  if (rows) return done(rows);
  const words = oneLine(leadIn ?? '').replace(/[:：*_]{1,5}$/, '');
  const lead = blocks.find(
    (one) => words && one.kind === 'paragraph' && oneLine(ownText(outline, one)).includes(words),
  );
  if (lead) return at(lineAmong(introducedBy(blocks, lead), line, lead.end) ?? lead.end, text);
  const last = blocks.at(-1)?.end ?? home?.ownEnd ?? inside[0]?.start ?? Infinity;
  const first = leadIn === undefined ? line : line - 2;
  // Anything but an item would part a list from its lead-in, so it only goes before a paragraph.
  const next = blocks.find(
    ({ kind, start }) => start >= first && (LIST_MARKER.test(introduced) || kind === 'paragraph'),
  );
  const earliest = next && (blocks[blocks.indexOf(next) - 1]?.end ?? home?.ownEnd ?? next.start);
  return at(next ? Math.min(next.start, Math.max(first, earliest ?? 0)) : last, introduced);
}
