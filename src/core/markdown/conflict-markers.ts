// Reads what an unresolved merge leaves in a text.
import { lineOffsets, linesOf, withoutBom, withoutLineEnd, type Span } from '../base/text';

/** One version of some lines, and the name that its marker gives it, such as `HEAD`. */
export interface ConflictSide {
  readonly label: string;
  readonly lines: readonly string[];
}

/** The lines from `<<<<<<<` to `>>>>>>>`, with their line ends. A marker that is left alone has no `sides`. */
export interface Conflict extends Span {
  readonly line: number;
  /** The line of each of its markers. */
  readonly markers: readonly number[];
  readonly sides?: readonly [ConflictSide, ConflictSide];
}

/** A line that is one of git's markers, such as `<<<<<<< HEAD`. The groups are its signs and its label. */
const MARKER = /^(<{7}|\|{7}|={7}|>{7})(?: (.*))?$/;

/** A marker that can only come from a merge. `=======` also underlines a heading. */
const OUTER_MARKER = /^(?:<{7}|>{7})(?: |$)/;

/** The start of an item in a list with bullets. Nobody underlines one. */
const BULLET = /^\s*[-*+] /;

const DIVIDER = '=======';

/** The conflicts of a text, in order. The common ancestor that `|||||||` starts belongs to neither side. */
export function findConflicts(source: string): Conflict[] {
  if (!['<<<<<<<', DIVIDER, '>>>>>>>'].some((signs) => source.includes(signs))) return [];
  const lines = linesOf(withoutBom(source)).map(withoutLineEnd);
  const offsets = lineOffsets(source);
  const placeOf = (line: number, last = line): Conflict => ({
    line,
    markers: [line],
    from: offsets[line] ?? 0,
    to: offsets[last + 1] ?? source.length,
  });
  const isUnderBullet = (at: number): boolean => BULLET.test(lines[at - 1] ?? '');
  const isUnderline = (at: number): boolean => lines[at - 1]?.length === DIVIDER.length && !isUnderBullet(at);

  const conflicts: Conflict[] = [];
  const leftOver = new Set<number | undefined>();
  let open: { start: number; label: string; base?: number; middle?: number } | undefined;
  /** The last divider outside a conflict. It is a marker if an end without a start follows. */
  let divider: number | undefined;
  const leaveOpen = (): void => {
    if (open) leftOver.add(open.start).add(open.base);
    if (open?.middle !== undefined && !isUnderline(open.middle)) leftOver.add(open.middle);
  };
  for (const [at, line] of lines.entries()) {
    const [, signs = '', label = ''] = MARKER.exec(line) ?? [];
    if (signs.startsWith('|') && open && open.middle === undefined) open.base ??= at;
    if (signs === DIVIDER && open) open.middle ??= at;
    if (line === DIVIDER && !open && !isUnderline(at)) divider = at;
    if (line === DIVIDER && !open && isUnderBullet(at)) leftOver.add(at);
    if (!OUTER_MARKER.test(line)) continue;

    if (signs.startsWith('>') && open?.middle !== undefined) {
      const ours = { label: open.label, lines: lines.slice(open.start + 1, open.base ?? open.middle) };
      const theirs = { label, lines: lines.slice(open.middle + 1, at) };
      const markers = [open.start, open.base ?? [], open.middle, at].flat();
      conflicts.push({ ...placeOf(open.start, at), markers, sides: [ours, theirs] });
    } else {
      leaveOpen();
      // Without a label, a row of signs may be a decoration.
      if (signs.startsWith('>') && label) leftOver.add(divider).add(at);
    }
    open = signs.startsWith('<') ? { start: at, label } : undefined;
    divider = undefined;
  }
  if (open?.label) leaveOpen();
  const alone = [...leftOver].flatMap((line) => (line === undefined ? [] : placeOf(line)));
  return [...conflicts, ...alone].sort((a, b) => a.line - b.line);
}
