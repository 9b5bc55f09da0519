import { titleOrEntryCount } from '../../../core/base/words';
import type { DestinationChoice } from '../../../core/edits/destinations';
import { findEntry, type EntryRef } from '../../../core/edits/entry-ref';
import type { PromotePlan } from '../../../core/edits/promote/promote';
import { planPromoteAll, type PromoteAllRequest } from '../../../core/edits/promote/promote-all';
import { promotionSourceOf } from '../../../core/edits/promote/promotion-source';
import type { Snapshot } from '../../../core/model/snapshot';
import { changesToUserFiles } from '../../../core/plan/diff';
import { Refusal } from '../../../core/plan/plan';
import { maskedExcerpt } from '../../../core/secrets/secrets';
import { recentPromotions } from '../../../host/writing/journal';
import type { PickItem } from '../../../protocol/dialogs';
import { maskForPicker, showFailure } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { pauseForDiff } from '../diffs';
import { BACK, pickStep, type StepAnswer } from '../pickers';
import {
  describeAudienceAndCost,
  destinationFileLabel,
  pickDestination,
  projectNameIfAmbiguous,
} from './pick-destination';
import { pickSection, pickText } from './promote';
import { currentFlaggedTexts } from './promotion-findings';
import { projectRootOf, runPlanAndNotify } from './run-plan';
import { offerToSave } from './unsaved';

type Option = PickItem & { readonly action?: 'promote' | 'section' | 'diff'; readonly ref?: EntryRef };

/** What the user has chosen so far. An entry that isn't in `texts` has its default text. */
interface Choices extends PromoteAllRequest {
  readonly texts: ReadonlyMap<EntryRef, string>;
}

function textOf(snapshot: Snapshot, ref: EntryRef, { texts }: Choices): string {
  return texts.get(ref) ?? promotionSourceOf(snapshot, findEntry(snapshot, ref)).wordings[0]?.text ?? '';
}

function summary(snapshot: Snapshot, refs: readonly EntryRef[], choices: Choices, plan: PromotePlan): Option[] {
  const file = destinationFileLabel(snapshot, plan, projectNameIfAmbiguous(snapshot, refs));
  const section = maskForPicker(plan.promotion.section ?? 'end of the file');
  return [
    { action: 'promote', label: `$(check) Promote to ${file}`, detail: describeAudienceAndCost(plan) },
    { label: 'texts', isSeparator: true },
    ...refs.map((ref) => ({
      ref,
      label: `$(edit) ${maskForPicker(findEntry(snapshot, ref).title)}`,
      detail: maskForPicker(maskedExcerpt(textOf(snapshot, ref, choices), 200)),
    })),
    { label: 'options', isSeparator: true },
    { action: 'section', label: '$(list-tree) Section', description: section },
    { action: 'diff', label: '$(diff) Show diff' },
  ];
}

/** Asks where some entries go, shows the text of each for the user to change, and promotes them as one step. */
export async function promoteEntries(model: SnapshotModel, refs: readonly EntryRef[]): Promise<void> {
  await model.searched();
  const files = refs.map(({ path }) => path);
  if (!(await offerToSave(model.snapshot, files))) return;
  const snapshot = model.refresh();
  const title = `Promote ${titleOrEntryCount(refs.map((ref) => findEntry(snapshot, ref)))}`;
  const earlier = recentPromotions(snapshot.setup.machine, projectRootOf(model));
  function planFor({ texts, ...request }: Choices, now = snapshot): PromotePlan {
    const entries = refs.map((ref) => ({ ref, text: texts.get(ref) }));
    return planPromoteAll(now, entries, request, earlier);
  }

  // A rewording stays when the user goes back to choose another destination.
  let texts: Choices['texts'] = new Map();

  async function askForChange({ action, ref }: Option, choices: Choices): Promise<StepAnswer<Choices>> {
    if (action === 'section') {
      const section = await pickSection(snapshot, title, choices.to);
      return typeof section === 'object' ? { ...choices, section } : section;
    }
    if (!ref) return BACK;
    const source = promotionSourceOf(snapshot, findEntry(snapshot, ref));
    const text = await pickText(title, source, textOf(snapshot, ref, choices));
    return typeof text === 'string' ? { ...choices, texts: new Map(texts).set(ref, text) } : text;
  }

  async function confirmOptions(to: DestinationChoice): Promise<StepAnswer<Choices>> {
    for (let choices: Choices = { to, texts }, plan = planFor(choices); ;) {
      const picked = await pickStep(title, 'Promote them, or change how first', summary(snapshot, refs, choices, plan));
      if (typeof picked !== 'object') return picked;
      if (picked.action === 'promote') return choices;
      if (picked.action === 'diff') await pauseForDiff(title, changesToUserFiles(plan));
      const next = await askForChange(picked, choices);
      if (next === undefined) return undefined;
      if (next === BACK) continue;
      try {
        plan = planFor(next);
        choices = next;
        texts = next.texts;
      } catch (error) {
        // A choice that can't work is dropped, and the others are kept.
        if (!(error instanceof Refusal)) throw error;
        showFailure(error);
      }
    }
  }

  async function choose(): Promise<Choices | undefined> {
    const to = await pickDestination(snapshot, title, refs, (target) => planFor({ to: target, texts }));
    const choices = to && (await confirmOptions(to));
    return choices === BACK ? choose() : choices;
  }

  const choices = await choose();
  if (!choices || !(await offerToSave(model.snapshot, files))) return;
  const flagged = await currentFlaggedTexts(model, refs);
  await runPlanAndNotify(
    model,
    (now) => planFor({ ...choices, flagged }, now),
    ({ destination }) => destination.path,
  );
}
