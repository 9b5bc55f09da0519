// The one validation: every edit is a draft that this turns into a plan, and the writer accepts nothing else.
import { totalTokens } from '../base/words';
import type { Snapshot } from '../model/snapshot';
import { comparisonOf } from './comparison';
import { checkLoading, checkTopics, requirePromisedText } from './keeps-reach';
import { checkReferences } from './keeps-references';
import { checkText, entriesRemoved } from './keeps-text';
import { inWritingOrder, type Draft, type Plan, type Report } from './plan';
import { uniqueQuestions } from './questions';
import { inOneStep } from './steps';
import { placeQuestions } from './write-bounds';

const reportOf = (before: Snapshot, after: Snapshot, entries: number): Report => ({
  entries,
  tokensSaved: totalTokens(before.startup) - totalTokens(after.startup),
  after,
});

type Wording = Pick<Draft, 'title' | 'summary'>;

const titleAndSummary = ({ title, summary }: Wording, report: Report): Pick<Plan, 'title' | 'summary'> => ({
  title,
  summary: typeof summary === 'string' ? summary : summary(report),
});

/**
 * Turns a draft into a plan, by comparing the snapshots before and after it with its intent. Any other change to the
 * text, the references or what Claude can reach becomes a question for the user. It throws a `Refusal` for a file that
 * we never write, and for added text that wouldn't load.
 */
export function validatePlan(snapshot: Snapshot, { intent, questions = [], remarks = [], ...draft }: Draft): Plan {
  const changes = inWritingOrder(draft.changes);
  const named = new Set(intent.names);
  const places = changes.flatMap((change) => placeQuestions(snapshot, change).filter(() => !named.has(change.path)));
  const comparison = comparisonOf(snapshot, changes, intent);
  requirePromisedText(comparison);

  const text = checkText(comparison);
  const isCutAsked = text.questions.some(({ kind }) => kind === 'text-hidden' || kind === 'arrives-past-cut');
  const outcomes = [checkLoading(comparison), text, checkReferences(comparison), checkTopics(comparison, isCutAsked)];
  const report = reportOf(snapshot, comparison.after, entriesRemoved(comparison));
  const plan: Omit<Plan, symbol> = {
    ...draft,
    ...titleAndSummary(draft, report),
    changes,
    remarks,
    report,
    questions: uniqueQuestions([...questions, ...places, ...outcomes.flatMap((one) => one.questions)]),
    effects: outcomes.flatMap((one) => one.effects),
  };
  return plan as Plan;
}

/** Combines several plans into one. Each must have been made on the snapshot that the one before it leaves. */
export function chained(snapshot: Snapshot, plans: readonly [Plan, ...Plan[]], wording: Wording): Plan {
  const entries = plans.reduce((sum, { report }) => sum + report.entries, 0);
  const report = reportOf(snapshot, (plans.at(-1) ?? plans[0]).report.after, entries);
  return {
    ...plans[0],
    ...titleAndSummary(wording, report),
    report,
    changes: inWritingOrder(inOneStep(...plans.map(({ changes }) => changes))),
    questions: uniqueQuestions(plans.flatMap(({ questions }) => questions)),
    remarks: [...new Set(plans.flatMap(({ remarks }) => remarks))],
    effects: plans.flatMap(({ effects }) => effects),
  };
}
