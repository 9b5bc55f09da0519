// The commands that edit Claude Code's settings files.
import { planToggleAutoMemory } from '../../../core/edits/settings/auto-memory';
import { planExcludeFile, planStopExcludingFile } from '../../../core/edits/settings/exclude';
import { settingsPath, type SettingsScope } from '../../../core/edits/settings/settings-file';
import { effectiveSetting } from '../../../core/loading/settings';
import type { Snapshot } from '../../../core/model/snapshot';
import { Refusal, type Plan } from '../../../core/plan/plan';
import { describeQuestion } from '../../../core/plan/questions';
import { maskForPicker } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { addCommand, addRowCommand } from '../../ui/commands';
import { requireTrust, runPlanAndNotify } from '../../ui/edits/run-plan';
import { useCommittedStore } from '../../ui/edits/use-committed-store';
import { pickStep } from '../../ui/pickers';

const SCOPES = [
  { scope: 'local', label: '$(lock) For me, in this project' },
  { scope: 'project', label: '$(repo) For the team, in this project' },
  { scope: 'user', label: '$(globe) For me, in every project' },
] as const;

/** Asks which settings file to edit, and says beside each what would stand in its way. `likeliest` comes first. */
async function inSettings(
  model: SnapshotModel,
  title: string,
  planFor: (snapshot: Snapshot, scope: SettingsScope) => Plan,
  likeliest?: string,
): Promise<void> {
  requireTrust();
  const snapshot = model.refresh();
  const { setup } = snapshot;
  const obstacle = (scope: SettingsScope): string | undefined => {
    try {
      return planFor(snapshot, scope).questions.map(describeQuestion)[0];
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      throw error;
    }
  };
  const items = SCOPES.filter(({ scope }) => scope === 'user' || setup.project)
    .map(({ scope, label }) => {
      const warning = obstacle(scope);
      return {
        scope,
        label,
        description: maskForPicker(setup.label(settingsPath(setup, scope))),
        detail: warning && `$(warning) ${maskForPicker(warning)}`,
      };
    })
    .sort((a, b) => Number(b.scope === likeliest) - Number(a.scope === likeliest));
  const picked = await pickStep(title, 'Select the settings to change', items, false);
  if (typeof picked === 'object') {
    await runPlanAndNotify(
      model,
      (now) => planFor(now, picked.scope),
      () => settingsPath(setup, picked.scope),
    );
  }
}

export function registerSettingsEdits(model: SnapshotModel): void {
  const turn = (on: boolean) => () =>
    inSettings(
      model,
      `Turn auto memory ${on ? 'on' : 'off'}`,
      (snapshot, scope) => planToggleAutoMemory(snapshot, on, scope),
      effectiveSetting(model.snapshot.setup.settings, (values) => values.autoMemoryEnabled)?.file.scope,
    );
  const onFile = (name: string, run: (path: string) => Promise<unknown>): void =>
    addRowCommand(name, ([row]) => row?.place && run(row.place.path));
  addCommand('turnAutoMemoryOn', turn(true));
  addCommand('turnAutoMemoryOff', turn(false));
  addRowCommand('useAsAutoMemory', ([row]) => row?.store && useCommittedStore(model, row.store));
  onFile('exclude', (path) =>
    inSettings(model, `Exclude ${model.snapshot.setup.label(path)}`, (snapshot, scope) =>
      planExcludeFile(snapshot, path, scope),
    ),
  );
  onFile('include', (path) => runPlanAndNotify(model, (snapshot) => planStopExcludingFile(snapshot, path)));
}
