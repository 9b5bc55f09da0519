import type { Snapshot } from '../../../core/model/snapshot';
import type { Plan } from '../../../core/plan/plan';
import { applyPlan } from '../../../host/writing/apply';
import type { Model } from '../../services/model';
import { announce, projectOf, writeContextOf } from './run-plan';

/** Carries out a Keep and says so. It changes none of the user's files, so it works in Restricted Mode too. */
export async function runKeep(model: Model, makePlan: (snapshot: Snapshot) => Plan): Promise<void> {
  const outcome = await applyPlan(
    writeContextOf(model),
    projectOf(model),
    () => makePlan(model.snapshot),
    () => true,
  );
  if (outcome.kind === 'applied' && outcome.id !== undefined) announce(outcome);
}
