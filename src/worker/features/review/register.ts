import { Disposable } from 'vscode';
import type { Changed } from '../../../core/features/history/changes';
import type { KeptAnswer } from '../../services/kept-answer';
import type { Model } from '../../services/model';
import type { Reviews } from '../../services/checker';
import type { Verifier } from '../../ui/edits/verify';
import { registerDiagnostics } from '../../../editor/features/problems/register';
import { registerFixes } from './fixes';
import { registerPruneStale } from './prune-stale';
import { registerVerify } from './verify';
import { registerReviewView } from './view';

interface Services {
  readonly model: Model;
  readonly reviews: Reviews;
  readonly changes: KeptAnswer<Changed[]>;
  readonly verifier: Verifier;
}

/** The Review view, the Problems panel's lines, and the commands that fix or verify a finding. */
export const registerReview = ({ model, reviews, changes, verifier }: Services): Disposable =>
  Disposable.from(
    registerVerify(model, verifier),
    registerReviewView(model, reviews, changes),
    registerFixes(model, reviews),
    registerDiagnostics(reviews),
    registerPruneStale(model, reviews),
  );
