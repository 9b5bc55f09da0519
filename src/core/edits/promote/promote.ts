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
import { personalWordingQuestions, requireNoSecret } from '../sharing';
import { findingQuestions, type FlaggedText } from './flagged-text';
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
  /** What the checks have flagged. The plan asks about any of it that the text takes along. */
  readonly flagged?: readonly FlaggedText[] | undefined;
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
  const { taken, kept } = source.remove(chosen, request.archive, destinationFor(snapshot, request.to));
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
    questions: [
      ...findingQuestions(entry, chosen, request.flagged ?? []),
      ...(losesContext ? contextLeftBehind(entry, chosen, section.title) : []),
      ...personalWordingQuestions(setup, place),
      ...place.questions,
    ],
    remarks: [...place.remarks, ...(kept ? [kept] : [])],
  });
  const promotion = { from: source.path, path, section: section.title, kept: kept !== undefined };
  const promoted = { ...withLoadTrigger(plan, path), destination, added, shared, promotion };
  if (!request.copies?.length) return promoted;
  const summary = `${plan.summary} Pruned ${count(request.copies.length, 'copy', 'copies')}.`;
  const pruned = planPrune(plan.report.after, request.copies);
  return { ...promoted, ...combinePlans(snapshot, [promoted, pruned], { title: plan.title, summary }), promotion };
}
