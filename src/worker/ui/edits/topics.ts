// The questions behind Rename, Change Type, Change Index Text, Merge and Extract.
import { count, quotedTitle, titleOrEntryCount } from '../../../core/base/words';
import { findEntry, requireOpenStore, type EntryRef } from '../../../core/edits/entry-ref';
import { titleForNewTopic } from '../../../core/edits/fit/candidates';
import { topicToEdit } from '../../../core/edits/topic-file';
import { planChangeTopicType, planEditIndexText } from '../../../core/edits/topics/change-topic';
import { planExtractToTopic } from '../../../core/edits/topics/extract';
import { planMergeTopics } from '../../../core/edits/topics/merge-topics';
import { parseRenameInput, planRenameTopic } from '../../../core/edits/topics/rename';
import { topicTypesIn } from '../../../core/features/language/completions';
import type { Snapshot } from '../../../core/model/snapshot';
import type { Topic } from '../../../core/model/stores/store';
import { Refusal } from '../../../core/plan/plan';
import { maskSecrets } from '../../../core/secrets/secrets';
import { editor } from '../../services/editor';
import { maskForPicker } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { askText, pickMany, pickStep, requireText, type StepAnswer } from '../pickers';
import { runPlanAndNotify } from './run-plan';
import { offerToSave } from './unsaved';

export async function pickTopicType(
  snapshot: Snapshot,
  title: string,
  current?: string,
  canGoBack = false,
): Promise<StepAnswer<string>> {
  const items = topicTypesIn(snapshot).map(([type, about]) => ({
    type,
    label: maskForPicker(type),
    description: [about, type === current && '(current)'].filter(Boolean).join(' '),
  }));
  const picked = await pickStep(title, 'Select the type', items, canGoBack);
  return typeof picked === 'object' ? picked.type : picked;
}

export async function renameTopic(model: SnapshotModel, ref: EntryRef, given?: string): Promise<void> {
  const snapshot = model.refresh();
  const page = topicToEdit(snapshot, ref, 'rename');
  const typed =
    given ??
    (await askText(`Rename ${quotedTitle(page.topic)}`, {
      prompt: 'Enter a title, or a file name that ends in .md. Every link follows.',
      value: page.topic.title,
      problemWith: (text) => parseRenameInput(snapshot, page, text).problem,
      hint: (text) =>
        `The file becomes ${snapshot.setup.machine.paths.basename(parseRenameInput(snapshot, page, text).path)}, and every link follows.`,
    }));
  const plan =
    typed !== undefined &&
    typed !== page.topic.title &&
    (await runPlanAndNotify(model, (now) => planRenameTopic(now, ref, typed)));
  if (plan) await editor.replaceTabs([ref.path], plan.path);
}

export async function changeTopicType(model: SnapshotModel, refs: readonly EntryRef[]): Promise<void> {
  const topics = refs.map((ref) => topicToEdit(model.snapshot, ref, 'change').topic);
  const type = await pickTopicType(
    model.snapshot,
    `Change the type of ${titleOrEntryCount(topics)}`,
    topics.length === 1 ? topics[0]?.type : undefined,
  );
  if (typeof type === 'string') await runPlanAndNotify(model, (now) => planChangeTopicType(now, refs, type));
}

export async function editIndexText(model: SnapshotModel, ref: EntryRef): Promise<void> {
  if (ref.kind !== 'topic') return;
  if (!(await offerToSave(model.snapshot, [ref.path, requireOpenStore(model.snapshot, ref.storeDir).indexPath]))) {
    return;
  }
  const entry = findEntry(model.refresh(), ref);
  if (entry.kind !== 'topic') return;
  const value = entry.listing?.indexText ?? entry.topic?.description ?? '';
  if (maskSecrets(value) !== value) throw new Refusal('That text holds what looks like a secret. Redact it first.');
  const text = await askText(`${entry.listing ? 'Change the index text of' : 'List'} ${quotedTitle(entry)}`, {
    prompt: 'Enter the text after its link. Claude reads it at every start, and goes by it to open the topic.',
    value,
    hint: (typed) => `${count(typed.length, 'character')}. Claude reads this at every start.`,
  });
  if (text !== undefined) await runPlanAndNotify(model, (now) => planEditIndexText(now, ref, text));
}

const topicItem = (topic: Topic, storeDir: string) => ({
  label: maskForPicker(topic.title),
  description: maskForPicker(topic.description ?? ''),
  ref: { kind: 'topic', path: topic.path, storeDir } as const,
});

/** With one topic, asks for those that join it. With several, asks which one stays. */
export async function mergeTopics(model: SnapshotModel, refs: readonly EntryRef[]): Promise<void> {
  const pages = refs.map((ref) => topicToEdit(model.snapshot, ref, 'merge'));
  const [first] = pages;
  if (!first) return;
  const { store, topic } = first;
  let order: EntryRef[];
  if (pages.length === 1) {
    const others = [...store.topics.values()]
      .filter((other) => other !== topic)
      .map((other) => topicItem(other, store.dir));
    const title = maskForPicker(`Merge into ${quotedTitle(topic)}`);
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
    (await runPlanAndNotify(
      model,
      (now) => planMergeTopics(now, order),
      ({ path }) => path,
    ));
  if (plan) {
    await editor.replaceTabs(
      order.map(({ path }) => path),
      plan.path,
    );
  }
}

export async function extractToTopic(model: SnapshotModel, ref: EntryRef): Promise<void> {
  const entry = findEntry(model.refresh(), ref);
  if (entry.kind !== 'note') return;
  const title = await askText(`Extract ${quotedTitle(entry)}`, {
    prompt: 'Enter a title for the new topic. One line stays in the index.',
    value: titleForNewTopic(entry.index, entry.item),
    problemWith: requireText,
  });
  if (title !== undefined) {
    await runPlanAndNotify(
      model,
      (now) => planExtractToTopic(now, ref, title),
      ({ path }) => path,
    );
  }
}
