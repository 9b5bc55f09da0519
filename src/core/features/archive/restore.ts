import { exists } from '../../base/files';
import { splice, spliceWithin } from '../../base/text';
import { entriesNamed } from '../../base/words';
import { storeAt } from '../../edits/entry-ref';
import { addToIndex, lineFor, oneLine, withIndex } from '../../edits/index-lines';
import { mergedIndex } from '../../edits/move/merge-index';
import { freePath } from '../../edits/new-topic';
import { closed, tidy } from '../../edits/promoted-text';
import { renaming } from '../../edits/topic-file';
import { sectionAround } from '../../markdown/blocks';
import { readFrontmatter } from '../../markdown/frontmatter';
import type { Link } from '../../markdown/links';
import { dedented, outlineOf, spanOfBlock, titleOf, type Outline } from '../../markdown/outline';
import { archiveEntry, type ArchiveEntry, type Origin } from '../../model/archived-entries';
import { asIndex } from '../../model/reach';
import { targetFor } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { allItems, indexItems } from '../../model/stores/index-items';
import type { Store } from '../../model/stores/store';
import { contentAsText } from '../../plan/diff';
import {
  ABSENT,
  contentAt,
  fileToEdit,
  Refusal,
  rewrite,
  sameContent,
  textContent,
  type Change,
  type Content,
  type Plan,
} from '../../plan/plan';
import { inOneStep, snapshotAfter } from '../../plan/steps';
import { validatePlan } from '../../plan/validate';
import { putBack } from './put-back';
import { revivedLinks } from './revive-links';

/** A topic's own part of the first index line that it had, with its link leading from the file `list` to `path`. */
function ownLines({ setup: { machine } }: Snapshot, origin: Origin, path: string, list: string): string | undefined {
  const { paths } = machine;
  const source = dedented(origin.indexLines?.[0] ?? '');
  const folder = origin.listedIn === undefined ? (origin.store ?? '') : paths.dirname(origin.listedIn);
  const isOwn = ({ kind, target }: Link): boolean =>
    kind === 'wiki' ||
    paths.resolve(folder, target) === origin.path ||
    paths.basename(target) === paths.basename(origin.path);
  const outline = outlineOf(source);
  const items = allItems(
    indexItems(outline, (link) => (isOwn(link) ? origin.path : paths.resolve(folder, link.target))),
  );
  const item = items.find(({ listings }) => listings.some(({ link }) => link.path === origin.path));
  const own = item?.listings.find(({ link }) => link.path === origin.path);
  if (!item || !own) return undefined;
  const isRight =
    path === origin.path && (own.link.kind === 'wiki' || paths.resolve(paths.dirname(list), own.link.target) === path);
  const relink = isRight ? [] : [{ ...own.link.at, text: targetFor(machine, own.link, list, path) }];
  if (item.listings.length > 1) return `- ${spliceWithin(source, own, relink)}`;
  // Items that were nested under it stayed in the index.
  return spliceWithin(source, { from: 0, to: spanOfBlock(outline, item.block, item.block.ownEnd).to }, relink);
}

/** Gives a topic its line back, in the list that had it or else in the index. */
function restoreIndexLine(snapshot: Snapshot, store: Store, origin: Origin, path: string): Change[] {
  const { setup } = snapshot;
  const list = store.topics.get(origin.listedIn ?? '');
  const items = list ? asIndex(store, list).items : (store.index?.items ?? []);
  const isListed = allItems(items).some(({ listings }) => listings.some(({ link }) => link.path === path));
  if (isListed || !origin.indexLines?.length) return [];
  const topic = { title: origin.title, path, description: undefined };
  const line = ownLines(snapshot, origin, path, list?.path ?? store.indexPath) ?? lineFor(setup, store, topic);
  if (list?.content) {
    const text = putBack(asIndex(store, list).outline, origin, line);
    return [{ ...rewrite(setup, list.path, 'destination', list.content, text), keepsAge: true }];
  }
  if (!store.index) return [addToIndex(setup, store, line, undefined, [path])];
  return [withIndex(setup, store, putBack(store.index.outline, origin, line), 'destination')];
}

function restoreTopic(snapshot: Snapshot, origin: Origin, content: Content): Change[] {
  const { setup } = snapshot;
  const { paths, disk } = setup.machine;
  const store = storeAt(snapshot, origin.store ?? '');
  const wanted = paths.join(store.dir, paths.relative(origin.store ?? '', origin.path));
  const own = (path: string): string => paths.join(disk.realPath(paths.dirname(path)), paths.basename(path));
  const kept: Content =
    origin.linkTarget !== undefined &&
    disk.stat(paths.resolve(paths.dirname(wanted), origin.linkTarget)).kind === 'file'
      ? { kind: 'link', target: origin.linkTarget }
      : content;
  const now = contentAt(setup.machine, own(wanted));
  const isTaken = now.kind !== 'absent' && !sameContent(now, kept);
  const path = isTaken
    ? freePath(setup, store, paths.basename(wanted, '.md'), new Set(), paths.dirname(wanted))
    : wanted;
  const text = contentAsText(content);
  const after =
    isTaken && sameContent(textContent(text), kept)
      ? textContent(splice(text, renaming(text, paths.basename(path, '.md'))))
      : kept;
  const modified = Date.parse(origin.modified ?? '');
  const stamp = Number.isNaN(modified) ? undefined : { mode: origin.mode ?? 0o644, modified };
  const change: Change = { path: own(path), role: 'topic', before: isTaken ? ABSENT : now, after, stamp };
  return [change, ...restoreIndexLine(snapshot, store, origin, path)];
}

