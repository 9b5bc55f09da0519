import { LAYER_NAMES } from '../../../core/base/layers';
import type { DestinationChoice } from '../../../core/edits/destinations';
import { planCreateInstructionFile } from '../../../core/edits/settings/create';
import { Refusal } from '../../../core/plan/plan';
import { editor } from '../../services/editor';
import { maskForPicker } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { askForNewRule } from '../../ui/edits/pick-destination';
import { requireTrust, runPlanAndNotify } from '../../ui/edits/run-plan';
import { BACK, pickStep } from '../../ui/pickers';

type Creatable = Exclude<DestinationChoice, { kind: 'file' | 'agents' }>;

export async function createInstructionFile(model: SnapshotModel, to: Creatable): Promise<void> {
  const plan = await runPlanAndNotify(model, (snapshot) => planCreateInstructionFile(snapshot, to));
  if (plan) await editor.openText(plan.path);
}

export async function createRule(model: SnapshotModel, global: boolean): Promise<void> {
  requireTrust();
  const to = await askForNewRule(model.refresh(), global ? 'New global rule' : 'New rule', global, false);
  if (to && to !== BACK) await createInstructionFile(model, to);
}

/** Offers the layers that have no file yet, and a rule. */
export async function pickAndCreate(model: SnapshotModel): Promise<void> {
  requireTrust();
  const snapshot = model.refresh();
  const layers = (['project', 'local', 'global'] as const).flatMap((kind) => {
    try {
      const description = maskForPicker(snapshot.setup.label(planCreateInstructionFile(snapshot, { kind }).path));
      return {
        label: `${LAYER_NAMES[kind]} instructions`,
        description,
        run: () => createInstructionFile(model, { kind }),
      };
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
