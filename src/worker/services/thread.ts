import { Worker } from 'node:worker_threads';
import { Uri, workspace } from 'vscode';
import type { Snapshot } from '../../core/model/snapshot';
import type { FromWorker, Job, News, ToWorker } from '../../host/jobs/check-jobs';
import { otherConfigDirs } from './settings';

/** A worker thread, which starts with its first job. */
export interface Background {
  dispose(): void;
  /** Settles when the job has ended or been cancelled. */
  run(snapshot: Snapshot, job: Job, signal: AbortSignal, hear: (news: News) => void): Promise<void>;
  /** Ends the thread unless it has a job. The next job starts another. */
  rest(): void;
}

/** By default V8 lets a thread's garbage grow to several times what it uses. */
const resourceLimits = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 };

export function createBackground(extension: Uri): Background {
  const listeners = new Map<number, (message: FromWorker) => void>();
  let worker: Worker | undefined;
  let serial = 0;

  function post(message: ToWorker): void {
    worker ??= new Worker(Uri.joinPath(extension, 'dist', 'worker.js').fsPath, { resourceLimits })
      .on('message', (reply: FromWorker) => listeners.get(reply.id)?.(reply))
      .on('error', ({ message: failure }: Error) => {
        worker = undefined;
        for (const [id, listener] of listeners) listener({ id, kind: 'done', failure });
      });
    worker.postMessage(message);
  }

  return {
    run: ({ setup, start, stores }, job, signal, hear) =>
      new Promise((resolve, reject) => {
        const id = serial++;
        const consented = stores.flatMap(({ store, outside }) => (store && outside ? outside : []));
        listeners.set(id, (message) => {
          if (message.kind !== 'done') return signal.aborted ? undefined : hear(message);
          listeners.delete(id);
          if (message.failure === undefined) resolve();
          else reject(new Error(message.failure));
        });
        signal.addEventListener('abort', () => listeners.has(id) && post({ id }));
        post({
          id,
          work: {
            job,
            workerContext: {
              env: { ...setup.machine.env },
              start,
              consented,
              isTrusted: workspace.isTrusted,
              otherConfigDirs: otherConfigDirs(setup.machine),
            },
          },
        });
      }),
    rest() {
      if (listeners.size > 0) return;
      void worker?.terminate();
      worker = undefined;
    },
    dispose: () => void worker?.terminate(),
  };
}
