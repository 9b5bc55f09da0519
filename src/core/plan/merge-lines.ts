// Making one change in a text that another writer has changed too, line by line.
import { diffArrays } from 'diff';
import { isBlank, linesOf, withoutBom, withoutLineEnd, type LineRange } from '../base/text';
import { LIST_MARKER } from '../markdown/outline';

/** Lines of the base that one side replaced with others. */
export interface Hunk extends LineRange {
  readonly lines: readonly string[];
}

const MAX_DIFFERENT_LINES = 5000;

export const linesWithoutEnds = (text: string): string[] => linesOf(withoutBom(text)).map(withoutLineEnd);

/** The changes that turn the lines of `base` into those of `side`. Gives nothing if too many lines differ. */
export function diffHunks(base: string[], side: string[], most = MAX_DIFFERENT_LINES): Hunk[] | undefined {
  const parts = diffArrays(base, side, { maxEditLength: most });
  if (!parts) return undefined;
  const hunks: Hunk[] = [];
  let line = 0;
  let isInHunk = false;
  for (const { added, removed, value } of parts) {
    const start = line;
    if (!added) line += value.length;
    if (added || removed) {
      const earlier = isInHunk ? hunks.pop() : undefined;
      hunks.push({
        start: earlier?.start ?? start,
        end: line,
        lines: [...(earlier?.lines ?? []), ...(added ? value : [])],
      });
    }
    isInHunk = added || removed;
  }
  return hunks;
}

/** One way to put together two changes at the same place. */
export interface MergeStrategy {
  /** Whether lines that both sides add are written only once. */
  readonly sharesLines: boolean;
  readonly isOursLast: boolean;
  /** Whether a blank line sets our lines off from theirs. */
  readonly hasGap: boolean;
}

/** Two writers' changes to the same base text, ready to be merged. */
export interface MergeInput {
  readonly ours: readonly Hunk[];
  readonly theirs: readonly Hunk[];
  /** The other side's lines, in which our change is made. */
  readonly lines: readonly string[];
  /** Those of them that stay even where our change removes them. */
  readonly needed: ReadonlySet<number>;
  /** Earlier versions of the file, which tell the order of lines that both sides bring back. */
  readonly earlier: readonly (readonly string[])[];
}

const nonBlank = (lines: readonly string[]): string[] => lines.filter((line) => !isBlank(line));

const containsLines = (lines: readonly string[], part: readonly string[]): boolean =>
  `\n${nonBlank(lines).join('\n')}\n`.includes(`\n${nonBlank(part).join('\n')}\n`);

/** Whether the other side has made this change already. */
function isAlreadyMade(hunk: Hunk, theirs: readonly Hunk[], sharesLines: boolean): boolean {
  const adds = nonBlank(hunk.lines).length > 0;
  if (hunk.start === hunk.end) {
    return sharesLines && adds && theirs.some(({ lines }) => containsLines(lines, hunk.lines));
  }
  const enclosing = theirs.find(({ start, end }) => start <= hunk.start && hunk.end <= end);
  if (!enclosing) return false;
  return adds ? containsLines(enclosing.lines, hunk.lines) : nonBlank(enclosing.lines).length === 0;
}

/** How many of their lines came before ours when the file last had both. */
function linesBefore(ours: readonly string[], theirs: readonly string[], earlier: MergeInput['earlier']): number {
  const [first = ''] = nonBlank(ours);
  for (const version of earlier) {
    const at = version.indexOf(first);
    const last = theirs.findLastIndex((line) => !isBlank(line) && version.slice(0, Math.max(0, at)).includes(line));
    if (last >= 0) return last + 1;
  }
  return 0;
}

/** Combines the lines that both sides insert at one place. None of theirs is left out. */
function combineInsertions(
  ours: readonly string[],
  theirs: readonly string[],
  input: MergeInput,
  choice: MergeStrategy,
): string[] {
  // Their lines may be some of ours, which came back earlier.
  const written = nonBlank(theirs);
  let found = 0;
  for (const line of ours) if (line === written[found]) found++;
  if (choice.sharesLines && found > 0 && found === written.length) return [...ours];

  let shared = 0;
  while (choice.sharesLines && shared < ours.length && ours[shared] === theirs[shared]) shared++;
  // A blank line that both start with would set only one of them off.
  if (nonBlank(ours.slice(0, shared)).length === 0) shared = 0;
  const own = ours.slice(shared);
  const other = theirs.slice(shared);
  const at = choice.isOursLast ? other.length : linesBefore(own, other, input.earlier);
  const rest = other.slice(at);
  // The gap after our items goes after theirs, which continue the list.
  const end = own.findLastIndex((line) => !isBlank(line)) + 1;
  const isOneList = [own[end - 1], rest[0]].every((line) => LIST_MARKER.test(line ?? '')) && !isBlank(rest.at(-1));
  const items = isOneList ? own.slice(0, end) : own;
  const gap = isOneList ? own.slice(end) : [];
  return [...theirs.slice(0, shared + at), ...items, ...rest, ...gap];
}

