import type { UnseenFileChange } from '../../../core/features/history/changes';
import type { Checker } from '../../services/checker';
import type { LatestResult } from '../../services/latest-result';
import type { SnapshotModel } from '../../services/model';
import type { EntryVerifier } from '../../ui/edits/verify';
import { registerFixes } from './fixes';
import { registerProblems } from './problems';
import { registerProposalEvidence } from './proposal-evidence';
import { registerProposals } from './proposals';
import { registerPruneStale } from './prune-stale';
import { registerVerify } from './verify';
import { registerReviewView } from './view';
import { registerWaitingFiles } from './waiting-files';

interface Services {
  readonly model: SnapshotModel;
  readonly checker: Checker;
  readonly changes: LatestResult<UnseenFileChange[]>;
  readonly verifier: EntryVerifier;
}

/** The Review view, the Problems panel's lines, and the commands that fix or verify a finding, or decide on a proposal. */
export function registerReview({ model, checker, changes, verifier }: Services): void {
  registerVerify(model, verifier);
  registerReviewView(model, checker, changes);
  registerFixes(model, checker);
  registerProposals(model, checker);
  registerProposalEvidence(model, checker);
  registerWaitingFiles(model);
  registerProblems(model, checker);
  registerPruneStale(model, checker);
}
