// A function can't be sent to another thread, so a dialog gets an id for it and calls back.
import type { CallbackId } from '../../protocol/dialogs';
import type { EditorApi } from '../../protocol/editor-api';
import { editor, handleEditorCalls } from './editor';
import { showFailure } from './messages';

type Callback = (input: never) => unknown;

const callbacks = new Map<CallbackId, Callback>();
let lastId = 0;

handleEditorCalls({
  async callBack(id, input) {
    try {
      return await callbacks.get(id)?.(input as never);
    } catch (error) {
      showFailure(error);
      return undefined;
    }
  },
});

/** Runs `use`, which can get ids for functions. The ids are valid until it has ended. */
export async function withCallbacks<T>(use: (idOf: (callback: Callback) => CallbackId) => Promise<T>): Promise<T> {
  const ids: CallbackId[] = [];
  try {
    return await use((callback) => {
      const id = ++lastId;
      callbacks.set(id, callback);
      ids.push(id);
      return id;
    });
  } finally {
    for (const id of ids) callbacks.delete(id);
  }
}

/** Shows progress until `work` has settled, and gives its result. */
export function withProgress<T>(where: Parameters<EditorApi['showProgress']>[0], work: Promise<T>): Promise<T> {
  async function untilSettled(): Promise<void> {
    await Promise.allSettled([work]);
  }
  void withCallbacks((idOf) => editor.showProgress(where, idOf(untilSettled)));
  return work;
}

/** The editor keeps a notification for most of a second, so that of quick work would still show beside its result. */
const NOTIFY_AFTER_MS = 1000;

/** The same in the status bar, and if the work takes a while, in a notification whose Cancel button calls `cancel`. */
export function withCancellableProgress<T>(title: string, work: Promise<T>, cancel: () => void): Promise<T> {
  async function untilSettled(): Promise<void> {
    await Promise.allSettled([work]);
  }
  const timer = setTimeout(() => {
    void withCallbacks((idOf) => editor.showCancellableProgress(title, idOf(untilSettled), idOf(cancel)));
  }, NOTIFY_AFTER_MS);
  return withProgress({ title }, work).finally(() => clearTimeout(timer));
}
