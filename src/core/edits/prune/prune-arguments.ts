// What `FILE:LINE` picks to prune, where one entry holds several lines that each say something of their own.
import { lineOffsets } from '../../base/text';
import { spanOfBlock } from '../../markdown/outline';
import type { Snapshot } from '../../model/snapshot';
import { parseStatementTree, type Statement } from '../../model/statements';
import { Refusal } from '../../plan/plan';
import { findEntry, pageAndBlockOf, parseEntryPlace, type EntryRef } from '../entry-ref';
import { excerptOf, type TextExcerpt } from '../excerpt';

/** The statements on a line, unless one of them starts on an earlier line or goes on in the next. */
function wholeStatements(statements: readonly Statement[], offsets: readonly number[], line: number): Statement[] {
  const start = offsets[line] ?? 0;
  const end = offsets[line + 1] ?? Infinity;
  const own = statements.filter(({ from, to }) => from < end && start < to);
  return own.every(({ from, to }) => start <= from && to <= end) ? own : [];
}

/** The excerpt for the statements on one line of an entry. Gives nothing where the line stands for the whole entry. */
function lineExcerpt(snapshot: Snapshot, ref: EntryRef, line: number): TextExcerpt | undefined {
  const entry = findEntry(snapshot, ref);
  if (entry.kind === 'topic') return undefined;
  const { page, outline, block } = pageAndBlockOf(entry);
  const { source, bodyLine } = outline;
  const whole = spanOfBlock(outline, block, block.ownEnd);
  const all = parseStatementTree(source, bodyLine).statements.filter(
    ({ from }) => whole.from <= from && from < whole.to,
  );
  const offsets = lineOffsets(source);
  const own = wholeStatements(all, offsets, line);
  const first = own[0];
  const last = own.at(-1);
  if (!first || !last || own.length === all.length) return undefined;

  // `list` names an entry by its first line. So that line means the whole entry, unless the entry is a run of separate
  // lines.
  const isWrapped = all.some(({ from, to }) => /[\r\n]/.test(source.slice(from, to)));
  if (line === block.start && (block.kind === 'item' || first.kind !== 'sentence' || isWrapped)) return undefined;
  return excerptOf(page.path, source, { from: first.from, to: last.to });
}

/** The excerpt for the statements that a line of a topic's body holds, also where one goes on in another line. */
function topicLineExcerpt(snapshot: Snapshot, ref: EntryRef, line: number): TextExcerpt {
  const entry = findEntry(snapshot, ref);
  const { text = '', bodyLine = 0 } = (entry.kind === 'topic' && entry.topic?.content) || {};
  const [start = Infinity, end = Infinity] = line < bodyLine ? [] : lineOffsets(text).slice(line);
  const own = parseStatementTree(text, bodyLine).statements.filter(({ from, to }) => from < end && start < to);
  const [first] = own;
  if (!first) throw new Refusal(`There is no statement at line ${line + 1} of ${snapshot.setup.label(ref.path)}.`);
  return excerptOf(ref.path, text, { from: first.from, to: (own.at(-1) ?? first).to });
}

/** Reads the command line's names for what to prune. */
export function parsePruneArguments(
  snapshot: Snapshot,
  texts: readonly string[],
): { refs: EntryRef[]; excerpts: TextExcerpt[] } {
  const picks = texts.map((text) => {
    const { ref, lineInTopic } = parseEntryPlace(snapshot, text);
    if (lineInTopic !== undefined) return { ref, excerpt: topicLineExcerpt(snapshot, ref, lineInTopic) };
    const line = Number(text.slice(text.lastIndexOf(':') + 1)) - 1;
    return { ref, excerpt: ref.kind === 'block' ? lineExcerpt(snapshot, ref, line) : undefined };
  });
  return {
    refs: picks.flatMap(({ ref, excerpt }) => (excerpt ? [] : ref)),
    excerpts: picks.flatMap(({ excerpt }) => excerpt ?? []),
  };
}
