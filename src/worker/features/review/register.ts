import type { Changed } from '../../../core/features/history/changes';
import type { Checker } from '../../services/checker';
import type { KeptAnswer } from '../../services/kept-answer';
import type { Model } from '../../services/model';
import type { Verifier } from '../../ui/edits/verify';
import { registerFixes } from './fixes';
import { registerProblems } from './problems';
import { registerPruneStale } from './prune-stale';
import { registerVerify } from './verify';
import { registerReviewView } from './view';

interface Services {
  readonly model: Model;
  readonly checker: Checker;
  readonly changes: KeptAnswer<Changed[]>;
  readonly verifier: Verifier;
}

/** The Review view, the Problems panel's lines, and the commands that fix or verify a finding. */
export function registerReview({ model, checker, changes, verifier }: Services): void {
  registerVerify(model, verifier);
  registerReviewView(model, checker, changes);
  registerFixes(model, checker);
  registerProblems(model, checker);
  registerPruneStale(model, checker);
}
