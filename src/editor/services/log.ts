import { window } from 'vscode';

/** It gets paths, counts, times and failures, but no memory's text, which Delete for Good couldn't take back from it. */
export const log = window.createOutputChannel('Memory Lens', { log: true });

/** Gives the milliseconds since `start`. */
export function stopwatch(start = performance.now()): () => string {
  return () => `${Math.round(performance.now() - start)} ms`;
}
