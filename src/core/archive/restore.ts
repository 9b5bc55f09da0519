import { storeAt } from '../edits/entry-ref';
import { addToIndex, endOf, insertion, lineFor, oneLine, withIndex } from '../edits/index-lines';
import { mergedIndex } from '../edits/merge-index';
import { appendix } from '../edits/appendix';
import { freePath } from '../edits/new-topic';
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
} from '../plan/plan';
import { closed, tidy } from '../edits/promoted-text';
import { reviewed } from '../plan/validate';
import { inOneStep, snapshotAfter } from '../plan/steps';
import { renaming } from '../edits/topic-file';
import { contentAsText } from '../plan/diff';
import { allBlocks, sectionAround } from '../markdown/blocks';
import { asDestination } from '../markdown/links';
import { dedented, isEntry, outlineOf, titleOf, type Outline } from '../markdown/outline';
import type { Snapshot } from '../snapshot';
import { allItems, indexItems } from '../stores/index-items';
import type { Store } from '../stores/store';
import { splice, spliceWithin } from '../text';
import { entriesNamed } from '../words';
import { archiveEntry, type ArchiveEntry, type Origin } from './entries';

/** A file with text put back under the heading that it had, as near to its old line as that allows. */
function putBack(outline: Outline, { section, line = Infinity }: Origin, text: string): string {
  const level = /^#+(?= )/.exec(text)?.[0].length;
  const home = allBlocks(outline.blocks)
    .filter((block) => block.kind === 'section' && titleOf(outline, block) === section)
    .sort((a, b) => Math.abs(a.start - line) - Math.abs(b.start - line))[0];
  if (section !== undefined && !home && !level) {
    return splice(outline.source, [insertion(outline, endOf(outline), `## ${section}\n${text}`)]);
  }
  const inside = (home?.children ?? outline.blocks).filter(isEntry);
  // A heading takes over whatever follows it, so it only goes before another or after all.
  const siblings = inside.filter(({ kind }) => (kind === 'section') === Boolean(level));
  const next = siblings.find(({ start }) => start >= line - 1);
  const earliest = (next && siblings[siblings.indexOf(next) - 1]?.end) ?? (level ? undefined : home?.ownEnd);
  const end = level ? (home?.end ?? Infinity) : (siblings.at(-1)?.end ?? home?.ownEnd ?? inside[0]?.start ?? Infinity);
  const at = next ? Math.min(next.start, Math.max(line - 1, earliest ?? next.start)) : end;
  return splice(outline.source, [insertion(outline, Math.min(at, endOf(outline)), text)]);
}

/** A topic's own share of the index lines that it had, linking to `path`. */
function ownLines({ setup: { machine } }: Snapshot, store: Store, origin: Origin, path: string): string | undefined {
  const { paths } = machine;
  const source = dedented(origin.indexLines?.[0] ?? '');
  const resolve: Parameters<typeof indexItems>[1] = (link) =>
    link.kind === 'wiki' ? origin.path : paths.resolve(origin.store ?? '', link.target);
  const [item] = indexItems(outlineOf(source), resolve);
  const own = item?.listings.find(({ link }) => link.path === origin.path);
  if (!item || !own) return undefined;
  const relative = paths.slashed(paths.relative(store.dir, path));
  const target = own.link.kind === 'wiki' ? paths.basename(path, '.md') : asDestination(relative);
  const relink = path === origin.path ? [] : [{ ...own.link.at, text: target }];
  // Items that were nested under it stayed in the index.
  return item.listings.length > 1
    ? `- ${spliceWithin(source, own, relink)}`
    : spliceWithin(source, { from: 0, to: own.to }, relink);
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

  const isListed = allItems(store.index?.items ?? []).some(({ listings }) =>
    listings.some(({ link }) => link.path === path),
  );
  if (isListed || !origin.indexLines?.length) return [change];
  const topic = { title: origin.title, path, description: undefined };
  const line = ownLines(snapshot, store, origin, path) ?? lineFor(setup, store, topic);
  return [
    change,
    store.index
      ? withIndex(setup, store, putBack(store.index.outline, origin, line), 'destination')
      : addToIndex(setup, store, line, undefined, [path]),
  ];
}

/** Whether a text stands in a file again. The same line under another heading speaks of something else. */
function holds(outline: Outline, { section }: Origin, text: string): boolean {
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
  if (file && holds(outlineOf(file.text), origin, text)) return [];
  const topic = store?.topics.get(path);
  if (file && topic) {
    return [
      {
        ...rewrite(setup, path, 'destination', file, file.text + appendix(file.text, topic.content?.body ?? '', text)),
        keepsAge: true,
      },
    ];
  }
  // A line of a topic that has gone since becomes a note.
  if (store && (!file || path !== store.indexPath)) return [addToIndex(setup, store, text)];
  return [rewrite(setup, path, 'destination', file, putBack(outlineOf(file?.text ?? ''), origin, text))];
}

const TURNS = ['index', 'note', 'instruction', 'topic'];

/** Takes entries out of the archive and puts them back where they came from. A topic whose name is taken gets another. */
export function planRestore(snapshot: Snapshot, files: readonly string[]): Plan & { readonly path: string } {
  const { machine, label } = snapshot.setup;
  const inOrder = (a: ArchiveEntry, b: ArchiveEntry): number =>
    TURNS.indexOf(a.origin.kind) - TURNS.indexOf(b.origin.kind) || (a.origin.line ?? 0) - (b.origin.line ?? 0);
  const entries = files.map((file) => archiveEntry(machine, file)).sort(inOrder);
  let [changes, now]: [Change[], Snapshot] = [[], snapshot];
  const remarks: string[] = [];
  for (const { file, record, origin } of entries) {
    const content = contentAt(machine, file);
    if (content.kind !== 'file') throw new Refusal(`${label(file)} is no longer in the archive.`);
    if (!origin.path) {
      throw new Refusal(
        `${label(record)} is missing or damaged, so its place is unknown. Open the entry and copy its text.`,
      );
    }
    const own = (origin.kind === 'topic' ? restoreTopic : restoreText)(now, origin, content);
    if (own.length === 0) remarks.push(`${entriesNamed([origin])} was there already.`);
    const spent = [file, record].map((path): Change => ({
      path,
      role: 'archive',
      before: contentAt(machine, path),
      after: ABSENT,
    }));
    changes = inOneStep(changes, own, spent);
    // A topic that returns to its own name changes nothing that the next entry is placed by.
    const isTwin = entries.some((other) => other.file !== file && other.origin.path === origin.path);
    if (isTwin || own.some(({ role }) => role !== 'topic')) {
      now = snapshotAfter(
        snapshot,
        changes.filter(({ role }) => role !== 'archive'),
      );
    }
  }
  const what = entriesNamed(entries.map(({ origin }) => origin));
  const places = entries.map(({ origin }) => origin.path);
  const plan = reviewed(
    snapshot,
    { title: `Restore ${what}`, summary: `Restored ${what}.`, changes, questions: [], remarks },
    [],
    places,
  );
  return { ...plan, path: changes.find(({ role }) => role !== 'archive')?.path ?? places[0] ?? '' };
}
