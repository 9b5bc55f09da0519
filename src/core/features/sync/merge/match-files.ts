// Finds which files of a folder's three versions are the same one, whatever each side calls it.
import { cached } from '../../../base/cache';
import { hashOf } from '../../../base/ids';
import { applySplices } from '../../../base/text';
import { NUMBER_SUFFIX } from '../../../edits/move/merge-stores';
import { INDEX_FILE_NAME } from '../../../loading/places';
import { readFrontmatter } from '../../../markdown/frontmatter';
import { findAllLinks } from '../../../markdown/links';
import { likeness, MIN_LIKENESS } from '../../../model/likeness';
import { isMergeable, isSameBytes, NO_BYTES, plainTextOf } from './merge-file';
import { sentencesOf } from './merge-sentences';
import type { FolderFiles } from './synced-folder';
import { groupByKeys, otherSide, SIDES, type Side, type Versions } from './versions';

/** One file, by its name in each version that has it. */
export interface FileMatch {
  base?: string | undefined;
  local?: string | undefined;
  remote?: string | undefined;
  /** The name that it must get, because an earlier merge has given it that one. */
  name?: string | undefined;
}

/** Two names with the same key are one file on macOS and Windows. */
export const nameKey = (name: string): string => name.normalize().toUpperCase().toLowerCase();

/** What a file says, without what a rename changes: its `name` and its links. */
interface Content {
  readonly body: string;
  readonly sentences: ReadonlySet<string>;
}

const contentOf = cached((bytes: Uint8Array): Content => {
  if (!isMergeable(bytes)) return { body: hashOf(bytes), sentences: new Set() };
  const { body: written, fields } = readFrontmatter(plainTextOf(bytes));
  const blanks = findAllLinks(written, 0, () => true).map(({ at }) => ({ ...at, text: '' }));
  const body = applySplices(written, blanks).trim() || (fields.get('description') ?? '');
  return { body, sentences: new Set(body.split('\n').flatMap(sentencesOf)) };
});

const lengthOf = (texts: Iterable<string>): number => [...texts].reduce((sum, text) => sum + text.length, 0);

/** Whether two files that have no base are versions of one text: they share half of the shorter, or most of their words. */
function areVersions(first: Uint8Array = NO_BYTES, second: Uint8Array = NO_BYTES): boolean {
  if (isSameBytes(first, second)) return true;
  if (!isMergeable(first) || !isMergeable(second)) return false;
  const [a, b] = [contentOf(first), contentOf(second)];
  const shared = lengthOf([...a.sentences].filter((sentence) => b.sentences.has(sentence)));
  const isMostlyShared = 2 * shared >= Math.min(lengthOf(a.sentences), lengthOf(b.sentences));
  return isMostlyShared || likeness(a.body, b.body) >= MIN_LIKENESS;
}

/** How much of each file's own text another has, from 0 to 1. A sentence that several files have tells nothing. */
function sharesOfOwnText(files: FolderFiles): (bytes: Uint8Array) => Map<string, number> {
  const owners = groupByKeys(files, ([, bytes]) => [...contentOf(bytes).sentences]);
  const isOwn = (sentence: string): boolean => owners.get(sentence)?.length === 1;
  const sizes = new Map(
    [...files].map(([name, bytes]) => [name, lengthOf([...contentOf(bytes).sentences].filter(isOwn))]),
  );
  return (bytes) => {
    const shares = new Map<string, number>();
    for (const sentence of [...contentOf(bytes).sentences].filter(isOwn)) {
      const name = owners.get(sentence)?.[0]?.[0] ?? '';
      shares.set(name, (shares.get(name) ?? 0) + sentence.length / (sizes.get(name) ?? 1));
    }
    return shares;
  };
}

/** The new name of each file of the base that a side has renamed. */
function findRenames(files: Versions<FolderFiles>, side: Side): Map<string, string> {
  const [base, own, other] = [files.base, files[side], files[otherSide(side)]];
  const gone = new Map([...base].filter(([name]) => !own.has(name)));
  const added = new Map([...own].filter(([name]) => !base.has(name)));
  const renames = new Map<string, string>();
  function rename(from: string | undefined, to: string): void {
    if (from === undefined || !added.has(to) || !gone.delete(from)) return;
    renames.set(from, to);
    added.delete(to);
  }
  const keys: ((file: [string, Uint8Array]) => string)[] = [
    ([name]) => nameKey(name),
    ([, bytes]) => hashOf(bytes),
    ([, bytes]) => contentOf(bytes).body,
  ];
  for (const keyOf of keys) {
    if (gone.size === 0 || added.size === 0) return renames;
    const groups = groupByKeys(gone, (file) => [keyOf(file)].filter(Boolean));
    for (const file of [...added]) rename(groups.get(keyOf(file))?.pop()?.[0], file[0]);
  }
  if (gone.size === 0 || added.size === 0) return renames;
  // The renamed file may have taken in the other side's edits already, in a merge that was cut short.
  const finders = [base, other].map(sharesOfOwnText);
  const candidates = [...added].flatMap(([to, bytes]) =>
    finders.flatMap((sharesIn) => [...sharesIn(bytes)].map(([from, share]) => ({ from, to, share }))),
  );
  for (const { from, to, share } of candidates.sort((a, b) => b.share - a.share)) if (share >= 0.5) rename(from, to);
  return renames;
}

