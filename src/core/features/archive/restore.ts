import { exists } from '../../base/files';
import { applySplices, sliceWithSplices } from '../../base/text';
import { titleOrEntryCount } from '../../base/words';
import { requireOpenStore } from '../../edits/entry-ref';
import { addToIndex, indexLineForTopic, oneLine, rewriteIndex } from '../../edits/index-lines';
import { mergeIndexText } from '../../edits/move/merge-index';
import { unusedTopicPath } from '../../edits/new-topic';
import { closeOpenBlock, trimAndNormalizeText } from '../../edits/promoted-text';
import { nameFieldSplices } from '../../edits/topic-file';
import { sectionAround } from '../../markdown/blocks';
import { readFrontmatter } from '../../markdown/frontmatter';
import type { Link } from '../../markdown/links';
import { dedented, outlineOf, spanOfBlock, titleOfBlock, type Outline } from '../../markdown/outline';
import { readArchiveEntry, type ArchiveEntry, type ArchiveOrigin } from '../../model/archived-entries';
import { parseTopicAsIndex } from '../../model/reach';
import { formatReferenceTarget } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { flattenIndexItems, parseIndexItems } from '../../model/stores/index-items';
import type { Store } from '../../model/stores/store';
import { contentAsText } from '../../plan/diff';
import {
  contentAt,
  NO_FILE,
  readFileToEdit,
  Refusal,
  sameContent,
  textContent,
  textFileChange,
  type FileChange,
  type FileContent,
  type Plan,
} from '../../plan/plan';
import { snapshotAfter, squashChanges } from '../../plan/steps';
import { validatePlan } from '../../plan/validate';
import { reinsertArchivedText } from './reinsert-text';
import { restoreRemovedLinks } from './restore-links';

/** A topic's own part of the first index line that it had, with its link leading from the file `list` to `path`. */
function ownLines(
  { setup: { machine } }: Snapshot,
  origin: ArchiveOrigin,
  path: string,
  list: string,
): string | undefined {
  const { paths } = machine;
  const source = dedented(origin.indexLines?.[0] ?? '');
  const folder = origin.listedIn === undefined ? (origin.store ?? '') : paths.dirname(origin.listedIn);
  const isOwn = ({ kind, target }: Link): boolean =>
    kind === 'wiki' ||
    paths.resolve(folder, target) === origin.path ||
    paths.basename(target) === paths.basename(origin.path);
  const outline = outlineOf(source);
  const items = flattenIndexItems(
    parseIndexItems(outline, (link) => (isOwn(link) ? origin.path : paths.resolve(folder, link.target))),
  );
  const item = items.find(({ listings }) => listings.some(({ link }) => link.path === origin.path));
  const own = item?.listings.find(({ link }) => link.path === origin.path);
  if (!item || !own) return undefined;
  const isRight =
    path === origin.path && (own.link.kind === 'wiki' || paths.resolve(paths.dirname(list), own.link.target) === path);
  const relink = isRight ? [] : [{ ...own.link.at, text: formatReferenceTarget(machine, own.link, list, path) }];
  if (item.listings.length > 1) return `- ${sliceWithSplices(source, own, relink)}`;
  // Items that were nested under it stayed in the index.
  return sliceWithSplices(source, { from: 0, to: spanOfBlock(outline, item.block, item.block.ownEnd).to }, relink);
}

/** Gives a topic its line back, in the list that had it or else in the index. */
function restoreIndexLine(snapshot: Snapshot, store: Store, origin: ArchiveOrigin, path: string): FileChange[] {
  const { setup } = snapshot;
  const list = store.topics.get(origin.listedIn ?? '');
  const items = list ? parseTopicAsIndex(store, list).items : (store.index?.items ?? []);
  const isListed = flattenIndexItems(items).some(({ listings }) => listings.some(({ link }) => link.path === path));
  if (isListed || !origin.indexLines?.length) return [];
  const topic = { title: origin.title, path, description: undefined };
  const line =
    ownLines(snapshot, origin, path, list?.path ?? store.indexPath) ?? indexLineForTopic(setup, store, topic);
  if (list?.content) {
    const text = reinsertArchivedText(parseTopicAsIndex(store, list).outline, origin, line);
    return [{ ...textFileChange(setup, list.path, 'destination', list.content, text), keepsAge: true }];
  }
  if (!store.index) return [addToIndex(setup, store, line, undefined, [path])];
  return [rewriteIndex(setup, store, reinsertArchivedText(store.index.outline, origin, line), 'destination')];
}

function restoreTopic(snapshot: Snapshot, origin: ArchiveOrigin, content: FileContent): FileChange[] {
  const { setup } = snapshot;
  const { paths, disk } = setup.machine;
  const store = requireOpenStore(snapshot, origin.store ?? '');
  const wanted = paths.join(store.dir, paths.relative(origin.store ?? '', origin.path));
  const own = (path: string): string => paths.join(disk.realPath(paths.dirname(path)), paths.basename(path));
  const kept: FileContent =
    origin.linkTarget !== undefined &&
    disk.stat(paths.resolve(paths.dirname(wanted), origin.linkTarget)).kind === 'file'
      ? { kind: 'link', target: origin.linkTarget }
      : content;
  const now = contentAt(setup.machine, own(wanted));
  const isTaken = now.kind !== 'absent' && !sameContent(now, kept);
  const path = isTaken
    ? unusedTopicPath(setup, store, paths.basename(wanted, '.md'), new Set(), paths.dirname(wanted))
    : wanted;
  const text = contentAsText(content);
  const after =
    isTaken && sameContent(textContent(text), kept)
      ? textContent(applySplices(text, nameFieldSplices(text, paths.basename(path, '.md'))))
      : kept;
  const modified = Date.parse(origin.modified ?? '');
  const stamp = Number.isNaN(modified) ? undefined : { mode: origin.mode ?? 0o644, modified };
  const change: FileChange = { path: own(path), role: 'topic', before: isTaken ? NO_FILE : now, after, stamp };
  return [change, ...restoreIndexLine(snapshot, store, origin, path)];
}

