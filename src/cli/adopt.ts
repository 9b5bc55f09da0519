import { resolve } from 'node:path';
import { planAdoptStore } from '../core/edits/move/whole-store';
import { findStoreToAdopt } from '../core/features/projects/store-to-adopt';
import { readSetup } from '../core/loading/setup';
import { findStartLocation } from '../host/machine/start';
import { edit, type EditOptions } from './edit';

/** Merges the store in a folder, or that of a project's old folder, into this project's. */
export const adopt = (folder: string, options: EditOptions): Promise<void> =>
  edit(options, async ({ machine }) => {
    const start = await findStartLocation(machine, process.cwd());
    const store = findStoreToAdopt(readSetup(machine, start.folder), resolve(folder), start.folders);
    return (snapshotAt) => planAdoptStore(snapshotAt({ ...start, externalStores: [store] }), store.dir);
  });
