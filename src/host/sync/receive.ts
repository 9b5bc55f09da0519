// The first half of a sync: merging, and writing what arrives.
import { storeHistoryScope } from '../../core/features/history/scopes';
import type { ProjectMerge } from '../../core/features/sync/merge-project';
import { pathOf } from '../../core/features/sync/merge/synced-folder';
import { hasArrivals, planArrival } from '../../core/features/sync/plan-arrival';
import type { SyncSettings } from '../../core/model/sync-state';
import type { Plan } from '../../core/plan/plan';
import { bestEffort, type WriteContext } from '../state/write-context';
import { applyPlan } from '../writing/apply';
import { recordChangedVersions } from '../writing/history';
import { recoverPendingPlanWithLock } from '../writing/recover';
import { respellFile } from '../writing/respell';
import { saveBase } from './records';

/** What was written on this machine, and the id of the plan's journal record. */
export interface Arrival {
  readonly plan: Plan;
  readonly id: string | undefined;
}

interface Received {
  readonly merged: ProjectMerge;
  readonly arrival?: Arrival;
}

export function previewArrival(merged: ProjectMerge): Received {
  if (!merged.syncs.some(hasArrivals)) return { merged };
  return { merged, arrival: { plan: planArrival(merged.snapshot, merged.syncs), id: undefined } };
}

/** Merges once the disk is fit for it. Half of an edit that was killed would otherwise count as this machine's change. */
async function mergeWhenReady(context: WriteContext, merge: () => ProjectMerge): Promise<ProjectMerge> {
  const { machine } = context;
  await recoverPendingPlanWithLock(context);
  const merged = merge();
  const stores = merged.syncs.filter(({ folder, respelled }) => folder.kind === 'store' && respelled.size > 0);
  for (const { folder, respelled } of stores) {
    for (const [from, to] of respelled) {
      await respellFile(context, pathOf(machine, folder, from), pathOf(machine, folder, to));
    }
  }
  return stores.length > 0 ? merge() : merged;
}

/** Writes what arrives. `merge` must read the disk afresh, since it runs again whenever Claude writes a file first. */
export async function receive(
  { machine, fs, notify }: WriteContext,
  settings: SyncSettings,
  merge: () => ProjectMerge,
): Promise<Received> {
  // Without `scopes`, history takes the plan for another program's, so it shows under "Changed since you last looked".
  const context: WriteContext = { machine, fs, notify };
  let merged = await mergeWhenReady(context, merge);
  if (!merged.syncs.some(hasArrivals)) return { merged };

  function recordHistory(): void {
    for (const { folder } of merged.syncs.filter(hasArrivals)) {
      bestEffort(() => recordChangedVersions(context, storeHistoryScope(machine, folder.dir)));
    }
  }
  function makePlan(): Plan {
    merged = merge();
    recordHistory();
    // A later merge finds both versions in the file already, so after a kill only this record knows of the conflict.
    for (const { folder, sides, conflicts } of merged.syncs.filter((sync) => sync.conflicts.length > 0)) {
      saveBase(context, settings, folder, { ...sides.saved, conflicts: [...conflicts] });
    }
    return planArrival(merged.snapshot, merged.syncs);
  }
  const outcome = await applyPlan(context, settings.root, makePlan, () => true);
  recordHistory();
  const id = outcome.kind === 'applied' ? outcome.id : undefined;
  return id === undefined ? { merged } : { merged, arrival: { plan: outcome.plan, id } };
}
