// Where the two versions of a sync's conflict stand in a file. No marker shows that, so they are found by their text.
import { isBlank, lineOffsets, linesOf, withoutBom, withoutLineEnd, type Span } from '../base/text';
import { LIST_MARKER } from '../markdown/outline';
import type { SyncConflict } from './sync-state';

/** The places of both versions, in the order of the file. */
export interface VersionPlaces {
  readonly first: Span;
  readonly second: Span;
  /** Whether each has its lines to itself. Otherwise they are joined, as in an index line or a description. */
  readonly fillLines: boolean;
}

/** A line without its indent and its list marker, which an edit nearby may change. */
const wordsOf = (line: string): string => line.replace(LIST_MARKER, '').trim();

/** Each place where a version has whole lines to itself. */
function findLines(source: string, version: string): Span[] {
  const wanted = linesOf(version.trim()).map(wordsOf);
  const lines = linesOf(withoutBom(source));
  const words = lines.map(wordsOf);
  const offsets = lineOffsets(source);
  return words.flatMap((_, start) => {
    if (!wanted.every((line, at) => words[start + at] === line)) return [];
    const last = start + wanted.length - 1;
    return { from: offsets[start] ?? 0, to: (offsets[last] ?? 0) + withoutLineEnd(lines[last] ?? '').length };
  });
}

/** A text may stand in a file several times. The two that are nearest to each other are the versions. */
function nearestLines(source: string, versions: SyncConflict['versions']): VersionPlaces | undefined {
  const places = versions
    .flatMap((version, which) => findLines(source, version).map((span) => ({ span, which })))
    .sort((a, b) => a.span.from - b.span.from);
  const pairs = places.flatMap(({ span: first, which }, at) => {
    const next = places[at + 1];
    return next && next.which !== which && first.to <= next.span.from ? { first, second: next.span } : [];
  });
  const [nearest] = pairs.sort((a, b) => a.second.from - a.first.to - (b.second.from - b.first.to));
  return nearest && { ...nearest, fillLines: true };
}

/** What a merge puts between two texts that share a line. */
const SEPARATORS = ['; ', ' '];

function joinedTexts(source: string, one: string, other: string): VersionPlaces | undefined {
  for (const separator of SEPARATORS) {
    const joined = one + separator + other;
    // An index text may be wrapped, and a version's line ends are always LF.
    const from = Math.max(source.indexOf(joined), source.indexOf(joined.replaceAll('\n', '\r\n')));
    if (from < 0) continue;
    const lengthOf = (text: string): number =>
      source.startsWith(joined, from) ? text.length : text.replaceAll('\n', '\r\n').length;
    const to = from + lengthOf(joined);
    return { first: { from, to: from + lengthOf(one) }, second: { from: to - lengthOf(other), to }, fillLines: false };
  }
  return undefined;
}

/** Gives nothing once somebody has picked a version, or rewritten one. */
export function findVersions({ versions }: Pick<SyncConflict, 'versions'>, source: string): VersionPlaces | undefined {
  if (versions.some(isBlank)) return undefined;
  const [one, other] = versions;
  return nearestLines(source, versions) ?? joinedTexts(source, one, other) ?? joinedTexts(source, other, one);
}
