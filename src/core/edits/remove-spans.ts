import { allBlocks } from '../markdown/blocks';
import type { Span } from '../markdown/links';
import { LIST_MARKER, type Outline } from '../markdown/outline';
import { countBreaks, isBlank, lineOffsets, splice, type LineRange, type Splice } from '../text';
import { linesAround } from './excerpt';
import { withoutLines } from './remove-lines';

/** What a block has apart from its content. */
const SHELLS: Partial<Record<string, RegExp>> = {
  item: LIST_MARKER,
  paragraph: /^/,
  table: /^.*\s+.*/,
  code: /^\s*(?:```|~~~).*/gm,
};

/** Removes sentences, rows, lines and blocks. An item, table or fence that they leave empty goes too. */
export function withoutSpans(outline: Outline, spans: readonly Span[]): string {
  const { source } = outline;
  const [offsets, blocks] = [lineOffsets(source), allBlocks(outline.blocks)];
  const [ranges, splices]: [LineRange[], Splice[]] = [[], []];
  for (const { from, to } of spans) {
    const start = countBreaks(source.slice(0, from));
    const end = start + countBreaks(source.slice(from, to)) + 1;
    const around = linesAround(source, { from, to });
    const block = blocks.findLast((one) => one.start <= start && start < one.end);
    const [first = 0, last = 0] = [offsets[block?.start ?? 0], offsets[block?.end ?? 0]];
    const cuts = spans
      .filter((span) => span.from >= first && span.to <= last)
      .map((span) => ({ from: span.from - first, to: span.to - first, text: '' }));
    const shell = SHELLS[block?.kind ?? ''];

    if (block && shell && isBlank(splice(source.slice(first, last), cuts).replace(shell, ''))) ranges.push(block);
    else if (around.from !== from || around.to !== to) splices.push({ from, to, text: '' });
    // A row or a line of code leaves no gap, where a whole block may need one.
    else if (block?.kind === 'table' || block?.kind === 'code') {
      splices.push({ from, to: offsets[end] ?? to, text: '' });
    } else ranges.push({ start, end });
  }
  return withoutLines(outline, ranges, splices);
}
