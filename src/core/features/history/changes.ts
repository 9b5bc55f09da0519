// What other programs have changed that the user hasn't seen yet.
import { decode } from '../../base/files';
import type { Machine } from '../../base/machine';
import { storedBytes } from '../../base/objects';
import { cutIndex } from '../../loading/cut';
import { INDEX_NAME } from '../../loading/places';
import { readFrontmatter } from '../../markdown/frontmatter';
import { outlineOf, ownText, titleOf } from '../../markdown/outline';
import { plainText } from '../../markdown/render';
import { storeIn, type Snapshot } from '../../model/snapshot';
import { allItems, indexItems, type IndexItem } from '../../model/stores/index-items';
import { linkResolver } from '../../model/stores/resolve-links';
import { isPastCut } from '../../model/stores/store';
import { masked } from '../../secrets/secrets';
import { historyOf, type History, type Version } from './records';
import { scopesOf } from './scopes';

/** A file that other programs have changed since the user last kept or reverted its changes. */
export interface Changed {
  readonly path: string;
  readonly scope: string;
  readonly kind: 'added' | 'edited' | 'deleted';
  readonly title: string;
  /** The name of its store's subagent, or the path of an instruction file. */
  readonly where: string | undefined;
  /** The changes by others, the oldest first. */
  readonly versions: readonly [Version, ...Version[]];
  /** The same changes, joined wherever none of our edits came between them. */
  readonly runs: readonly Pick<Version, 'was' | 'object'>[];
  /** The version before the first of them. */
  readonly base: Version | undefined;
  /** The titles of the entries that Claude no longer gets, or never got, because of it. */
  readonly pastCut: readonly string[];
}

/**
 * The versions by other programs that the user hasn't seen. When we create or remove the file, the earlier ones count
 * as seen. When we only edit it, they don't.
 */
export function unseen({ seen }: Pick<History, 'seen'>, versions: readonly Version[]): Version[] {
  let pending: Version[] = [];
  for (const version of versions.filter(({ id, path }) => id > (seen[path] ?? ''))) {
    const { by, object, was, leavesUnseen = by === 'lens' } = version;
    if (by === 'other') pending.push(version);
    else if (!leavesUnseen || object === null || was === null) pending = [];
    if (pending[0]?.was === object) pending = [];
  }
  return pending;
}

/** The text that the state folder keeps under a hash, or `''` if it has none. */
export function textOfObject(machine: Machine, hash: string | null | undefined): string {
  const bytes = hash ? storedBytes(machine, hash) : undefined;
  return bytes ? decode(bytes) : '';
}

/** How many versions of an index are searched for the line of a topic that has gone. */
const LOOK_BACK = 20;

/** A topic that may be gone: its path, and the hash of a version from which its `name` can be read. */
export type PastTopic = Pick<Version, 'path' | 'was'>;

/**
 * Gives a function that finds, for one of `topics`, the hash of the last version of the store's index that lists it.
 */
export function lastListing(
  machine: Machine,
  history: History,
  scope: string,
  topics: readonly PastTopic[],
): (path: string) => string | undefined {
  const versions = history.files.get(machine.paths.join(scope, INDEX_NAME)) ?? [];
  const indexes = versions
    .flatMap(({ object }) => object ?? [])
    .slice(-LOOK_BACK)
    .reverse();
  const listed = new Map<string, Set<string>>();
  return (path) =>
    indexes.find((hash) => {
      if (!listed.has(hash)) {
        const { items } = entriesOfIndex(machine, scope, textOfObject(machine, hash), topics);
        listed.set(hash, new Set(items.flatMap(({ listings }) => listings.map(({ link }) => link.path))));
      }
      return listed.get(hash)?.has(path);
    });
}

/** An index's entries. Links lead to `topics`, or else to the path that they spell, since any topic may be gone. */
export function entriesOfIndex(machine: Machine, dir: string, source: string, topics: readonly PastTopic[] = []) {
  const { paths } = machine;
  const outline = outlineOf(source);
  const resolve = linkResolver(
    machine,
    dir,
    topics.map(({ path, was }) => ({
      path,
      name: source.includes('[[') ? readFrontmatter(textOfObject(machine, was)).fields.get('name') : undefined,
    })),
  );
  const items = indexItems(
    outline,
    (link) =>
      resolve(link, paths.join(dir, INDEX_NAME)) ??
      (link.kind === 'wiki' ? paths.resolve(dir, `${link.target}.md`) : undefined),
  );
  return { outline, items: allItems(items) };
}

