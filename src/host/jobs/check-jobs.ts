// Everything that passes between the editor and its worker thread, all of it plain data.
import type { Provenance } from '../../core/checks/claims/provenance';
import type { Scope } from '../../core/checks/claims/verify';
import type { Rule } from '../../core/checks/shared/rules';
import type { Review, Verification } from '../review/review';
import type { WorkerContext, WorkerQueries } from './machine-jobs';

export type Job =
  | {
      readonly kind: 'review';
      readonly rules: readonly Rule[];
      /** The paths that differ from the last review's, if nothing else can. */
      readonly changed: readonly string[] | undefined;
      readonly wantsEarly: boolean;
      readonly wantsProvenance: boolean;
    }
  | { readonly kind: 'ask'; readonly question: keyof WorkerQueries; readonly input: unknown }
  | { readonly kind: 'verify'; readonly scopes: readonly Scope[] };

/** Without a job, it cancels the one with that id. */
export interface ToWorker {
  readonly id: number;
  readonly work?: { readonly workerContext: WorkerContext; readonly job: Job };
}

export type News =
  | { readonly kind: 'progress'; readonly step: string }
  | { readonly kind: 'review'; readonly review: Review; readonly isEarly: boolean }
  | { readonly kind: 'provenance'; readonly provenance: Provenance }
  | { readonly kind: 'answer'; readonly answer: unknown }
  | { readonly kind: 'verified'; readonly verification: Verification };

export type FromWorker = { readonly id: number } & (News | { readonly kind: 'done'; readonly failure?: string });
