import { readText } from '../../base/files';
import type { Machine } from '../../base/machine';
import { applySplices } from '../../base/text';
import { INDEX_FILE_NAME } from '../../loading/places';
import { readFrontmatter } from '../../markdown/frontmatter';
import { dedented, outlineOf, textWithoutChildren } from '../../markdown/outline';
import {
  readArchiveEntries,
  readArchiveEntry,
  type ArchiveEntry,
  type ArchiveOrigin,
} from '../../model/archived-entries';
import { flattenIndexItems, parseIndexItems } from '../../model/stores/index-items';
import { linkResolver } from '../../model/stores/resolve-links';
import { findSecrets, REDACTED } from '../../secrets/secrets';
import { currentRealPath } from '../history/earlier-paths';
import { topicMovesInJournal } from '../history/moves';
import { storeHistoryOf, topicPathHistory, type RemovedFile } from '../history/renames';

/** Says what Delete for Good removes from the archive, the history and the journal. */
export interface PermanentDeletion {
  /** The archive's entries that go whole. */
  readonly files: readonly string[];
  /** The user's files that the text stood in. */
  readonly sources: readonly string[];
  /** Files whose versions all go. */
  readonly removed: readonly RemovedFile[];
  /** Whether to remove the text from the versions of the file at `path`, or from the archive's file at `path`. */
  readonly reaches: (path: string) => boolean;
  /** Gives `text` without what is being deleted. `of` is the file that the text is a version of. */
  readonly scrub: (text: string, of?: VersionedFile) => string;
  /** Whether an edit whose record held the text can still be undone, without the text. */
  readonly keepsSteps: boolean;
}

interface VersionedFile {
  readonly path: string;
  /** Its text on the disk. Text that is still there stays in its versions too, or a revert would lose it. */
  readonly now: () => string;
}

/** Shorter text is only taken for a copy where it has a line to itself. */
const MIN_INSIDE_LINE = 20;

/** Nothing but spaces up to the end of the line. */
const BLANK_REST_OF_LINE = /^[ \t]*(?:\r?\n|$)/;

/**
 * Replaces each copy of `needle` that has its lines to itself, or with `anywhere` every copy. Whitespace may differ. It
 * compares word by word, since a regular expression for a long text would be too large.
 */
function withoutText(text: string, needle: string, replacement: string, anywhere: boolean): string {
  const words = needle.trim().split(/\s+/);
  const [first = ''] = words;
  const space = /\s+/y;
  let result = '';
  let done = 0;
  for (let from = first ? text.indexOf(first) : -1; from >= 0; from = text.indexOf(first, Math.max(done, from + 1))) {
    let to = from + first.length;
    const isCopy = words.slice(1).every((word) => {
      space.lastIndex = to;
      to = space.test(text) && text.startsWith(word, space.lastIndex) ? space.lastIndex + word.length : -1;
      return to >= 0;
    });
    const rest = isCopy ? BLANK_REST_OF_LINE.exec(text.slice(to, to + 200)) : null;
    const hasLine = rest !== null && !text.slice(text.lastIndexOf('\n', from) + 1, from).trim();
    if (!isCopy || !(hasLine || anywhere)) continue;
    result += text.slice(done, from) + replacement;
    done = to + (hasLine && !replacement ? rest[0].length : 0);
  }
  return result + text.slice(done);
}

function removeUnlessOnDisk(text: string, of: VersionedFile | undefined, remove: (text: string) => string): string {
  const clean = remove(text);
  const now = clean !== text && of ? of.now() : '';
  return remove(now) === now ? clean : text;
}

/** A password such as `postgres` is an ordinary word elsewhere, so it is only replaced where it is a secret. */
function withoutSecret(text: string, secret: string): string {
  const isDistinct =
    secret.length >= MIN_INSIDE_LINE || (secret.length >= 8 && /\d/.test(secret) && /[a-z]/i.test(secret));
  if (isDistinct) return withoutText(text, secret, REDACTED, true);
  if (!text.includes(secret)) return text;
  const spans = findSecrets(text).filter(({ from, to }) => text.slice(from, to) === secret);
  return applySplices(
    text,
    spans.map((span) => ({ ...span, text: REDACTED })),
  );
}

/** Deletes some secrets from every version and every archived entry, by redacting them. */
export const permanentDeletionOfSecrets = (
  secrets: readonly string[],
  sources: readonly string[] = [],
): PermanentDeletion => ({
  files: [],
  sources,
  removed: [],
  reaches: () => true,
  scrub: (text, of) =>
    secrets.reduce((all, secret) => removeUnlessOnDisk(all, of, (one) => withoutSecret(one, secret)), text),
  keepsSteps: true,
});

/** The part of each line of an index that lists a topic, however the link is spelled. */
function listingTextsOf(
  machine: Machine,
  index: string,
  { path, store = '' }: ArchiveOrigin,
  name: string | undefined,
): string[] {
  const outline = outlineOf(index);
  const resolve = linkResolver(machine, store, [{ path, name }]);
  const items = flattenIndexItems(
    parseIndexItems(outline, (link) => resolve(link, machine.paths.join(store, INDEX_FILE_NAME)) ?? '.md'),
  );
  return items.flatMap(({ block, listings }) =>
    listings
      .filter(({ link }) => link.path === path)
      .map(({ from, to }) => (listings.length > 1 ? index.slice(from, to) : textWithoutChildren(outline, block))),
  );
}

