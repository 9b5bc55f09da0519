import { Disposable } from 'vscode';
import type { WorkerConnection } from '../../services/worker';
import { registerActions } from './actions';
import { registerLinks } from './links';
import { registerRuleCounts } from './rule-counts';
import { registerUnloaded } from './unloaded';

/** What the text editor does for memory and instruction files, and for no other. */
export const registerLanguage = (connection: WorkerConnection): Disposable =>
  Disposable.from(
    registerUnloaded(connection),
    registerLinks(connection),
    registerActions(connection),
    registerRuleCounts(connection),
  );
