import { stableId } from '../../base/ids';
import { shortPath } from '../../base/paths';
import { autoMemoryOf, type Snapshot } from '../../model/snapshot';
import { readStore } from '../../model/stores/store';
import { Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { mergeStores } from '../move/merge-stores';
import { settingsChanges, settingsPath } from './settings-file';

/**
 * Gives the project a store that no other folder gets, with `autoMemoryDirectory` in its local settings. The store that
 * it had stays as it is, and with `copies` the new one starts as a copy of it.
 */
export function planOwnStore(snapshot: Snapshot, copies: boolean): Plan {
  const { setup } = snapshot;
  const { machine, project, configDir, label } = setup;
  const { paths } = machine;
  const shared = autoMemoryOf(snapshot)?.store;
  if (!project || !shared) throw new Refusal("Open the project, and that project's store, first.");
  if (setup.autoMemory?.movedBy) throw new Refusal(`Its store is placed by ${setup.autoMemory.movedBy} already.`);
  const name = `${paths.basename(project.root)}-${stableId(project.root).slice(0, 8)}`;
  const own = readStore(machine, paths.join(configDir, 'project-memory', name));
  const path = settingsPath(setup, 'local');
  return validatePlan(snapshot, {
    title: 'Give this project its own store',
    summary: `This project's auto memory is now in ${label(own.dir)}, as ${label(path)} says.`,
    changes: [
      ...(copies ? mergeStores(setup, machine, shared, own).changes : []),
      ...settingsChanges(setup, path, [[['autoMemoryDirectory'], shortPath(machine, own.dir)]]),
    ],
    intent: { switches: [shared.indexPath, own.indexPath] },
    remarks: copies ? ['Each store still has what Claude learned in the other folder, which you can now prune.'] : [],
  });
}
