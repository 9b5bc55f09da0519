// Accepting and rejecting. The decision is part of the plan, so Undo makes the proposal wait again.
import type { Setup } from '../../loading/setup';
import { proposalFile, readProposal, serializeProposal, type Proposal } from '../../model/proposals';
import type { Snapshot } from '../../model/snapshot';
import { NO_FILE, Refusal, stateFileChange, textContent, type FileChange, type Plan } from '../../plan/plan';
import { combinePlans, validatePlan } from '../../plan/validate';
import { filesToCheck } from '../claims/files-to-check';
import type { Acceptance } from '../shared/report';
import { planProposedChange } from './plan-change';
import { standingOf } from './standing';

function requireWaiting(setup: Setup, id: string): Proposal {
  const proposal = readProposal(setup, 'waiting', id);
  if (!proposal) throw new Refusal('That proposal has been accepted or rejected already.');
  return proposal;
}

/** The changes that move a proposal from those that wait to those that are decided. */
export function decisionChanges(setup: Setup, proposal: Proposal, decision: Proposal['decision']): FileChange[] {
  const decided = textContent(serializeProposal({ ...proposal, decision }));
  return [
    stateFileChange(setup.machine, proposalFile(setup, 'decided', proposal.id), decided),
    stateFileChange(setup.machine, proposalFile(setup, 'waiting', proposal.id), NO_FILE),
  ];
}

/** The changes that reject a waiting proposal. */
export const rejectionChanges = (setup: Setup, id: string): FileChange[] =>
  decisionChanges(setup, requireWaiting(setup, id), 'rejected');

function describeGoneCommit({ machine, project }: Setup, { evidence }: Proposal): string | undefined {
  const commits = evidence.flatMap((one) => (one.kind === 'commit' ? one.commit : []));
  const gone = commits.find((commit) => !machine.findCommit(project?.cwd ?? '', commit));
  return gone && `Git no longer has the commit ${gone.slice(0, 8)} that it cites.`;
}

/** Verifies a proposal again, and plans its change to memory. Throws a `Refusal` if it no longer holds. */
export function planAcceptedChange(snapshot: Snapshot, proposal: Proposal, text: string | undefined): Plan {
  const { setup } = snapshot;
  const docs = filesToCheck(snapshot, ({ path }) => path === proposal.path);
  const { target, problem = describeGoneCommit(setup, proposal) } = standingOf(setup, docs, proposal);
  if (problem !== undefined) throw new Refusal(`Can't accept the proposal. ${problem}`);
  if (text?.trim() === '') throw new Refusal("Can't accept the proposal without a text.");
  return planProposedChange(snapshot, { ...proposal, text: text?.trim() ?? proposal.text }, target);
}

/** The same, together with the decision. */
export function planAcceptProposal(snapshot: Snapshot, { id, text }: Acceptance): Plan {
  const { setup } = snapshot;
  const proposal = requireWaiting(setup, id);
  const change = planAcceptedChange(snapshot, proposal, text);
  const { title, summary, report } = change;
  const changes = decisionChanges(setup, proposal, 'accepted');
  const decision = validatePlan(report.after, { title, summary, changes, intent: {} });
  return combinePlans(snapshot, [change, decision], change);
}
