import { Disposable, type Uri } from 'vscode';
import type { Changed } from '../../../core/features/history/changes';
import type { KeptAnswer } from '../../services/kept-answer';
import type { Model } from '../../services/model';
import type { WorkerClient } from '../../services/worker-client';
import type { Previews } from '../../../editor/features/previews/register';
import { registerChanges } from './changes';
import { registerHandoff } from './handoff';
import { registerVersions } from './versions';

interface Services {
  readonly model: Model;
  readonly worker: WorkerClient;
  readonly changes: KeptAnswer<Changed[]>;
  readonly previews: Previews;
}

/** Recording versions, the commands that show, keep or revert them, and the set-up of handoff. */
export const registerHistory = (extension: Uri, { model, worker, changes, previews }: Services): Disposable =>
  Disposable.from(
    registerChanges(model, worker, changes, previews),
    registerVersions(model, previews, changes),
    registerHandoff(extension, model, previews),
  );
