// Runs syncs for a window. Git runs beside the worker, so clicks are answered while it waits for the network.
import { syncedFoldersOf } from '../../../core/features/sync/folders';
import { describeRemote } from '../../../core/features/sync/names';
import { describeSync } from '../../../core/features/sync/wording';
import { retakeSnapshot, type Snapshot } from '../../../core/model/snapshot';
import { readSyncSettings, type SyncSettings } from '../../../core/model/sync-state';
import { Refusal } from '../../../core/plan/plan';
import { describeErrorCause } from '../../../host/disk/errors';
import { createWriteContext, type WriteContext } from '../../../host/state/write-context';
import { SyncFailure } from '../../../host/sync/failure';
import { syncProject, type SyncOptions, type SyncResult } from '../../../host/sync/sync';
import { withCancellableProgress } from '../../services/callbacks';
import { log } from '../../services/log';
import { maskForDisplay } from '../../services/masking';
import { showWarning } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { windowState } from '../../services/window';
import { offerToSave } from '../../ui/edits/unsaved';

/** The syncs of one window. */
export interface SyncRunner {
  /** Shows progress. Gives nothing if the user cancels, or doesn't save a file that the sync could change. */
  run(title: string, settings: SyncSettings, options: SyncOptions): Promise<SyncResult | undefined>;
  /** Syncs the open project if sync is on. Whatever happens goes only to the log and to the store's row. */
  runSilently(): Promise<void>;
  /** Ends that sync, which may be waiting for the network with the remote's lock. */
  stopSilentRun(): Promise<void>;
}

/** Stops a sync before it writes. A file that arrives keeps its age, so the editor would save over it without asking. */
class Unsaved extends SyncFailure {
  constructor(readonly paths: readonly string[]) {
    super('offline', 'A memory file had unsaved changes. Save it, and run Sync Now.');
  }
}

/** Instruction files don't count, since a sync never writes to them. */
function assertStoresAreSaved(snapshot: Snapshot, settings: SyncSettings): void {
  const { unsavedFiles } = windowState();
  if (unsavedFiles.length === 0) return;
  const { paths, disk } = snapshot.setup.machine;
  const stores = syncedFoldersOf(snapshot, settings, []).filter(({ kind }) => kind === 'store');
  const unsaved = unsavedFiles.filter((path) => stores.some(({ dir }) => paths.within(disk.realPath(path), dir)));
  if (unsaved.length > 0) throw new Unsaved(unsaved);
}

/** With this reason the store's row says that changes wait, and not that the sync failed. */
const cancel = (control: AbortController): void =>
  control.abort(new SyncFailure('offline', 'The sync was cancelled. Your changes wait for the next one.'));

const logSafely = (text: string): void => log.info(maskForDisplay(describeRemote(text)));

export function createSyncRunner(model: SnapshotModel): SyncRunner {
  let silent: { control: AbortController; ended: Promise<void> } | undefined;

  async function sync(settings: SyncSettings, options: SyncOptions, notify: WriteContext['notify']) {
    // The window may turn to another project while this one is synced.
    const first = model.snapshot;
    const { machine, project } = first.setup;
    if (project === undefined || !machine.paths.same(project.root, settings.root)) {
      throw new Refusal('The window has turned to another project, so nothing was synced.');
    }
    function look(): Snapshot {
      const snapshot = retakeSnapshot(first, machine);
      if (!options.isPreview) assertStoresAreSaved(snapshot, settings);
      return snapshot;
    }
    try {
      return await syncProject(createWriteContext(machine, notify), look, settings, options);
    } finally {
      model.refresh();
    }
  }

  async function stopSilentRun(): Promise<void> {
    if (silent) cancel(silent.control);
    await silent?.ended;
  }

  async function run(title: string, settings: SyncSettings, options: SyncOptions): Promise<SyncResult | undefined> {
    const control = new AbortController();
    const work = stopSilentRun().then(() => sync(settings, { ...options, signal: control.signal }, showWarning));
    try {
      const result = await withCancellableProgress(title, work, () => cancel(control));
      // A sync that was cancelled too late has happened, and the user is told. A preview has not.
      return options.isPreview && control.signal.aborted ? undefined : result;
    } catch (error) {
      if (control.signal.aborted) return undefined;
      if (!(error instanceof Unsaved)) throw error;
      return (await offerToSave(model.snapshot, error.paths)) ? run(title, settings, options) : undefined;
    }
  }

  async function syncAndLog(signal: AbortSignal): Promise<void> {
    try {
      // The search waits for the first rows.
      await model.searched();
      const settings = windowState().isTrusted && !signal.aborted && readSyncSettings(model.snapshot.setup);
      if (settings) log.info(describeSync(await sync(settings, { signal }, logSafely)));
    } catch (error) {
      logSafely(`The sync didn't finish: ${describeErrorCause(error)}`);
    }
  }

  function runSilently(): Promise<void> {
    const control = new AbortController();
    silent = { control, ended: stopSilentRun().then(() => syncAndLog(control.signal)) };
    return silent.ended;
  }
  return { run, runSilently, stopSilentRun };
}
