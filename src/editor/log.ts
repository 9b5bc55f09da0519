import { window } from 'vscode';

/** It gets paths, counts, times and failures, but no memory's text, which Delete for Good couldn't take back from it. */
export const log = window.createOutputChannel('Memory Lens', { log: true });

/** Gives the milliseconds since it was called. */
export function stopwatch(): () => string {
  const start = performance.now();
  return () => `${Math.round(performance.now() - start)} ms`;
}
