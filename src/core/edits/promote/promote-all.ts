// Promoting several entries to one place, as one step.
import { count } from '../../base/words';
import type { Snapshot } from '../../model/snapshot';
import { flattenIndexItems } from '../../model/stores/index-items';
import { Refusal, type Promotion } from '../../plan/plan';
import { combinePlans } from '../../plan/validate';
import { findEntry, type EntryRef } from '../entry-ref';
import { planPromote, type PromotePlan, type PromoteRequest } from './promote';
import { TOPIC_STAYS } from './promotion-source';

/** What the entries of one promotion have in common. */
export type PromoteAllRequest = Pick<PromoteRequest, 'to' | 'section' | 'flagged'>;

/** An entry, alone for its default text or with the user's choices for it. */
type EntryChoice = Pick<PromoteRequest, 'ref' | 'text' | 'archive'>;

/** Each entry once, and without the notes that a selected section or item takes along. */
function outermost(snapshot: Snapshot, choices: readonly EntryChoice[]): EntryChoice[] {
  const entries = choices.map(({ ref }) => findEntry(snapshot, ref));
  const nested = entries.flatMap((entry) => (entry.kind === 'note' ? flattenIndexItems(entry.item.children) : []));
  const seen = new Set<unknown>(nested);
  return choices.filter(({ ref }, at) => {
    const entry = entries[at];
    const key = entry?.kind === 'note' ? entry.item : ref.path;
    return !seen.has(key) && seen.add(key);
  });
}

/** Promotes entries to one place, as one step. An entry that is given as a bare ref has its default text. */
export function planPromoteAll(
  snapshot: Snapshot,
  entries: readonly (EntryRef | EntryChoice)[],
  request: PromoteAllRequest,
  earlier: readonly Promotion[],
): PromotePlan {
  const choices = outermost(
    snapshot,
    entries.map((entry) => ('ref' in entry ? entry : { ref: entry })),
  );
  // A topic can change the text of a note that links to it, so notes go first.
  const plans: PromotePlan[] = [];
  for (const choice of choices.toSorted((a, b) => Number(a.ref.kind === 'topic') - Number(b.ref.kind === 'topic'))) {
    plans.push(planPromote(plans.at(-1)?.report.after ?? snapshot, { ...request, ...choice }, earlier));
  }
  const [first, ...rest] = plans;
  const last = plans.at(-1);
  if (!first || !last) throw new Refusal('Select an entry to promote.');
  if (plans.length === 1) return last;
  const what = count(plans.length, 'entry', 'entries');
  const summary = `Promoted ${what} to ${snapshot.setup.label(last.destination.path)}.`;
  const combined = combinePlans(snapshot, [first, ...rest], { title: `Promote ${what}`, summary });
  const staying = plans.filter(({ remarks }) => remarks.includes(TOPIC_STAYS)).length;
  const stay = `${count(staying, 'topic stays', 'topics stay')} in memory, for Claude to look up.`;
  return {
    ...combined,
    remarks: combined.remarks.map((remark) => (remark === TOPIC_STAYS ? stay : remark)),
    destination: last.destination,
    added: plans.map(({ added }) => added).join('\n'),
    shared: last.shared,
    trigger: last.trigger,
    promotion: last.promotion,
    alsoPromoted: plans.slice(0, -1).map(({ promotion }) => promotion),
  };
}
