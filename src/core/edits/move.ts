import { indexPage, pagesOf } from '../pages';
import { storeName, type Snapshot } from '../snapshot';
import type { Store } from '../stores/store';
import { splice } from '../text';
import { entriesNamed } from '../words';
import { findEntry, storeAt, type Entry, type EntryRef } from './entry-ref';
import { addToIndex, lineFor, lineOfType, withIndex } from './index-lines';
import { indexTexts, joinedBlocks, linesWithNotes } from './index-texts';
import { freePath } from './new-topic';
import { Refusal, type Change, type Plan } from '../plan/plan';
import { withDefinitions } from './promoted-text';
import { prunedIndex } from './prune-index';
import { obstacleTo, relinkAll, relinkings, type Redirect } from './relink';
import { topicsUnder } from './remove-from-store';
import { lineAt, planReorder, type IndexPlace } from './reorder';
import { reviewed } from '../plan/validate';
import { requireNoSecret, storeSharing } from './sharing';
import { inOneStep, snapshotAfter } from '../plan/steps';
import { editablePage, movedTopic, renaming } from './topic-file';

/** Links between what moves and what stays become plain text, since each store is read alone. */
function planTransfer(snapshot: Snapshot, from: Store, to: Store, entries: readonly Entry[], place?: IndexPlace): Plan {
  const { setup } = snapshot;
  const { machine } = setup;
  const { paths } = machine;
  const notes = new Set(entries.flatMap((entry) => (entry.kind === 'note' ? entry.item : [])));
  const chosen = entries.flatMap((entry) => (entry.kind === 'topic' ? entry.path : []));
  const leaving = new Set([...chosen, ...topicsUnder(from, notes).map(({ path }) => path)]);
  for (const item of linesWithNotes(from, leaving)) notes.add(item);
  const pages = [...leaving]
    .flatMap((path) => from.topics.get(path) ?? [])
    .map((one) => editablePage(setup, from, one, 'move'));
  const taken = new Set<string>();
  const moves = new Map(
    pages.map(({ path }) => {
      const folder = paths.join(to.dir, paths.relative(from.dir, paths.dirname(path)));
      return [path, freePath(setup, to, paths.basename(path, paths.extname(path)), taken, folder)];
    }),
  );

  let cut = 0;
  const outward: Redirect = ({ kind, path = '', target }) => {
    const moved = moves.get(path);
    if (moved === undefined) return from.topics.has(path) || path === from.indexPath ? 'plain' : undefined;
    const isStem = target.replace(/\.md$/i, '') === paths.basename(moved, '.md');
    return kind === 'wiki' && isStem ? undefined : moved;
  };
  const arrivals = pages.map((page) => {
    const path = moves.get(page.path) ?? '';
    const splices = relinkings(machine, page, outward, path);
    cut += splices.filter((one) => page.source[one.from] === '[').length;
    const name = page.topic.name;
    const isTaken = name !== undefined && to.resolve({ kind: 'wiki', target: name }, to.indexPath) !== undefined;
    const text = splice(page.source, [
      ...splices,
      ...(isTaken ? renaming(page.source, paths.basename(path, '.md')) : []),
    ]);
    return { page, path, text };
  });

  const index = indexPage(from);
  const obstacle = index && obstacleTo(setup, index);
  if (obstacle) throw new Refusal(`Can't edit ${setup.label(from.indexPath)}: ${obstacle}.`);
  const lines = joinedBlocks([
    ...(from.index && index
      ? indexTexts(from.index, leaving, notes, relinkings(machine, index, outward, to.indexPath))
      : []),
    ...arrivals
      .filter(({ page }) => !page.topic.listing)
      .map(({ page: { topic }, path }) => lineFor(setup, to, { ...topic, path })),
  ]);
  const hasSection = [...notes].some(({ block }) => block.kind === 'section');
  const line = place
    ? lineAt(snapshot, to, place, { hasSection })
    : hasSection
      ? undefined
      : lineOfType(to, pages[0]?.topic.type);
  const added = addToIndex(setup, to, withDefinitions(lines, index?.source ?? ''), line);

  const remaining: Change[] = from.index ? [withIndex(setup, from, prunedIndex(from, from.index, leaving, notes))] : [];
  const others = pagesOf(snapshotAfter(snapshot, [added, ...remaining])).filter(({ path }) => !leaving.has(path));
  const inward = relinkAll(
    setup,
    others,
    ({ store }) =>
      ({ path = '' }) =>
        moves.has(path) && store?.dir === from.dir ? 'plain' : moves.get(path),
  );
  cut += inward.changes.filter(({ role }) => role === 'links').length;

  const [only] = entries;
  const what = entriesNamed(entries);
  const everything = [lines, ...arrivals.map(({ text }) => text)].join('\n');
  const sharing = storeSharing(setup, to.indexPath, everything, (text) =>
    requireNoSecret('move', only ?? { title: '' }, text),
  );
  const name = snapshot.stores.flatMap((one) => (one.store === to ? storeName(one) : [])).join();
  return reviewed(
    snapshot,
    {
      title: `Move ${what}`,
      summary: `Moved ${what} to ${name}.`,
      changes: [
        ...arrivals.flatMap(({ page, path, text }) => movedTopic(setup, page, path, text)),
        ...inOneStep([added, ...remaining], inward.changes),
      ],
      questions: [...sharing, ...inward.stuck],
      remarks: cut > 0 ? ['Links between the two stores are now plain text.'] : [],
    },
    [...moves].flat(),
  );
}

/** Moves topics and notes of one store to a place in its own index, or in another store's. */
export function planMove(snapshot: Snapshot, refs: readonly EntryRef[], storeDir: string, place?: IndexPlace): Plan {
  const to = storeAt(snapshot, storeDir);
  const entries = refs.map((ref) => findEntry(snapshot, ref));
  const [from, ...others] = new Set(entries.map((entry) => (entry.kind === 'instruction' ? undefined : entry.store)));
  if (!from || others.length > 0) throw new Refusal('Select topics and notes of one store to move together.');
  return from === to
    ? planReorder(snapshot, to, entries, place ?? 'top')
    : planTransfer(snapshot, from, to, entries, place);
}
