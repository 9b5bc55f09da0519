// Changing what a topic is filed as: its type, and the text of its index line.
import { applySplices, withoutBom } from '../../base/text';
import { count, quotedTitle } from '../../base/words';
import { readFrontmatter } from '../../markdown/frontmatter';
import { setFrontmatterField } from '../../markdown/set-field';
import type { Snapshot } from '../../model/snapshot';
import { flattenIndexItems, INDEX_TEXT_SEPARATOR } from '../../model/stores/index-items';
import type { FilePart } from '../../plan/intent';
import { Refusal, type FileChange, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { findEntry, type EntryRef } from '../entry-ref';
import { rewriteKeepingTopicAge } from '../excerpt';
import { addToIndex, escapeIndexText, indexLineForTopic, insertionLineForType, rewriteIndex } from '../index-lines';
import { escapeIndexTextForItem } from '../listings';
import { requireNoSecret } from '../sharing';
import { topicToEdit } from '../topic-file';

/** A `---` line and the first key after it. */
const FRONTMATTER_START = /^---\s*\n[\w-]+:/;

/** Sets the `type` in the frontmatter of some topics. Refuses if one's frontmatter is broken. */
export function planChangeTopicType(snapshot: Snapshot, refs: readonly EntryRef[], type: string): Plan {
  const pages = refs.map((ref) => topicToEdit(snapshot, ref, 'change'));
  const changes = pages.map(({ path, source, bodyLine }) => {
    const text = setFrontmatterField(source, 'type', type);
    const { fields } = readFrontmatter(text);
    const isUnclosed = bodyLine === 0 && FRONTMATTER_START.test(withoutBom(source));
    if (isUnclosed || !(fields.get('metadata.type') ?? fields.get('type'))?.startsWith(type)) {
      throw new Refusal(`Can't change the type of ${snapshot.setup.label(path)}. Repair its frontmatter first.`);
    }
    return rewriteKeepingTopicAge(snapshot, path, { text: source, utf8: true }, text);
  });
  const what = pages[0] && pages.length === 1 ? quotedTitle(pages[0].topic) : count(pages.length, 'topic');
  return validatePlan(snapshot, {
    title: `Change the type of ${what}`,
    summary: `Changed the type of ${what} to ${type}.`,
    changes,
    intent: {},
  });
}

/** Replaces what follows a topic's link in the index. A topic without an index line gets one. */
export function planEditIndexText(snapshot: Snapshot, ref: EntryRef, typed: string): Plan {
  const { setup } = snapshot;
  const entry = findEntry(snapshot, ref);
  if (entry.kind !== 'topic') throw new Refusal(`${quotedTitle(entry)} is not a topic.`);
  const { store, topic, listing } = entry;
  const indexText = escapeIndexText(typed);
  requireNoSecret(snapshot, 'change', entry, indexText);
  const planWith = (summary: string, change: FileChange, rewords: FilePart[] = []): Plan =>
    validatePlan(snapshot, {
      title: `Change the index text of ${quotedTitle(entry)}`,
      summary,
      changes: [change],
      intent: { rewords },
    });

  if (!listing && topic) {
    const line =
      indexLineForTopic(setup, store, { ...topic, description: undefined }) + (indexText && ` — ${indexText}`);
    return planWith(
      `Listed ${quotedTitle(entry)}.`,
      addToIndex(setup, store, line, insertionLineForType(store, topic.type), [topic.path]),
    );
  }
  const source = store.index?.outline.source ?? '';
  const item = flattenIndexItems(store.index?.items ?? []).find(({ listings }) =>
    listings.some((one) => one === listing),
  );
  if (!listing || !item) throw new Refusal(`${quotedTitle(entry)} is no longer in the index.`);
  const { indexTextAt, link } = listing;
  const hasCell = item.block.kind === 'row' && source.slice(link.to, indexTextAt.from).includes('|');
  const dash = hasCell ? '' : (INDEX_TEXT_SEPARATOR.exec(source.slice(indexTextAt.from, indexTextAt.to))?.[0] ?? ' — ');
  const text = indexText && dash + escapeIndexTextForItem(item, indexText);
  const after = indexText === listing.indexText ? source : applySplices(source, [{ ...indexTextAt, text }]);
  const reworded = { path: store.indexPath, span: indexTextAt };
  return planWith(`Changed the index text of ${quotedTitle(entry)}.`, rewriteIndex(setup, store, after), [reworded]);
}
