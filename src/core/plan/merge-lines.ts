// Making one change in a text that another writer has changed too, line by line.
import { diffArrays } from 'diff';
import { isBlank, linesOf, withoutBom, withoutLineEnd, type LineRange } from '../base/text';
import { LIST_MARKER } from '../markdown/outline';

/** Lines of the base that one side replaced with others. */
export interface Hunk extends LineRange {
  readonly lines: readonly string[];
}

const MAX_DIFFERENT_LINES = 5000;

export const bareLines = (text: string): string[] => linesOf(withoutBom(text)).map(withoutLineEnd);

/** Gives nothing where too many lines differ. */
export function hunksOf(base: string[], side: string[]): Hunk[] | undefined {
  const parts = diffArrays(base, side, { maxEditLength: MAX_DIFFERENT_LINES });
  if (!parts) return undefined;
  const hunks: Hunk[] = [];
  let line = 0;
  let open = false;
  for (const { added, removed, value } of parts) {
    const start = line;
    if (!added) line += value.length;
    if (added || removed) {
      const earlier = open ? hunks.pop() : undefined;
      hunks.push({
        start: earlier?.start ?? start,
        end: line,
        lines: [...(earlier?.lines ?? []), ...(added ? value : [])],
      });
    }
    open = added || removed;
  }
  return hunks;
}

/** The ways in which two changes at one place can be put together. */
export interface MergeChoice {
  /** Whether lines that the other side has written too stand once. */
  readonly sharesLines: boolean;
  readonly isOursLast: boolean;
  /** Whether a blank line sets our lines off from theirs. */
  readonly hasGap: boolean;
}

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

const withText = (lines: readonly string[]): string[] => lines.filter((line) => !isBlank(line));

const holds = (lines: readonly string[], part: readonly string[]): boolean =>
  `\n${withText(lines).join('\n')}\n`.includes(`\n${withText(part).join('\n')}\n`);

/** Whether the other side has made this change already. */
function isMade(hunk: Hunk, theirs: readonly Hunk[], sharesLines: boolean): boolean {
  const adds = withText(hunk.lines).length > 0;
  if (hunk.start === hunk.end) return sharesLines && adds && theirs.some(({ lines }) => holds(lines, hunk.lines));
  const cover = theirs.find(({ start, end }) => start <= hunk.start && hunk.end <= end);
  return cover !== undefined && (adds ? holds(cover.lines, hunk.lines) : withText(cover.lines).length === 0);
}

/** How many of their lines came before ours when the file last had both. */
function linesBefore(ours: readonly string[], theirs: readonly string[], earlier: MergeInput['earlier']): number {
  const [first = ''] = withText(ours);
  for (const version of earlier) {
    const at = version.indexOf(first);
    const last = theirs.findLastIndex((line) => !isBlank(line) && version.slice(0, Math.max(0, at)).includes(line));
    if (last >= 0) return last + 1;
  }
  return 0;
}

/** Lines that both sides put in at one place. None of theirs is left out. */
function together(
  ours: readonly string[],
  theirs: readonly string[],
  input: MergeInput,
  choice: MergeChoice,
): string[] {
  // Their lines may be some of ours, which came back earlier.
  const written = withText(theirs);
  let found = 0;
  for (const line of ours) if (line === written[found]) found++;
  if (choice.sharesLines && found > 0 && found === written.length) return [...ours];

  let shared = 0;
  while (choice.sharesLines && shared < ours.length && ours[shared] === theirs[shared]) shared++;
  // A blank line that both start with would set only one of them off.
  if (withText(ours.slice(0, shared)).length === 0) shared = 0;
  const [own, other] = [ours.slice(shared), theirs.slice(shared)];
  const at = choice.isOursLast ? other.length : linesBefore(own, other, input.earlier);
  const rest = other.slice(at);
  // The gap after our items goes after theirs, which continue the list.
  const end = own.findLastIndex((line) => !isBlank(line)) + 1;
  const isOneList = [own[end - 1], rest[0]].every((line) => LIST_MARKER.test(line ?? '')) && !isBlank(rest.at(-1));
  const [items, gap] = isOneList ? [own.slice(0, end), own.slice(end)] : [own, []];
  return [...theirs.slice(0, shared + at), ...items, ...rest, ...gap];
}

function setOff(lines: readonly string[], above: string | undefined, below: string | undefined): string[] {
  const gap = (a: string | undefined, b: string | undefined): string[] => (isBlank(a) || isBlank(b) ? [] : ['']);
  return lines.length > 0 ? [...gap(above, lines[0]), ...lines, ...gap(lines.at(-1), below)] : [];
}

/**
 * Their lines with our change made, or nothing where both changed the same ones. Unlike git's merge, it lets changes
 * touch: the usual one is a line appended right after ours.
 */
export function mergeLines(input: MergeInput, choice: MergeChoice): string[] | undefined {
  const { ours, theirs, needed } = input;
  const lines = [...input.lines];
  for (const hunk of ours.filter((one) => !isMade(one, theirs, choice.sharesLines)).reverse()) {
    const isInsertion = hunk.start === hunk.end;
    const crossed = theirs.filter(({ start, end }) => start < hunk.end && hunk.start < end);
    const shiftAt = (line: number, withInsertions: boolean): number =>
      theirs
        .filter(({ start, end }) => end <= line && (start < line || withInsertions))
        .reduce((sum, { start, end, lines: added }) => sum + added.length - (end - start), line);

    if (isInsertion) {
      // Our lines go after a passage that they rewrote around the place.
      const from = crossed[0]?.end ?? hunk.start;
      const at = shiftAt(from, false);
      const twin = theirs.find(({ start }) => start === from);
      const other = twin && (twin.start === twin.end || choice.isOursLast) ? twin.lines : [];
      const around = choice.isOursLast ? at + other.length : at;
      const own = choice.hasGap ? setOff(hunk.lines, lines[around - 1], lines[around]) : hunk.lines;
      lines.splice(at, other.length, ...together(own, other, input, choice));
      continue;
    }
    // Lines that they put in among those that we only remove stay where they are.
    if (crossed.some(({ start, end }) => start < end || withText(hunk.lines).length > 0)) return undefined;
    for (let line = hunk.end - 1; line >= hunk.start; line--) {
      const at = shiftAt(line, true);
      if (!needed.has(at)) lines.splice(at, 1);
    }
    const at = shiftAt(hunk.start, true);
    // A line that is only reworded stays in the block that it is in now.
    const isReworded = hunk.lines.length === hunk.end - hunk.start;
    lines.splice(at, 0, ...(choice.hasGap && !isReworded ? setOff(hunk.lines, lines[at - 1], lines[at]) : hunk.lines));
    if (choice.hasGap && hunk.lines.length === 0 && !isBlank(lines[at - 1]) && !isBlank(lines[at])) {
      lines.splice(at, 0, '');
    }
  }
  return lines;
}
