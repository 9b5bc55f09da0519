// Accepts several proposals as one edit, which is one step to undo.
import { count } from '../../base/words';
import { readProposal, type Proposal } from '../../model/proposals';
import { retakeSnapshot, type Snapshot } from '../../model/snapshot';
import { Refusal, type Plan } from '../../plan/plan';
import { snapshotAfter, squashChanges } from '../../plan/steps';
import { combinePlans, validatePlan } from '../../plan/validate';
import type { Acceptance } from '../shared/report';
import { decisionChanges, planAcceptedChange } from './plan-decision';

/** Of two proposals that contradict each other, the first is applied. So a correction wins over a prune or a confirmation. */
const ORDER: readonly Proposal['action'][] = ['reword', 'add', 'prune', 'confirm'];

/** Each step reads the disk through all steps before it. After this many, their changes are joined into one layer. */
const MOST_LAYERS = 4;

/** A proposal that fits, and its change to memory. */
interface Step {
  readonly proposal: Proposal;
  readonly plan: Plan;
}

function snapshotAfterSteps(snapshot: Snapshot, steps: readonly Step[]): Snapshot {
  const last = steps.at(-1);
  if (last && steps.length % MOST_LAYERS !== 0) return last.plan.report.after;
  return snapshotAfter(snapshot, squashChanges(...steps.map(({ plan }) => plan.changes)));
}

/** Each step asks for the real paths of the same files, and that would take most of the time. */
function rememberingRealPaths(snapshot: Snapshot): Snapshot {
  const { machine } = snapshot.setup;
  const known = new Map<string, string>();
  const realPath = (path: string): string => {
    const real = known.get(path) ?? machine.disk.realPath(path);
    known.set(path, real);
    return real;
  };
  return retakeSnapshot(snapshot, { ...machine, disk: { ...machine.disk, realPath } });
}

/** Plans each proposal on the disk as those before it leave it, and leaves out those that are refused. */
function planSteps(snapshot: Snapshot, acceptances: readonly Acceptance[]): Step[] {
  const waiting = acceptances.flatMap(({ id, text }) => {
    const proposal = readProposal(snapshot.setup, 'waiting', id);
    return proposal ? { proposal, text } : [];
  });
  waiting.sort((a, b) => ORDER.indexOf(a.proposal.action) - ORDER.indexOf(b.proposal.action));
  const steps: Step[] = [];
  let current = snapshot;
  for (const { proposal, text } of waiting) {
    try {
      steps.push({ proposal, plan: planAcceptedChange(current, proposal, text) });
      current = snapshotAfterSteps(snapshot, steps);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return steps;
}

/** Accepts those of the proposals that still fit, and says how many are left. Throws a `Refusal` if none fits. */
export function planAcceptProposals(snapshot: Snapshot, acceptances: readonly Acceptance[]): Plan {
  const steps = planSteps(rememberingRealPaths(snapshot), acceptances);
  const [first, ...more] = steps.map(({ plan }) => plan);
  if (!first) throw new Refusal('None of these proposals can be accepted any more, so nothing was changed.');

  const accepted = count(steps.length, 'proposal');
  const left = acceptances.length - steps.length;
  const aboutLeft = left > 0 ? ` Left ${count(left, 'that no longer fits', 'that no longer fit')}.` : '';
  const wording = { title: `Accept ${accepted}`, summary: `Accepted ${accepted}.${aboutLeft}` };
  const changes = steps.flatMap(({ proposal }) => decisionChanges(snapshot.setup, proposal, 'accepted'));
  // The snapshot that the plan reports must follow the disk again.
  const after = snapshotAfter(snapshot, squashChanges(...steps.map(({ plan }) => plan.changes)));
  const decisions = validatePlan(after, { ...wording, changes, intent: {} });
  // What each of them remarks would make the notice too long to read.
  return { ...combinePlans(snapshot, [first, ...more, decisions], wording), remarks: [] };
}
