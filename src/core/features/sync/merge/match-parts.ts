// Finds which parts of a body's three versions are the same one, wherever each side has put it.
import { oneLine } from '../../../edits/index-lines';
import { likeness } from '../../../model/likeness';
import { isOnlyShortened, sentencesOf } from './merge-sentences';
import type { Part } from './parts';
import { groupByKeys, otherSide, SIDES, type Side, type Versions } from './versions';

/** One part, in those versions that have it. */
export type PartMatch = { -readonly [Version in keyof Versions<Part>]?: Part | undefined };

/** The match of every part. */
export type PartMatches = Map<Part, PartMatch>;

type Version = keyof PartMatch;
type KeysOf = (part: Part) => readonly string[];

/** From the strictest to the loosest, so that a line which a file has several times finds its own counterpart. */
const SAME_TEXT: readonly KeysOf[] = [
  ({ text, parent, heading }) => [[heading?.text.slice(0, 200), parent?.text.slice(0, 200), text].join('\0')],
  ({ text, heading }) => [[heading?.text.slice(0, 200), oneLine(text)].join('\0')],
  ({ text }) => [oneLine(text)],
];

const sameTopic: KeysOf = ({ listings }) => listings.map(({ topic }) => topic);

const sameSentence: KeysOf = ({ kind, text, listings }) =>
  listings.length > 0 ? [] : sentencesOf(text).map((sentence) => `${kind}\0${sentence}`);

/** How many parts with one key, or at one place, are looked at. It keeps the time linear. */
const MAX_CANDIDATES = 20;

/** The share of words from which a new part counts as an edit of one that stood in its place. */
const MIN_EDIT_LIKENESS = 0.4;

/** The parts of all versions, and what is known of them so far. */
interface Matching {
  readonly parts: Versions<readonly Part[]>;
  readonly matches: PartMatches;
}

const isAlone = ({ matches }: Matching, part: Part | undefined): boolean =>
  part !== undefined && Object.keys(matches.get(part) ?? {}).length === 1;

function join({ matches }: Matching, side: Side, part: Part, other: Part): void {
  const match = matches.get(other) ?? {};
  match[side] = part;
  matches.set(part, match);
}

/** The parts of a side that have no counterpart, and those of another version that have none on that side. */
const unmatched = (matching: Matching, side: Side, version: Version): [own: Part[], others: Part[]] => [
  matching.parts[side].filter((part) => isAlone(matching, part)),
  matching.parts[version].filter((part) => !matching.matches.get(part)?.[side]),
];

function matchByKeys(
  matching: Matching,
  side: Side,
  version: Version,
  keysOf: KeysOf,
  fits: (part: Part, other: Part) => boolean = () => true,
): void {
  const [own, others] = unmatched(matching, side, version);
  if (own.length === 0) return;
  const groups = groupByKeys(others.reverse(), keysOf);
  const isTaken = (other: Part | undefined): boolean => other !== undefined && !!matching.matches.get(other)?.[side];
  for (const part of own) {
    for (const key of keysOf(part)) {
      const group = groups.get(key) ?? [];
      while (isTaken(group.at(-1))) group.pop();
      const other = group.slice(-MAX_CANDIDATES).findLast((one) => !isTaken(one) && fits(part, one));
      if (!other) continue;
      join(matching, side, part, other);
      break;
    }
  }
}

/** Groups the `open` parts by their kind, and by the nearest part above them that a side has from the base. */
function byPlace({ parts, matches }: Matching, side: Side, version: Version, open: readonly Part[]) {
  const numbers = new Map(parts.base.map((part, at) => [part, at]));
  const places = new Map<Part, string>();
  let place: number | undefined;
  for (const part of parts[version]) {
    const { base, [side]: own } = matches.get(part) ?? {};
    if (base && own) place = numbers.get(base);
    else if (part.listings.length === 0) places.set(part, `${part.kind} ${part.depth} ${place ?? -1}`);
  }
  return groupByKeys(open, (part) => [places.get(part) ?? []].flat());
}

/** Matches a rewritten part with the one that stood there: by its words, or else because there is no other. */
function matchByPlace(matching: Matching, side: Side): void {
  const [own, others] = unmatched(matching, side, 'base');
  const removed = byPlace(matching, side, 'base', others);
  for (const [place, added] of byPlace(matching, side, side, own)) {
    const old = removed.get(place) ?? [];
    const isOneForOne = old.length === added.length;
    const left = new Set(old.slice(0, MAX_CANDIDATES));
    const pairs = added
      .slice(0, MAX_CANDIDATES)
      .flatMap((part, at) =>
        [...left].map((other) => ({
          part,
          other,
          score: likeness(part.text.slice(0, 500), other.text.slice(0, 500)),
          isInPlace: isOneForOne && other === old[at],
        })),
      )
      .filter(({ score, isInPlace }) => isInPlace || score >= MIN_EDIT_LIKENESS)
      .sort((a, b) => b.score - a.score || Number(b.isInPlace) - Number(a.isInPlace));
    for (const { part, other } of pairs) {
      if (isAlone(matching, part) && left.delete(other)) join(matching, side, part, other);
    }
  }
}

/** What both sides added is matched before any edit is, so a side that has both versions of a conflict gets no third. */
export function matchParts(parts: Versions<readonly Part[]>): PartMatches {
  const matches: PartMatches = new Map();
  for (const version of ['base', ...SIDES] as const) {
    for (const part of parts[version]) matches.set(part, { [version]: part });
  }
  const matching = { parts, matches };
  const isNew = (_: Part, other: Part): boolean => isAlone(matching, other);
  const isEdited = (_: Part, other: Part): boolean => {
    const base = matches.get(other)?.base;
    return base !== undefined && base.text !== other.text;
  };
  // The same note under two different new headings speaks of two things.
  const isSameAddition = (part: Part, other: Part): boolean =>
    isNew(part, other) && !(isAlone(matching, part.heading) && isAlone(matching, other.heading));
  const isExtension = (part: Part, other: Part): boolean =>
    isSameAddition(part, other) && (isOnlyShortened(part.text, other.text) || isOnlyShortened(other.text, part.text));
  const matchWithOtherEdits = (): void => {
    for (const side of SIDES) matchByKeys(matching, side, otherSide(side), sameSentence, isEdited);
  };

  for (const side of SIDES) for (const keysOf of [...SAME_TEXT, sameTopic]) matchByKeys(matching, side, 'base', keysOf);
  for (const keysOf of SAME_TEXT) matchByKeys(matching, 'local', 'remote', keysOf, isSameAddition);
  matchByKeys(matching, 'local', 'remote', sameTopic);
  matchByKeys(matching, 'remote', 'local', sameTopic);
  for (const side of SIDES) matchByKeys(matching, side, 'base', sameSentence);
  matchWithOtherEdits();
  for (const side of SIDES) matchByPlace(matching, side);
  matchWithOtherEdits();
  matchByKeys(matching, 'local', 'remote', (part) => sameSentence(part).slice(0, 3), isExtension);
  return matches;
}
