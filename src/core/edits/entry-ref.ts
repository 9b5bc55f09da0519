import { cached } from '../base/cache';
import { exists } from '../base/files';
import type { Machine } from '../base/machine';
import { instructionFilesOf } from '../loading/context';
import type { LoadedFile } from '../loading/instruction-file';
import { isMarkdown } from '../loading/shown-files';
import { allBlocks, type Block } from '../markdown/blocks';
import { entryOnLine, isEntryBlock, outlineOf, textOfLines, titleOfBlock, type Outline } from '../markdown/outline';
import { markdownToPlainText } from '../markdown/render';
import { instructionPage, type MemoryPage } from '../model/page';
import { findStoreByFolder, storesThatAreOpen, type Snapshot } from '../model/snapshot';
import { flattenIndexItems, type IndexItem, type TopicListing } from '../model/stores/index-items';
import type { Store, StoreIndex, Topic } from '../model/stores/store';
import { Refusal } from '../plan/plan';

/** Names an entry in a way that outlasts other changes to its file. */
export type EntryRef =
  | {
      readonly kind: 'topic';
      /** For an index line whose file is gone or outside the store, where its link leads. */
      readonly path: string;
      readonly storeDir: string;
    }
  | { readonly kind: 'block'; readonly path: string; readonly line: number; readonly text: string };

/** What an `EntryRef` names in one snapshot: a topic, a note or an instruction. */
export type Entry =
  | {
      readonly kind: 'topic';
      readonly title: string;
      readonly store: Store;
      readonly path: string;
      readonly topic: Topic | undefined;
      readonly listing: TopicListing | undefined;
    }
  | {
      readonly kind: 'note';
      readonly title: string;
      readonly store: Store;
      readonly index: StoreIndex;
      readonly item: IndexItem;
    }
  | {
      readonly kind: 'instruction';
      readonly title: string;
      readonly file: LoadedFile;
      readonly outline: Outline;
      readonly block: Block;
    };

export const blockEntryRef = (path: string, outline: Outline, block: Block): EntryRef => ({
  kind: 'block',
  path,
  line: block.start,
  text: textOfLines(outline, block),
});

/** The page and the block that a note or an instruction is. */
export function pageAndBlockOf(entry: Exclude<Entry, { kind: 'topic' }>): {
  page: MemoryPage;
  outline: Outline;
  block: Block;
} {
  if (entry.kind === 'instruction') {
    return { page: instructionPage(entry.file), outline: entry.outline, block: entry.block };
  }
  const { store, index, item } = entry;
  const { outline, utf8 } = index;
  const { source, bodyLine } = outline;
  return { page: { kind: 'index', store, path: store.indexPath, source, bodyLine, utf8 }, outline, block: item.block };
}

/** The open store in this folder. Throws a `Refusal` if there is none. */
export function requireOpenStore(snapshot: Snapshot, dir: string): Store {
  const store = findStoreByFolder(snapshot, dir)?.store;
  if (!store) throw new Refusal(`The store at ${snapshot.setup.label(dir)} is no longer open.`);
  return store;
}

const outlineOfFile = cached(
  (file: LoadedFile) => outlineOf(file.source),
  (file) => [file.origin],
);

function fileAt(
  snapshot: Snapshot,
  path: string,
): { store: Store; index: StoreIndex } | { file: LoadedFile; outline: Outline } {
  const { label, machine } = snapshot.setup;
  const { paths, disk } = machine;
  const real = disk.realPath(path);
  const store = storesThatAreOpen(snapshot).find(({ indexPath }) => paths.same(disk.realPath(indexPath), real));
  if (store?.index) return { store, index: store.index };
  const file = instructionFilesOf(snapshot).find(({ realPath }) => paths.same(realPath, real));
  if (file && isMarkdown(file)) return { file, outline: outlineOfFile(file) };

  const isMissing = disk.stat(path).kind === 'missing';
  const why =
    store?.problems[0]?.message ??
    snapshot.notLoaded.find((other) => paths.same(disk.realPath(other.path), real))?.reason ??
    withheldReason(snapshot, real) ??
    (isMissing ? "It doesn't exist." : 'It is not an index or a Markdown instruction file that loads here.');
  throw new Refusal(`${label(path)} has no entries to edit. ${why}`);
}

/** A sentence for a path in a store that the user hasn't agreed to open. */
function withheldReason({ stores, setup: { machine, label } }: Snapshot, real: string): string | undefined {
  const { outside } =
    stores.find(({ store, outside }) => !store && outside && machine.paths.within(real, outside)) ?? {};
  return (
    outside &&
    `The repository places its store at ${label(outside)}, outside the project, and you haven't agreed to open that.`
  );
}

/** The first index line that links to a path. */
function listingOf(store: Store | undefined, path: string): TopicListing | undefined {
  const listings = flattenIndexItems(store?.index?.items ?? []).flatMap((item) => item.listings);
  return listings.find(({ link }) => link.path === path);
}

