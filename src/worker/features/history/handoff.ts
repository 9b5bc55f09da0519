import { join } from 'node:path';
import { handoffFiles, planRemoveHandoff, planSetUpHandoff } from '../../../core/features/handoff/handoff';
import { agentsSharedWith } from '../../../core/features/handoff/registrations';
import type { Snapshot } from '../../../core/model/snapshot';
import { changesToUserFiles } from '../../../core/plan/diff';
import type { Plan } from '../../../core/plan/plan';
import { bestEffort } from '../../../host/state/write-context';
import { findNodeExecutable, installHandoffScript, updateHandoffScript } from '../../../host/writing/handoff';
import type { SnapshotModel } from '../../services/model';
import { addCommand } from '../../ui/commands';
import { pauseForDiff } from '../../ui/diffs';
import { requireTrust, runPlanAndNotify, writeContextOf } from '../../ui/edits/run-plan';
import { confirmWithDiff } from '../../ui/pickers';
import { askWhoToShareWith, registerChatServer, shareAndNotify } from './share';

/** Set Up Handoff and Remove Handoff. Each carries out a plan, and then changes which agents have our server. */
export function registerHandoff(model: SnapshotModel): void {
  const bundle = join(__dirname, 'cli.js');

  /** Asks only if the plan has something to show. */
  async function confirmPlan(plan: Plan, label: string, detail: string): Promise<boolean> {
    const { launcher } = handoffFiles(model.snapshot.setup.machine);
    const shown = [...changesToUserFiles(plan), ...plan.changes.filter(({ path }) => path === launcher)];
    return shown.length === 0 || confirmWithDiff(plan.title, { label, detail }, () => pauseForDiff(plan.title, shown));
  }

  async function setUp(): Promise<void> {
    requireTrust();
    const { machine, label, configDir } = model.snapshot.setup;
    const node = await findNodeExecutable(machine);
    const planFor = (snapshot: Snapshot): Plan => planSetUpHandoff(snapshot, node);
    const isConfirmed = await confirmPlan(
      planFor(model.refresh()),
      `Install in ${label(configDir)}, for every project`,
      'Three skills, and hooks that record history and run any sync that you set up',
    );
    if (!isConfirmed) return;
    installHandoffScript(writeContextOf(model), bundle);
    if (await runPlanAndNotify(model, planFor)) await askWhoToShareWith(model, node);
  }

  async function remove(): Promise<void> {
    requireTrust();
    const snapshot = model.refresh();
    const andSharing = agentsSharedWith(snapshot.setup).length > 0 ? ', and stop sharing memory with agents' : '';
    const isConfirmed = await confirmPlan(
      planRemoveHandoff(snapshot),
      `Remove the skills and hooks${andSharing}`,
      'Your other settings, your handoffs and history stay',
    );
    if (isConfirmed && (await runPlanAndNotify(model, planRemoveHandoff))) await shareAndNotify(model, new Map());
  }

  bestEffort(() => updateHandoffScript(writeContextOf(model), bundle));
  registerChatServer(model);
  addCommand('setUpHandoff', setUp);
  addCommand('removeHandoff', remove);
}
