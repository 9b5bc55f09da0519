// Moving entries, by the menu or by a drop.
import { exists } from '../../../core/base/files';
import { entriesNamed } from '../../../core/base/words';
import type { SectionChoice } from '../../../core/edits/choose-section';
import type { Target } from '../../../core/edits/destinations';
import { blockRef, findEntry, type Entry, type EntryRef } from '../../../core/edits/entry-ref';
import { planMove } from '../../../core/edits/move/move';
import {
  planMoveInstructions,
  planMoveToSkill,
  planReorderInstructions,
  skillFor,
} from '../../../core/edits/move/move-instruction';
import type { IndexPlace } from '../../../core/edits/move/reorder';
import { skillNameProblem } from '../../../core/edits/move/skill';
import { slugOf } from '../../../core/edits/new-topic';
import { planPromoteAll } from '../../../core/edits/promote/promote';
import { titleOf, withoutTitle } from '../../../core/markdown/outline';
import type { Snapshot } from '../../../core/model/snapshot';
import { allItems } from '../../../core/model/stores/index-items';
import { isPastCut, type Store } from '../../../core/model/stores/store';
import { Refusal } from '../../../core/plan/plan';
import { recentPromotions } from '../../../host/writing/journal';
import type { PickItem } from '../../../protocol/dialogs';
import { forPicker } from '../../services/messages';
import type { Model } from '../../services/model';
import { askInSteps, BACK, pickStep, requireText, textStep } from '../pickers';
import type { Drop } from '../row';
import { pickDestination } from './pick-destination';
import { storeItems } from './pick-store';
import { carryOut, projectOf, requireTrust } from './run-plan';
import { saveFirst } from './unsaved';

type Choice = PickItem & { readonly drop?: Drop; readonly next?: 'before' | 'promote' };

const pathsOf = (refs: readonly EntryRef[]): string[] => refs.map(({ path }) => path);

/** An instruction stays as it is written, and a memory is promoted. */
function planInto(model: Model, snapshot: Snapshot, refs: readonly EntryRef[], to: Target, section?: SectionChoice) {
  return refs.some((ref) => findEntry(snapshot, ref).kind === 'instruction')
    ? planMoveInstructions(snapshot, refs, to, section)
    : planPromoteAll(snapshot, refs, { to, section }, recentPromotions(snapshot.setup.machine, projectOf(model)));
}

export async function moveTo(model: Model, refs: readonly EntryRef[], onto: Drop): Promise<void> {
  const beside = onto.kind === 'instructions' ? onto.onto : undefined;
  const isBeside = (ref: EntryRef): boolean =>
    ref.kind === 'block' && ref.path === beside?.path && !/^#+ /.test(ref.text);
  if (beside && refs.every(isBeside)) await carryOut(model, (now) => planReorderInstructions(now, refs, beside));
  else if (onto.kind === 'instructions') {
    // A topic that stays as the detail is read but not changed, so the plan alone wouldn't ask.
    if (!(await saveFirst(model.snapshot, pathsOf(refs)))) return;
    await carryOut(
      model,
      (now) => planInto(model, now, refs, onto.to, onto.section),
      ({ destination }) => destination.path,
    );
  } else if (refs.some((ref) => findEntry(model.snapshot, ref).kind === 'instruction')) {
    throw new Refusal(
      'An instruction moves to another instruction file. To make a memory of its text, select that and run New Memory.',
    );
  } else await carryOut(model, (now) => planMove(now, refs, onto.storeDir, onto.place));
}

/** Promotes entries to one place, each with its default text. */
export async function promoteAll(model: Model, refs: readonly EntryRef[]): Promise<void> {
  await model.searched();
  if (!(await saveFirst(model.snapshot, pathsOf(refs)))) return;
  const snapshot = model.refresh();
  const title = `Promote ${entriesNamed(refs.map((ref) => findEntry(snapshot, ref)))}`;
  const to = await pickDestination(snapshot, title, refs, (target) => planInto(model, snapshot, refs, target));
  if (to) await moveTo(model, refs, { kind: 'instructions', to });
}

