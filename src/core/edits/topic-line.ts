// What `topic.md:LINE` names, for the commands that take more than a statement.
import { allBlocks } from '../markdown/blocks';
import { dedented, LIST_MARKER, outlineOf, textOfLines } from '../markdown/outline';
import type { Snapshot } from '../model/snapshot';
import { Refusal } from '../plan/plan';
import { findEntry, type EntryRef } from './entry-ref';

/** The innermost block at a line of a topic: its lines from `start` and up to `end`, and its text without a bullet. */
export function blockAtTopicLine(
  snapshot: Snapshot,
  ref: EntryRef,
  line: number,
): { start: number; end: number; text: string } {
  const entry = findEntry(snapshot, ref);
  const outline = outlineOf((entry.kind === 'topic' && entry.topic?.content?.text) || '');
  const block = allBlocks(outline.blocks).findLast(
    ({ kind, start, end }) => start <= line && line < end && (kind !== 'section' || start === line),
  );
  if (!block) throw new Refusal(`There is no text at line ${line + 1} of ${snapshot.setup.label(ref.path)}.`);
  return { start: block.start, end: block.end, text: dedented(textOfLines(outline, block)).replace(LIST_MARKER, '') };
}
