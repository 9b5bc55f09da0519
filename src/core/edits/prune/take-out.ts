// Taking topics and text out of memory and into the archive, as pruning, promoting and reverting do.
import { NOT_UTF8 } from '../../base/files';
import type { Span } from '../../base/text';
import { spanOfBlock } from '../../markdown/outline';
import { isCovered, joinedSpans } from '../../markdown/spans';
import type { Origin } from '../../model/archived-entries';
import type { Page } from '../../model/page';
import { PLAIN, plainTextOf } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { allItems } from '../../model/stores/index-items';
import type { Store } from '../../model/stores/store';
import type { Intent } from '../../plan/intent';
import { Refusal, type Change } from '../../plan/plan';
import { listingEdits, listsOf, type List } from '../listings';
import { pageChanges, partsOf, relinkEverywhere, type PageEdit, type Relinked } from '../page-edits';
import { archiveChanges, archivedTexts, linePlaces, removeTopic, unlinkedAt, type Archived } from './archive';

/** Some text of a page. */
export interface Piece {
  readonly page: Page;
  readonly span: Span;
  readonly title?: string;
  readonly isPartOfLine?: boolean;
}

/** The topics and the pieces of text that are to be archived. */
export interface Picked {
  /** By store. For an index line whose file is gone, the path is where its link leads. */
  readonly topics: ReadonlyMap<Store, ReadonlySet<string>>;
  readonly pieces: readonly Piece[];
}

/** The changes that archive a selection, and the intent that they are validated against. */
export interface TakenOut {
  /** Includes the new files in the archive. */
  readonly changes: readonly Change[];
  readonly intent: Required<Pick<Intent, 'removes' | 'alsoRemoves'>>;
}

export const NOTHING_TAKEN: TakenOut = { changes: [], intent: { removes: [], alsoRemoves: [] } };

/** Refuses a store whose index can't be read, since an edit couldn't tell which lines belong to a topic. */
export function requireReadableIndex({ setup }: Snapshot, { index, indexPath, problems }: Store): void {
  if (index?.utf8 === false) throw new Refusal(`Can't edit ${setup.label(indexPath)}: ${NOT_UTF8}.`);
  const trouble = index ? undefined : problems.find(({ path }) => path === indexPath);
  if (trouble) throw new Refusal(`Can't edit ${setup.label(indexPath)}. ${trouble.message}`);
}

const editFor = ({ page, span, isPartOfLine }: Piece): PageEdit =>
  isPartOfLine ? { page, cuts: [{ ...span, text: '' }] } : { page, removed: [span] };

/** The pieces that no other holds, each once. */
function outermostPieces(pieces: readonly Piece[]): Piece[] {
  const ends = new Map<string, number>();
  const outermost: Piece[] = [];
  for (const piece of pieces.toSorted((a, b) => a.span.from - b.span.from || b.span.to - a.span.to)) {
    const { page, span } = piece;
    if (span.to <= (ends.get(page.path) ?? -1)) continue;
    ends.set(page.path, span.to);
    outermost.push(piece);
  }
  return outermost;
}

/**
 * The index lines for those `paths` that have no topic file. Such a line is the whole entry, so it is archived as text.
 */
function danglingLines(store: Store, [list]: readonly List[], paths: ReadonlySet<string>): Piece[] {
  if (list?.page.kind !== 'index') return [];
  return allItems(list.items).flatMap(({ block, listings }) =>
    listings
      .filter(({ link }) => paths.has(link.path) && !store.topics.has(link.path))
      .map((listing) => ({
        page: list.page,
        span: listings.length > 1 ? listing : spanOfBlock(list.outline, block, block.ownEnd),
      })),
  );
}

/** For each topic, the links to it that became plain text and stayed, so that restoring it can bring them back. */
function removedLinksByTopic(
  relinked: readonly Relinked[],
  edits: readonly PageEdit[],
): Map<string, Origin['links'] & object> {
  const byTopic = new Map<string, Origin['links'] & object>();
  for (const { page, links } of relinked) {
    const gone = joinedSpans(
      partsOf(edits.filter((edit) => edit.page.path === page.path)).flatMap(({ span }) => span ?? []),
    );
    for (const [at, { reference }] of links.entries()) {
      if (reference.kind === 'definition' || isCovered(reference, gone)) continue;
      const between = { from: links[at - 1]?.reference.to ?? 0, to: links[at + 1]?.reference.from ?? Infinity };
      const record = unlinkedAt(page, reference, plainTextOf(reference), between);
      const topicPath = reference.path ?? '';
      const records = byTopic.get(topicPath) ?? [];
      records.push(record);
      byTopic.set(topicPath, records);
    }
  }
  return byTopic;
}

/** Archives what was picked. A topic takes its index lines with it, and other references to it become plain text. */
export function takeOut(snapshot: Snapshot, picked: Picked): TakenOut {
  const { setup } = snapshot;
  const stores = [...picked.topics].filter(([, paths]) => paths.size > 0);
  for (const [store] of stores) requireReadableIndex(snapshot, store);
  const listed = stores.map(([store, paths]) => ({ store, paths, lists: listsOf(store, paths) }));
  const gone = new Set(stores.flatMap(([{ topics }, paths]) => [...paths].filter((path) => topics.has(path))));
  const lineEdits = listed.flatMap(({ store, lists, paths }) => listingEdits(store, lists, paths));

  const picks = outermostPieces(picked.pieces.filter(({ page }) => !gone.has(page.path)));
  const edits = [...lineEdits, ...picks.map(editFor)];
  const toPlain = ({ path = '' }) => (gone.has(path) ? PLAIN : undefined);
  const relinked =
    gone.size > 0 ? relinkEverywhere(snapshot, ({ path }) => (gone.has(path) ? undefined : toPlain)) : [];
  const changes = pageChanges(setup, [...edits, ...relinked]);

  const links = removedLinksByTopic(relinked, edits);
  const topics = listed.flatMap(({ store, lists, paths }) => {
    const placeOf = linePlaces(lists);
    return [...paths]
      .flatMap((path) => store.topics.get(path) ?? [])
      .map((topic) => removeTopic(setup, store, topic, { ...placeOf(topic.path), links: links.get(topic.path) }));
  });
  // A piece within the line of a topic that goes is no entry of its own.
  const lines = new Map(lineEdits.map(({ page, removed = [] }) => [page.path, joinedSpans(removed)]));
  const pieces = outermostPieces([
    ...picks.filter(({ page, span }) => !isCovered(span, lines.get(page.path) ?? [])),
    ...listed.flatMap(({ store, lists, paths }) => danglingLines(store, lists, paths)),
  ]);
  const archived: Archived[] = [...topics.map((one) => one.archived), ...archivedTexts(pieces)];
  return {
    changes: [...archiveChanges(snapshot, archived), ...changes, ...topics.map(({ change }) => change)],
    intent: {
      removes: [...[...gone].map((path) => ({ path })), ...pieces.map(({ page: { path }, span }) => ({ path, span }))],
      alsoRemoves: partsOf(lineEdits),
    },
  };
}
