import { window } from 'vscode';
import { escapeNotificationLinks } from '../../protocol/dialogs';

/** It gets paths, counts, times and failures, but no memory's text, which Delete for Good couldn't take back from it. */
export const log = window.createOutputChannel('Memory Lens', { log: true });

/** Tells the user of a fault of Memory Lens itself, and offers the log. */
export function reportFault(cause: string, stack: string): void {
  log.error(stack);
  void window
    .showErrorMessage(escapeNotificationLinks(`Memory Lens failed: ${cause}`), 'Show Log')
    .then((answer) => answer && log.show());
}

export function showFailure(error: unknown): void {
  if (error instanceof Error) reportFault(error.message, error.stack ?? error.message);
  else reportFault(String(error), String(error));
}
