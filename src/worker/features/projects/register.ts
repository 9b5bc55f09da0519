import type { SnapshotModel } from '../../services/model';
import type { SyncTracker } from '../../services/sync-tracker';
import type { BackgroundThread } from '../../services/thread';
import type { AdoptionOffers } from '../../ui/rows/adoption-offers';
import { registerExportAndImport } from './export-import';
import { registerStrandedStores } from './stranded';
import { registerProjectsView } from './view';

/** The All Projects view, and the commands that adopt, export or import a store. */
export function registerProjects(
  model: SnapshotModel,
  thread: BackgroundThread,
  offers: AdoptionOffers,
  sync: SyncTracker,
): void {
  registerStrandedStores(model, offers);
  registerProjectsView(model, thread, sync);
  registerExportAndImport(model);
}
