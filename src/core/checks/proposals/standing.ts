// Whether a proposal still holds: its text and its evidence may have changed since it arrived.
import { exists, readText } from '../../base/files';
import { positionAt } from '../../base/text';
import type { Setup } from '../../loading/setup';
import type { Proposal, ProposalEvidence } from '../../model/proposals';
import type { FileToCheck } from '../claims/files-to-check';
import type { ShownEvidence } from '../shared/report';
import { findQuote } from './quotes';
import { findTarget, type Target } from './target';

/** A proposal, held against the disk as it is now. */
export interface Standing {
  /** Missing for `add`, and where the text has changed. */
  readonly target: Target | undefined;
  readonly evidence: readonly ShownEvidence[];
  /** Why it can't be accepted, as a sentence. */
  readonly problem: string | undefined;
}

/** An agent's worktree is often removed before the user decides. This checkout's file then stands for the one there. */
function evidencePath({ machine, project }: Setup, path: string, inCheckout: string | undefined): string {
  if (!inCheckout || !project?.checkout || exists(machine, path)) return path;
  return machine.paths.join(project.checkout, inCheckout);
}

/** A commit is only looked for when the proposal is accepted, since that takes a run of git. */
function lookAt(setup: Setup, evidence: ProposalEvidence): ShownEvidence {
  const { machine } = setup;
  if (evidence.kind === 'commit') return { ...evidence, line: 0, isGone: false };
  if (evidence.kind === 'session') return { ...evidence, line: 0, isGone: !exists(machine, evidence.path) };
  const path = evidencePath(setup, evidence.path, evidence.inCheckout);
  const source = readText(machine, path) ?? '';
  const [span] = findQuote(source, evidence.quote);
  return { ...evidence, path, line: span ? positionAt(source, span.from)[0] : 0, isGone: !span };
}

function describeGoneEvidence({ label }: Setup, evidence: readonly ShownEvidence[]): string | undefined {
  const gone = evidence.find(({ isGone }) => isGone);
  if (gone?.kind === 'file') return `Its evidence in ${label(gone.path)} has changed since it was proposed.`;
  return gone && 'The conversation that it cites has been deleted since it was proposed.';
}

export function standingOf(setup: Setup, docs: readonly FileToCheck[], proposal: Proposal): Standing {
  const { action, path } = proposal;
  const evidence = proposal.evidence.map((one) => lookAt(setup, one));
  const doc = action === 'add' ? undefined : docs.find((one) => one.path === path);
  const target = doc && findTarget(doc, proposal);
  if (target || action === 'add') return { target, evidence, problem: describeGoneEvidence(setup, evidence) };
  const problem = doc
    ? 'Its text has changed since it was proposed.'
    : `${setup.label(path)} is no longer part of this project's memory.`;
  return { target, evidence, problem };
}
