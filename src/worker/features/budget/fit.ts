// Fit to Budget as the Budget panel proposes it. What is applied is what the panel last showed.
import { stableId } from '../../../core/base/ids';
import { planFitToBudget, type FitToBudgetPlan } from '../../../core/edits/fit/fit';
import type { FitStep } from '../../../core/loading/limits';
import type { Snapshot } from '../../../core/model/snapshot';
import { changesToUserFiles } from '../../../core/plan/diff';
import { Refusal, sameContent } from '../../../core/plan/plan';
import type { FitPreview } from '../../../protocol/panels';
import { editor } from '../../services/editor';
import type { SnapshotModel } from '../../services/model';
import { showDiff } from '../../ui/diffs';
import { runPlanAndNotify } from '../../ui/edits/run-plan';
import { requireStillThere } from '../../ui/panels';

const TITLE = 'Fit to budget';

interface Wanted {
  readonly store: string;
  readonly chosen: readonly FitStep[];
}

export function createFitToBudgetFlow(model: SnapshotModel) {
  let shown: { snapshot: Snapshot; key: string; dir: string; wanted: Wanted; plan: FitToBudgetPlan } | undefined;

  function propose(wanted: Wanted): FitPreview {
    const { snapshot } = model;
    const key = JSON.stringify(wanted);
    try {
      if (shown?.snapshot !== snapshot || shown.key !== key) {
        shown = undefined;
        const { dir } = requireStillThere(snapshot.stores.find((one) => stableId(one.dir) === wanted.store));
        shown = { snapshot, key, dir, wanted, plan: planFitToBudget(snapshot, dir, wanted.chosen) };
      }
    } catch (error) {
      if (error instanceof Refusal) return { kind: 'refused', ...wanted, message: error.message };
      throw error;
    }
    const { steps, size, questions, changes } = shown.plan;
    return { kind: 'proposal', ...wanted, steps, size, questions, isIdle: changes.length === 0 };
  }

  async function apply(): Promise<boolean> {
    const { dir, wanted, plan: seen } = requireStillThere(shown);
    const asSeen = (plan: FitToBudgetPlan): boolean =>
      plan.changes.length === seen.changes.length &&
      plan.changes.every(({ before }, at) => sameContent(before, requireStillThere(seen.changes[at]).before));
    const done = await runPlanAndNotify(model, (snapshot) => {
      const plan = planFitToBudget(snapshot, dir, wanted.chosen);
      return requireStillThere(asSeen(plan) ? plan : undefined);
    });
    if (done) await editor.closeDiff(TITLE);
    return done !== undefined;
  }

  function showFitDiff(): Promise<void> {
    const changes = changesToUserFiles(requireStillThere(shown).plan);
    return showDiff(
      TITLE,
      changes.sort((a, b) => Number(b.role === 'source') - Number(a.role === 'source')),
    );
  }
  return { propose, apply, showDiff: showFitDiff };
}
