import { showFailure } from './messages';

let running = 0;

/** Whether something that the user began hasn't ended, such as a command that waits for an answer. */
export const isUserActionRunning = (): boolean => running > 0;

/** Runs something that the user began. Whatever it throws is shown as a message. */
export async function runUserAction(work: () => unknown): Promise<void> {
  running++;
  try {
    await work();
  } catch (error) {
    showFailure(error);
  } finally {
    running--;
  }
}
