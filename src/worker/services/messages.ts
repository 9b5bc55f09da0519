// Notifications and modal dialogs. Every text is masked here, before it leaves the worker.
import { Refusal } from '../../core/plan/plan';
import { describeErrorCause } from '../../host/disk/errors';
import { escapeIcons } from '../../protocol/dialogs';
import { editor } from './editor';
import { maskForDisplay } from './masking';

/** A user's text as a picker or a CodeLens can show it. */
export const maskForPicker = (text: string): string => escapeIcons(maskForDisplay(text));

/** Shows a notification, and gives the button that the user chose. */
export const showInfo = (text: string, ...buttons: string[]): Promise<string | undefined> =>
  editor.showMessage({ severity: 'info', text: maskForDisplay(text), buttons });

export const showWarning = (text: string): void =>
  void editor.showMessage({ severity: 'warning', text: maskForDisplay(text), buttons: [] });

/** Asks in a modal dialog, and gives the button that the user chose. */
export const confirm = (question: string, detail: string, ...buttons: string[]): Promise<string | undefined> =>
  editor.showMessage({ severity: 'warning', text: maskForDisplay(question), detail: maskForDisplay(detail), buttons });

/** Shows a `Refusal` as it is. Anything else is a fault of ours, which also goes to the log. */
export function showFailure(error: unknown): void {
  if (error instanceof Refusal) {
    void editor.showMessage({ severity: 'error', text: maskForDisplay(error.message), buttons: [] });
    return;
  }
  const stack = (error instanceof Error && error.stack) || describeErrorCause(error);
  void editor.reportFault(maskForDisplay(describeErrorCause(error)), maskForDisplay(stack));
}
