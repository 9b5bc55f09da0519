// Taking topics and text out of memory and into the archive, as pruning, promoting and reverting do.
import { NOT_UTF8_MESSAGE } from '../../base/files';
import type { Span } from '../../base/text';
import { spanOfBlock } from '../../markdown/outline';
import { isSpanCovered, mergeOverlappingSpans } from '../../markdown/spans';
import type { ArchiveOrigin } from '../../model/archived-entries';
import type { MemoryPage } from '../../model/page';
import { referenceAsPlainText, TO_PLAIN_TEXT } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { flattenIndexItems } from '../../model/stores/index-items';
import type { Store } from '../../model/stores/store';
import type { EditIntent } from '../../plan/intent';
import { Refusal, type FileChange } from '../../plan/plan';
import { topicListsOf, unlistTopicsEdits, type TopicList } from '../listings';
import {
  changesFromPageEdits,
  partsRemovedBy,
  relinkEverywhere,
  type PageEdit,
  type RelinkedPage,
} from '../page-edits';
import {
  addToArchiveChanges,
  archiveTopicFile,
  indexLineOriginFinder,
  removedLinkRecord,
  textsToArchive,
  type EntryToArchive,
} from './archive';

/** Some text of a page. */
export interface PageSpan {
  readonly page: MemoryPage;
  readonly span: Span;
  readonly title?: string;
  readonly isPartOfLine?: boolean;
}

/** The topics and the pieces of text that are to be archived. */
export interface ArchiveSelection {
  /** By store. For an index line whose file is gone, the path is where its link leads. */
  readonly topics: ReadonlyMap<Store, ReadonlySet<string>>;
  readonly pieces: readonly PageSpan[];
}

/** The changes that archive a selection, and the intent that they are validated against. */
export interface ArchiveResult {
  /** Includes the new files in the archive. */
  readonly changes: readonly FileChange[];
  readonly intent: Required<Pick<EditIntent, 'removes' | 'alsoRemoves'>>;
}

/** Refuses a store whose index can't be read, since an edit couldn't tell which lines belong to a topic. */
export function requireReadableIndex({ setup }: Snapshot, { index, indexPath, problems }: Store): void {
  if (index?.utf8 === false) throw new Refusal(`Can't edit ${setup.label(indexPath)}: ${NOT_UTF8_MESSAGE}.`);
  const trouble = index ? undefined : problems.find(({ path }) => path === indexPath);
  if (trouble) throw new Refusal(`Can't edit ${setup.label(indexPath)}. ${trouble.message}`);
}

const editFor = ({ page, span, isPartOfLine }: PageSpan): PageEdit =>
  isPartOfLine ? { page, cuts: [{ ...span, text: '' }] } : { page, removed: [span] };

/** The pieces that no other holds, each once. */
function outermostPieces(pieces: readonly PageSpan[]): PageSpan[] {
  const ends = new Map<string, number>();
  const outermost: PageSpan[] = [];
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
function danglingLines(store: Store, [list]: readonly TopicList[], paths: ReadonlySet<string>): PageSpan[] {
  if (list?.page.kind !== 'index') return [];
  return flattenIndexItems(list.items).flatMap(({ block, listings }) =>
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
  relinked: readonly RelinkedPage[],
  edits: readonly PageEdit[],
): Map<string, ArchiveOrigin['links'] & object> {
  const byTopic = new Map<string, ArchiveOrigin['links'] & object>();
  for (const { page, links } of relinked) {
    const gone = mergeOverlappingSpans(
      partsRemovedBy(edits.filter((edit) => edit.page.path === page.path)).flatMap(({ span }) => span ?? []),
    );
    for (const [at, { reference }] of links.entries()) {
      if (reference.kind === 'definition' || isSpanCovered(reference, gone)) continue;
      const between = { from: links[at - 1]?.reference.to ?? 0, to: links[at + 1]?.reference.from ?? Infinity };
      const record = removedLinkRecord(page, reference, referenceAsPlainText(reference), between);
      const topicPath = reference.path ?? '';
      const records = byTopic.get(topicPath) ?? [];
      records.push(record);
      byTopic.set(topicPath, records);
    }
  }
  return byTopic;
}

/** Archives what was picked. A topic takes its index lines with it, and other references to it become plain text. */
export function moveToArchive(snapshot: Snapshot, picked: ArchiveSelection): ArchiveResult {
  const { setup } = snapshot;
  const stores = [...picked.topics].filter(([, paths]) => paths.size > 0);
  for (const [store] of stores) requireReadableIndex(snapshot, store);
  const listed = stores.map(([store, paths]) => ({ store, paths, lists: topicListsOf(store, paths) }));
  const gone = new Set(stores.flatMap(([{ topics }, paths]) => [...paths].filter((path) => topics.has(path))));
  const lineEdits = listed.flatMap(({ store, lists, paths }) => unlistTopicsEdits(store, lists, paths));

  const picks = outermostPieces(picked.pieces.filter(({ page }) => !gone.has(page.path)));
  const edits = [...lineEdits, ...picks.map(editFor)];
  const toPlain = ({ path = '' }) => (gone.has(path) ? TO_PLAIN_TEXT : undefined);
  const relinked =
    gone.size > 0 ? relinkEverywhere(snapshot, ({ path }) => (gone.has(path) ? undefined : toPlain)) : [];
  const changes = changesFromPageEdits(setup, [...edits, ...relinked]);

  const links = removedLinksByTopic(relinked, edits);
  const topics = listed.flatMap(({ store, lists, paths }) => {
    const placeOf = indexLineOriginFinder(lists);
    return [...paths]
      .flatMap((path) => store.topics.get(path) ?? [])
      .map((topic) => archiveTopicFile(setup, store, topic, { ...placeOf(topic.path), links: links.get(topic.path) }));
  });
  // A piece within the line of a topic that goes is no entry of its own.
  const lines = new Map(lineEdits.map(({ page, removed = [] }) => [page.path, mergeOverlappingSpans(removed)]));
  const pieces = outermostPieces([
    ...picks.filter(({ page, span }) => !isSpanCovered(span, lines.get(page.path) ?? [])),
    ...listed.flatMap(({ store, lists, paths }) => danglingLines(store, lists, paths)),
  ]);
  const archived: EntryToArchive[] = [...topics.map((one) => one.archived), ...textsToArchive(pieces)];
  return {
    changes: [...addToArchiveChanges(snapshot, archived), ...changes, ...topics.map(({ change }) => change)],
    intent: {
      removes: [...[...gone].map((path) => ({ path })), ...pieces.map(({ page: { path }, span }) => ({ path, span }))],
      alsoRemoves: partsRemovedBy(lineEdits),
    },
  };
}
