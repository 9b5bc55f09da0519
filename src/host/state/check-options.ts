import type { Cache } from './cache';

export interface CheckOptions {
  readonly cache: Cache;
  readonly signal: AbortSignal | undefined;
  readonly mayRunGit: boolean;
  readonly progress: (step: string) => void;
}
