import { count, quotedTitle } from '../../base/words';
import { instructionFilesOf } from '../../loading/context';
import { loadedTextOfBlocks } from '../../markdown/loaded-text';
import type { Snapshot } from '../../model/snapshot';
import { Refusal, type Plan, type Promotion } from '../../plan/plan';
import type { ConfirmationQuestion } from '../../plan/questions';
import { snapshotAfter, squashChanges } from '../../plan/steps';
import { combinePlans, validatePlan } from '../../plan/validate';
import { chooseSection, type SectionChoice } from '../choose-section';
import { destinationFor, type DestinationChoice } from '../destinations';
import { findEntry, pageAndBlockOf, type Entry, type EntryRef } from '../entry-ref';
import { leavesHeadingQuestions, leavesIndexTextQuestions, leavesParentQuestions } from '../lead-ins';
import { renumberFromOne } from '../place-blocks';
import { placeInInstructionFile, withLoadTrigger, type InstructionPlacement } from '../placement';
import {
  escapeLeadingNumber,
  formatAsInstruction,
  relinkForInstructionFile,
  trimAndNormalizeText,
  withLinkDefinitions,
} from '../promoted-text';
import { planPrune } from '../prune/prune';
import { requireNoSecret } from '../sharing';
import { promotionSourceOf } from './promotion-source';

/** What the user chose when promoting an entry. */
export interface PromoteRequest {
  readonly ref: EntryRef;
  readonly to: DestinationChoice;
  /** Created if there is none. By default, the last one used or a new one. */
  readonly section?: SectionChoice | undefined;
  /** By default, the first text that the entry offers. */
  readonly text?: string | undefined;
  /** Whether topics go to the archive. By default they do unless some of their text is left out. */
  readonly archive?: boolean | undefined;
  /** Entries that say the same, which go to the archive in the same step. */
  readonly copies?: readonly EntryRef[] | undefined;
}

/** A plan that promotes, with the record from which later promotions take their default section. */
export interface PromotePlan extends Plan, InstructionPlacement {
  readonly promotion: Promotion;
}

/** What gives an entry its meaning in the index, and doesn't come along with its text. */
function contextLeftBehind(entry: Entry, text: string, section: string | undefined): ConfirmationQuestion[] {
  if (entry.kind === 'topic') return leavesIndexTextQuestions(entry.listing?.indexText ?? '', text);
  const { outline, block } = pageAndBlockOf(entry);
  return [...leavesHeadingQuestions(outline, block, section), ...leavesParentQuestions([{ outline, block }])];
}

/** Moves an entry's text into an instruction file. `earlier` are past promotions, newest first. */
export function planPromote(snapshot: Snapshot, request: PromoteRequest, earlier: readonly Promotion[]): PromotePlan {
  const { setup } = snapshot;
  const entry = findEntry(snapshot, request.ref);
  const source = promotionSourceOf(snapshot, entry);
  const chosen = trimAndNormalizeText(request.text ?? source.wordings[0]?.text ?? '');
  if (!loadedTextOfBlocks(chosen)) {
    throw new Refusal(`There is no text to promote in ${quotedTitle(entry)} (${setup.label(source.path)}).`);
  }

  const wanted = request.section ?? (source.isSection ? { title: entry.title } : undefined);
  const { taken, kept } = source.remove(chosen, request.archive);
  // An instruction file may link to the topic, and then gets the text after it has lost that link.
  const relinked = taken.changes.filter(({ path }) =>
    instructionFilesOf(snapshot).some(({ realPath }) => realPath === path),
  );
  const now = snapshotAfter(snapshot, relinked);
  const named = destinationFor(now, request.to);
  const section = chooseSection(now, named, wanted, earlier);
  const text = relinkForInstructionFile(
    setup,
    source.page,
    withLinkDefinitions(
      entry.kind === 'note' ? renumberFromOne(chosen) : escapeLeadingNumber(chosen),
      source.page.source,
    ),
    section.path,
  );
  const title = (entry.kind === 'topic' || source.isSection) && entry.title !== section.title ? entry.title : undefined;
  const place = placeInInstructionFile(now, { to: request.to, named, section }, (spot) =>
    formatAsInstruction(text, { title, ...spot }),
  );
  requireNoSecret(snapshot, 'promote', entry, place.added);

  const isAsWritten = source.wordings.some((wording) => wording.text === chosen);
  const losesContext = isAsWritten && (entry.kind === 'note' || kept === undefined);
  const { destination, added, shared } = place;
  const { path } = destination;
  const real = setup.machine.disk.realPath(path);
  const plan = validatePlan(snapshot, {
    title: `Promote ${quotedTitle(entry)}`,
    summary: `Promoted ${quotedTitle(entry)} to ${setup.label(path)}.`,
    changes: squashChanges(taken.changes, place.changes).map((one) =>
      one.path === real ? { ...one, role: 'destination' } : one,
    ),
    intent: { ...taken.intent, loads: place.loads },
    questions: [...(losesContext ? contextLeftBehind(entry, chosen, section.title) : []), ...place.questions],
    remarks: [...place.remarks, ...(kept ? [kept] : [])],
  });
  const promotion = { from: source.path, path, section: section.title, kept: kept !== undefined };
  const promoted = { ...withLoadTrigger(plan, path), destination, added, shared, promotion };
  if (!request.copies?.length) return promoted;
  const summary = `${plan.summary} Pruned ${count(request.copies.length, 'copy', 'copies')}.`;
  const pruned = planPrune(plan.report.after, request.copies);
  return { ...promoted, ...combinePlans(snapshot, [promoted, pruned], { title: plan.title, summary }), promotion };
}

/** Promotes several entries to one place with their default texts, as one step. */
export function planPromoteAll(
  snapshot: Snapshot,
  refs: readonly EntryRef[],
  request: Pick<PromoteRequest, 'to' | 'section'>,
  earlier: readonly Promotion[],
): PromotePlan {
  // A topic can change the text of a note that links to it, so notes go first.
  const plans: PromotePlan[] = [];
  for (const ref of refs.toSorted((a, b) => Number(a.kind === 'topic') - Number(b.kind === 'topic'))) {
    plans.push(planPromote(plans.at(-1)?.report.after ?? snapshot, { ...request, ref }, earlier));
  }
  const [first, ...rest] = plans;
  const last = plans.at(-1);
  if (!first || !last) throw new Refusal('Select an entry to promote.');
  if (plans.length === 1) return last;
  const what = count(plans.length, 'entry', 'entries');
  const summary = `Promoted ${what} to ${snapshot.setup.label(last.destination.path)}.`;
  return {
    ...combinePlans(snapshot, [first, ...rest], { title: `Promote ${what}`, summary }),
    destination: last.destination,
    added: plans.map(({ added }) => added).join('\n'),
    shared: last.shared,
    trigger: last.trigger,
    promotion: last.promotion,
    alsoPromoted: plans.slice(0, -1).map(({ promotion }) => promotion),
  };
}
