// What other programs have changed that the user hasn't seen yet.
import { decodeUtf8 } from '../../base/files';
import type { Machine } from '../../base/machine';
import { readContentByHash } from '../../base/objects';
import { cutIndex } from '../../loading/cut';
import { INDEX_FILE_NAME } from '../../loading/places';
import { readFrontmatter } from '../../markdown/frontmatter';
import { outlineOf, textWithoutChildren, titleOfBlock } from '../../markdown/outline';
import { markdownToPlainText } from '../../markdown/render';
import { findStoreByFolder, type Snapshot } from '../../model/snapshot';
import { flattenIndexItems, parseIndexItems, type IndexItem } from '../../model/stores/index-items';
import { linkResolver } from '../../model/stores/resolve-links';
import { isPastCut } from '../../model/stores/store';
import { maskSecrets } from '../../secrets/secrets';
import { historyOfScope, type FileVersion, type History } from './records';
import { historyScopesOf } from './scopes';

/** A file that other programs have changed since the user last kept or reverted its changes. */
export interface UnseenFileChange {
  readonly path: string;
  readonly scope: string;
  readonly kind: 'added' | 'edited' | 'deleted';
  readonly title: string;
  /** The name of its store's subagent, or the path of an instruction file. */
  readonly where: string | undefined;
  /** The changes by others, the oldest first. */
  readonly versions: readonly [FileVersion, ...FileVersion[]];
  /** The same changes, joined wherever none of our edits came between them. */
  readonly runs: readonly Pick<FileVersion, 'was' | 'object'>[];
  /** The version before the first of them. */
  readonly base: FileVersion | undefined;
  /** The titles of the entries that Claude no longer gets, or never got, because of it. */
  readonly pastCut: readonly string[];
}

/**
 * The versions by other programs that the user hasn't seen. When we create or remove the file, the earlier ones count
 * as seen. When we only edit it, they don't.
 */
export function unseenVersions({ seen }: Pick<History, 'seen'>, versions: readonly FileVersion[]): FileVersion[] {
  let pending: FileVersion[] = [];
  for (const version of versions.filter(({ id, path }) => id > (seen[path] ?? ''))) {
    const { by, object, was, leavesUnseen = by === 'lens' } = version;
    if (by === 'other') pending.push(version);
    else if (!leavesUnseen || object === null || was === null) pending = [];
    if (pending[0]?.was === object) pending = [];
  }
  return pending;
}

/** The text that the state folder keeps under a hash, or `''` if it has none. */
export function storedTextByHash(machine: Machine, hash: string | null | undefined): string {
  const bytes = hash ? readContentByHash(machine, hash) : undefined;
  return bytes ? decodeUtf8(bytes) : '';
}

/** How many versions of an index are searched for the line of a topic that has gone. */
const LOOK_BACK = 20;

/** A topic that may be gone: its path, and the hash of a version from which its `name` can be read. */
export type PastTopicRef = Pick<FileVersion, 'path' | 'was'>;

/**
 * Gives a function that finds, for one of `topics`, the hash of the last version of the store's index that lists it.
 */
export function lastListingIndexFinder(
  machine: Machine,
  history: History,
  scope: string,
  topics: readonly PastTopicRef[],
): (path: string) => string | undefined {
  const versions = history.files.get(machine.paths.join(scope, INDEX_FILE_NAME)) ?? [];
  const indexes = versions
    .flatMap(({ object }) => object ?? [])
    .slice(-LOOK_BACK)
    .reverse();
  const listed = new Map<string, Set<string>>();
  return (path) =>
    indexes.find((hash) => {
      if (!listed.has(hash)) {
        const { items } = parseIndexVersion(machine, scope, storedTextByHash(machine, hash), topics);
        listed.set(hash, new Set(items.flatMap(({ listings }) => listings.map(({ link }) => link.path))));
      }
      return listed.get(hash)?.has(path);
    });
}

/** An index's entries. Links lead to `topics`, or else to the path that they spell, since any topic may be gone. */
export function parseIndexVersion(machine: Machine, dir: string, source: string, topics: readonly PastTopicRef[] = []) {
  const { paths } = machine;
  const outline = outlineOf(source);
  const resolve = linkResolver(
    machine,
    dir,
    topics.map(({ path, was }) => ({
      path,
      name: source.includes('[[') ? readFrontmatter(storedTextByHash(machine, was)).fields.get('name') : undefined,
    })),
  );
  const items = parseIndexItems(
    outline,
    (link) =>
      resolve(link, paths.join(dir, INDEX_FILE_NAME)) ??
      (link.kind === 'wiki' ? paths.resolve(dir, `${link.target}.md`) : undefined),
  );
  return { outline, items: flattenIndexItems(items) };
}

