import { takeSnapshot, type Snapshot } from '../core/model/snapshot';
import { createRealMachine } from '../host/machine/machine';
import { findStartLocation } from '../host/machine/start';

/** Reads the current folder. With `yes`, stores that the repository places outside the project are opened too. */
export async function snapshotHere({ yes }: { readonly yes?: boolean }): Promise<Snapshot> {
  const machine = createRealMachine();
  return takeSnapshot(machine, await findStartLocation(machine, process.cwd()), () => yes === true);
}
