// Changing what a topic is filed as: its type, and the text of its index line.
import { splice, withoutBom } from '../../base/text';
import { count, quoted } from '../../base/words';
import { readFrontmatter } from '../../markdown/frontmatter';
import { withField } from '../../markdown/set-field';
import type { Snapshot } from '../../model/snapshot';
import { allItems, HOOK_DASH } from '../../model/stores/index-items';
import type { Part } from '../../plan/intent';
import { Refusal, type Change, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { findEntry, type EntryRef } from '../entry-ref';
import { correction } from '../excerpt';
import { addToIndex, asHook, lineFor, lineOfType, withIndex } from '../index-lines';
import { hookIn } from '../listings';
import { requireNoSecret } from '../sharing';
import { topicToEdit } from '../topic-file';

/** A `---` line and the first key after it. */
const FRONTMATTER_START = /^---\s*\n[\w-]+:/;

/** Sets the `type` in the frontmatter of some topics. Refuses if one's frontmatter is broken. */
export function planChangeType(snapshot: Snapshot, refs: readonly EntryRef[], type: string): Plan {
  const pages = refs.map((ref) => topicToEdit(snapshot, ref, 'change'));
  const changes = pages.map(({ path, source, bodyLine }) => {
    const text = withField(source, 'type', type);
    const { fields } = readFrontmatter(text);
    const isUnclosed = bodyLine === 0 && FRONTMATTER_START.test(withoutBom(source));
    if (isUnclosed || !(fields.get('metadata.type') ?? fields.get('type'))?.startsWith(type)) {
      throw new Refusal(`Can't change the type of ${snapshot.setup.label(path)}. Repair its frontmatter first.`);
    }
    return correction(snapshot, path, { text: source, utf8: true }, text);
  });
  const what = pages[0] && pages.length === 1 ? quoted(pages[0].topic) : count(pages.length, 'topic');
  return validatePlan(snapshot, {
    title: `Change the type of ${what}`,
    summary: `Changed the type of ${what} to ${type}.`,
    changes,
    intent: {},
  });
}

/** Replaces what follows a topic's link in the index. A topic without an index line gets one. */
export function planIndexText(snapshot: Snapshot, ref: EntryRef, typed: string): Plan {
  const { setup } = snapshot;
  const entry = findEntry(snapshot, ref);
  if (entry.kind !== 'topic') throw new Refusal(`${quoted(entry)} is not a topic.`);
  const { store, topic, listing } = entry;
  const hook = asHook(typed);
  requireNoSecret(snapshot, 'change', entry, hook);
  const planWith = (summary: string, change: Change, rewords: Part[] = []): Plan =>
    validatePlan(snapshot, {
      title: `Change the index text of ${quoted(entry)}`,
      summary,
      changes: [change],
      intent: { rewords },
    });

  if (!listing && topic) {
    const line = lineFor(setup, store, { ...topic, description: undefined }) + (hook && ` — ${hook}`);
    return planWith(
      `Listed ${quoted(entry)}.`,
      addToIndex(setup, store, line, lineOfType(store, topic.type), [topic.path]),
    );
  }
  const source = store.index?.outline.source ?? '';
  const item = allItems(store.index?.items ?? []).find(({ listings }) => listings.some((one) => one === listing));
  if (!listing || !item) throw new Refusal(`${quoted(entry)} is no longer in the index.`);
  const { hookAt, link } = listing;
  const hasCell = item.block.kind === 'row' && source.slice(link.to, hookAt.from).includes('|');
  const dash = hasCell ? '' : (HOOK_DASH.exec(source.slice(hookAt.from, hookAt.to))?.[0] ?? ' — ');
  const text = hook && dash + hookIn(item, hook);
  const after = hook === listing.hook ? source : splice(source, [{ ...hookAt, text }]);
  const reworded = { path: store.indexPath, span: hookAt };
  return planWith(`Changed the index text of ${quoted(entry)}.`, withIndex(setup, store, after), [reworded]);
}
