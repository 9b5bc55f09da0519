import { commands, window, type Disposable } from 'vscode';
import { Refusal } from '../core/edits/plan';
import { masked } from '../core/secrets';
import { causeOf } from '../host/errors';

/** Notifications turn `[text](command:…)` into a link, and memory must not be able to make one. */
export const forNotice = (text: string): string => masked(text).replaceAll('](', ']\u200B(');

/** Quick picks turn `$(name)` into an icon. */
export const forPicker = (text: string): string => masked(text).replace(/\$\((?=[\w~-]+\))/g, '\\$&');

export function showFailure(error: unknown): void {
  void window.showErrorMessage(
    forNotice(error instanceof Refusal ? error.message : `Memory Lens failed: ${causeOf(error)}`),
  );
}

/** Registers `memoryLens.<name>`. Whatever it throws is shown as a message. */
export function command(name: string, run: (...args: never[]) => unknown): Disposable {
  return commands.registerCommand(`memoryLens.${name}`, async (...args: never[]) => {
    try {
      await run(...args);
    } catch (error) {
      showFailure(error);
    }
  });
}
