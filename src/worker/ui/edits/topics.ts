// The questions behind Rename, Change Type, Change Index Text, Merge and Extract.
import { count, entriesNamed, quoted } from '../../../core/base/words';
import { findEntry, storeAt, type EntryRef } from '../../../core/edits/entry-ref';
import { titleFor } from '../../../core/edits/fit/candidates';
import { topicToEdit } from '../../../core/edits/topic-file';
import { planChangeType, planIndexText } from '../../../core/edits/topics/change-topic';
import { planExtract } from '../../../core/edits/topics/extract';
import { planMerge } from '../../../core/edits/topics/merge-topics';
import { planRename, renaming } from '../../../core/edits/topics/rename';
import { typesIn } from '../../../core/features/language/completions';
import type { Snapshot } from '../../../core/model/snapshot';
import type { Topic } from '../../../core/model/stores/store';
import { Refusal } from '../../../core/plan/plan';
import { masked } from '../../../core/secrets/secrets';
import { editor } from '../../services/editor';
import { forPicker } from '../../services/messages';
import type { Model } from '../../services/model';
import { askText, pickMany, pickStep, requireText, type Answer } from '../pickers';
import { carryOut } from './run-plan';
import { saveFirst } from './unsaved';

export async function pickType(
  snapshot: Snapshot,
  title: string,
  current?: string,
  canGoBack = false,
): Promise<Answer<string>> {
  const items = typesIn(snapshot).map(([type, about]) => ({
    type,
    label: forPicker(type),
    description: [about, type === current && '(current)'].filter(Boolean).join(' '),
  }));
  const picked = await pickStep(title, 'Select the type', items, canGoBack);
  return typeof picked === 'object' ? picked.type : picked;
}

export async function rename(model: Model, ref: EntryRef, given?: string): Promise<void> {
  const snapshot = model.refresh();
  const page = topicToEdit(snapshot, ref, 'rename');
  const typed =
    given ??
    (await askText(`Rename ${quoted(page.topic)}`, {
      prompt: 'Enter a title, or a file name that ends in .md. Every link follows.',
      value: page.topic.title,
      problemWith: (text) => renaming(snapshot, page, text).problem,
      hint: (text) =>
        `The file becomes ${snapshot.setup.machine.paths.basename(renaming(snapshot, page, text).path)}, and every link follows.`,
    }));
  const plan =
    typed !== undefined && typed !== page.topic.title && (await carryOut(model, (now) => planRename(now, ref, typed)));
  if (plan) await editor.replaceTabs([ref.path], plan.path);
}

export async function changeType(model: Model, refs: readonly EntryRef[]): Promise<void> {
  const topics = refs.map((ref) => topicToEdit(model.snapshot, ref, 'change').topic);
  const type = await pickType(
    model.snapshot,
    `Change the type of ${entriesNamed(topics)}`,
    topics.length === 1 ? topics[0]?.type : undefined,
  );
  if (typeof type === 'string') await carryOut(model, (now) => planChangeType(now, refs, type));
}

export async function editIndexText(model: Model, ref: EntryRef): Promise<void> {
  if (ref.kind !== 'topic') return;
  if (!(await saveFirst(model.snapshot, [ref.path, storeAt(model.snapshot, ref.storeDir).indexPath]))) return;
  const entry = findEntry(model.refresh(), ref);
  if (entry.kind !== 'topic') return;
  const value = entry.listing?.hook ?? entry.topic?.description ?? '';
  if (masked(value) !== value) throw new Refusal('That text holds what looks like a secret. Redact it first.');
  const text = await askText(`${entry.listing ? 'Change the index text of' : 'List'} ${quoted(entry)}`, {
    prompt: 'Enter the text after its link. Claude reads it at every start, and goes by it to open the topic.',
    value,
    hint: (typed) => `${count(typed.length, 'character')}. Claude reads this at every start.`,
  });
  if (text !== undefined) await carryOut(model, (now) => planIndexText(now, ref, text));
}

const topicItem = (topic: Topic, storeDir: string) => ({
  label: forPicker(topic.title),
  description: forPicker(topic.description ?? ''),
  ref: { kind: 'topic', path: topic.path, storeDir } as const,
});

/** With one topic, asks for those that join it. With several, asks which one stays. */
export async function merge(model: Model, refs: readonly EntryRef[]): Promise<void> {
  const pages = refs.map((ref) => topicToEdit(model.snapshot, ref, 'merge'));
  const [first] = pages;
  if (!first) return;
  const { store, topic } = first;
  let order: EntryRef[];
  if (pages.length === 1) {
    const others = [...store.topics.values()]
      .filter((other) => other !== topic)
      .map((other) => topicItem(other, store.dir));
    const title = forPicker(`Merge into ${quoted(topic)}`);
    const picked = await pickMany({ title, placeholder: 'Select the topics to add to it', items: others });
    order = [...refs, ...(picked ?? []).map(({ ref }) => ref)];
  } else {
    const items = pages.map((page) => topicItem(page.topic, page.store.dir));
    const picked = await pickStep(
      `Merge ${count(pages.length, 'topic')}`,
      'Select the one that stays and takes the others',
      items,
      false,
    );
    order = typeof picked === 'object' ? [picked.ref, ...refs] : [];
  }
  const plan =
    order.length > 1 &&
    (await carryOut(
      model,
      (now) => planMerge(now, order),
      ({ path }) => path,
    ));
  if (plan) {
    await editor.replaceTabs(
      order.map(({ path }) => path),
      plan.path,
    );
  }
}

export async function extract(model: Model, ref: EntryRef): Promise<void> {
  const entry = findEntry(model.refresh(), ref);
  if (entry.kind !== 'note') return;
  const title = await askText(`Extract ${quoted(entry)}`, {
    prompt: 'Enter a title for the new topic. One line stays in the index.',
    value: titleFor(entry.index, entry.item),
    problemWith: requireText,
  });
  if (title !== undefined) {
    await carryOut(
      model,
      (now) => planExtract(now, ref, title),
      ({ path }) => path,
    );
  }
}