/**
 * Whether a file has the text already, under the same heading. The same line under another heading means something
 * else.
 */
function containsText(outline: Outline, { section }: Origin, text: string): boolean {
  const wanted = text.split('\n').map(oneLine);
  const lines = outline.lines.map(oneLine);
  return lines.some((_, start) => {
    if (!wanted.every((line, at) => lines[start + at] === line)) return false;
    const around = sectionAround(outline.blocks, start);
    return section === undefined || (around !== undefined && titleOf(outline, around) === section);
  });
}

function restoreText(snapshot: Snapshot, origin: Origin, content: Content): Change[] {
  const { setup } = snapshot;
  const store = origin.store === undefined ? undefined : storeAt(snapshot, origin.store);
  if (origin.kind === 'index' && store) {
    const whole: Change = {
      path: setup.machine.disk.realPath(store.indexPath),
      role: 'destination',
      before: ABSENT,
      after: content,
    };
    return [
      store.index
        ? withIndex(setup, store, mergedIndex(store, contentAsText(content), store.resolve), 'destination')
        : whole,
    ];
  }
  const text = closed(tidy(contentAsText(content)));
  const path = store
    ? setup.machine.paths.join(store.dir, setup.machine.paths.relative(origin.store ?? '', origin.path))
    : origin.path;
  const file = fileToEdit(setup, path);
  if (file && containsText(outlineOf(file.text), origin, text)) return [];
  if (file && store?.topics.has(path)) {
    const restored = putBack(outlineOf(file.text, readFrontmatter(file.text).bodyLine), origin, text);
    return [{ ...rewrite(setup, path, 'destination', file, restored), keepsAge: true }];
  }
  // A line of a topic that has gone since becomes a note.
  if (store && (!file || path !== store.indexPath)) return [addToIndex(setup, store, text)];
  return [rewrite(setup, path, 'destination', file, putBack(outlineOf(file?.text ?? ''), origin, text))];
}

const RESTORE_ORDER = ['index', 'note', 'instruction', 'topic'];

/** Entries of one file return from its top down, so that each finds those that it stood after. */
function byRestoreOrder({ origin: a }: ArchiveEntry, { origin: b }: ArchiveEntry): number {
  const sentencesBefore = ({ sentences }: Origin): number => sentences?.before.length ?? 0;
  return (
    RESTORE_ORDER.indexOf(a.kind) - RESTORE_ORDER.indexOf(b.kind) ||
    (a.line ?? 0) - (b.line ?? 0) ||
    sentencesBefore(a) - sentencesBefore(b)
  );
}

/** Takes entries out of the archive and puts them back where they came from. A topic whose name is taken gets another. */
export function planRestore(snapshot: Snapshot, files: readonly string[]): Plan & { readonly path: string } {
  const { machine, label } = snapshot.setup;
  const entries = files.map((file) => archiveEntry(machine, file)).sort(byRestoreOrder);
  let changes: Change[] = [];
  let now = snapshot;
  const remarks: string[] = [];
  const arrivals: Origin[] = [];
  for (const { file, record, origin } of entries) {
    const content = contentAt(machine, file);
    if (content.kind !== 'file') throw new Refusal(`${label(file)} is no longer in the archive.`);
    if (!origin.path) {
      throw new Refusal(
        `${label(record)} is missing or damaged, so its place is unknown. Open the entry and copy its text.`,
      );
    }
    const restore = origin.kind === 'topic' ? restoreTopic : restoreText;
    const own = restore(now, origin, content);
    if (origin.links && own[0] && machine.paths.basename(own[0].path) === machine.paths.basename(origin.path)) {
      arrivals.push(origin);
    }
    if (own.length === 0) remarks.push(`${entriesNamed([origin])} was there already.`);
    const leavingArchive = [file, record].map((path): Change => ({
      path,
      role: 'archive',
      before: contentAt(machine, path),
      after: ABSENT,
    }));
    changes = inOneStep(changes, own, leavingArchive);
    // A topic that returns to its own name changes nothing that the next entry is placed by.
    const isTwin = entries.some((other) => other.file !== file && other.origin.path === origin.path);
    if (isTwin || own.some(({ role }) => role !== 'topic')) {
      now = snapshotAfter(
        snapshot,
        changes.filter(({ role }) => role !== 'archive'),
      );
    }
  }
  const revived = revivedLinks(snapshotAfter(snapshot, changes), arrivals);
  const what = entriesNamed(entries.map(({ origin }) => origin));
  const places = entries.map(({ origin }) => origin.path);
  const goneFolders = entries.flatMap(({ origin: { project, path } }) =>
    project !== undefined && machine.paths.within(path, project) && !exists(machine, project) ? project : [],
  );
  const plan = validatePlan(snapshot, {
    title: `Restore ${what}`,
    summary: `Restored ${what}.`,
    changes: inOneStep(changes, revived.changes),
    intent: { names: places, rewords: revivedLinks(snapshot, arrivals).rewords },
    questions: goneFolders.map((folder) => ({ kind: 'folder-gone', folder: label(folder) })),
    remarks,
  });
  return { ...plan, path: changes.find(({ role }) => role !== 'archive')?.path ?? places[0] ?? '' };
}
