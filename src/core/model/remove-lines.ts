import { isBlank, lineEndOf, lineOffsets, withoutLineEnd, type LineRange, type Splice } from '../base/text';
import { LIST_MARKER, type Outline } from '../markdown/outline';
import { SILENCING_WORD } from '../markdown/silencing';

/** Joins ranges that overlap or have only blank lines between them. */
function joined(ranges: readonly LineRange[], lines: readonly string[]): LineRange[] {
  const result: LineRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && lines.slice(last.end, Math.max(last.end, range.start)).every(isBlank)) {
      result[result.length - 1] = { start: last.start, end: Math.max(last.end, range.end) };
    } else result.push(range);
  }
  return result;
}

/** The marks of the quotes that a line stands in. */
const quoteMarks = (line = ''): string => /^[\s>]*/.exec(line)?.[0].trimEnd() ?? '';

/** A blank line, also inside a quote. */
const isGap = (line = ''): boolean => /^[\s>]*$/.test(line);

/** A heading, or a line that is only a bold label such as `**Later:**`. */
const HEADING_OR_BOLD_LINE = /^(?:#|\*\*[^*]+\*\*:?\s*$)/;

/** Whether a line starts a block whatever stands above it: an item, a heading, a bold label or a silencing comment. */
const startsBlock = (line: string): boolean =>
  LIST_MARKER.test(line) || HEADING_OR_BOLD_LINE.test(line) || line.startsWith(`<!-- ${SILENCING_WORD}`);

/** The splices that remove whole lines, leaving neither a doubled gap nor two blocks run together. */
export function lineRemovalSplices(
  { source, lines, bodyLine }: Omit<Outline, 'blocks'>,
  ranges: readonly LineRange[],
): Splice[] {
  const offsets = lineOffsets(source);
  return joined(ranges, lines).map(({ start, end }): Splice => {
    const above = lines[start - 1];
    const next = lines[end];
    const marks = quoteMarks(next) && quoteMarks(lines[start]);
    const hasGapAbove = start <= bodyLine || isGap(above) || (marks !== '' && !quoteMarks(above));
    // With a blank line on each side, one of the two goes too.
    let from = start;
    let to = end;
    if (hasGapAbove && next !== undefined && isGap(next) && (marks || !quoteMarks(above))) to++;
    else if (start > bodyLine && hasGapAbove && isGap(next)) from--;
    const needsGap = !hasGapAbove && !isGap(next) && !startsBlock(next?.slice(marks.length) ?? '');
    const text = needsGap ? marks + lineEndOf(source) : '';
    return { from: offsets[from] ?? 0, to: offsets[to] ?? source.length, text };
  });
}

/** An edited text that ends without a line break if its source did. */
export const matchFinalNewline = (source: string, text: string): string =>
  /[\r\n]$/.test(source) ? text : withoutLineEnd(text);
