// Fit to Budget as the Budget panel proposes it. What is applied is what the panel last showed.
import { idOf } from '../../../core/base/ids';
import { planFit, type FitPlan } from '../../../core/edits/fit/fit';
import type { FitStep } from '../../../core/loading/limits';
import type { Snapshot } from '../../../core/model/snapshot';
import { visibleChanges } from '../../../core/plan/diff';
import { Refusal, sameContent } from '../../../core/plan/plan';
import type { Proposal } from '../../../protocol/panels';
import { editor } from '../../services/editor';
import type { Model } from '../../services/model';
import { showDiff } from '../../ui/diffs';
import { carryOut } from '../../ui/edits/run-plan';
import { requireStillThere } from '../../ui/panels';

const TITLE = 'Fit to budget';

interface Wanted {
  readonly store: string;
  readonly chosen: readonly FitStep[];
}

export function createFitter(model: Model) {
  let shown: { snapshot: Snapshot; key: string; dir: string; wanted: Wanted; plan: FitPlan } | undefined;

  function propose(wanted: Wanted): Proposal {
    const { snapshot } = model;
    const key = JSON.stringify(wanted);
    try {
      if (shown?.snapshot !== snapshot || shown.key !== key) {
        shown = undefined;
        const { dir } = requireStillThere(snapshot.stores.find((one) => idOf(one.dir) === wanted.store));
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
    const { dir, wanted, plan: seen } = requireStillThere(shown);
    const asSeen = (plan: FitPlan): boolean =>
      plan.changes.length === seen.changes.length &&
      plan.changes.every(({ before }, at) => sameContent(before, requireStillThere(seen.changes[at]).before));
    const done = await carryOut(model, (snapshot) => {
      const plan = planFit(snapshot, dir, wanted.chosen);
      return requireStillThere(asSeen(plan) ? plan : undefined);
    });
    if (done) await editor.closeDiff(TITLE);
    return done !== undefined;
  }

  function showFitDiff(): Promise<void> {
    const changes = visibleChanges(requireStillThere(shown).plan);
    return showDiff(
      TITLE,
      changes.sort((a, b) => Number(b.role === 'source') - Number(a.role === 'source')),
    );
  }
  return { propose, apply, showDiff: showFitDiff };
}