/** Puts a blank line before and after some lines, where they would otherwise touch the text above or below. */
function withGapsAround(lines: readonly string[], above: string | undefined, below: string | undefined): string[] {
  const gap = (a: string | undefined, b: string | undefined): string[] => (isBlank(a) || isBlank(b) ? [] : ['']);
  return lines.length > 0 ? [...gap(above, lines[0]), ...lines, ...gap(lines.at(-1), below)] : [];
}

/** Their hunks that overlap one of ours, or that lie on both sides of the place where it inserts. */
export const hunksCrossing = (hunk: Hunk, theirs: readonly Hunk[]): Hunk[] =>
  theirs.filter(({ start, end }) => start < hunk.end && hunk.start < end);

/** Where a line of the base is in their text. Lines that they insert right before it count only `withInsertions`. */
const lineInTheirs = (theirs: readonly Hunk[], line: number, withInsertions: boolean): number =>
  theirs
    .filter(({ start, end }) => end <= line && (start < line || withInsertions))
    .reduce((sum, { start, end, lines: added }) => sum + added.length - (end - start), line);

/** Makes in `lines` one of our hunks that only adds lines. */
function applyInsertion(lines: string[], hunk: Hunk, input: MergeInput, choice: MergeStrategy): void {
  const { theirs } = input;
  // Our lines go after a passage that they rewrote around the place.
  const from = hunksCrossing(hunk, theirs)[0]?.end ?? hunk.start;
  const at = lineInTheirs(theirs, from, false);
  const twin = theirs.find(({ start }) => start === from);
  const other = twin && (twin.start === twin.end || choice.isOursLast) ? twin.lines : [];
  const around = choice.isOursLast ? at + other.length : at;
  const own = choice.hasGap ? withGapsAround(hunk.lines, lines[around - 1], lines[around]) : hunk.lines;
  lines.splice(at, other.length, ...combineInsertions(own, other, input, choice));
}

/** Whether they have changed lines that our hunk replaces. They may insert among lines that we only remove. */
const isConflict = (hunk: Hunk, theirs: readonly Hunk[]): boolean =>
  hunksCrossing(hunk, theirs).some(({ start, end }) => start < end || nonBlank(hunk.lines).length > 0);

/** Makes in `lines` one of our hunks that removes or replaces lines. What they inserted among those stays. */
function applyReplacement(lines: string[], hunk: Hunk, { theirs, needed }: MergeInput, choice: MergeStrategy): void {
  for (let line = hunk.end - 1; line >= hunk.start; line--) {
    const at = lineInTheirs(theirs, line, true);
    if (!needed.has(at)) lines.splice(at, 1);
  }
  const at = lineInTheirs(theirs, hunk.start, true);
  // A line that is only reworded stays in the block that it is in now.
  const isReworded = hunk.lines.length === hunk.end - hunk.start;
  const own = choice.hasGap && !isReworded ? withGapsAround(hunk.lines, lines[at - 1], lines[at]) : hunk.lines;
  lines.splice(at, 0, ...own);
  if (choice.hasGap && hunk.lines.length === 0 && !isBlank(lines[at - 1]) && !isBlank(lines[at])) {
    lines.splice(at, 0, '');
  }
}

/**
 * Their lines with our change made, or nothing where both changed the same ones. Unlike git's merge, it lets changes
 * touch: the usual one is a line appended right after ours.
 */
export function mergeLines(input: MergeInput, choice: MergeStrategy): string[] | undefined {
  const { ours, theirs } = input;
  const lines = [...input.lines];
  // From the last to the first, so that the numbers of the lines above stay the same.
  for (const hunk of ours.filter((one) => !isAlreadyMade(one, theirs, choice.sharesLines)).reverse()) {
    if (hunk.start === hunk.end) applyInsertion(lines, hunk, input, choice);
    else if (isConflict(hunk, theirs)) return undefined;
    else applyReplacement(lines, hunk, input, choice);
  }
  return lines;
}
