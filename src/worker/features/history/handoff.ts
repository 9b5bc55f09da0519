import { join } from 'node:path';
import { handoffFiles, planRemoveHandoff, planSetUpHandoff } from '../../../core/features/handoff/handoff';
import type { Snapshot } from '../../../core/model/snapshot';
import { visibleChanges } from '../../../core/plan/diff';
import type { Plan } from '../../../core/plan/plan';
import { bestEffort } from '../../../host/state/write-context';
import { findNode, readScript, updateHandoff } from '../../../host/writing/handoff';
import type { Model } from '../../services/model';
import { command } from '../../ui/commands';
import { pauseForDiff } from '../../ui/diffs';
import { carryOut, requireTrust, writeContextOf } from '../../ui/edits/run-plan';
import { confirmWithDiff } from '../../ui/pickers';

export function registerHandoff(model: Model): void {
  const bundle = join(__dirname, 'cli.js');

  async function propose(label: string, detail: string, planFor: (snapshot: Snapshot) => Plan): Promise<void> {
    const plan = planFor(model.refresh());
    const { launcher } = handoffFiles(model.snapshot.setup.machine);
    const shown = [...visibleChanges(plan), ...plan.changes.filter(({ path }) => path === launcher)];
    if (
      plan.changes.length === 0 ||
      (await confirmWithDiff(plan.title, { label, detail }, () => pauseForDiff(plan.title, shown)))
    ) {
      await carryOut(model, planFor);
    }
  }

  bestEffort(() => updateHandoff(writeContextOf(model), bundle));
  command('setUpHandoff', async () => {
    requireTrust();
    const { machine, label, configDir } = model.snapshot.setup;
    const tools = { node: await findNode(machine), script: readScript(machine, bundle) };
    await propose(
      `Install in ${label(configDir)}, for every project`,
      'The skills pause-work, resume-work and recall, and two hooks that record history',
      (snapshot) => planSetUpHandoff(snapshot, tools),
    );
  });
  command('removeHandoff', () => {
    requireTrust();
    return propose(
      'Remove the skills and hooks',
      'Your other settings, your handoffs and history stay',
      planRemoveHandoff,
    );
  });
}
