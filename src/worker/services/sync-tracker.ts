import { batchCalls } from '../../core/base/batched';
import type { SyncOverview } from '../../core/features/sync/overview';
import { readSyncSettings, syncSettingsFile, syncStatusFile } from '../../core/model/sync-state';
import type { Checker } from './checker';
import { trackLatestResult, type LatestResult } from './latest-result';
import type { SnapshotModel } from './model';
import { pollPaths } from './poll';
import type { BackgroundThread } from './thread';

/** The state of the open project's sync. It has no value while sync is off. */
export type SyncTracker = LatestResult<SyncOverview | undefined>;

/** Also follows a sync that a hook, a terminal or another window makes. Where sync is off, it starts no job. */
export function trackSync(model: SnapshotModel, checker: Checker, thread: BackgroundThread): SyncTracker {
  const tracker = trackLatestResult(async () => {
    await model.searched();
    return readSyncSettings(model.snapshot.setup) && thread.run('syncOverview');
  });
  const refreshSoon = batchCalls(() => void tracker.refresh(), 150);
  let { findings } = checker;

  refreshSoon();
  model.onDidChange(refreshSoon);
  pollPaths(model, (setup) => [syncSettingsFile(setup), syncStatusFile(setup)], refreshSoon);
  // A decision in the Review view may change nothing but the state folder.
  checker.onDidChange(() => {
    if (findings !== checker.findings) refreshSoon();
    findings = checker.findings;
  });
  return tracker;
}
