import { Disposable } from 'vscode';
import type { WorkerConnection } from '../../services/worker';
import { registerActions } from './actions';
import { registerLinks } from './links';
import { registerPatternCounts } from './pattern-counts';
import { registerUnloadedTextDimming } from './unloaded';

/** What the text editor does for memory and instruction files, and for no other. */
export const registerLanguage = (connection: WorkerConnection): Disposable =>
  Disposable.from(
    registerUnloadedTextDimming(connection),
    registerLinks(connection),
    registerActions(connection),
    registerPatternCounts(connection),
  );
