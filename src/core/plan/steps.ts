// A plan of several steps, each planned on the disk as the ones before would leave it.
import { retakeSnapshot, type Snapshot } from '../model/snapshot';
import { machineAfterChanges } from './overlay';
import type { FileChange } from './plan';

export const snapshotAfter = (snapshot: Snapshot, changes: readonly Pick<FileChange, 'path' | 'after'>[]): Snapshot =>
  changes.length === 0 ? snapshot : retakeSnapshot(snapshot, machineAfterChanges(snapshot.setup.machine, changes));

/** One change for each file, from what the first step read to what the last one leaves. */
export function squashChanges(...steps: readonly (readonly FileChange[])[]): FileChange[] {
  const changes = new Map<string, FileChange>();
  for (const change of steps.flat()) {
    const first = changes.get(change.path) ?? change;
    const role = change.after.kind === 'absent' ? change.role : first.role;
    changes.set(change.path, { ...first, role, after: change.after });
  }
  return [...changes.values()];
}