/** The sections of an index, or its other entries, as places. */
function placesIn(store: Store, kind: 'onto' | 'before', moving: readonly EntryRef[]): Choice[] {
  const { index, indexPath, dir: storeDir } = store;
  if (!index) return [];
  return allItems(withoutTitle(index.items, ({ block }) => block))
    .filter(({ block }) => (block.kind === 'section') === (kind === 'onto'))
    .flatMap((item) => {
      const topic = store.topics.get(item.listings[0]?.link.path ?? '');
      const ref: EntryRef = topic
        ? { kind: 'topic', path: topic.path, storeDir }
        : blockRef(indexPath, index.outline, item.block);
      if (moving.some((one) => JSON.stringify(one) === JSON.stringify(ref))) return [];
      return {
        label: `${kind === 'onto' ? '$(list-tree) ' : ''}${forPicker(topic?.title ?? titleOf(index.outline, item.block))}`,
        description: isPastCut(store, item) ? 'past the cut' : '',
        drop: { kind: 'store' as const, storeDir, place: { kind, ref } },
      };
    });
}

async function moveMemory(model: Model, refs: readonly EntryRef[], store: Store, title: string): Promise<void> {
  const { snapshot } = model;
  const at = (place: IndexPlace): Drop => ({ kind: 'store', storeDir: store.dir, place });
  const group = (label: string, items: readonly Choice[]): Choice[] =>
    items.length > 0 ? [{ label, isSeparator: true }, ...items] : [];
  const choices = [
    ...group('in the index', [
      { label: '$(arrow-up) To the top', description: 'the cut takes from the end', drop: at('top') },
      { label: '$(arrow-down) To the end', drop: at('end') },
      { label: '$(insert) Before another entry…', next: 'before' },
    ]),
    ...group('sections', placesIn(store, 'onto', refs)),
    ...group(
      'stores',
      storeItems(snapshot).flatMap((item) =>
        item.dir === store.dir ? [] : { ...item, drop: { kind: 'store', storeDir: item.dir } },
      ),
    ),
    ...group('instructions', [
      { label: '$(arrow-circle-up) Promote…', description: 'to CLAUDE.md or a rule', next: 'promote' },
    ]),
  ];
  for (;;) {
    let picked = await pickStep(title, 'Select where it goes', choices, false);
    if (typeof picked === 'object' && picked.next === 'promote') return promoteAll(model, refs);
    if (typeof picked === 'object' && picked.next) {
      picked = await pickStep(title, 'Select the entry that it goes before', placesIn(store, 'before', refs));
    }
    if (picked !== BACK) return picked?.drop && moveTo(model, refs, picked.drop);
  }
}

async function moveToSkill(
  model: Model,
  refs: readonly EntryRef[],
  first: Extract<Entry, { kind: 'instruction' }>,
  title: string,
): Promise<void> {
  const { snapshot } = model;
  const isTaken = (name: string): boolean => exists(snapshot.setup.machine, skillFor(snapshot, first, name));
  const skill = await askInSteps({ name: slugOf(first.title.replace(/[^\w ]/g, ' '), 30), description: '' }, [
    [
      'name',
      ({ name: value }) =>
        textStep(
          title,
          {
            prompt: 'Name the skill.',
            value,
            problemWith: (name) => skillNameProblem(name) ?? (isTaken(name) ? 'That skill exists.' : undefined),
          },
          false,
        ),
    ],
    [
      'description',
      ({ description: value }) =>
        textStep(title, {
          prompt: 'Say when Claude should use it, such as "Use when releasing". Only this loads at start.',
          value,
          problemWith: requireText,
        }),
    ],
  ]);
  if (skill) {
    await carryOut(
      model,
      (now) => planMoveToSkill(now, refs, skill),
      ({ path }) => path,
    );
  }
}

export async function move(model: Model, refs: readonly EntryRef[]): Promise<void> {
  requireTrust();
  await model.searched();
  const snapshot = model.refresh();
  const entries = refs.map((ref) => findEntry(snapshot, ref));
  const [first] = entries;
  const title = `Move ${entriesNamed(entries)}`;
  if (first?.kind !== 'instruction') return first && moveMemory(model, refs, first.store, title);
  const skill = {
    label: '$(tools) New skill…',
    detail: 'Only its description loads at start, and the rest when it is used',
    other: 'skill' as const,
  };
  const to = await pickDestination(snapshot, title, refs, (target) => planInto(model, snapshot, refs, target), {
    extra: skill,
    from: first.file.path,
  });
  if (to === 'skill') await moveToSkill(model, refs, first, title);
  else if (to) await moveTo(model, refs, { kind: 'instructions', to });
}
