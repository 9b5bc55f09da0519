import { editor } from '../../services/editor';
import type { SnapshotModel } from '../../services/model';
import type { SyncTracker } from '../../services/sync-tracker';
import { onDidChangeWindow } from '../../services/window';
import { addCommand } from '../../ui/commands';
import { createSyncRunner } from './runner';
import { setUpSync } from './set-up';
import { syncNow } from './sync-now';

/** Set Up Sync, Sync Now, and the sync that runs when a window opens. */
export function registerSync(model: SnapshotModel, tracker: SyncTracker): void {
  const runner = createSyncRunner(model);
  /** A second Sync Now joins this one. Its own sync would only wait for the lock, and go on after Cancel. */
  let running: Promise<void> | undefined;

  void runner.runSilently();
  onDidChangeWindow(
    ({ isTrusted }) => isTrusted,
    () => void runner.runSilently(),
  );
  tracker.onDidChange(() => editor.setContext('syncOn', tracker.value !== undefined));
  addCommand('setUpSync', () => setUpSync(model, runner));
  addCommand('syncNow', () => (running ??= syncNow(model, runner).finally(() => (running = undefined))));
}
