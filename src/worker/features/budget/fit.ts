// Fit to Budget as the Budget panel proposes it. What is applied is what the panel last showed.
import { idOf } from '../../../core/base/ids';
import { planFit, type FitPlan } from '../../../core/edits/fit/fit';
import type { FitStep } from '../../../core/loading/limits';
import type { Snapshot } from '../../../core/model/snapshot';
import { visibleChanges } from '../../../core/plan/diff';
import { Refusal, sameContent } from '../../../core/plan/plan';
import type { Proposal } from '../../../protocol/panels';
import type { Model } from '../../services/model';
import type { Previews } from '../../../editor/features/previews/register';
import { carryOut } from '../../ui/edits/run-plan';
import { stillThere } from '../../../editor/features/panels/register';

const TITLE = 'Fit to budget';

interface Wanted {
  readonly store: string;
  readonly chosen: readonly FitStep[];
}

export function createFitter(model: Model, previews: Previews) {
  let shown: { snapshot: Snapshot; key: string; dir: string; wanted: Wanted; plan: FitPlan } | undefined;

  function propose(wanted: Wanted): Proposal {
    const { snapshot } = model;
    const key = JSON.stringify(wanted);
    try {
      if (shown?.snapshot !== snapshot || shown.key !== key) {
        shown = undefined;
        const { dir } = stillThere(snapshot.stores.find((one) => idOf(one.dir) === wanted.store));
        shown = { snapshot, key, dir, wanted, plan: planFit(snapshot, dir, wanted.chosen) };
      }
    } catch (error) {
      if (error instanceof Refusal) return { kind: 'refused', ...wanted, message: error.message };
      throw error;
    }
    const { steps, size, questions, changes } = shown.plan;
    return { kind: 'proposal', ...wanted, steps, size, questions, isIdle: changes.length === 0 };
  }

  async function apply(): Promise<boolean> {
    const { dir, wanted, plan: seen } = stillThere(shown);
    const asSeen = (plan: FitPlan): boolean =>
      plan.changes.length === seen.changes.length &&
      plan.changes.every(({ before }, at) => sameContent(before, stillThere(seen.changes[at]).before));
    const done = await carryOut(model, (snapshot) => {
      const plan = planFit(snapshot, dir, wanted.chosen);
      return stillThere(asSeen(plan) ? plan : undefined);
    });
    if (done) await previews.close(TITLE);
    return done !== undefined;
  }

  function showDiff(): Promise<void> {
    const changes = visibleChanges(stillThere(shown).plan);
    return previews.show(
      TITLE,
      changes.sort((a, b) => Number(b.role === 'source') - Number(a.role === 'source')),
    );
  }
  return { propose, apply, showDiff };
}
