import { LIST_MARKER, type Outline } from '../markdown/outline';
import { isBlank, lineEndOf, lineOffsets, splice, withoutLineEnd, type LineRange, type Splice } from '../text';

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

/** Removes whole lines, leaving neither a doubled gap nor two blocks run together, and applies `others` to the rest. */
export function withoutLines(outline: Outline, ranges: readonly LineRange[], others: readonly Splice[] = []): string {
  const { source, lines, bodyLine } = outline;
  const offsets = lineOffsets(source);
  const removals = joined(ranges, lines).map(({ start, end }): Splice => {
    const gapAbove = start <= bodyLine || isBlank(lines[start - 1]);
    const next = lines[end];
    let [from, to] = [start, end];
    if (gapAbove && next !== undefined && isBlank(next)) to++;
    else if (start > bodyLine && gapAbove && next === undefined) from--;
    const standsAlone = isBlank(next) || LIST_MARKER.test(next ?? '') || /^(?:#|\*\*.*\*\*:?\s*$)/.test(next ?? '');
    return {
      from: offsets[from] ?? 0,
      to: offsets[to] ?? source.length,
      text: gapAbove || standsAlone ? '' : lineEndOf(source),
    };
  });
  const text = splice(source, [...removals, ...others]);
  return /[\r\n]$/.test(source) ? text : withoutLineEnd(text);
}
