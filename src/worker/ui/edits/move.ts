// Moving entries, by the menu or by a drop.
import { exists } from '../../../core/base/files';
import { titleOrEntryCount } from '../../../core/base/words';
import type { SectionChoice } from '../../../core/edits/choose-section';
import type { DestinationChoice } from '../../../core/edits/destinations';
import { blockEntryRef, findEntry, type Entry, type EntryRef } from '../../../core/edits/entry-ref';
import { planMoveEntries } from '../../../core/edits/move/move';
import {
  planMoveInstructions,
  planMoveToSkill,
  planReorderInstructions,
  skillPathForInstruction,
} from '../../../core/edits/move/move-instruction';
import type { IndexDropTarget } from '../../../core/edits/move/reorder';
import { skillNameProblem } from '../../../core/edits/move/skill';
import { slugOf } from '../../../core/edits/new-topic';
import type { FlaggedText } from '../../../core/edits/promote/flagged-text';
import { planPromoteAll } from '../../../core/edits/promote/promote-all';
import { titleOfBlock, unwrapTitleSection } from '../../../core/markdown/outline';
import type { Snapshot } from '../../../core/model/snapshot';
import { flattenIndexItems } from '../../../core/model/stores/index-items';
import { isPastCut, type Store } from '../../../core/model/stores/store';
import { Refusal } from '../../../core/plan/plan';
import { recentPromotions } from '../../../host/writing/journal';
import type { PickItem } from '../../../protocol/dialogs';
import { maskForPicker } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { askInSteps, BACK, pickStep, requireText, textStep } from '../pickers';
import type { DropTarget } from '../row';
import { pickDestination } from './pick-destination';
import { storePickItems } from './pick-store';
import { promoteEntries } from './promote';
import { currentFlaggedTexts } from './promotion-findings';
import { projectRootOf, requireTrust, runPlanAndNotify } from './run-plan';
import { offerToSave } from './unsaved';

type Choice = PickItem & { readonly drop?: DropTarget; readonly next?: 'before' | 'promote' };

const pathsOf = (refs: readonly EntryRef[]): string[] => refs.map(({ path }) => path);

/** An instruction stays as it is written, and a memory is promoted. */
function planInto(
  model: SnapshotModel,
  snapshot: Snapshot,
  refs: readonly EntryRef[],
  to: DestinationChoice,
  section?: SectionChoice,
  flagged?: readonly FlaggedText[],
) {
  return refs.some((ref) => findEntry(snapshot, ref).kind === 'instruction')
    ? planMoveInstructions(snapshot, refs, to, section)
    : planPromoteAll(
        snapshot,
        refs,
        { to, section, flagged },
        recentPromotions(snapshot.setup.machine, projectRootOf(model)),
      );
}

export async function moveEntriesTo(model: SnapshotModel, refs: readonly EntryRef[], onto: DropTarget): Promise<void> {
  const beside = onto.kind === 'instructions' ? onto.onto : undefined;
  const isBeside = (ref: EntryRef): boolean =>
    ref.kind === 'block' && ref.path === beside?.path && !/^#+ /.test(ref.text);
  if (beside && refs.every(isBeside)) {
    await runPlanAndNotify(model, (now) => planReorderInstructions(now, refs, beside));
  } else if (onto.kind === 'instructions') {
    // A topic that stays as the detail is read but not changed, so the plan alone wouldn't ask.
    if (!(await offerToSave(model.snapshot, pathsOf(refs)))) return;
    const isMemory = refs.some((ref) => findEntry(model.snapshot, ref).kind !== 'instruction');
    const flagged = isMemory ? await currentFlaggedTexts(model, refs) : [];
    await runPlanAndNotify(
      model,
      (now) => planInto(model, now, refs, onto.to, onto.section, flagged),
      ({ destination }) => destination.path,
    );
  } else if (refs.some((ref) => findEntry(model.snapshot, ref).kind === 'instruction')) {
    throw new Refusal(
      'An instruction moves to another instruction file. To make a memory of its text, select that and run New Memory.',
    );
  } else await runPlanAndNotify(model, (now) => planMoveEntries(now, refs, onto.storeDir, onto.place));
}

/** The sections of an index, or its other entries, as places. */
function placesIn(store: Store, kind: 'onto' | 'before', moving: readonly EntryRef[]): Choice[] {
  const { index, indexPath, dir: storeDir } = store;
  if (!index) return [];
  return flattenIndexItems(unwrapTitleSection(index.items, ({ block }) => block))
    .filter(({ block }) => (block.kind === 'section') === (kind === 'onto'))
    .flatMap((item) => {
      const topic = store.topics.get(item.listings[0]?.link.path ?? '');
      const ref: EntryRef = topic
        ? { kind: 'topic', path: topic.path, storeDir }
        : blockEntryRef(indexPath, index.outline, item.block);
      if (moving.some((one) => JSON.stringify(one) === JSON.stringify(ref))) return [];
      return {
        label: `${kind === 'onto' ? '$(list-tree) ' : ''}${maskForPicker(topic?.title ?? titleOfBlock(index.outline, item.block))}`,
        description: isPastCut(store, item) ? 'past the cut' : '',
        drop: { kind: 'store' as const, storeDir, place: { kind, ref } },
      };
    });
}

async function moveMemory(model: SnapshotModel, refs: readonly EntryRef[], store: Store, title: string): Promise<void> {
  const { snapshot } = model;
  const at = (place: IndexDropTarget): DropTarget => ({ kind: 'store', storeDir: store.dir, place });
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
      storePickItems(snapshot).flatMap((item) =>
        item.dir === store.dir ? [] : { ...item, drop: { kind: 'store', storeDir: item.dir } },
      ),
    ),
    ...group('instructions', [
      { label: '$(arrow-circle-up) Promote…', description: 'to CLAUDE.md or a rule', next: 'promote' },
    ]),
  ];
  for (;;) {
    let picked = await pickStep(title, 'Select where it goes', choices, false);
    if (typeof picked === 'object' && picked.next === 'promote') {
      await promoteEntries(model, refs);
      return;
    }
    if (typeof picked === 'object' && picked.next) {
      picked = await pickStep(title, 'Select the entry that it goes before', placesIn(store, 'before', refs));
    }
    if (picked !== BACK) return picked?.drop && moveEntriesTo(model, refs, picked.drop);
  }
}

async function moveToSkill(
  model: SnapshotModel,
  refs: readonly EntryRef[],
  first: Extract<Entry, { kind: 'instruction' }>,
  title: string,
): Promise<void> {
  const { snapshot } = model;
  const isTaken = (name: string): boolean =>
    exists(snapshot.setup.machine, skillPathForInstruction(snapshot, first, name));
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
    await runPlanAndNotify(
      model,
      (now) => planMoveToSkill(now, refs, skill),
      ({ path }) => path,
    );
  }
}

export async function askAndMoveEntries(model: SnapshotModel, refs: readonly EntryRef[]): Promise<void> {
  requireTrust();
  await model.searched();
  const snapshot = model.refresh();
  const entries = refs.map((ref) => findEntry(snapshot, ref));
  const [first] = entries;
  const title = `Move ${titleOrEntryCount(entries)}`;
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
  else if (to) await moveEntriesTo(model, refs, { kind: 'instructions', to });
}
