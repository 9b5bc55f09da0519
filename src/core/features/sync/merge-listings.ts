// Merges an index line topic by topic, so that no topic is listed twice.
import { applySplices, type Splice } from '../../base/text';
import { escapeIndexText, oneLine } from '../../edits/index-lines';
import { separatorAfter } from '../../edits/index-text-separator';
import { listingRemovalSplices } from '../../edits/listings';
import type { PartMatch } from './match-parts';
import { includesWords, mergeSingleText } from './merge-sentences';
import { partsOf, type Part, type PartListing, type TopicResolver } from './parts';
import {
  changedValue,
  groupByKeys,
  isChangedByBoth,
  mapVersions,
  type MergedText,
  type TextConflict,
  type Versions,
} from './versions';

/** A listing, with the part that it is in. */
interface Listed extends PartListing {
  readonly part: Part;
}

const listedIn = (part: Part | undefined): Listed[] => part?.listings.map((one) => ({ ...one, part })) ?? [];

/** What stands before a line's first link, such as a checkbox, a label or a row's first cells. */
const leadOf = (part: Part | undefined): string => part?.text.slice(0, part.listings[0]?.from ?? 0) ?? '';

const textOf = (one: Listed | undefined): string => one?.part.text.slice(one.textStart, one.to) ?? '';

