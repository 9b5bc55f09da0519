import type { Span } from '../base/text';

/** Gives a function that finds the span around an offset. The spans must be in order, and not overlap. */
export function spanFinder<T extends Span>(spans: readonly T[]): (offset: number) => T | undefined {
  return (offset) => {
    const span = spans[indexOfSpanEndingAfter(spans, offset)];
    return span && span.from <= offset ? span : undefined;
  };
}

/**
 * The index of the first span that ends after an offset, or the number of spans if none does. They must be in order.
 */
export function indexOfSpanEndingAfter(spans: readonly Span[], offset: number): number {
  let low = 0;
  let high = spans.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[middle]?.to ?? 0) > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The same stretches of text, in order and with those that overlap joined. */
export function mergeOverlappingSpans(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && from <= last.to) joined[joined.length - 1] = { from: last.from, to: Math.max(last.to, to) };
    else joined.push({ from, to });
  }
  return joined;
}

/** The parts of a span that lie outside some ordered `holes`. */
export function subtractSpans({ from, to }: Span, holes: readonly Span[]): Span[] {
  const parts: Span[] = [];
  let start = from;
  for (let at = indexOfSpanEndingAfter(holes, from); at < holes.length; at++) {
    const hole = holes[at];
    if (!hole || hole.from >= to) break;
    if (hole.from > start) parts.push({ from: start, to: hole.from });
    start = hole.to;
  }
  return start < to ? [...parts, { from: start, to }] : parts;
}

/** Whether one of some ordered spans holds all of `span`. */
export function isSpanCovered(span: Span, spans: readonly Span[]): boolean {
  const around = spans[indexOfSpanEndingAfter(spans, span.from)];
  return around !== undefined && around.from <= span.from && span.to <= around.to;
}