/** The key of a name without the number that it got because it was taken. */
const unnumberedKey = (name: string): string => `${nameKey(name).slice(0, -3).replace(NUMBER_SUFFIX, '')}.md`;

/** How many files with one name, but for its case or its number, are compared. */
const MAX_NAMESAKES = 20;

/** Joins the files that only one side has with their counterparts. `mergesNamesakes` joins them by name alone. */
function matchNewFiles(files: Versions<FolderFiles>, all: Set<FileMatch>, mergesNamesakes: boolean): void {
  const isOnlyOn = (side: Side, match: FileMatch): boolean =>
    all.has(match) && match[side] !== undefined && match[otherSide(side)] === undefined;
  function matchBy(side: Side, ownKey: typeof nameKey, otherKey: typeof nameKey, isCopy: boolean): void {
    const other = otherSide(side);
    const groups = groupByKeys(all, (match) => (isOnlyOn(other, match) ? [otherKey(match[other] ?? '')] : []));
    for (const match of [...all].filter((one) => isOnlyOn(side, one))) {
      const name = match[side] ?? '';
      const fits = (one: FileMatch): boolean =>
        isOnlyOn(other, one) &&
        (one.base === undefined || match.base === undefined) &&
        (mergesNamesakes || areVersions(files[side].get(name), files[other].get(one[other] ?? '')));
      const twin = isCopy && !isTaken(match) ? undefined : groups.get(ownKey(name))?.slice(0, MAX_NAMESAKES).find(fits);
      if (!twin) continue;
      Object.assign(twin, { [side]: name, base: twin.base ?? match.base, name: isCopy ? twin[other] : undefined });
      all.delete(match);
    }
  }
  const asItIs = (name: string): string => name;
  matchBy('local', asItIs, asItIs, false);
  matchBy('local', nameKey, nameKey, false);
  if (mergesNamesakes) return;
  const users = groupByKeys(all, ({ local, remote }) => [local ?? [], remote ?? []].flat().flatMap(keysOnPath));
  function isTaken(match: FileMatch): boolean {
    const key = nameKey(match.local ?? match.remote ?? '');
    return key === nameKey(INDEX_FILE_NAME) || (users.get(key)?.some((one) => one !== match) ?? false);
  }
  for (const side of SIDES) matchBy(side, nameKey, unnumberedKey, true);
}

/** The keys of a file's folders, and then its own. */
const keysOnPath = (name: string): string[] =>
  nameKey(name)
    .split('/')
    .map((_, at, parts) => parts.slice(0, at + 1).join('/'));

/** Whether both sides changed a file that can't be merged, so that each version needs a name of its own. */
function mustStayApart(files: Versions<FolderFiles>, match: FileMatch): boolean {
  const [base, local, remote] = (['base', 'local', 'remote'] as const).map((one) => files[one].get(match[one] ?? ''));
  if (!local || !remote || isSameBytes(local, remote) || isSameBytes(base, local) || isSameBytes(base, remote)) {
    return false;
  }
  return !isMergeable(local) || !isMergeable(remote);
}

/** In a store, two different texts of one name stay two files. Instruction files of one name are always one file. */
export function matchFiles(files: Versions<FolderFiles>, isStore: boolean): FileMatch[] {
  const all = new Set<FileMatch>([...files.base.keys()].map((base) => ({ base })));
  const old = [...all];
  for (const side of SIDES) {
    const renames = findRenames(files, side);
    const unmatched = new Set(files[side].keys());
    for (const match of old) {
      const name = renames.get(match.base ?? '') ?? match.base ?? '';
      if (unmatched.delete(name)) match[side] = name;
    }
    for (const name of unmatched) all.add({ [side]: name });
  }
  for (const match of isStore ? old.filter((one) => mustStayApart(files, one)) : []) {
    all.add({ local: match.local });
    Object.assign(match, { base: undefined, local: undefined });
  }
  if ([...all].some(({ local, remote }) => local !== remote)) matchNewFiles(files, all, !isStore);
  return [...all];
}
