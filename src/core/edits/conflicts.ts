// Joins two versions of a text.
import { diffArrays } from 'diff';
import { isBlank, lineEndOf, linesOf, withoutLineEnd } from '../base/text';
import { readFrontmatter } from '../markdown/frontmatter';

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
