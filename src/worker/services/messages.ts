import { commands, window, type Disposable } from 'vscode';
import { Refusal } from '../../core/plan/plan';
import { masked } from '../../core/secrets/secrets';
import { causeOf } from '../../host/disk/errors';
import { log } from '../../editor/services/log';
import { asRunning } from './running';

/** Notifications turn `[text](command:…)` into a link, and memory must not be able to make one. */
export const forNotice = (text: string): string => masked(text).replaceAll('](', ']\u200B(');

/** Quick picks turn `$(name)` into an icon. */
export const forPicker = (text: string): string => masked(text).replace(/\$\((?=[\w~-]+\))/g, '\\$&');

export function showFailure(error: unknown): void {
  if (error instanceof Refusal) return void window.showErrorMessage(forNotice(error.message));
  log.error(masked((error instanceof Error && error.stack) || causeOf(error)));
  void window
    .showErrorMessage(forNotice(`Memory Lens failed: ${causeOf(error)}`), 'Show Log')
    .then((answer) => answer && log.show());
}

/** Registers `memoryLens.<name>`. Whatever it throws is shown as a message. */
export function command(name: string, run: (...args: never[]) => unknown): Disposable {
  return commands.registerCommand(`memoryLens.${name}`, async (...args: never[]) => {
    try {
      await asRunning(() => run(...args));
    } catch (error) {
      showFailure(error);
    }
  });
}
