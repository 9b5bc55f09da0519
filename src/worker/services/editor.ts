// The worker's link to the editor.
import { createBirpc } from 'birpc';
import { parentPort, workerData } from 'node:worker_threads';
import { describeErrorCause } from '../../host/disk/errors';
import type { EditorApi } from '../../protocol/editor-api';
import type { WorkerStart } from '../../protocol/window';
import type { WorkerApi } from '../../protocol/worker-api';
import { maskForDisplay } from './masking';

const handlers: Partial<WorkerApi> = {};

/** Calls the editor. */
export const editor = createBirpc<EditorApi, Partial<WorkerApi>>(handlers, {
  post: (data) => parentPort?.postMessage(data),
  on: (listener) => void parentPort?.on('message', listener),
  // A call may wait for the user.
  timeout: -1,
  // The editor shows and logs such an error, and can't mask it.
  onFunctionError(error) {
    Object.defineProperty(error, 'stack', { value: maskForDisplay(error.stack ?? '') });
    Object.defineProperty(error, 'message', { value: maskForDisplay(describeErrorCause(error)) });
  },
});

/** Answers these calls from the editor. */
export const handleEditorCalls = (more: Partial<WorkerApi>): void => void Object.assign(handlers, more);

const remembered = new Map(Object.entries((workerData as WorkerStart).remembered));

/** Values that the editor keeps for this workspace from one window to the next. */
export const workspaceState = {
  get: <T>(key: string, fallback: T): T => (remembered.get(key) as T | undefined) ?? fallback,
  async update(key: string, value: unknown): Promise<void> {
    remembered.set(key, value);
    await editor.remember(key, value);
  },
};