/** The entry that a ref names now. One that was edited in the meantime is refused rather than guessed. */
export function findEntry(snapshot: Snapshot, ref: EntryRef): Entry {
  const { label } = snapshot.setup;
  if (ref.kind === 'topic') {
    const store = storesThatAreOpen(snapshot).find(({ dir }) => dir === ref.storeDir);
    const topic = store?.topics.get(ref.path);
    const listing = topic ? topic.listing : listingOf(store, ref.path);
    const title = topic?.title ?? (listing && markdownToPlainText(listing.link.label));
    if (!store || title === undefined) throw new Refusal(`${label(ref.path)} no longer exists.`);
    return { kind: 'topic', title, store, path: ref.path, topic, listing };
  }

  const found = fileAt(snapshot, ref.path);
  const outline = 'index' in found ? found.index.outline : found.outline;
  const [block] = allBlocks(outline.blocks)
    .filter((candidate) => isEntryBlock(candidate) && textOfLines(outline, candidate) === ref.text)
    .sort((a, b) => Math.abs(a.start - ref.line) - Math.abs(b.start - ref.line));
  const item =
    'index' in found ? flattenIndexItems(found.index.items).find((candidate) => candidate.block === block) : undefined;
  if (block && 'file' in found) return { kind: 'instruction', title: titleOfBlock(outline, block), ...found, block };
  if (item && 'index' in found) return { kind: 'note', title: titleOfBlock(outline, item.block), ...found, item };
  throw new Refusal(`The entry at line ${ref.line + 1} of ${label(ref.path)} has changed. Look at it again and retry.`);
}

/** A path with the links in its folders followed, but not a link that it is itself. */
const inRealFolder = ({ paths, disk }: Machine, path: string): string =>
  paths.join(disk.realPath(paths.dirname(path)), paths.basename(path));

function findTopicRef(snapshot: Snapshot, path: string): EntryRef | undefined {
  const { machine } = snapshot.setup;
  const { paths, disk } = machine;
  for (const { dir, topics } of storesThatAreOpen(snapshot)) {
    const inStore = paths.join(dir, paths.relative(disk.realPath(dir), inRealFolder(machine, path)));
    const found = topics.get(inStore)?.path ?? [...topics.keys()].find((topic) => paths.same(topic, inStore));
    if (found) return { kind: 'topic', path: found, storeDir: dir };
  }
  return undefined;
}

/** The topic in the file at `path`. */
function refToTopic(snapshot: Snapshot, path: string): EntryRef {
  const { label, machine } = snapshot.setup;
  const found = findTopicRef(snapshot, path);
  if (found) return found;
  const stat = machine.disk.stat(path);
  if (stat.kind === 'failed') throw new Refusal(`Can't read ${label(path)}: ${stat.cause}.`);
  const why =
    withheldReason(snapshot, inRealFolder(machine, path)) ??
    (stat.kind === 'missing' ? "It doesn't exist." : 'To name a note or an instruction, give FILE:LINE.');
  throw new Refusal(`${label(path)} is not a topic in this project's stores. ${why}`);
}

/** The innermost entry at a line, counted from 0. An index line stands for its topic. */
function refToLine(snapshot: Snapshot, path: string, line: number): EntryRef {
  const place = `line ${line + 1} of ${snapshot.setup.label(path)}`;
  const found = fileAt(snapshot, path);
  const outline = 'index' in found ? found.index.outline : found.outline;
  const block = entryOnLine(outline, line);
  if (!block) throw new Refusal(`There is no entry at ${place}.`);
  if (!('index' in found)) return blockEntryRef(path, outline, block);
  const [listing, ...others] =
    flattenIndexItems(found.index.items).find((item) => item.block === block)?.listings ?? [];
  if (others.length > 0) throw new Refusal(`Several topics share ${place}. Name one by its file.`);
  if (listing) return { kind: 'topic', path: listing.link.path, storeDir: found.store.dir };
  return blockEntryRef(path, outline, block);
}

/** A file and a line, such as `CLAUDE.md:12`. */
const FILE_AND_LINE = /^(.+):(\d+)$/;

/** The entry that a command line names. */
export interface EntryPlace {
  readonly ref: EntryRef;
  /** The line, from 0, where it is named as `topic.md:LINE`. */
  readonly lineInTopic?: number;
}

/** Reads the command line's way of naming an entry: a topic's path, or `FILE:LINE`, from here or from auto memory. */
export function parseEntryPlace(snapshot: Snapshot, text: string): EntryPlace {
  const { machine, project } = snapshot.setup;
  const { paths } = machine;
  const folders = [
    project?.cwd ?? machine.home,
    ...snapshot.stores.filter(({ subagent }) => !subagent).map(({ dir }) => dir),
  ];
  const resolve = (path: string): string => {
    const candidates = folders.map((folder) => paths.resolve(folder, path));
    return candidates.find((candidate) => exists(machine, candidate)) ?? candidates[0] ?? path;
  };
  const [, file, line] = FILE_AND_LINE.exec(text) ?? [];
  if (!file || exists(machine, resolve(text))) return { ref: refToTopic(snapshot, resolve(text)) };
  const topic = findTopicRef(snapshot, resolve(file));
  if (!topic) return { ref: refToLine(snapshot, resolve(file), Number(line) - 1) };
  return { ref: topic, lineInTopic: Number(line) - 1 };
}

/** The same, for a command that takes a topic whole, whichever of its lines is named. */
export const parseEntryRef = (snapshot: Snapshot, text: string): EntryRef => parseEntryPlace(snapshot, text).ref;