/** A deleted topic's title: from its index line, or else its name. */
export function titleOfDeleted(
  machine: Machine,
  { scope, path, listedIn, was }: Version,
  lines = new Map<string, IndexItem[]>(),
): string {
  const items = lines.get(listedIn ?? '') ?? entriesOfIndex(machine, scope, textOfObject(machine, listedIn)).items;
  lines.set(listedIn ?? '', items);
  const label = items.flatMap(({ listings }) => listings).find(({ link }) => link.path === path)?.link.label;
  const name = label ? plainText(label) : readFrontmatter(textOfObject(machine, was)).fields.get('name');
  return masked(name ?? '') || machine.paths.basename(path);
}

function pushedPastCut(machine: Machine, dir: string, before: string, after: string): string[] {
  const cut = cutIndex(after).line;
  if (cut === undefined) return [];
  const sides = [before, after].map((source) => {
    const { outline, items } = entriesOfIndex(machine, dir, source);
    const line = cutIndex(source).line ?? Infinity;
    return items
      .filter(({ block }) => block.kind !== 'section' && block.start >= line)
      .map(({ block, listings: [listing] }) => ({
        key: listing?.link.path ?? ownText(outline, block),
        title: listing ? plainText(listing.link.label) : titleOf(outline, block),
      }));
  });
  const wasCut = new Set(sides[0]?.map(({ key }) => key));
  return sides[1]?.flatMap(({ key, title }) => (wasCut.has(key) ? [] : title)) ?? [];
}

function changeKind(first: Version, now: Version['object'] | undefined): Changed['kind'] {
  if (now === null) return 'deleted';
  return first.was === null ? 'added' : 'edited';
}

/** The unseen changes to this project's stores and instruction files, the latest first. */
export function changesOf(snapshot: Snapshot): Changed[] {
  const { machine, label } = snapshot.setup;
  const { paths } = machine;
  const lines = new Map<string, IndexItem[]>();
  const changes = scopesOf(snapshot).flatMap(({ name: scope, isStore }) => {
    const history = historyOf(machine, scope);
    const one = isStore ? storeIn(snapshot, scope) : undefined;
    return [...history.files].flatMap(([path, all]): Changed[] => {
      const [first, ...rest] = unseen(history, all);
      if (!first) return [];
      const last = rest.at(-1) ?? first;
      const now = all.at(-1)?.object;
      const kind = changeKind(first, now);
      const topic = one?.store?.topics.get(paths.join(one.dir, paths.relative(scope, path)));
      const isIndex = path === paths.join(scope, INDEX_NAME);
      const titleOfFile = (): string => {
        if (isIndex) return INDEX_NAME;
        return one ? titleOfDeleted(machine, last, lines) : paths.basename(path);
      };
      const title = topic?.title ?? titleOfFile();
      const titlesPastCut = (): string[] => {
        if (isIndex) return pushedPastCut(machine, scope, textOfObject(machine, first.was), textOfObject(machine, now));
        return one?.store && kind === 'added' && isPastCut(one.store, topic?.item) ? [title] : [];
      };
      const pastCut = titlesPastCut();
      const where = one ? one.subagent?.name : label(path);
      const runs = [first, ...rest].reduce<Pick<Version, 'was' | 'object'>[]>((earlier, version, at, own) => {
        const run = all[all.indexOf(version) - 1] === own[at - 1] ? earlier.pop() : undefined;
        return [...earlier, { was: (run ?? version).was, object: version.object }];
      }, []);
      return [
        {
          runs,
          path,
          scope,
          kind,
          title,
          where,
          pastCut,
          versions: [first, ...rest],
          base: all[all.indexOf(first) - 1],
        },
      ];
    });
  });
  const timeOf = ({ versions }: Changed): string => versions.at(-1)?.time ?? '';
  return changes.sort(
    (a, b) =>
      timeOf(b).localeCompare(timeOf(a)) ||
      b.kind.localeCompare(a.kind) ||
      a.title.localeCompare(b.title, 'en', { numeric: true }),
  );
}
