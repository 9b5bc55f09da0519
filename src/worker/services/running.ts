let running = 0;

/** Whether something that the user began hasn't ended, such as a command that waits for an answer. */
export const isAnyRunning = (): boolean => running > 0;

export async function asRunning<T>(work: () => T | Thenable<T>): Promise<T> {
  running++;
  try {
    return await work();
  } finally {
    running--;
  }
}
