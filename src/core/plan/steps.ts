// A plan of several steps, each planned on the disk as the ones before would leave it.
import { resnap, type Snapshot } from '../model/snapshot';
import { overlaid } from './overlay';
import type { Change } from './plan';

export const snapshotAfter = (snapshot: Snapshot, changes: readonly Pick<Change, 'path' | 'after'>[]): Snapshot =>
  changes.length === 0 ? snapshot : resnap(snapshot, overlaid(snapshot.setup.machine, changes));

/** One change for each file, from what the first step read to what the last one leaves. */
export function inOneStep(...steps: readonly (readonly Change[])[]): Change[] {
  const changes = new Map<string, Change>();
  for (const change of steps.flat()) {
    const first = changes.get(change.path) ?? change;
    const role = change.after.kind === 'absent' ? change.role : first.role;
    changes.set(change.path, { ...first, role, after: change.after });
  }
  return [...changes.values()];
}
