// Notifications and modal dialogs. Every text is masked here, before it leaves the worker.
import { Refusal } from '../../core/plan/plan';
import { causeOf } from '../../host/disk/errors';
import { escapeIcons } from '../../protocol/dialogs';
import { editor } from './editor';
import { forDisplay } from './masking';

/** A user's text as a picker or a CodeLens can show it. */
export const forPicker = (text: string): string => escapeIcons(forDisplay(text));

/** Shows a notification, and gives the button that the user chose. */
export const inform = (text: string, ...buttons: string[]): Promise<string | undefined> =>
  editor.showMessage({ severity: 'info', text: forDisplay(text), buttons });

export const warn = (text: string): void =>
  void editor.showMessage({ severity: 'warning', text: forDisplay(text), buttons: [] });

/** Asks in a modal dialog, and gives the button that the user chose. */
export const confirm = (question: string, detail: string, ...buttons: string[]): Promise<string | undefined> =>
  editor.showMessage({ severity: 'warning', text: forDisplay(question), detail: forDisplay(detail), buttons });

/** Shows a `Refusal` as it is. Anything else is a fault of ours, which also goes to the log. */
export function showFailure(error: unknown): void {
  if (error instanceof Refusal) {
    void editor.showMessage({ severity: 'error', text: forDisplay(error.message), buttons: [] });
    return;
  }
  const stack = (error instanceof Error && error.stack) || causeOf(error);
  void editor.reportFault(forDisplay(causeOf(error)), forDisplay(stack));
}