const archivedIndexes = ({ disk }: Machine, entries: readonly ArchiveEntry[], store: string): string[] =>
  entries.flatMap(({ file, origin }) =>
    origin.kind === 'index' && disk.realPath(origin.store ?? '') === store ? file : [],
  );

/**
 * The text leaves the history of its own stores and project, and the archived indexes of those stores.
 * Other projects and other archived entries, with their history, keep theirs.
 */
function affectedPaths(
  machine: Machine,
  others: readonly ArchiveEntry[],
  origins: readonly ArchiveOrigin[],
): PermanentDeletion['reaches'] {
  const { paths, disk, home, stateDir } = machine;
  const realPaths = (list: readonly (string | undefined)[]): string[] =>
    [...new Set(list)].flatMap((path) => (path ? disk.realPath(path) : []));
  const stores = realPaths(origins.map(({ store }) => store));
  // A project in the home folder would hold every other project's store.
  const projects = realPaths(origins.map(({ project }) => project)).filter((folder) => !paths.within(home, folder));
  const own = new Set(realPaths(origins.map(({ path }) => path)));
  const archivedTopics = new Set(
    realPaths(others.map(({ origin }) => (origin.kind === 'topic' ? origin.path : undefined))),
  );
  const indexes = stores.flatMap((store) => archivedIndexes(machine, others, store));
  const state = disk.realPath(stateDir);
  return (path) => {
    if (indexes.includes(path)) return true;
    if (paths.within(path, state) || archivedTopics.has(path)) return false;
    return own.has(path) || [...stores, ...projects].some((folder) => paths.within(path, folder));
  };
}

/** A text that starts with a link, after any list marker: `- [Title](` or `[[name]]`. */
const STARTS_WITH_LINK = /^[^\w[]*\[.*\][(\]]/;

/**
 * Deletes some archived entries. For a topic, that covers its body, its description, and every wording that its index
 * line has had.
 */
export function permanentDeletionOfEntries(machine: Machine, files: readonly string[]): PermanentDeletion {
  const { paths, disk } = machine;
  const entries = files.map((file) => {
    const text = readText(machine, file) ?? '';
    return { origin: readArchiveEntry(machine, file).origin, text, ...readFrontmatter(text) };
  });
  const removalOf = ({ path, archived = '' }: ArchiveOrigin): RemovedFile => ({
    path: currentRealPath(machine, path),
    time: archived,
  });
  const moves = topicMovesInJournal(machine);
  const others = readArchiveEntries(machine).filter(({ file }) => !files.includes(file));
  const storeOf = (path: string, { store = '' }: ArchiveOrigin): string => {
    const last = disk.realPath(store);
    if (paths.within(path, last)) return last;
    return storeHistoryOf(machine, path)?.files.get(path)?.[0]?.scope ?? paths.dirname(path);
  };
  // Each topic under its last name, and under each that it had before.
  const topics = entries
    .filter(({ origin }) => origin.kind === 'topic')
    .flatMap(({ origin, fields }) =>
      topicPathHistory(machine, removalOf(origin), moves).map((removed) => ({
        removed,
        origin: { ...origin, path: removed.path, store: storeOf(removed.path, origin) },
        name: fields.get('name'),
      })),
    );
  const needles = entries.flatMap(({ origin, text, body, fields }) => {
    const description = fields.get('description') ?? '';
    const lines = (origin.indexLines ?? []).flatMap((line) =>
      listingTextsOf(machine, dedented(line), origin, fields.get('name')),
    );
    if (origin.kind !== 'topic') return [text];
    return [body, ...lines, ...(description.length >= MIN_INSIDE_LINE ? [description] : [])];
  });
  const listed = topics
    .filter(({ origin }) => disk.stat(origin.path).kind === 'missing')
    .map((topic) => {
      const { store } = topic.origin;
      return {
        ...topic,
        indexes: [disk.realPath(paths.join(store, INDEX_FILE_NAME)), ...archivedIndexes(machine, others, store)],
      };
    });
  const linesIn = (text: string, of: VersionedFile | undefined): string[] =>
    listed.flatMap(({ origin, name, indexes }) =>
      of && indexes.includes(of.path) ? listingTextsOf(machine, text, origin, name) : [],
    );
  const mayBeInsideLine = (needle: string): boolean =>
    needle.trim().length >= MIN_INSIDE_LINE || STARTS_WITH_LINK.test(needle);
  return {
    files,
    sources: [...entries, ...topics].map(({ origin }) => origin.path),
    removed: [
      ...topics.map(({ removed }) => removed),
      ...entries.flatMap(({ origin }) => (origin.kind === 'index' ? removalOf(origin) : [])),
    ],
    reaches: affectedPaths(
      machine,
      others,
      [...entries, ...topics].map(({ origin }) => origin),
    ),
    keepsSteps: false,
    scrub: (text, of) =>
      [...linesIn(text, of), ...needles].reduce(
        (all, needle) => removeUnlessOnDisk(all, of, (one) => withoutText(one, needle, '', mayBeInsideLine(needle))),
        text,
      ),
  };
}
