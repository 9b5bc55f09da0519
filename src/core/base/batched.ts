/** Runs `action` once for a burst of calls, and still in time while the burst goes on. */
export function batchCalls(action: () => void, delay = 60): { (): void; dispose(): void } {
  let timer: NodeJS.Timeout | undefined;
  const schedule = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      action();
    }, delay);
  };
  return Object.assign(schedule, { dispose: () => clearTimeout(timer) });
}
