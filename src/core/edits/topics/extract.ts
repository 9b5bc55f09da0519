import { quotedTitle, quotedTitles } from '../../base/words';
import type { Snapshot } from '../../model/snapshot';
import {
  flattenIndexItems,
  hasTopicListings,
  partsWithoutListings,
  type IndexItem,
} from '../../model/stores/index-items';
import type { StoreIndex } from '../../model/stores/store';
import { Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { findEntry, type EntryRef } from '../entry-ref';
import { isWorthExtracting, titleForNewTopic } from '../fit/candidates';
import { createFitMoveApplier } from '../fit/moves';
import { oneLine, rewriteIndex } from '../index-lines';

/**
 * The notes that extracting an item moves. A section keeps its index lines, and also its heading, so that the new line
 * doesn't fall under the section before.
 */
function extractedNotes(item: IndexItem): IndexItem[] {
  if (item.block.kind !== 'section') return partsWithoutListings(item).filter((part) => part === item);
  return item.children.flatMap((child) =>
    child.block.kind === 'table' && hasTopicListings(child) ? [] : partsWithoutListings(child),
  );
}

/** Whether an item has enough notes to be worth extracting into a topic. */
export const isExtractable = (index: Pick<StoreIndex, 'outline'>, item: IndexItem): boolean =>
  item.block.kind !== 'row' && isWorthExtracting(index, extractedNotes(item));

/** Moves a note, or the notes of a section, into a new topic, and leaves one line that links to it. */
export function planExtractToTopic(
  snapshot: Snapshot,
  ref: EntryRef,
  typed?: string,
): Plan & { readonly path: string } {
  const { setup } = snapshot;
  const entry = findEntry(snapshot, ref);
  const items = entry.kind === 'note' ? extractedNotes(entry.item) : [];
  if (entry.kind !== 'note' || items.length === 0) throw new Refusal(`${quotedTitle(entry)} has no notes to extract.`);
  const { store, index, item } = entry;
  const title = oneLine(typed ?? '') || titleForNewTopic(index, item);
  const outcome = createFitMoveApplier(
    setup,
    store,
    index,
  )([{ kind: 'extract', items, into: { title, type: 'project' } }]);
  const topics = outcome.topics();
  const path = topics[0]?.path ?? '';
  const moved = new Set(flattenIndexItems(items));
  const mentioned = [...store.topics.values()].filter((topic) => topic.item && moved.has(topic.item));
  const plan = validatePlan(snapshot, {
    title: `Extract ${quotedTitle(entry)}`,
    summary: `Extracted ${quotedTitle(entry)} into ${setup.machine.paths.basename(path)}.`,
    changes: [...topics, rewriteIndex(setup, store, outcome.index)],
    intent: { moves: outcome.moved },
    remarks: mentioned.length > 0 ? [`The links to ${quotedTitles(mentioned)} went with it.`] : [],
  });
  return { ...plan, path };
}
