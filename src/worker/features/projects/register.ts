import type { Model } from '../../services/model';
import type { Thread } from '../../services/thread';
import type { AdoptionOffers } from '../../ui/rows/adoption-offers';
import { registerStrandedStores } from './stranded';
import { registerTransfer } from './transfer';
import { registerProjectsView } from './view';

/** The All Projects view, and the commands that adopt, export or import a store. */
export function registerProjects(model: Model, thread: Thread, offers: AdoptionOffers): void {
  registerStrandedStores(model, offers);
  registerProjectsView(model, thread);
  registerTransfer(model);
}
