// Merges what two sides have changed within one block, one index text or one description.
import { separatorAfter } from '../../../edits/index-text-separator';
import { sentencesIn } from '../../../markdown/sentences';
import { diffHunks, hunksCrossing, mergeLines } from '../../../plan/merge-lines';
import {
  changedValue,
  groupByKeys,
  isChangedByBoth,
  mapVersions,
  otherSide,
  SIDES,
  withoutConflict,
  type MergedText,
  type Side,
  type Versions,
} from './versions';

/** Comparing more pieces than this takes too long. */
const MAX_PIECES = 1000;

/** A text's lines, each with the line break before it. */
export const linePieces = (text: string): string[] => text.split('\n').map((line) => `\n${line}`);

/** A text cut at each sentence and each line. A piece starts with the space before it, and the first is given one. */
function sentencePieces(text: string): string[] {
  if (!text) return [];
  const spaced = ` ${text}`;
  const ends = sentencesIn(spaced, { from: 1, to: spaced.length }).map(({ to }) => to);
  return [0, ...ends].flatMap((from, at) => spaced.slice(from, ends[at]).split(/(?=\n)/)).filter(Boolean);
}

/** A text's sentences, or their parts where they run over several lines. */
export const sentencesOf = (text: string): string[] =>
  sentencePieces(text)
    .map((piece) => piece.trim())
    .filter(Boolean);

/** Whether those of some pieces that `all` has too are in the same order there. */
function isInOrderOf(pieces: readonly string[], all: readonly string[]): boolean {
  const present = new Set(all);
  const shared = pieces.filter((piece) => present.has(piece));
  let found = 0;
  for (const piece of all) if (piece === shared[found]) found++;
  return found === shared.length;
}

/** Whether `result` has all that a side added to the base, nothing that it removed, and any new order of its. */
function hasChanges(result: readonly string[], base: readonly string[], side: readonly string[]): boolean {
  const trimmed = mapVersions({ base, local: side, remote: result }, (all) => all.map((piece) => piece.trim()));
  const groups = mapVersions(trimmed, (all) => groupByKeys(all, (piece) => [piece]));
  const hasCounts = [...trimmed.base, ...trimmed.local].every((piece) => {
    const { base: before, local: wanted, remote: now } = mapVersions(groups, (all) => all.get(piece)?.length ?? 0);
    return wanted === before || (wanted > before ? now >= wanted : now <= wanted);
  });
  const kept = trimmed.local.filter((piece) => groups.local.get(piece)?.length === 1);
  return hasCounts && (isInOrderOf(kept, trimmed.base) || isInOrderOf(kept, trimmed.remote));
}

/** Makes one side's changes in the other's pieces. An edit beats a deletion. */
function applyChanges(pieces: Versions<string[]>, side: Side): string[] | undefined {
  const lines = pieces[otherSide(side)];
  const [own, theirs] = [diffHunks(pieces.base, pieces[side]), diffHunks(pieces.base, lines)];
  if (!own || !theirs) return undefined;
  const ours = own.filter(
    (hunk) => hunk.lines.length > 0 || hunksCrossing(hunk, theirs).every(({ start, end }) => start === end),
  );
  const strategy = { sharesLines: true, hasGap: false, isOursLast: side === 'local' };
  return mergeLines({ ours, theirs, lines, needed: new Set(), earlier: [] }, strategy);
}

/**
 * Gives nothing where both sides changed the same piece. A side that has the other's changes is taken as it is, and
 * every result has the changes of both, so merging it again changes nothing.
 */
export function mergePieces(texts: Versions<string>, split = sentencePieces): string | undefined {
  if (!isChangedByBoth(texts)) return changedValue(texts);
  const pieces = mapVersions(texts, (text) => split(text));
  const whole = SIDES.find((side) => hasChanges(pieces[side], pieces.base, pieces[otherSide(side)]));
  if (whole) return texts[whole];
  if (Math.max(pieces.base.length, pieces.local.length, pieces.remote.length) > MAX_PIECES) return undefined;
  const merged = [applyChanges(pieces, 'local'), applyChanges(pieces, 'remote')].find(
    (result) => result && SIDES.every((side) => hasChanges(result, pieces.base, pieces[side])),
  );
  return merged?.join('').replace(/^\s/, '');
}

/** Whether a text differs from the base only in sentences that it lacks. */
export function isOnlyShortened(text: string, base: string): boolean {
  const old = new Set(sentencesOf(base));
  return sentencesOf(text).every((sentence) => old.has(sentence));
}

/** A number, a word or a single other character. In a script without case, each character counts by itself. */
const WORD_OR_CHARACTER = /[\p{Lu}\p{Ll}\p{N}]+|\S/gu;

const spacedWords = (text: string): string => (text.match(WORD_OR_CHARACTER) ?? []).map((word) => ` ${word} `).join('');

/** Whether a text has another in whole words: "port 80" doesn't have "port 8". */
export const includesWords = (text: string, part: string): boolean => spacedWords(text).includes(spacedWords(part));

/** Merges a text that can't stand twice. Where both changed the same words, the local text is appended as Adopt does it. */
export function mergeSingleText(texts: Versions<string>): MergedText {
  if (!isChangedByBoth(texts)) return withoutConflict(changedValue(texts));
  const { base, local, remote } = texts;
  const whole = SIDES.find((side) => includesWords(texts[side], texts[otherSide(side)]));
  if (whole && !isOnlyShortened(texts[otherSide(whole)], base)) return withoutConflict(texts[whole]);
  const merged = mergePieces(texts) ?? (whole && texts[whole]);
  if (merged !== undefined) return withoutConflict(merged);
  return { text: remote + separatorAfter(remote) + local, conflicts: [[remote, local]] };
}
