import { Disposable } from 'vscode';
import type { Model } from '../../services/model';
import type { WorkerClient } from '../../services/worker-client';
import type { Edits } from '../../ui/edits/edits';
import type { Rescue } from '../../ui/rows/adoption-offers';
import { registerRescue } from './stranded';
import { registerSearch } from '../../../editor/features/search/register';
import { registerTransfer } from './transfer';
import { registerProjectsView } from './view';

interface Services {
  readonly model: Model;
  readonly worker: WorkerClient;
  readonly edits: Edits;
  readonly rescue: Rescue;
}

/** The All Projects view, search, and the commands that adopt, export or import a store. */
export const registerProjects = ({ model, worker, edits, rescue }: Services): Disposable =>
  Disposable.from(
    registerRescue(model, rescue),
    registerProjectsView(model, worker, edits),
    registerSearch(model, worker),
    registerTransfer(model, edits.previews),
  );
