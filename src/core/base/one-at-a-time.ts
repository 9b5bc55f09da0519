/** Each call settles once a run that started after it has ended. Calls during one run share the next. */
export function oneAtATime(run: () => Promise<void>): () => Promise<void> {
  let running = Promise.resolve();
  let queued: Promise<void> | undefined;
  return () =>
    (queued ??= running.then(() => {
      queued = undefined;
      const own = run();
      running = own.catch(() => undefined);
      return own;
    }));
}