/** A deleted topic's title: from its index line, or else its name. */
export function titleOfDeletedTopic(
  machine: Machine,
  { scope, path, listedIn, was }: FileVersion,
  lines = new Map<string, IndexItem[]>(),
): string {
  const items =
    lines.get(listedIn ?? '') ?? parseIndexVersion(machine, scope, storedTextByHash(machine, listedIn)).items;
  lines.set(listedIn ?? '', items);
  const label = items.flatMap(({ listings }) => listings).find(({ link }) => link.path === path)?.link.label;
  const name = label ? markdownToPlainText(label) : readFrontmatter(storedTextByHash(machine, was)).fields.get('name');
  return maskSecrets(name ?? '') || machine.paths.basename(path);
}

function pushedPastCut(machine: Machine, dir: string, before: string, after: string): string[] {
  const cut = cutIndex(after).line;
  if (cut === undefined) return [];
  const sides = [before, after].map((source) => {
    const { outline, items } = parseIndexVersion(machine, dir, source);
    const line = cutIndex(source).line ?? Infinity;
    return items
      .filter(({ block }) => block.kind !== 'section' && block.start >= line)
      .map(({ block, listings: [listing] }) => ({
        key: listing?.link.path ?? textWithoutChildren(outline, block),
        title: listing ? markdownToPlainText(listing.link.label) : titleOfBlock(outline, block),
      }));
  });
  const wasCut = new Set(sides[0]?.map(({ key }) => key));
  return sides[1]?.flatMap(({ key, title }) => (wasCut.has(key) ? [] : title)) ?? [];
}

function changeKind(first: FileVersion, now: FileVersion['object'] | undefined): UnseenFileChange['kind'] {
  if (now === null) return 'deleted';
  return first.was === null ? 'added' : 'edited';
}

/** The unseen changes to this project's stores and instruction files, the latest first. */
export function unseenChangesOf(snapshot: Snapshot): UnseenFileChange[] {
  const { machine, label } = snapshot.setup;
  const { paths } = machine;
  const lines = new Map<string, IndexItem[]>();
  const changes = historyScopesOf(snapshot).flatMap(({ name: scope, isStore }) => {
    const history = historyOfScope(machine, scope);
    const one = isStore ? findStoreByFolder(snapshot, scope) : undefined;
    return [...history.files].flatMap(([path, all]): UnseenFileChange[] => {
      const [first, ...rest] = unseenVersions(history, all);
      if (!first) return [];
      const last = rest.at(-1) ?? first;
      const now = all.at(-1)?.object;
      const kind = changeKind(first, now);
      const topic = one?.store?.topics.get(paths.join(one.dir, paths.relative(scope, path)));
      const isIndex = path === paths.join(scope, INDEX_FILE_NAME);
      const titleOfFile = (): string => {
        if (isIndex) return INDEX_FILE_NAME;
        return one ? titleOfDeletedTopic(machine, last, lines) : paths.basename(path);
      };
      const title = topic?.title ?? titleOfFile();
      const titlesPastCut = (): string[] => {
        if (isIndex && one?.kind !== 'committed') {
          return pushedPastCut(machine, scope, storedTextByHash(machine, first.was), storedTextByHash(machine, now));
        }
        return one?.store && kind === 'added' && isPastCut(one.store, topic?.item) ? [title] : [];
      };
      const pastCut = titlesPastCut();
      const where = one?.kind === 'auto' ? undefined : (one?.name ?? label(path));
      const runs = [first, ...rest].reduce<Pick<FileVersion, 'was' | 'object'>[]>((earlier, version, at, own) => {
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
  const timeOf = ({ versions }: UnseenFileChange): string => versions.at(-1)?.time ?? '';
  return changes.sort(
    (a, b) =>
      timeOf(b).localeCompare(timeOf(a)) ||
      b.kind.localeCompare(a.kind) ||
      a.title.localeCompare(b.title, 'en', { numeric: true }),
  );
}
