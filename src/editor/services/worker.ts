import { createBirpc, type BirpcReturn } from 'birpc';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { commands, EventEmitter, Uri, window, type Event, type ExtensionContext } from 'vscode';
import type { EditorApi } from '../../protocol/editor-api';
import type { WorkerStart } from '../../protocol/window';
import type { WorkerApi } from '../../protocol/worker-api';
import { log, reportFault } from './log';
import { readWindowState } from './read-window';

/** By default V8 lets a thread's garbage grow to several times what it uses. */
const resourceLimits = { maxYoungGenerationSizeMb: 12 };

/** The editor's link to its worker thread. */
export interface WorkerConnection {
  /** Calls the worker. */
  readonly worker: BirpcReturn<WorkerApi, Partial<EditorApi>>;
  /** Answers these calls from the worker. */
  readonly serve: (handlers: Partial<EditorApi>) => void;
  readonly onDidChangeSnapshot: Event<void>;
  /** Settles once the thread has ended. */
  stop(): Promise<void>;
}

async function offerReload(error: Error): Promise<void> {
  log.error(error.stack ?? error.message);
  if (await window.showErrorMessage('Memory Lens has stopped. Reload the window to start it again.', 'Reload Window')) {
    await commands.executeCommand('workbench.action.reloadWindow');
  }
}

export function startWorker({ extensionUri, globalStorageUri, workspaceState }: ExtensionContext): WorkerConnection {
  const workerData: WorkerStart = {
    window: readWindowState(),
    remembered: Object.fromEntries(workspaceState.keys().map((key) => [key, workspaceState.get(key)])),
  };
  // From version 22 on, Node keeps the compiled bundles in this folder, which makes the next start quicker.
  const env = { ...process.env, NODE_COMPILE_CACHE: Uri.joinPath(globalStorageUri, 'compile-cache').fsPath };
  const thread = new Worker(Uri.joinPath(extensionUri, 'dist', 'worker.js').fsPath, {
    workerData,
    env,
    resourceLimits,
  });
  const snapshotChanged = new EventEmitter<void>();
  const handlers: Partial<EditorApi> = {
    log: (level, text) => log[level](text),
    reportFault,
    remember: async (key, value) => workspaceState.update(key, value),
    setContext: (key, value) => void commands.executeCommand('setContext', `memoryLens.${key}`, value),
    snapshotChanged: () => snapshotChanged.fire(),
  };
  const worker = createBirpc<WorkerApi, Partial<EditorApi>>(handlers, {
    post: (data) => thread.postMessage(data),
    on: (listener) => void thread.on('message', listener),
    // A call may wait for the user.
    timeout: -1,
  });
  thread.on('error', (error: Error) => {
    worker.$close(error);
    void offerReload(error);
  });
  return {
    worker,
    serve: (more) => void Object.assign(handlers, more),
    onDidChangeSnapshot: snapshotChanged.event,
    async stop() {
      if (!worker.$closed) await Promise.all([once(thread, 'exit'), worker.stop.asEvent()]);
    },
  };
}
