import { count, joinWithDots, titleOrEntryCount } from '../../../core/base/words';
import type { DestinationChoice } from '../../../core/edits/destinations';
import { findEntry, type EntryRef } from '../../../core/edits/entry-ref';
import type { PromotePlan } from '../../../core/edits/promote/promote';
import { planPromoteAll } from '../../../core/edits/promote/promote-all';
import { promotionSourceOf, type PromotionSource } from '../../../core/edits/promote/promotion-source';
import {
  copiesWithExtraText,
  isApprovedForArchive,
  planPromoteCrossProjectFact,
  textCommonToCopies,
  type CopyWithExtraText,
  type PromoteFactRequest,
} from '../../../core/features/projects/promote-fact';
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
import { pickSection, pickText, WORDINGS } from './promote-steps';
import { currentFlaggedTexts } from './promotion-findings';
import { projectRootOf, requireTrust, runPlanAndNotify } from './run-plan';
import { offerToSave, unsavedAmong } from './unsaved';

/** An entry that is being promoted, as it was when the user began. */
interface Selected {
  readonly ref: EntryRef;
  readonly title: string;
  readonly source: PromotionSource;
}

/** What the user has chosen so far. An entry that isn't in `texts` has its default text. */
interface Choices extends Omit<PromoteFactRequest, 'ref' | 'text'> {
  readonly texts: ReadonlyMap<EntryRef, string>;
}

type Option = PickItem & {
  readonly action?: 'promote' | 'section' | 'topic' | 'diff';
  /** The entry whose text selecting it changes. */
  readonly entry?: Selected;
  /** The copy that selecting it archives or keeps. */
  readonly copy?: CopyWithExtraText;
};

const textOf = ({ ref, source }: Selected, texts: Choices['texts']): string =>
  texts.get(ref) ?? source.wordings[0]?.text ?? '';

const requestFor = (entry: Selected, { texts, ...choices }: Choices): PromoteFactRequest => ({
  ...choices,
  ref: entry.ref,
  text: textOf(entry, texts),
});

const copyOption = (choices: Choices, copy: CopyWithExtraText): Option => ({
  copy,
  label: `$(note) ${maskForPicker(copy.title)}`,
  description: maskForPicker(
    joinWithDots(
      copy.project,
      isApprovedForArchive(choices, copy) ? 'goes to the archive · select to keep' : 'stays · select to archive',
    ),
  ),
  detail: maskForPicker(maskedExcerpt(copy.extra, 400)),
});

const textOption = (entry: Selected, { texts }: Choices): Option => ({
  entry,
  label: `$(edit) ${maskForPicker(entry.title)}`,
  detail: maskForPicker(maskedExcerpt(textOf(entry, texts), 200)),
});

/** Only a single entry says which of its wordings it has, and lets the user choose what becomes of its topic. */
function optionsOfOne(entry: Selected, choices: Choices, { promotion }: PromotePlan): Option[] {
  const { wordings, isSection, hasTopics } = entry.source;
  const wording = wordings.find(({ text }) => text === textOf(entry, choices.texts));
  const description = wording ? WORDINGS[wording.kind].toLowerCase() : 'reworded';
  const topic: Option = {
    action: 'topic',
    label: `$(archive) ${isSection ? 'Topics' : 'Topic'}`,
    description: promotion.kept ? 'stays in memory · select to archive' : 'goes to the archive · select to keep',
  };
  return [
    { ...textOption(entry, choices), label: '$(edit) Text', description },
    ...(hasTopics && !choices.copies ? [topic] : []),
  ];
}

const onlyOneOf = (entries: readonly Selected[]): Selected | undefined => (entries.length > 1 ? undefined : entries[0]);

function summary(snapshot: Snapshot, entries: readonly Selected[], choices: Choices, plan: PromotePlan): Option[] {
  const only = onlyOneOf(entries);
  const fuller = only && choices.copies ? copiesWithExtraText(snapshot, requestFor(only, choices)) : [];
  const staying = fuller.filter((copy) => copy.ref !== only?.ref && !isApprovedForArchive(choices, copy));
  const pruned = (choices.copies?.length ?? 0) - staying.length;
  const refs = entries.map(({ ref }) => ref);
  const section = plan.promotion.section ?? 'end of the file';
  return [
    {
      action: 'promote',
      label: `$(check) Promote to ${destinationFileLabel(snapshot, plan, projectNameIfAmbiguous(snapshot, refs))}`,
      detail: joinWithDots(describeAudienceAndCost(plan), pruned > 0 && `prunes ${count(pruned, 'copy', 'copies')}`),
    },
    { label: only ? 'says more' : 'texts', isSeparator: true },
    ...(only ? fuller.map((copy) => copyOption(choices, copy)) : entries.map((entry) => textOption(entry, choices))),
    { label: 'options', isSeparator: true },
    { action: 'section', label: '$(list-tree) Section', description: maskForPicker(section) },
    ...(only ? optionsOfOne(only, choices, plan) : []),
    { action: 'diff', label: '$(diff) Show diff' },
  ];
}

