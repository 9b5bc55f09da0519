import { commands, type Disposable } from 'vscode';
import { showFailure } from './log';

/** Registers `memoryLens.<name>`. Whatever it throws is shown as a message. */
export function registerCommand(name: string, run: (...args: never[]) => unknown): Disposable {
  return commands.registerCommand(`memoryLens.${name}`, async (...args: never[]) => {
    try {
      await run(...args);
    } catch (error) {
      showFailure(error);
    }
  });
}
