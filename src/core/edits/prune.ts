import { NOT_UTF8, readBytes } from '../files';
import type { Setup } from '../loading/setup';
import { sectionAround, type Block } from '../markdown/blocks';
import { findLinks } from '../markdown/links';
import { dedented, textOf, titleOf, type Outline } from '../markdown/outline';
import type { Snapshot } from '../snapshot';
import { allItems, type IndexItem } from '../stores/index-items';
import type { Store, Topic } from '../stores/store';
import { splice } from '../text';
import { clipped, count, listed } from '../words';
import { archiveChanges, type Archived, type Origin } from './archive';
import { findEntry, type Entry, type EntryRef } from './entry-ref';
import { ABSENT, Refusal, rewrite, textContent, type Change, type Content, type Plan } from './plan';
import { prunedIndex } from './prune-index';
import { withoutLines } from './remove-lines';
import { reviewed } from './review';

/** A topic too large to read can still be moved out of the way. */
const MAX_MOVED_BYTES = 64 * 1024 * 1024;

export interface Removal {
  readonly changes: readonly Change[];
  readonly archived: readonly Archived[];
  readonly questions: readonly string[];
  readonly remarks: readonly string[];
}

function placeOf(outline: Outline, block: Block): Pick<Origin, 'line' | 'section'> {
  const section = sectionAround(outline.blocks, block.start);
  return { line: block.start + 1, section: section && titleOf(outline, section) };
}

const archivedBlock = (origin: Pick<Origin, 'kind' | 'path' | 'store'>, outline: Outline, block: Block): Archived => ({
  origin: { ...origin, title: titleOf(outline, block), ...placeOf(outline, block) },
  content: textContent(`${dedented(textOf(outline, block))}\n`),
});

/** A topic that is a symbolic link loses only the link. */
function removeTopic({ machine, label }: Setup, store: Store, topic: Topic): { change: Change; archived: Archived } {
  const { paths, disk } = machine;
  const target = disk.linkTarget(topic.path);
  const read = target === undefined ? readBytes(machine, topic.path, MAX_MOVED_BYTES) : undefined;
  if (read && read.kind !== 'read') {
    throw new Refusal(`Can't prune ${label(topic.path)}: ${'cause' in read ? read.cause : 'it no longer exists'}.`);
  }
  const before: Content = read ? { kind: 'file', bytes: read.value } : { kind: 'link', target: target ?? '' };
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
    modified: read && new Date(read.modified).toISOString(),
    linkTarget: target,
  };
  const path = paths.join(disk.realPath(paths.dirname(topic.path)), paths.basename(topic.path));
  return {
    change: { path, role: 'topic', before, after: ABSENT },
    archived: { origin, content: read ? before : textContent(topic.content?.text ?? '') },
  };
}

/** Turns the links that other topics have to these into plain text. */
function unlink(setup: Setup, store: Store, gone: ReadonlySet<string>): Pick<Removal, 'changes' | 'remarks'> {
  const changes: Change[] = [];
  const remarks: string[] = [];
  for (const { path, content } of gone.size > 0 ? store.topics.values() : []) {
    if (!content || gone.has(path)) continue;
    const isGone = (link: Parameters<Store['resolve']>[0]): boolean => gone.has(store.resolve(link, path) ?? '');
    const links = findLinks(content.text, content.bodyLine, isGone);
    if (links.length === 0) continue;
    const obstacle = !content.utf8 ? NOT_UTF8 : setup.machine.disk.linkTarget(path) && 'it is a symbolic link';
    const text = splice(
      content.text,
      links.map(({ from, to, label }) => ({ from, to, text: label })),
    );
    if (obstacle) remarks.push(`${setup.label(path)} keeps its link, since ${obstacle}.`);
    else changes.push(rewrite(setup, path, 'links', content, text));
  }
  return { changes, remarks };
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
  const links = unlink(setup, store, new Set(topics.map(({ path }) => path)));
  const changes = [...removed.map(({ change }) => change), ...links.changes];
  const archived = removed.map((one) => one.archived);
  if (!index) return { changes, archived, questions: [], remarks: links.remarks };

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
      ...links.remarks,
      ...(unlisted.length === 1 ? [`The index no longer mentions ${quotedTitles(unlisted)}.`] : []),
    ],
  };
}

const linksTo = ({ listings, mentions }: IndexItem, path: string): boolean =>
  listings.some(({ link }) => link.path === path) || mentions.some((link) => link.path === path);

export const quoted = ({ title }: { title: string }): string => `"${clipped(title, 60)}"`;
const quotedTitles = (entries: readonly { title: string }[]): string => listed(entries.map(quoted));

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

function removeInstructions(setup: Setup, entries: readonly Entry[]): Removal[] {
  const instructions = entries.filter((entry) => entry.kind === 'instruction');
  return [...new Map(instructions.map((entry) => [entry.file.realPath, entry])).values()].map(({ file, outline }) => {
    if (file.layer === 'managed')
      throw new Refusal(`Can't edit ${setup.label(file.path)}: your organisation manages it.`);
    const chosen = instructions.filter((entry) => entry.file.realPath === file.realPath).map(({ block }) => block);
    const blocks = [...new Map(chosen.map((block) => [block.start, block])).values()].filter(
      (block) => !chosen.some((outer) => outer.start < block.start && block.end <= outer.end),
    );
    return {
      changes: [
        rewrite(setup, file.path, 'source', { text: file.source, utf8: file.utf8 }, withoutLines(outline, blocks)),
      ],
      archived: blocks.map((block) => archivedBlock({ kind: 'instruction', path: file.path }, outline, block)),
      questions: [],
      remarks: [],
    };
  });
}

/** Moves entries to the archive, as one step. */
export function planPrune(snapshot: Snapshot, refs: readonly EntryRef[]): Plan {
  const { setup } = snapshot;
  const entries = [...new Map(refs.map((ref) => [JSON.stringify(ref), ref])).values()].map((ref) =>
    findEntry(snapshot, ref),
  );
  const stored = entries.filter((entry) => entry.kind !== 'instruction');
  const carried: Topic[] = [];
  const removals = [...new Set(stored.map(({ store }) => store))].map((store) => {
    const own = stored.filter((entry) => entry.store === store);
    const notes = new Set(own.flatMap((entry) => (entry.kind === 'note' ? [entry.item] : [])));
    const chosen = own.flatMap((entry) => (entry.kind === 'topic' ? [entry.path] : []));
    const under = topicsUnder(store, notes).filter(({ path }) => !chosen.includes(path));
    carried.push(...under);
    return removeFromStore(setup, store, new Set([...chosen, ...under.map(({ path }) => path)]), notes);
  });
  removals.push(...removeInstructions(setup, entries));

  const [only] = entries;
  const what = only && entries.length === 1 ? quoted(only) : count(entries.length, 'entry', 'entries');
  return reviewed(snapshot, {
    title: `Prune ${what}`,
    summary: `Pruned ${what}${carried.length > 0 ? ` and ${count(carried.length, 'topic')} listed there` : ''}.`,
    changes: [
      ...archiveChanges(
        setup,
        removals.flatMap(({ archived }) => archived),
      ),
      ...removals.flatMap(({ changes }) => changes),
    ],
    questions: [
      ...(carried.length > 0
        ? [`This also prunes ${count(carried.length, 'topic')} listed there: ${quotedTitles(carried)}.`]
        : []),
      ...removals.flatMap(({ questions }) => questions),
    ],
    remarks: removals.flatMap(({ remarks }) => remarks),
  });
}
