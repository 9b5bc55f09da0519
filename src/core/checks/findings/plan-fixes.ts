// Plans the fixes of several findings as one edit, which is one step to undo.
import { count, formatTokenEstimate } from '../../base/words';
import type { TextExcerpt } from '../../edits/excerpt';
import type { Snapshot } from '../../model/snapshot';
import { Refusal, type Plan, type PlanReport } from '../../plan/plan';
import { combinePlans, withQuestions } from '../../plan/validate';
import { planAcceptProposals } from '../proposals/plan-accept-several';
import { planAcceptProposal } from '../proposals/plan-decision';
import { planFixEdit } from '../shared/plan-fix';
import { isEdit, type EditAction, type Fix } from '../shared/report';
import { planKeepVersion } from '../sync/plan-keep-version';
import { planDeclineWaitingFile, planTakeWaitingFile } from '../sync/plan-waiting-file';
import type { Finding } from './finding';

function planEdit(snapshot: Snapshot, title: string, edit: EditAction): Plan {
  if (edit.kind === 'accept') return planAcceptProposal(snapshot, edit);
  if (edit.kind === 'keep-version') return planKeepVersion(snapshot, edit);
  if (edit.kind !== 'decide-file') return planFixEdit(snapshot, title, edit);
  return (edit.takes ? planTakeWaitingFile : planDeclineWaitingFile)(snapshot, edit.id);
}

const withoutRepeats = <T>(items: readonly T[]): T[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

/** Of two replacements of the same text, the first counts. */
function withoutOverlaps<T extends TextExcerpt>(excerpts: readonly T[]): T[] {
  const byPath = new Map<string, T[]>();
  for (const one of excerpts) {
    const taken = byPath.get(one.path) ?? [];
    const overlaps = (other: T): boolean =>
      one.offset + one.from < other.offset + other.to && other.offset + other.from < one.offset + one.to;
    if (!taken.some(overlaps)) taken.push(one);
    byPath.set(one.path, taken);
  }
  return withoutRepeats([...byPath.values()].flat());
}

/** Joins all replacements into one edit and all prunes into another, since several may concern the same line. */
function joinEdits(edits: readonly EditAction[]): EditAction[] {
  const replaces = edits.filter((edit) => edit.kind === 'replace');
  const prunes = edits.filter((edit) => edit.kind === 'prune');
  const joined: EditAction[] = [];
  if (replaces[0]) {
    const replacements = withoutOverlaps(replaces.flatMap((edit) => edit.replacements));
    joined.push({ ...replaces[0], replacements, loads: replaces.flatMap(({ loads = [] }) => loads) });
  }
  if (prunes[0]) {
    const refs = withoutRepeats(prunes.flatMap((edit) => edit.refs));
    joined.push({ ...prunes[0], refs, excerpts: withoutRepeats(prunes.flatMap((edit) => edit.excerpts)) });
  }
  return [...joined, ...withoutRepeats(edits.filter(({ kind }) => kind !== 'replace' && kind !== 'prune'))];
}

/**
 * Makes one validated plan of those fixes that edit. Throws a `Refusal` if any of them no longer fits. Of several
 * proposals, those that still fit are accepted.
 */
export function planFixes(snapshot: Snapshot, title: string, fixes: readonly Fix[]): Plan {
  const edits = fixes.map(({ action }) => action).filter(isEdit);
  if (edits.length > 1 && edits.every((edit) => edit.kind === 'accept')) return planAcceptProposals(snapshot, edits);
  const plans: Plan[] = [];
  for (const edit of joinEdits(edits)) plans.push(planEdit(plans.at(-1)?.report.after ?? snapshot, title, edit));
  const [first, ...more] = plans;
  if (!first) throw new Refusal('There is nothing to fix.');
  if (edits.length === 1) return first;

  const questions = edits.flatMap((edit) => ('question' in edit && edit.question) || []);
  const summary = ({ tokensSaved }: PlanReport): string => {
    const saving = tokensSaved > 0 ? `, which saves ${formatTokenEstimate(tokensSaved)} tokens at start` : '';
    return `Fixed ${count(edits.length, 'finding')}${saving}.`;
  };
  const plan = combinePlans(snapshot, [first, ...more], { title, summary });
  // What each of several moves remarks would make the notice too long to read.
  return withQuestions(more.length > 0 ? { ...plan, remarks: [] } : plan, questions);
}

export const firstFixesOf = (findings: readonly Finding[]): Fix[] => findings.flatMap(({ fixes }) => fixes[0] ?? []);

const REPAIR_TITLE = 'Apply the mechanical repairs';

/** Gives nothing if the fixes no longer fit, or would take a question. */
function planWithoutQuestions(snapshot: Snapshot, fixes: readonly Fix[]): Plan | undefined {
  try {
    const plan = planFixes(snapshot, REPAIR_TITLE, fixes);
    return plan.questions.length === 0 ? plan : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The repairs of these findings that have only one right outcome. */
export function mechanicalFixesOf(findings: readonly Finding[]): Fix[] {
  // A hint may be wrong, so its fix takes a decision.
  const proven = findings.filter(({ severity }) => severity !== 'hint');
  return firstFixesOf(proven).filter(({ isMechanical }) => isMechanical);
}

/** Says that none of the repairs can be made without a question. */
export class NothingToRepairError extends Refusal {}

/** Plans those of the repairs that can be made without a question. Throws a `NothingToRepairError` if none can. */
export function planMechanicalFixes(snapshot: Snapshot, fixes: readonly Fix[]): Plan {
  const plan = planWithoutQuestions(snapshot, fixes);
  if (plan) return plan;
  const possible = fixes.filter((fix) => planWithoutQuestions(snapshot, [fix]));
  if (possible.length === 0) throw new NothingToRepairError('No finding has a mechanical repair.');
  return planFixes(snapshot, REPAIR_TITLE, possible);
}
