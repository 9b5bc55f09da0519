import { effectiveSetting } from '../../loading/settings';
import {
  describeEnvVariable,
  effectiveEnvVariable,
  isEnvFlagOff,
  isEnvFlagOn,
  readSetup,
  type Setup,
} from '../../loading/setup';
import type { Snapshot } from '../../model/snapshot';
import { machineAfterChanges } from '../../plan/overlay';
import type { Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { settingsChanges, settingsPath, type SettingsScope } from './settings-file';

const DISABLE = 'CLAUDE_CODE_DISABLE_AUTO_MEMORY';

/** The variable or the setting that decides whether auto memory is on. */
function decidingSetting(setup: Setup): string {
  const { machine, settings, label } = setup;
  const value = effectiveEnvVariable(machine, settings, DISABLE);
  if (isEnvFlagOn(value) || isEnvFlagOff(value)) return describeEnvVariable(setup, DISABLE);
  if (isEnvFlagOn(machine.env.CLAUDE_CODE_SIMPLE)) return 'the environment variable CLAUDE_CODE_SIMPLE';
  return `autoMemoryEnabled in ${label(effectiveSetting(settings, (values) => values.autoMemoryEnabled)?.file.path ?? '')}`;
}

/** Turns auto memory on or off in one settings file. Asks first if something stronger would keep it as it is here. */
export function planToggleAutoMemory(snapshot: Snapshot, on: boolean, scope: SettingsScope): Plan {
  const { setup, start } = snapshot;
  const path = settingsPath(setup, scope);
  const changes = settingsChanges(setup, path, [[['autoMemoryEnabled'], on]]);
  const after = readSetup(machineAfterChanges(setup.machine, changes), start.folder);
  const state = on ? 'on' : 'off';
  const other = on ? 'off' : 'on';
  const isOverridden = after.autoMemory !== undefined && (after.autoMemory.offBy === undefined) !== on;
  return validatePlan(snapshot, {
    title: `Turn auto memory ${state}`,
    summary: isOverridden
      ? `Set autoMemoryEnabled in ${setup.label(path)}, but auto memory stays ${other} here.`
      : `Turned auto memory ${state} in ${setup.label(path)}.`,
    changes,
    intent: { switches: snapshot.stores.flatMap(({ store }) => store?.indexPath ?? []) },
    questions: isOverridden ? [{ kind: 'overridden', stays: other, by: decidingSetting(after) }] : [],
    remarks: on || isOverridden ? [] : ['Its files stay where they are.'],
  });
}
