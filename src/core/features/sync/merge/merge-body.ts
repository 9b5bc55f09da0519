// Merges the body of a topic, an index or an instruction file, part by part.
import { textToAppend } from '../../../edits/append-text';
import { matchParts, type PartMatch, type PartMatches } from './match-parts';
import { mergeIndexLine, withoutExtraListings } from './merge-listings';
import { isOnlyShortened, linePieces, mergePieces } from './merge-sentences';
import { followMoves, gapsBefore, orderParts } from './order-parts';
import { partsOf, type Part, type TopicResolver } from './parts';
import {
  changedValue,
  mapVersions,
  SIDES,
  withoutConflict,
  type MergedText,
  type TextConflict,
  type Versions,
} from './versions';

/** What is needed to merge a body as an index. */
export interface IndexContext {
  readonly resolve: TopicResolver;
  /** The topics that one side has deleted, and that stay all the same. */
  readonly restored: ReadonlySet<string>;
}

/** The text of each part that stays. */
type KeptParts = Map<PartMatch, MergedText>;

/** An edit beats a deletion. Taking sentences out is itself a deletion. */
function keepOneSided({ base }: PartMatch, { text }: Part): MergedText | undefined {
  const goes = base && (base.text === text || isOnlyShortened(text, base.text));
  return goes ? undefined : withoutConflict(text);
}

/** Where both sides changed the same text, the local version becomes a part of its own. */
function mergeMatches(matches: PartMatches, restored: ReadonlySet<string>): KeptParts {
  const kept: KeptParts = new Map();
  for (const match of new Set(matches.values())) {
    const { base, local, remote } = match;
    const part = remote ?? local;
    if (!part) continue;
    const isIndexLine = [local, remote].every((one) => !one || one.listings.length > 0);
    if (isIndexLine || !local || !remote) {
      const merged = isIndexLine ? mergeIndexLine(match, restored) : keepOneSided(match, part);
      if (merged) kept.set(match, merged);
      continue;
    }
    const texts = { base: base?.text ?? '', local: local.text, remote: remote.text };
    const text = mergePieces(texts, part.kind === 'code' ? linePieces : undefined);
    if (text !== undefined) {
      kept.set(match, withoutConflict(text));
      continue;
    }
    const conflict: TextConflict = [remote.marker + remote.text, local.marker + local.text];
    const [theirs, ours] = [{ remote }, { local }];
    matches.set(remote, theirs).set(local, ours);
    kept.set(theirs, { text: remote.text, conflicts: [conflict] }).set(ours, withoutConflict(local.text));
  }
  return kept;
}

/** A part that only one side has keeps its heading, its lead-in and its table's head, though the other removed those. */
function keepParents(kept: KeptParts, matches: PartMatches): void {
  for (const { local, remote } of [...kept.keys()]) {
    if (local && remote) continue;
    for (let parent = (remote ?? local)?.parent; parent; parent = parent.parent) {
      const match = matches.get(parent);
      if (match && parent.kind !== 'item' && !kept.has(match)) kept.set(match, withoutConflict(parent.text));
    }
  }
}

function markerOf({ base, local, remote }: PartMatch): string {
  if (!local || local.kind !== remote?.kind) return (remote ?? local)?.marker ?? '';
  return changedValue({ base: base?.marker, local: local.marker, remote: remote.marker }) ?? '';
}

/** Merges three bodies whose lines end in LF. */
export function mergeBody(bodies: Versions<string>, index?: IndexContext): MergedText {
  const parsed = mapVersions(bodies, (body) => partsOf(body, index?.resolve));
  const parts = mapVersions(parsed, (one) => one.parts);
  const matches = matchParts(parts);
  const kept = mergeMatches(matches, index?.restored ?? new Set());
  followMoves(kept.keys(), matches);
  keepParents(kept, matches);

  const orders = mapVersions(parts, (all, version) =>
    all.flatMap((part) => matches.get(part) ?? []).filter((match) => match[version] && kept.has(match)),
  );
  const ordered = orderParts(orders);
  const gaps = gapsBefore(ordered, parts);
  const lastOfSides = SIDES.map((side) => orders[side].at(-1));
  const texts = ordered.map((match, at) => {
    const own = markerOf(match) + (kept.get(match)?.text ?? '');
    // A fence or a comment that a side left open would swallow what the other has added after it.
    const isFollowed = lastOfSides.includes(match) && at < ordered.length - 1;
    return (gaps[at] ?? '') + own + (isFollowed ? textToAppend(own, own, '').trimEnd() : '');
  });
  const text = texts.join('') + changedValue(mapVersions(parsed, ({ end }) => end));
  return {
    text: index ? withoutExtraListings(text, parts, index.resolve) : text,
    conflicts: [...kept.values()].flatMap(({ conflicts }) => conflicts),
  };
}
