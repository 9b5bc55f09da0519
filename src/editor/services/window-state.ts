import { window, type Disposable } from 'vscode';

/** Watchers miss some changes, so coming back to the window is a reason to look again. */
export function onDidReturn(listener: () => void): Disposable {
  let hadFocus = window.state.focused;
  return window.onDidChangeWindowState(({ focused }) => {
    if (focused && !hadFocus) listener();
    hadFocus = focused;
  });
}
