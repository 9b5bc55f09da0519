// Reads what an unresolved merge leaves in a text, and joins two versions of a text.
import { diffArrays } from 'diff';
import { isBlank, lineEndOf, lineOffsets, linesOf, withoutBom, withoutLineEnd, type Span } from '../base/text';
import { readFrontmatter } from '../markdown/frontmatter';

/** One version of some lines, and the name that its marker gives it, such as `HEAD`. */
export interface ConflictSide {
  readonly label: string;
  readonly lines: readonly string[];
}

/** The lines from `<<<<<<<` to `>>>>>>>`, with their line ends. A marker that is left alone has no `sides`. */
export interface Conflict extends Span {
  readonly line: number;
  readonly sides?: readonly [ConflictSide, ConflictSide];
}

/** A line that is one of git's markers, such as `<<<<<<< HEAD`. The groups are its signs and its label. */
const MARKER = /^(<{7}|\|{7}|={7}|>{7})(?: (.*))?$/;

/** A marker that can only come from a merge. `=======` also underlines a heading. */
const OUTER_MARKER = /^(?:<{7}|>{7})(?: |$)/;

/** The conflicts of a text, in order. The common ancestor that `|||||||` starts belongs to neither side. */
export function findConflicts(source: string): Conflict[] {
  if (!source.includes('<<<<<<<') && !source.includes('>>>>>>>')) return [];
  const lines = linesOf(withoutBom(source)).map(withoutLineEnd);
  const offsets = lineOffsets(source);
  const placeOf = (line: number, last = line): Conflict => ({
    line,
    from: offsets[line] ?? 0,
    to: offsets[last + 1] ?? source.length,
  });

  const conflicts: Conflict[] = [];
  let open: { start: number; label: string; base?: number; middle?: number } | undefined;
  for (const [at, line] of lines.entries()) {
    const [, signs = '', label = ''] = MARKER.exec(line) ?? [];
    if (signs.startsWith('|') && open && open.middle === undefined) open.base ??= at;
    if (signs.startsWith('=') && open) open.middle ??= at;
    if (!OUTER_MARKER.test(line)) continue;

    if (signs.startsWith('>') && open?.middle !== undefined) {
      const ours = { label: open.label, lines: lines.slice(open.start + 1, open.base ?? open.middle) };
      const theirs = { label, lines: lines.slice(open.middle + 1, at) };
      conflicts.push({ ...placeOf(open.start, at), sides: [ours, theirs] });
      open = undefined;
      continue;
    }
    if (open) conflicts.push(placeOf(open.start));
    open = signs.startsWith('<') ? { start: at, label } : undefined;
    // Without a label, a row of signs may be a decoration.
    if (!open && label) conflicts.push(placeOf(at));
  }
  return open?.label ? [...conflicts, placeOf(open.start)] : conflicts;
}

/** Past this many differing lines, two versions are not aligned, and one simply follows the other. */
const MAX_DIFFERING_LINES = 2000;

/** All lines of two versions, in order. A line that both have in the same place stands once. */
export function linesOfBoth(ours: readonly string[], theirs: readonly string[]): string[] {
  const parts = diffArrays([...ours], [...theirs], { maxEditLength: MAX_DIFFERING_LINES });
  return parts ? parts.flatMap(({ value }) => value) : [...ours, ...theirs];
}

/** The lines of `other` that say something and are nowhere in `lines`. */
export function linesMissingFrom(lines: readonly string[], other: readonly string[]): string[] {
  const known = new Set(lines.map((line) => line.trim()));
  return other.filter((line) => !isBlank(line) && !known.has(line.trim()));
}

/** The lines below a text's frontmatter, without their ends. */
export const bodyLinesOf = (source: string): string[] => linesOf(readFrontmatter(source).body).map(withoutLineEnd);

/** A text with the lines that another version of it adds. It keeps its own frontmatter and line ends. */
export function withLinesOfBoth(source: string, other: string): string {
  const head = source.slice(0, source.length - readFrontmatter(source).body.length);
  const end = lineEndOf(source);
  const lines = linesOfBoth(bodyLinesOf(source), bodyLinesOf(other));
  return head + lines.map((line) => line + end).join('');
}
