// What the editor has said about its window.
import { isDeepStrictEqual } from 'node:util';
import { workerData } from 'node:worker_threads';
import type { FileAction, WindowState, WorkerStart } from '../../protocol/window';
import { handleEditorCalls } from './editor';
import { createEmitter } from './events';

let state = (workerData as WorkerStart).window;
const changed = createEmitter<WindowState>();
const focused = createEmitter();
const fileAction = createEmitter<FileAction>();

handleEditorCalls({
  windowChanged(next) {
    const before = state;
    state = next;
    changed.fire(before);
  },
  windowFocused: focused.fire,
  afterFileAction: fileAction.fire,
});

export const windowState = (): WindowState => state;

/** Calls `listener` whenever that part of the window's state changes, with the state before. */
export function onDidChangeWindow(
  part: (state: WindowState) => unknown,
  listener: (before: WindowState) => void,
): void {
  changed.event((before) => {
    if (!isDeepStrictEqual(part(before), part(state))) listener(before);
  });
}

/** Watchers miss some changes, so coming back to the window is a reason to read the disk again. */
export const onDidFocusWindow = focused.event;

/** The user has saved, created, deleted or renamed files in the editor. */
export const onDidActOnFiles = fileAction.event;
