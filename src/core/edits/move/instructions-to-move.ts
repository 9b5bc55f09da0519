// The instructions that a move takes, and their text as it can stand elsewhere.
import { lineOffsets, sliceWithSplices, type Splice } from '../../base/text';
import { sectionAround, type Block } from '../../markdown/blocks';
import {
  dedented,
  headingText,
  spanOfBlock,
  tableOfRow,
  textWithoutChildren,
  type Outline,
} from '../../markdown/outline';
import { instructionPage } from '../../model/page';
import type { Snapshot } from '../../model/snapshot';
import { Refusal } from '../../plan/plan';
import { findEntry, type Entry, type EntryRef } from '../entry-ref';
import { joinMarkdownBlocks } from '../index-texts';
import { changesFromPageEdits, partsRemovedBy } from '../page-edits';
import { renumberFromOne } from '../place-blocks';
import { shiftHeadingsTo, trimAndNormalizeText, withLinkDefinitions } from '../promoted-text';

export type Instruction = Extract<Entry, { kind: 'instruction' }>;

/**
 * Finds the instructions to move, which must be of one file, and the change that removes them from it. One that is
 * nested in another is not listed apart.
 */
export function instructionsToMove(snapshot: Snapshot, refs: readonly EntryRef[]) {
  const all = refs.map((ref) => findEntry(snapshot, ref)).filter((entry) => entry.kind === 'instruction');
  const [first] = all;
  if (!first || all.length < refs.length || all.some(({ file }) => file !== first.file)) {
    throw new Refusal('Select instructions of one file to move together.');
  }
  const entries = all
    .filter(({ block }) => !all.some((outer) => outer.block.start < block.start && block.end <= outer.block.end))
    .sort((a, b) => a.block.start - b.block.start);
  const { file, outline } = first;
  const edit = { page: instructionPage(file), removed: entries.map(({ block }) => spanOfBlock(outline, block)) };
  const [removal] = changesFromPageEdits(snapshot.setup, [edit]);
  if (!removal) throw new Refusal('Select instructions of one file to move together.');
  return { first: entries[0] ?? first, entries, removal, moves: partsRemovedBy([edit]) };
}

/** The instructions' text with these splices, and the definitions of the links that it uses. */
export function textOfAll(entries: readonly Instruction[], splices: readonly Splice[], withHeading = true): string {
  const texts = entries.map(({ outline, block }) => {
    const { source } = outline;
    const table = block.kind === 'row' ? tableOfRow(outline, block) : undefined;
    const offsets = lineOffsets(source);
    const from = offsets[withHeading ? block.start : block.ownEnd] ?? 0;
    const to = offsets[block.end] ?? source.length;
    return (
      (table ? `${textWithoutChildren(outline, table)}\n` : '') +
      dedented(trimAndNormalizeText(sliceWithSplices(source, { from, to }, splices)))
    );
  });
  return withLinkDefinitions(
    joinMarkdownBlocks(texts),
    sliceWithSplices(entries[0]?.file.source ?? '', { from: 0, to: Infinity }, splices),
  );
}

/** A section, after the one around it unless that is the file's title. */
export function headingTrail({ blocks }: Outline, section: Block): Block[] {
  const parent = sectionAround(blocks, section.start);
  return parent && parent.level > 1 ? [parent, section] : [section];
}

export const headingFor = (outline: Outline, section: Block): string =>
  headingTrail(outline, section)
    .map((one) => headingText(textWithoutChildren(outline, one)))
    .join(': ');

/** Instructions as a file of their own, each under the heading that it had. */
export function underTheirHeadings(entries: readonly Instruction[], splices: readonly Splice[]): string {
  const groups = new Map<string, Instruction[]>();
  for (const entry of entries) {
    const { outline, block } = entry;
    const around = sectionAround(outline.blocks, block.start);
    const heading = around && around.level > 1 ? headingFor(outline, around) : '';
    groups.set(heading, [...(groups.get(heading) ?? []), entry]);
  }
  const parts = [...groups].map(([heading, own]) => {
    const text = shiftHeadingsTo(renumberFromOne(textOfAll(own, splices)), heading ? 2 : 1);
    return heading ? `# ${heading}\n\n${text}` : text;
  });
  return parts.join('\n\n');
}
