import { diffArrays } from 'diff';
import { isUtf8 } from 'node:buffer';
import { decode } from '../files';
import { bomOf, isBlank, lineEndOf, linesOf, withoutBom, withoutLineEnd, type LineRange } from '../text';
import { ABSENT, sameContent, textContent, type Change, type Content } from './plan';

/** Lines of the base that one side replaced with others. */
interface Hunk extends LineRange {
  readonly lines: readonly string[];
}

const MAX_DIFFERENT_LINES = 5000;

const bare = (text: string): string[] => linesOf(withoutBom(text)).map(withoutLineEnd);

function hunksOf(base: string[], side: string[]): Hunk[] | undefined {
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

/** Whether `theirs` leaves nothing of our hunk to do. */
function alreadyMade(ours: Hunk, theirs: readonly Hunk[]): boolean {
  const added = new Set(theirs.flatMap(({ lines }) => lines));
  const wanted = ours.lines.filter((line) => !isBlank(line));
  if (ours.start === ours.end) return wanted.length > 0 && wanted.every((line) => added.has(line));
  const cover = theirs.find(({ start, end }) => start <= ours.start && ours.end <= end);
  return (
    cover !== undefined &&
    (wanted.length > 0 ? wanted.every((line) => cover.lines.includes(line)) : cover.lines.length === 0)
  );
}

/**
 * Makes the change from `base` to `ours` in `theirs`, by lines, or gives nothing where both changed the same ones.
 * Unlike git's merge, it lets changes touch: the usual one is a line appended right after ours.
 */
function mergeText(base: string, ours: string, theirs: string): string | undefined {
  const ourHunks = hunksOf(bare(base), bare(ours));
  const theirHunks = hunksOf(bare(base), bare(theirs));
  if (!ourHunks || !theirHunks) return undefined;

  const lineEnd = lineEndOf(/[\r\n]/.test(theirs) ? theirs : ours);
  const lines = linesOf(withoutBom(theirs));
  for (const hunk of ourHunks.filter((one) => !alreadyMade(one, theirHunks)).reverse()) {
    const crossed = theirHunks.find(({ start, end }) => start < hunk.end && hunk.start < end);
    if (crossed && hunk.start < hunk.end) return undefined;
    // Our insertion goes before theirs at the same place, and after a passage that they rewrote around it.
    const from = crossed?.end ?? hunk.start;
    const before = theirHunks.filter(({ start, end }) => end <= from && (start < from || hunk.start < hunk.end));
    const at = before.reduce((sum, { start, end, lines: added }) => sum + added.length - (end - start), from);
    // Lines that both sides put in at one place stand once, in our order.
    const twin =
      hunk.start === hunk.end ? theirHunks.find(({ start, end }) => start === from && end === from) : undefined;
    const onlyTheirs = lines
      .slice(at, at + (twin?.lines.length ?? 0))
      .filter((line) => isBlank(line) || !hunk.lines.includes(withoutLineEnd(line)));
    lines.splice(
      at,
      twin?.lines.length ?? hunk.end - hunk.start,
      ...hunk.lines.map((line) => line + lineEnd),
      ...onlyTheirs,
    );
  }
  const last = lines.length - 1;
  return (
    bomOf(theirs) +
    lines.map((line, at) => (at < last && line === withoutLineEnd(line) ? line + lineEnd : line)).join('')
  );
}

const textIn = (content: Content): string | undefined =>
  content.kind === 'absent' ? '' : content.kind === 'file' && isUtf8(content.bytes) ? decode(content.bytes) : undefined;

/** What a file should hold so that both we and another writer keep our changes, or nothing where they overlap. */
export function merged(role: Change['role'], base: Content, ours: Content, theirs: Content): Content | undefined {
  if (sameContent(theirs, base) || sameContent(theirs, ours)) return ours;
  // A topic is moved whole: half of one would be left without its frontmatter.
  if (role === 'topic' || base.kind !== 'file' || theirs.kind !== 'file') return undefined;
  const [baseText, ourText, theirText] = [base, ours, theirs].map(textIn);
  if (baseText === undefined || ourText === undefined || theirText === undefined) return undefined;
  const text = mergeText(baseText, ourText, theirText);
  if (text === undefined) return undefined;
  return ours.kind === 'absent' && isBlank(text) ? ABSENT : textContent(text);
}
