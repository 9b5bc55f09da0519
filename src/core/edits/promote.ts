import { loadedPart } from '../markdown/loaded-text';
import type { Snapshot } from '../snapshot';
import { count, quoted } from '../words';
import { archiveChanges } from './archive';
import { chooseSection, type SectionChoice } from './choose-section';
import { destinationFor, type Target } from './destinations';
import { findEntry, type EntryRef } from './entry-ref';
import { placed, type Placed } from './placement';
import { inWritingOrder, Refusal, type Plan, type Promotion } from '../plan/plan';
import { promotable } from './promotable';
import { shaped, tidy, withDefinitions, withoutStoreLinks } from './promoted-text';
import { planPrune } from './prune';
import { reviewed } from '../plan/validate';
import { requireNoSecret } from './sharing';
import { inOneStep, snapshotAfter } from '../plan/steps';

export interface PromoteRequest {
  readonly ref: EntryRef;
  readonly to: Target;
  /** Created if there is none. By default, the last one used or a new one. */
  readonly section?: SectionChoice | undefined;
  readonly text?: string | undefined;
  /** Whether topics go to the archive. By default they do unless some of their text is left out. */
  readonly archive?: boolean | undefined;
  /** Entries that say the same, which go to the archive in the same step. */
  readonly copies?: readonly EntryRef[] | undefined;
}

export interface PromotePlan extends Plan, Placed {
  readonly promotion: Promotion;
}

/** Moves an entry's text into an instruction file. `earlier` are past promotions, newest first. */
export function planPromote(snapshot: Snapshot, request: PromoteRequest, earlier: readonly Promotion[]): PromotePlan {
  const { setup } = snapshot;
  const entry = findEntry(snapshot, request.ref);
  const source = promotable(setup, entry);
  const chosen = tidy(request.text ?? source.wordings[0]?.text ?? '');
  if (!loadedPart(chosen)) {
    throw new Refusal(`There is no text to promote in ${quoted(entry)} (${setup.label(source.path)}).`);
  }

  const wanted = request.section ?? (source.isSection ? { title: entry.title } : undefined);
  const named = destinationFor(snapshot, request.to);
  const section = chooseSection(snapshot, named, wanted, earlier);
  const text = withoutStoreLinks(withDefinitions(chosen, source.fileText), source.store, source.path);
  const title = (entry.kind === 'topic' || source.isSection) && entry.title !== section.title ? entry.title : undefined;
  const place = placed(snapshot, { to: request.to, named, section }, (spot) => shaped(text, { title, ...spot }));
  requireNoSecret('promote', entry, place.added);

  const { path } = place.destination;
  const { removal, kept } = source.remove(chosen, request.archive);
  const plan = reviewed(snapshot, {
    title: `Promote ${quoted(entry)}`,
    summary: `Promoted ${quoted(entry)} to ${setup.label(path)}.`,
    changes: [...archiveChanges(snapshot, removal.archived), ...place.changes, ...removal.changes],
    questions: [...place.questions, ...removal.questions],
    remarks: [...place.remarks, ...(kept ? [kept] : []), ...removal.remarks],
  });
  const promotion = { from: source.path, path, section: section.title, kept: kept !== undefined };
  if (!request.copies?.length) return { ...place, ...plan, promotion };
  const pruned = planPrune(snapshotAfter(snapshot, plan.changes), request.copies);
  return {
    ...place,
    ...plan,
    promotion,
    summary: `${plan.summary} Pruned ${count(request.copies.length, 'copy', 'copies')}.`,
    changes: inWritingOrder(inOneStep(plan.changes, pruned.changes)),
    questions: [...plan.questions, ...pruned.questions],
  };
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
    const now = snapshotAfter(snapshot, inOneStep(...plans.map(({ changes }) => changes)));
    plans.push(planPromote(now, { ...request, ref }, earlier));
  }
  const last = plans.at(-1);
  if (!last) throw new Refusal('Select an entry to promote.');
  if (plans.length === 1) return last;
  const what = count(plans.length, 'entry', 'entries');
  return {
    ...last,
    added: plans.map(({ added }) => added).join('\n'),
    title: `Promote ${what}`,
    summary: `Promoted ${what} to ${snapshot.setup.label(last.destination.path)}.`,
    changes: inWritingOrder(inOneStep(...plans.map(({ changes }) => changes))),
    questions: [...new Set(plans.flatMap(({ questions }) => questions))],
    remarks: [...new Set(plans.flatMap(({ remarks }) => remarks))],
    alsoPromoted: plans.slice(0, -1).map(({ promotion }) => promotion),
  };
}
