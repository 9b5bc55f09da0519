import { LAYER_NAMES } from '../../../core/base/layers';
import type { Target } from '../../../core/edits/destinations';
import { planCreate } from '../../../core/edits/settings/create';
import { Refusal } from '../../../core/plan/plan';
import { editor } from '../../services/editor';
import { forPicker } from '../../services/messages';
import type { Model } from '../../services/model';
import { newRule } from '../../ui/edits/pick-destination';
import { carryOut, requireTrust } from '../../ui/edits/run-plan';
import { BACK, pickStep } from '../../ui/pickers';

type Creatable = Exclude<Target, { kind: 'file' }>;

export async function create(model: Model, to: Creatable): Promise<void> {
  const plan = await carryOut(model, (snapshot) => planCreate(snapshot, to));
  if (plan) await editor.openText(plan.path);
}

export async function createRule(model: Model, global: boolean): Promise<void> {
  requireTrust();
  const to = await newRule(model.refresh(), global ? 'New global rule' : 'New rule', global, false);
  if (to && to !== BACK) await create(model, to);
}

/** Offers the layers that have no file yet, and a rule. */
export async function pickAndCreate(model: Model): Promise<void> {
  requireTrust();
  const snapshot = model.refresh();
  const layers = (['project', 'local', 'global'] as const).flatMap((kind) => {
    try {
      const description = forPicker(snapshot.setup.label(planCreate(snapshot, { kind }).path));
      return { label: `${LAYER_NAMES[kind]} instructions`, description, run: () => create(model, { kind }) };
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  });
  const rules = (snapshot.setup.project ? [false, true] : [true]).map((global) => ({
    label: global ? 'Global rule…' : 'Project rule…',
    description: 'loads at start, or only for the paths that you give',
    run: () => createRule(model, global),
  }));
  const picked = await pickStep('Create an instruction file', 'Select what to create', [...layers, ...rules], false);
  if (typeof picked === 'object') await picked.run();
}