function withToggled(choices: Choices, copy: CopyWithExtraText): CopyWithExtraText[] {
  const others = choices.givenUp?.filter(({ ref }) => ref !== copy.ref) ?? [];
  return isApprovedForArchive(choices, copy) ? others : [...others, copy];
}

/**
 * Asks where some entries go and how, then promotes them as one step. With the defaults that is two picks. A single entry
 * with `copies` in other projects goes to the global instructions. Gives whether it was done.
 */
export async function promoteEntries(
  model: SnapshotModel,
  refs: readonly EntryRef[],
  copies?: readonly EntryRef[],
): Promise<boolean> {
  requireTrust();
  await model.searched();
  const files = [...refs, ...(copies ?? [])].map(({ path }) => path);
  if (!(await offerToSave(model.snapshot, files))) return false;
  model.refresh();
  const entries = refs.map((ref): Selected => {
    const entry = findEntry(model.snapshot, ref);
    return { ref, title: entry.title, source: promotionSourceOf(model.snapshot, entry) };
  });
  const only = onlyOneOf(entries);
  const title = `Promote ${titleOrEntryCount(entries)}`;
  const earlier = recentPromotions(model.snapshot.setup.machine, projectRootOf(model));

  function planFor(choices: Choices, snapshot = model.snapshot): PromotePlan {
    if (only && copies) return planPromoteCrossProjectFact(snapshot, requestFor(only, choices), earlier);
    const { texts, archive, ...request } = choices;
    const chosen = refs.map((ref) => ({ ref, text: texts.get(ref), archive }));
    return planPromoteAll(snapshot, chosen, request, earlier);
  }

  // A rewording stays when the user goes back to choose another destination.
  let texts: Choices['texts'] = new Map();
  // One entry's text is fixed here, so that what goes in is what the user saw, even if Claude rewrites the topic
  // meanwhile. That of several is not, since promoting one can change a link in the next.
  if (only) {
    const text = copies ? textCommonToCopies(model.snapshot, only.ref, copies) : textOf(only, texts);
    texts = new Map([[only.ref, text]]);
  }

  /** The choices after an option has had its say. `BACK` leaves them as they are. */
  async function askForChange(option: Option, choices: Choices, plan: PromotePlan): Promise<StepAnswer<Choices>> {
    const { action, entry, copy } = option;
    if (copy) return { ...choices, givenUp: withToggled(choices, copy) };
    if (action === 'topic') return { ...choices, archive: plan.promotion.kept };
    if (action === 'section') {
      const section = await pickSection(model.snapshot, title, choices.to);
      return typeof section === 'object' ? { ...choices, section } : section;
    }
    if (entry) {
      const text = await pickText(title, entry.source, textOf(entry, texts));
      return typeof text === 'string' ? { ...choices, texts: new Map(texts).set(entry.ref, text) } : text;
    }
    await pauseForDiff(title, changesToUserFiles(plan));
    return BACK;
  }

  /** The choices on one destination. Gives them once the user accepts them. */
  async function confirmOptions(to: DestinationChoice): Promise<StepAnswer<Choices>> {
    const placeholder = `Promote ${only ? 'it' : 'them'}, or change how first`;
    for (let choices: Choices = { to, texts, copies }, plan = planFor(choices); ;) {
      const picked = await pickStep(title, placeholder, summary(model.snapshot, entries, choices, plan));
      if (typeof picked !== 'object') return picked;
      if (picked.action === 'promote') return choices;
      const answer = await askForChange(picked, choices, plan);
      if (answer === undefined) return undefined;
      try {
        const next = answer === BACK ? choices : answer;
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

  // So that a new rule's name and paths are still there after going back.
  const draft = {};

  async function choose(): Promise<StepAnswer<Choices>> {
    if (copies) return confirmOptions({ kind: 'global' });
    const planInto = (to: DestinationChoice): PromotePlan => planFor({ to, texts });
    const to = await pickDestination(model.snapshot, title, refs, planInto, { draft });
    const choices = to && (await confirmOptions(to));
    return choices === BACK ? choose() : choices;
  }

  const choices = await choose();
  if (typeof choices !== 'object') return false;
  // The user has typed in it since its text was fixed, so that must be saved and shown first.
  if (only && unsavedAmong(model.snapshot, files).length > 0) return promoteEntries(model, refs, copies);
  if (!(await offerToSave(model.snapshot, files))) return false;
  const flagged = await currentFlaggedTexts(model, refs);
  const done = await runPlanAndNotify(
    model,
    (snapshot) => planFor({ ...choices, flagged }, snapshot),
    ({ destination }) => destination.path,
  );
  return done !== undefined;
}
