import type { UnseenFileChange } from '../../../core/features/history/changes';
import type { LatestResult } from '../../services/latest-result';
import type { SnapshotModel } from '../../services/model';
import type { BackgroundThread } from '../../services/thread';
import { registerChanges } from './changes';
import { registerHandoff } from './handoff';
import { registerVersions } from './versions';

/** Recording versions, the commands that show, keep or revert them, and the set-up of handoff. */
export function registerHistory(
  model: SnapshotModel,
  thread: BackgroundThread,
  changes: LatestResult<UnseenFileChange[]>,
): void {
  registerChanges(model, thread, changes);
  registerVersions(model, changes);
  registerHandoff(model);
}
