/** Lines `start` up to, but not including, `end`, counted from 0. */
export interface LineRange {
  readonly start: number;
  readonly end: number;
}

/** A line of a file, counted from 0. */
export interface FileLine {
  readonly path: string;
  readonly line: number;
}

/** One edit to a text: it replaces the characters from `from` up to, but not including, `to`. */
export interface Splice {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

const BOM = '\uFEFF';

export const bomOf = (text: string): string => (text.startsWith(BOM) ? BOM : '');
export const withoutBom = (text: string): string => text.slice(bomOf(text).length);
export const withLf = (text: string): string => text.replace(/\r\n?/g, '\n');
export const isBlank = (line: string | undefined): boolean => !line?.trim();
export const countLineBreaks = (text: string): number => text.match(/\r\n?|\n/g)?.length ?? 0;

/** A line with its line end, if it has one, or the line end of an empty line. */
const LINE_WITH_END = /[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n/g;

/** Each line with its own line end, so that joining them gives the text back. */
export const linesOf = (text: string): string[] => text.match(LINE_WITH_END) ?? [];

export const withoutLineEnd = (line: string): string => line.replace(/\r?\n$|\r$/, '');

/** The line end to use for new lines in this text. */
export const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

/** Where each line starts, and last where the text ends. The first line starts after a BOM. */
export function lineOffsets(text: string): number[] {
  let offset = bomOf(text).length;
  const offsets = [offset];
  for (const line of linesOf(withoutBom(text))) {
    offset += line.length;
    offsets.push(offset);
  }
  return offsets;
}

const isInsertion = ({ from, to }: Splice): boolean => from === to;

/** Orders splices by their start. Of those that start together, insertions come first, and then the longest. */
const bySpliceOrder = (a: Splice, b: Splice): number =>
  a.from - b.from || Number(isInsertion(b)) - Number(isInsertion(a)) || b.to - a.to;

/**
 * Applies splices whose offsets all refer to the original text. If a splice starts inside an earlier one, its own text
 * is dropped, and it only extends what the earlier one removes.
 */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = '';
  let done = 0;
  for (const next of splices.toSorted(bySpliceOrder)) {
    if (next.from >= done) result += text.slice(done, next.from) + next.text;
    done = Math.max(done, next.to);
  }
  return result + text.slice(done);
}

/** Cuts a span out of a text, and applies to it the splices that lie within that span. */
export function sliceWithSplices(text: string, { from, to }: Omit<Splice, 'text'>, splices: readonly Splice[]): string {
  const inside = splices.filter((one) => one.from >= from && one.to <= to);
  return applySplices(
    text.slice(from, to),
    inside.map((one) => ({ ...one, from: one.from - from, to: one.to - from })),
  );
}

/** The line and column of an offset, counted from 0 as an editor counts them. A BOM takes no column. */
export function positionAt(text: string, offset: number): [line: number, column: number] {
  const before = withoutBom(text.slice(0, offset));
  return [countLineBreaks(before), before.length - Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) - 1];
}

/** A quick hash of 31 bits (FNV-1a), for where a rare clash does no harm. */
export function quickHash(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >> 1;
}

/** The whole lines of a text that fit in `most` characters, or else the start of its first. */
export const truncateToWholeLines = (text: string, most: number): string =>
  text.length > most ? text.slice(0, most).replace(/\n.*$/, '') : text;

/** The characters of a text from the offset `from` up to, but not including, `to`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}
