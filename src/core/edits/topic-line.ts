// What `topic.md:LINE` names, for the commands that take more than a statement.
import { lineOffsets } from '../base/text';
import { allBlocks } from '../markdown/blocks';
import { dedented, LIST_MARKER, outlineOf, textOfLines } from '../markdown/outline';
import { markdownToPlainText } from '../markdown/render';
import type { Snapshot } from '../model/snapshot';
import { parseStatementTree } from '../model/statements';
import { Refusal } from '../plan/plan';
import { findEntry, type EntryRef } from './entry-ref';

/** The innermost block at a line of a topic. */
interface TopicBlock {
  /** Its lines, from `start` and up to `end`. */
  readonly start: number;
  readonly end: number;
  /** Without a bullet. */
  readonly text: string;
  /** The headings, lead-ins and items that it stands under, apart from the topic's title. */
  readonly parents: readonly string[];
}

/** Throws a `Refusal` if the line holds no text. */
export function blockAtTopicLine(snapshot: Snapshot, ref: EntryRef, line: number): TopicBlock {
  const entry = findEntry(snapshot, ref);
  const source = (entry.kind === 'topic' && entry.topic?.content?.text) || '';
  const outline = outlineOf(source);
  const block = allBlocks(outline.blocks).findLast(
    ({ kind, start, end }) => start <= line && line < end && (kind !== 'section' || start === line),
  );
  if (!block) throw new Refusal(`There is no text at line ${line + 1} of ${snapshot.setup.label(ref.path)}.`);

  const offset = lineOffsets(source)[block.start] ?? 0;
  const first = parseStatementTree(source, outline.bodyLine).statements.find(({ from }) => from >= offset);
  const parents = (first?.parents ?? [])
    .map(({ spans }) => spans.map(({ from, to }) => source.slice(from, to)).join(' '))
    .filter((text) => !text.startsWith('# '))
    .map((text) => markdownToPlainText(text.replace(/^#+ /, '')));
  const text = dedented(textOfLines(outline, block)).replace(LIST_MARKER, '');
  return { start: block.start, end: block.end, text, parents };
}
