import { Disposable } from 'vscode';
import type { Model } from '../../../worker/services/model';
import type { WorkerClient } from '../../../worker/services/worker-client';
import type { Edits } from '../../../worker/ui/edits/edits';
import { registerActions } from './actions';
import { registerLinks } from './links';
import { registerRuleCounts } from './rule-counts';
import { registerUnloaded } from './unloaded';

/** What the text editor does for memory and instruction files, and for no other. */
export const registerLanguage = (model: Model, edits: Edits, worker: WorkerClient): Disposable =>
  Disposable.from(
    registerUnloaded(model),
    registerLinks(model),
    registerActions(model, edits),
    registerRuleCounts(model, worker),
  );
