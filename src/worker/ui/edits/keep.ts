import type { Snapshot } from '../../../core/model/snapshot';
import type { Plan } from '../../../core/plan/plan';
import { applyPlan } from '../../../host/writing/apply';
import type { SnapshotModel } from '../../services/model';
import { notifyEditDone, projectRootOf, writeContextOf } from './run-plan';

/** Carries out a Keep and says so. It changes none of the user's files, so it works in Restricted Mode too. */
export async function applyKeepPlan(model: SnapshotModel, makePlan: (snapshot: Snapshot) => Plan): Promise<void> {
  const outcome = await applyPlan(
    writeContextOf(model),
    projectRootOf(model),
    () => makePlan(model.snapshot),
    () => true,
  );
  if (outcome.kind === 'applied' && outcome.id !== undefined) notifyEditDone(outcome);
}