/** All that a line says of one topic. */
export const wordingOf = ({ part, from, to }: Listed): string => oneLine(leadOf(part) + part.text.slice(from, to));

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** Emphasis, code marks, escapes and what stands between cells. */
const MARKUP = /[*\\_`|~·]/g;

const withoutMarkup = (text: string): string => text.replace(MARKUP, ' ').toLowerCase();

const saysAlready = (text: string, words: string): boolean => includesWords(withoutMarkup(text), withoutMarkup(words));

/** Joins the texts of cells or leads without the spaces and bars around them, which stay as the remote has them. */
function mergeInPlace(texts: Versions<string>, conflicts: TextConflict[]): string {
  if (!isChangedByBoth(texts)) return changedValue(texts);
  const words = mapVersions(texts, (text) => text.replaceAll('|', ' ').trim());
  if (!hasWords(words.local)) return texts.remote;
  const merged = mergeSingleText(words);
  conflicts.push(...merged.conflicts);
  if (merged.text === words.local) return texts.local;
  const rest = merged.text.startsWith(words.remote) ? merged.text.slice(words.remote.length) : ` ${words.local}`;
  const end = texts.remote.trimEnd().replace(/\|$/, '').trimEnd().length;
  return texts.remote.slice(0, end) + rest + (texts.remote.slice(end) || ' ');
}

/** The splice that gives a listing another link and index text. */
function rewriteSplice(own: Listed, link: string, text: string): Splice {
  const dash = textOf(own) ? own.part.text.slice(own.linkEnd, own.textStart) : separatorAfter('');
  const isRow = own.part.kind === 'row';
  return { from: own.from, to: own.to, text: link + (text && dash + (isRow ? text.replaceAll('\n', ' ') : text)) };
}

/** A line has one title, so a local title that gives way becomes part of the index text. */
function mergeListing(base: Listed | undefined, local: Listed, remote: Listed, conflicts: TextConflict[]): Splice {
  const all = { base, local, remote };
  const link = changedValue(mapVersions(all, (one) => one?.part.text.slice(one.from, one.linkEnd) ?? ''));
  const merged = mergeSingleText(mapVersions(all, textOf));
  conflicts.push(...merged.conflicts);
  const losesTitle = isChangedByBoth(mapVersions(all, (one) => one?.title)) && !local.title.endsWith('.md');
  if (!losesTitle || saysAlready(`${remote.title} ${merged.text}`, local.title)) {
    return rewriteSplice(remote, link, merged.text);
  }
  return rewriteSplice(remote, link, (merged.text && merged.text + separatorAfter(merged.text)) + local.title);
}

/** The `|` between two cells. */
const CELL_BORDER = /(?<!\\)\|/;

/** Rows are merged cell by cell, so that the table keeps its columns, unless both changed the cell with the link. */
function mergeCells({ base, local, remote }: PartMatch, conflicts: TextConflict[]): string | undefined {
  if (local?.kind !== 'row' || remote?.kind !== 'row') return undefined;
  const cells = mapVersions({ base, local, remote }, (part) => part?.text.split(CELL_BORDER) ?? []);
  if (cells.local.length !== cells.remote.length) return undefined;
  const linkCell = leadOf(remote).split(CELL_BORDER).length - 1;
  const columns = cells.remote.map((_, at) => mapVersions(cells, (all) => all[at] ?? ''));
  if (columns.some((texts, at) => at === linkCell && isChangedByBoth(texts))) return undefined;
  return columns.map((texts) => mergeInPlace(texts, conflicts)).join('|');
}

/** A listing with what separates it from the one before. */
function withSeparator({ part, from, to }: Listed, previous: Listed | undefined): string {
  return previous ? part.text.slice(previous.to, to) : ` · ${part.text.slice(from, to)}`;
}

/**
 * Merges a part that lists topics. A listing that one side removed goes, unless the other changed it or its topic is
 * one of `restored`. Gives nothing if no listing is left.
 */
export function mergeIndexLine(match: PartMatch, restored: ReadonlySet<string>): MergedText | undefined {
  // The result is made from the remote's line, or from the local one if that has become another kind of block.
  const isReshaped = match.remote?.kind === match.base?.kind && match.local?.kind !== match.base?.kind;
  const [ours, theirs] = isReshaped ? [match.remote, match.local] : [match.local, match.remote];
  const parts = { base: match.base, local: ours, remote: theirs };
  const conflicts: TextConflict[] = [];
  const row = mergeCells(match, conflicts);
  if (row !== undefined) return { text: row, conflicts };

  const byTopic = mapVersions(parts, (part) => new Map(listedIn(part).map((one) => [one.topic, one])));
  function stays(one: Listed): boolean {
    const { base, local, remote } = mapVersions(byTopic, (all) => all.get(one.topic));
    return !base || (!!local && !!remote) || restored.has(one.topic) || wordingOf(one) !== wordingOf(base);
  }
  const main = [parts.remote, parts.local].find((part) => listedIn(part).some(stays));
  if (!main) return undefined;
  const own = listedIn(main);
  const splices = listingRemovalSplices(own, (one) => !stays(one));
  const { local, remote } = parts;
  if (!local || main !== remote) return { text: applySplices(main.text, splices), conflicts };

  for (const one of own) {
    const twin = byTopic.local.get(one.topic);
    if (twin) splices.push(mergeListing(byTopic.base.get(one.topic), twin, one, conflicts));
  }
  const added = listedIn(local).flatMap((one, at, all) =>
    !byTopic.remote.has(one.topic) && stays(one) ? withSeparator(one, all[at - 1]) : [],
  );
  const lead = local.kind === remote.kind ? mergeInPlace(mapVersions(parts, leadOf), conflicts) : leadOf(remote);
  const text = lead + applySplices(remote.text, splices).slice(leadOf(remote).length) + added.join('');
  return { text, conflicts };
}

export const listingsByTopic = (parts: readonly Part[]): Map<string, Listed[]> =>
  groupByKeys(parts.flatMap(listedIn), ({ topic }) => [topic]);

/**
 * A topic can end up on two lines if one side moved it from a line that it shared. It keeps no more lines than a side
 * had for it, and the first gets the index text of those that go.
 */
export function withoutExtraListings(source: string, sides: Versions<readonly Part[]>, resolve: TopicResolver): string {
  const { parts, end } = partsOf(source, resolve);
  const before = mapVersions(sides, listingsByTopic);
  const splices = new Map(parts.map((part): [Part, Splice[]] => [part, []]));
  const extra = new Map(parts.map((part) => [part, new Set<number>()]));
  for (const [topic, all] of listingsByTopic(parts)) {
    const { base = [], local = [], remote = [] } = mapVersions(before, (one) => one.get(topic));
    const [first] = all;
    const going = all.slice(Math.max(1, local.length, remote.length));
    if (!first || going.length === 0) continue;
    let text = textOf(first);
    for (const one of going) {
      text = mergeSingleText({ base: textOf(base[0]), local: textOf(one), remote: text }).text;
      extra.get(one.part)?.add(one.from);
    }
    splices.get(first.part)?.push(rewriteSplice(first, first.part.text.slice(first.from, first.linkEnd), text));
  }
  const texts = parts.map((part) => {
    const goes = ({ from }: PartListing): boolean => extra.get(part)?.has(from) ?? false;
    if (part.listings.length > 0 && part.listings.every(goes)) return '';
    const cuts = [...(splices.get(part) ?? []), ...listingRemovalSplices(part.listings, goes)];
    return part.gap + part.marker + applySplices(part.text, cuts);
  });
  return texts.join('') + end;
}

/** The label before a listing, its title unless that only names the file, and its index text. */
function wordsOf(one: Listed): string[] {
  const lead = one.from === one.part.listings[0]?.from ? leadOf(one.part) : '';
  const title = one.title.endsWith('.md') ? '' : one.title;
  return [lead, title, textOf(one)].filter(hasWords).map((text) => oneLine(text.replaceAll('|', ' ')));
}

/** Where a merged index has one line for a topic that both sides listed, its index text gets what only the other said. */
export function withWordsOfBoth(source: string, sides: readonly string[], resolve: TopicResolver): string {
  const { parts, end } = partsOf(source, resolve);
  const kept = new Set(parts.map(({ text }) => text));
  const changed = listingsByTopic(
    sides.flatMap((side) => partsOf(side, resolve).parts).filter(({ text }) => !kept.has(text)),
  );
  const splices = new Map(parts.map((part): [Part, Splice[]] => [part, []]));
  for (const [topic, all] of listingsByTopic(parts)) {
    const [first] = all;
    const wanted = new Set(changed.get(topic)?.flatMap(wordsOf));
    if (!first || wanted.size === 0) continue;
    const said = all.map(wordingOf).join(' ');
    let text = textOf(first);
    for (const words of wanted) {
      if (!saysAlready(`${said} ${text}`, words)) text += (text && separatorAfter(text)) + escapeIndexText(words);
    }
    const link = first.part.text.slice(first.from, first.linkEnd);
    if (text !== textOf(first)) splices.get(first.part)?.push(rewriteSplice(first, link, text));
  }
  return parts.map((part) => part.gap + part.marker + applySplices(part.text, splices.get(part) ?? [])).join('') + end;
}