/**
 * Whether a file has the text already, under the same heading. The same line under another heading means something
 * else.
 */
function containsText(outline: Outline, { section }: ArchiveOrigin, text: string): boolean {
  const wanted = text.split('\n').map(oneLine);
  const lines = outline.lines.map(oneLine);
  return lines.some((_, start) => {
    if (!wanted.every((line, at) => lines[start + at] === line)) return false;
    const around = sectionAround(outline.blocks, start);
    return section === undefined || (around !== undefined && titleOfBlock(outline, around) === section);
  });
}

function restoreText(snapshot: Snapshot, origin: ArchiveOrigin, content: FileContent): FileChange[] {
  const { setup } = snapshot;
  const store = origin.store === undefined ? undefined : requireOpenStore(snapshot, origin.store);
  if (origin.kind === 'index' && store) {
    const whole: FileChange = {
      path: setup.machine.disk.realPath(store.indexPath),
      role: 'destination',
      before: NO_FILE,
      after: content,
    };
    return [
      store.index
        ? rewriteIndex(setup, store, mergeIndexText(store, contentAsText(content), store.resolve), 'destination')
        : whole,
    ];
  }
  const text = closeOpenBlock(trimAndNormalizeText(contentAsText(content)));
  const path = store
    ? setup.machine.paths.join(store.dir, setup.machine.paths.relative(origin.store ?? '', origin.path))
    : origin.path;
  const file = readFileToEdit(setup, path);
  if (file && containsText(outlineOf(file.text), origin, text)) return [];
  if (file && store?.topics.has(path)) {
    const restored = reinsertArchivedText(outlineOf(file.text, readFrontmatter(file.text).bodyLine), origin, text);
    return [{ ...textFileChange(setup, path, 'destination', file, restored), keepsAge: true }];
  }
  // A line of a topic that has gone since becomes a note.
  if (store && (!file || path !== store.indexPath)) return [addToIndex(setup, store, text)];
  return [
    textFileChange(setup, path, 'destination', file, reinsertArchivedText(outlineOf(file?.text ?? ''), origin, text)),
  ];
}

const RESTORE_ORDER = ['index', 'note', 'instruction', 'topic'];

/** Entries of one file return from its top down, so that each finds those that it stood after. */
function byRestoreOrder({ origin: a }: ArchiveEntry, { origin: b }: ArchiveEntry): number {
  const sentencesBefore = ({ sentences }: ArchiveOrigin): number => sentences?.before.length ?? 0;
  return (
    RESTORE_ORDER.indexOf(a.kind) - RESTORE_ORDER.indexOf(b.kind) ||
    (a.line ?? 0) - (b.line ?? 0) ||
    sentencesBefore(a) - sentencesBefore(b)
  );
}

/** Takes entries out of the archive and puts them back where they came from. A topic whose name is taken gets another. */
export function planRestoreFromArchive(snapshot: Snapshot, files: readonly string[]): Plan & { readonly path: string } {
  const { machine, label } = snapshot.setup;
  const entries = files.map((file) => readArchiveEntry(machine, file)).sort(byRestoreOrder);
  let changes: FileChange[] = [];
  let now = snapshot;
  const remarks: string[] = [];
  const arrivals: ArchiveOrigin[] = [];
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
    if (own.length === 0) remarks.push(`${titleOrEntryCount([origin])} was there already.`);
    const leavingArchive = [file, record].map((path): FileChange => ({
      path,
      role: 'archive',
      before: contentAt(machine, path),
      after: NO_FILE,
    }));
    changes = squashChanges(changes, own, leavingArchive);
    // A topic that returns to its own name changes nothing that the next entry is placed by.
    const isTwin = entries.some((other) => other.file !== file && other.origin.path === origin.path);
    if (isTwin || own.some(({ role }) => role !== 'topic')) {
      now = snapshotAfter(
        snapshot,
        changes.filter(({ role }) => role !== 'archive'),
      );
    }
  }
  const revived = restoreRemovedLinks(snapshotAfter(snapshot, changes), arrivals);
  const what = titleOrEntryCount(entries.map(({ origin }) => origin));
  const places = entries.map(({ origin }) => origin.path);
  const goneFolders = entries.flatMap(({ origin: { project, path } }) =>
    project !== undefined && machine.paths.within(path, project) && !exists(machine, project) ? project : [],
  );
  const plan = validatePlan(snapshot, {
    title: `Restore ${what}`,
    summary: `Restored ${what}.`,
    changes: squashChanges(changes, revived.changes),
    intent: { names: places, putsBack: true, rewords: restoreRemovedLinks(snapshot, arrivals).rewords },
    questions: goneFolders.map((folder) => ({ kind: 'folder-gone', folder: label(folder) })),
    remarks,
  });
  return { ...plan, path: changes.find(({ role }) => role !== 'archive')?.path ?? places[0] ?? '' };
}
