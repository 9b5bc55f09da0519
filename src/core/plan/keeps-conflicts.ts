// Markdown takes the markers of a merge conflict for more of an item, for a heading's underline or for a quote. So an
// edit of the text beside one would take it along.
import { isBlank, linesOf, withoutBom, withoutLineEnd } from '../base/text';
import { codeAndCommentRanges } from '../markdown/blocks';
import { findConflicts, type Conflict } from '../markdown/conflict-markers';
import type { PlanComparison } from './comparison';
import { contentAsText } from './diff';
import type { EditIntent } from './intent';
import { Refusal, type FileChange } from './plan';

interface MarkedText {
  readonly markers: readonly string[];
  /** For the text of each other line, how many markers stand above it, in each place where it stands. */
  readonly places: ReadonlyMap<string, ReadonlySet<number>>;
}

/** A conflict within one block of code is left out. It may be an example, and only ever goes with its whole block. */
function readMarkers(source: string): MarkedText {
  const conflicts = findConflicts(source);
  if (conflicts.length === 0) return { markers: [], places: new Map() };
  const blockAt = new Map<number, number>();
  for (const { start, end } of codeAndCommentRanges(source, 0)) {
    for (let line = start; line < end; line++) blockAt.set(line, start);
  }
  const isInOneBlock = ({ line, markers }: Conflict): boolean =>
    blockAt.has(line) && markers.every((at) => blockAt.get(at) === blockAt.get(line));
  const markerLines = new Set(conflicts.flatMap((conflict) => (isInOneBlock(conflict) ? [] : conflict.markers)));
  const markers: string[] = [];
  const places = new Map<string, Set<number>>();
  for (const [at, line] of linesOf(withoutBom(source)).map(withoutLineEnd).entries()) {
    if (markerLines.has(at)) markers.push(line);
    else if (!isBlank(line)) places.set(line, (places.get(line) ?? new Set<number>()).add(markers.length));
  }
  return { markers, places };
}

/** Whether the markers are the same, and no line has gone from one side of a marker to the other. */
function hasSameMarkers(before: MarkedText, after: MarkedText): boolean {
  const hasMore = (one: ReadonlySet<number>, other: ReadonlySet<number>): boolean =>
    [...one].some((place) => !other.has(place));
  const hasCrossed = [...before.places].some(([line, old]) => {
    const now = after.places.get(line);
    return now !== undefined && hasMore(old, now) && hasMore(now, old);
  });
  return !hasCrossed && before.markers.join('\n') === after.markers.join('\n');
}

/** Markers may come and go with a whole file, with its whole text, and with whatever is put back as it was. */
function mayChangeMarkers({ path, before, after }: FileChange, intent: EditIntent): boolean {
  const { rewords = [], loads = [], takesBack, putsBack } = intent;
  if (after.kind !== 'file' || takesBack !== undefined || putsBack) return true;
  if (before.kind !== 'file') return loads.length === 0;
  return rewords.some((part) => part.path === path && !part.span);
}

/** Refuses an edit that would take, move, change or copy a marker of a merge conflict. */
export function assertConflictsKept({ before: { setup }, files, intent }: PlanComparison): void {
  for (const { change } of files.filter((file) => !mayChangeMarkers(file.change, intent))) {
    const before = readMarkers(contentAsText(change.before));
    const after = readMarkers(contentAsText(change.after));
    if (hasSameMarkers(before, after)) continue;
    const cause = before.markers.length > 0 ? 'it has a merge conflict there' : 'the new text has a merge conflict';
    throw new Refusal(`Can't edit ${setup.label(change.path)}: ${cause}. Resolve the conflict first.`);
  }
}
