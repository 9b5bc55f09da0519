import { join } from 'node:path';
import { handoffFiles, planRemoveHandoff, planSetUpHandoff } from '../../../core/features/handoff/handoff';
import type { Snapshot } from '../../../core/model/snapshot';
import { changesToUserFiles } from '../../../core/plan/diff';
import type { Plan } from '../../../core/plan/plan';
import { bestEffort } from '../../../host/state/write-context';
import { findNodeExecutable, readBundledScript, updateHandoffScript } from '../../../host/writing/handoff';
import type { SnapshotModel } from '../../services/model';
import { addCommand } from '../../ui/commands';
import { pauseForDiff } from '../../ui/diffs';
import { requireTrust, runPlanAndNotify, writeContextOf } from '../../ui/edits/run-plan';
import { confirmWithDiff } from '../../ui/pickers';

export function registerHandoff(model: SnapshotModel): void {
  const bundle = join(__dirname, 'cli.js');

  async function propose(label: string, detail: string, planFor: (snapshot: Snapshot) => Plan): Promise<void> {
    const plan = planFor(model.refresh());
    const { launcher } = handoffFiles(model.snapshot.setup.machine);
    const shown = [...changesToUserFiles(plan), ...plan.changes.filter(({ path }) => path === launcher)];
    if (
      plan.changes.length === 0 ||
      (await confirmWithDiff(plan.title, { label, detail }, () => pauseForDiff(plan.title, shown)))
    ) {
      await runPlanAndNotify(model, planFor);
    }
  }

  bestEffort(() => updateHandoffScript(writeContextOf(model), bundle));
  addCommand('setUpHandoff', async () => {
    requireTrust();
    const { machine, label, configDir } = model.snapshot.setup;
    const tools = { node: await findNodeExecutable(machine), script: readBundledScript(machine, bundle) };
    await propose(
      `Install in ${label(configDir)}, for every project`,
      'The skills pause-work, resume-work and recall, and two hooks that record history',
      (snapshot) => planSetUpHandoff(snapshot, tools),
    );
  });
  addCommand('removeHandoff', () => {
    requireTrust();
    return propose(
      'Remove the skills and hooks',
      'Your other settings, your handoffs and history stay',
      planRemoveHandoff,
    );
  });
}
