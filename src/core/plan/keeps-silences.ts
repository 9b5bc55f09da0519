// Keeps a silencing comment with the text below it, whatever an edit does to that text or around it.
import { diffArrays } from 'diff';
import { applySplices, lineEndOf, lineOffsets, type Span, type Splice } from '../base/text';
import { linesWithLf } from '../markdown/blocks';
import { LIST_MARKER } from '../markdown/outline';
import { SILENCING_WORD } from '../markdown/silencing';
import { lineRemovalSplices } from '../model/remove-lines';
import { silencesIn, type Silence } from '../model/silences';
import { contentAsText } from './diff';
import type { EditIntent } from './intent';
import { textContent, type FileChange } from './plan';

/** A line as it stays when its list is numbered anew or moves out a level. */
const wordsOf = (line = ''): string => line.replace(LIST_MARKER, '').trim();

/** For each line after an edit that was there before, the line that it was. */
function earlierLines(before: readonly string[], after: readonly string[]): Map<number, number> {
  const earlier = new Map<number, number>();
  let old = 0;
  let now = 0;
  for (const { count, added, removed } of diffArrays(before.map(wordsOf), after.map(wordsOf))) {
    for (let at = 0; at < count && !added && !removed; at++) earlier.set(now + at, old + at);
    if (!added) old += count;
    if (!removed) now += count;
  }
  return earlier;
}

/** `gone` are the spans of `before` that leave their place. */
function withSilencesInPlace(before: string, after: string, gone: readonly Span[]): string {
  const [oldLines, lines] = [linesWithLf(before), linesWithLf(after)];
  const [oldOffsets, offsets] = [lineOffsets(before), lineOffsets(after)];
  const earlier = earlierLines(oldLines, lines);
  const old = silencesIn(before).filter(({ isAbove, covers }) => isAbove && covers.start < covers.end);
  const now = silencesIn(after).filter(({ isAbove }) => isAbove);
  const oldWords = new Set(oldLines.map(wordsOf));
  const keyOf = (text: readonly string[], { start, covers }: Silence): string =>
    `${wordsOf(text[start])}\n${wordsOf(text[covers.start])}`;
  // A comment that is still above the same line needs nothing. The others have parted from their text.
  const parted = [...old];
  const adrift = now.filter((one) => {
    const at = parted.findIndex((other) => keyOf(oldLines, other) === keyOf(lines, one));
    if (at >= 0) parted.splice(at, 1);
    return at < 0;
  });

  /** Whether the text that a comment covered is still below it in other words, and no other has taken its place. */
  function isReworded({ covers }: Silence, below: string): boolean {
    const [from = 0, to = 0] = [oldOffsets[covers.start], oldOffsets[covers.end]];
    const isGone = gone.some((span) => span.from <= from && span.to >= from + before.slice(from, to).trimEnd().length);
    return !isGone && below !== '' && !oldWords.has(below);
  }

  const strays: Silence[] = [];
  const arrivals: Splice[] = [];
  for (const comment of adrift) {
    const alike = parted.filter((one) => wordsOf(oldLines[one.start]) === wordsOf(lines[comment.start]));
    const origin = alike.find(({ start }) => start === earlier.get(comment.start)) ?? alike[0];
    if (!origin) continue;
    const words = wordsOf(oldLines[origin.covers.start]);
    const places = lines.flatMap((line, at) => (wordsOf(line) === words ? at : []));
    const isUnique = places.length === 1 && oldLines.filter((line) => wordsOf(line) === words).length === 1;
    const place = isUnique ? places[0] : places.find((at) => earlier.get(at) === origin.covers.start);
    if (place === undefined && isReworded(origin, wordsOf(lines[comment.covers.start]))) continue;
    strays.push(comment);
    // Above an indented line it could end that line's list.
    if (place === undefined || /^\s/.test(lines[place] ?? '')) continue;
    const from = offsets[place] ?? 0;
    const text = after.slice(offsets[comment.start], offsets[comment.end]).trim();
    arrivals.push({ from, to: from, text: text + lineEndOf(after) });
  }
  return applySplices(after, [...lineRemovalSplices({ source: after, lines, bodyLine: 0 }, strays), ...arrivals]);
}

/**
 * The change, with each comment that it would leave above other text put back above its own. If that text leaves the
 * file, the comment goes. An edit that takes another back, or rewrites a whole file, is left as it is.
 */
export function keepingSilences(
  change: FileChange,
  { takesBack, rewords = [], removes = [], moves = [] }: EditIntent,
): FileChange {
  const isOwn = ({ path }: { path: string }): boolean => path === change.path;
  const isExact = takesBack !== undefined || rewords.some((part) => isOwn(part) && !part.span);
  if (isExact || change.role === 'archive' || change.before.kind !== 'file' || change.after.kind !== 'file') {
    return change;
  }
  const before = contentAsText(change.before);
  if (!before.includes(SILENCING_WORD)) return change;
  const after = contentAsText(change.after);
  const gone = [...removes, ...moves].filter(isOwn).flatMap(({ span }) => span ?? []);
  const text = withSilencesInPlace(before, after, gone);
  return text === after ? change : { ...change, after: textContent(text) };
}
