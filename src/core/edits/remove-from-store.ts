import type { Origin } from '../archive/entries';
import type { Setup } from '../loading/setup';
import { textOf } from '../markdown/outline';
import { pagesIn } from '../pages';
import { allItems, type IndexItem } from '../stores/index-items';
import type { Store, Topic } from '../stores/store';
import { quotedTitles } from '../words';
import { archivedBlock, placeOf, type Archived } from './archive';
import { ABSENT, Refusal, rewrite, textContent, type Change, type Content } from '../plan/plan';
import { prunedIndex } from './prune-index';
import { relinkAll } from './relink';
import { bytesToMove } from './topic-file';

export interface Removal {
  readonly changes: readonly Change[];
  readonly archived: readonly Archived[];
  readonly questions: readonly string[];
  readonly remarks: readonly string[];
}

/** A topic that is a symbolic link loses only the link. */
export function removeTopic(setup: Setup, store: Store, topic: Topic): { change: Change; archived: Archived } {
  const { paths, disk } = setup.machine;
  const target = disk.linkTarget(topic.path);
  const before: Content =
    target === undefined ? bytesToMove(setup.machine, setup, topic.path, 'prune') : { kind: 'link', target };
  const stat = target === undefined ? disk.stat(topic.path) : undefined;
  const { index } = store;
  const lines = allItems(index?.items ?? []).filter(({ listings }) =>
    listings.some(({ link }) => link.path === topic.path),
  );
  const origin: Origin = {
    kind: 'topic',
    title: topic.title,
    path: topic.path,
    store: store.dir,
    ...(index && lines[0] && placeOf(index.outline, lines[0].block)),
    indexLines: index ? lines.map(({ block }) => textOf(index.outline, block)) : [],
    ...(stat?.kind === 'file' && { modified: new Date(stat.modified).toISOString(), mode: stat.mode }),
    linkTarget: target,
  };
  const path = paths.join(disk.realPath(paths.dirname(topic.path)), paths.basename(topic.path));
  return {
    change: { path, role: 'topic', before, after: ABSENT },
    archived: { origin, content: target === undefined ? before : textContent(topic.content?.text ?? '') },
  };
}

/** Moves topics and notes of one store to the archive. */
export function removeFromStore(
  setup: Setup,
  store: Store,
  paths: ReadonlySet<string>,
  notes: ReadonlySet<IndexItem>,
): Removal {
  const { index, indexPath, dir } = store;
  const trouble = index ? undefined : store.problems.find(({ path }) => path === indexPath);
  if (trouble) throw new Refusal(`Can't edit ${setup.label(indexPath)}. ${trouble.message}`);

  const topics = [...paths].flatMap((path) => store.topics.get(path) ?? []);
  const removed = topics.map((topic) => removeTopic(setup, store, topic));
  const gone = new Set(topics.map(({ path }) => path));
  const others = gone.size > 0 ? pagesIn(store).filter(({ kind, path }) => kind === 'topic' && !gone.has(path)) : [];
  const links = relinkAll(
    setup,
    others,
    () =>
      ({ path = '' }) =>
        gone.has(path) ? 'plain' : undefined,
  );
  const changes = [...removed.map(({ change }) => change), ...links.changes];
  const archived = removed.map((one) => one.archived);
  if (!index) return { changes, archived, questions: [], remarks: links.stuck };

  const { outline, utf8 } = index;
  const text = prunedIndex(store, index, paths, notes);
  const withNotes = new Set(allItems([...notes]));
  const nested = new Set(allItems([...notes].flatMap(({ children }) => children)));
  const fileless = ({ listings }: IndexItem): boolean =>
    listings.some(({ link }) => paths.has(link.path) && !store.topics.has(link.path));
  const asNotes = allItems(index.items).filter((item) => !nested.has(item) && (notes.has(item) || fileless(item)));
  const unlisted = [...store.topics.values()].filter(
    ({ path, item }) =>
      item &&
      !paths.has(path) &&
      withNotes.has(item) &&
      allItems(index.items).every((other) => withNotes.has(other) || !linksTo(other, path)),
  );
  return {
    changes:
      text === outline.source
        ? changes
        : [...changes, rewrite(setup, indexPath, 'source', { text: outline.source, utf8 }, text)],
    archived: [
      ...archived,
      ...asNotes.map(({ block }) => archivedBlock({ kind: 'note', path: indexPath, store: dir }, outline, block)),
    ],
    // One link is plain to see in its note, but a table can be a whole index.
    questions: unlisted.length > 1 ? [`The index would no longer mention ${quotedTitles(unlisted)}.`] : [],
    remarks: [
      ...links.stuck,
      ...(unlisted.length === 1 ? [`The index no longer mentions ${quotedTitles(unlisted)}.`] : []),
    ],
  };
}

const linksTo = ({ listings, mentions }: IndexItem, path: string): boolean =>
  listings.some(({ link }) => link.path === path) || mentions.some((link) => link.path === path);

/** The topics whose every index line lies within these notes. They go where the notes go. */
export function topicsUnder(store: Store, notes: ReadonlySet<IndexItem>): Topic[] {
  const inside = new Set(allItems([...notes]));
  const listedIn = (within: boolean): Set<string> =>
    new Set(
      allItems(store.index?.items ?? [])
        .filter((item) => inside.has(item) === within)
        .flatMap(({ listings }) => listings.map(({ link }) => link.path)),
    );
  const elsewhere = listedIn(false);
  return [...listedIn(true)].filter((path) => !elsewhere.has(path)).flatMap((path) => store.topics.get(path) ?? []);
}
