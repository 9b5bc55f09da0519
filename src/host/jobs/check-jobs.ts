// The jobs that hold one project's memory against its code. Each gives nothing if it is cancelled.
import type { CheckName } from '../../core/checks/checks';
import type { LinesToVerify } from '../../core/checks/claims/verify';
import type { Snapshot } from '../../core/model/snapshot';
import { checkProject, readProvenance, verifyEntry, type CheckResult } from '../checks/check-project';
import { createDiskCache } from '../state/cache';
import type { CheckOptions } from '../state/check-options';
import { createWriteContext } from '../state/write-context';
import { snapshotFor, type JobInput } from './context';

/** What a job reports before it ends. */
export interface CheckEvents {
  progress(jobId: number, step: string): unknown;
  /** What can be said before git and the code have been read. It `isPartial` if they have never been. */
  earlyResult(jobId: number, result: CheckResult, isPartial: boolean): unknown;
}

export function checkJobs(events: CheckEvents) {
  const running = new Map<number, AbortController>();

  async function cancellable<T>(
    input: JobInput,
    id: number,
    work: (snapshot: Snapshot, options: CheckOptions) => Promise<T>,
  ): Promise<T | undefined> {
    const control = new AbortController();
    const { signal } = control;
    running.set(id, control);
    const progress = (step: string): void => void events.progress(id, step);
    const cache = createDiskCache(createWriteContext(input.machine, progress));
    try {
      const snapshot = snapshotFor({ ...input, start: { ...input.start, externalStores: [] } });
      const result = await work(snapshot, {
        signal,
        progress,
        cache,
        mayRunGit: input.isTrusted,
        wantsAllHints: input.wantsAllHints,
      });
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    } finally {
      running.delete(id);
    }
  }

  return {
    check: (input: JobInput, id: number, checks: readonly CheckName[], wantsPartial: boolean) =>
      cancellable(input, id, (snapshot, options) =>
        checkProject(snapshot, checks, options, (result, isPartial) => {
          if (!isPartial || wantsPartial) events.earlyResult(id, result, isPartial);
        }),
      ),
    provenance: (input: JobInput, id: number, worktrees: readonly string[]) =>
      cancellable(input, id, (snapshot, options) => readProvenance(snapshot, worktrees, options)),
    verify: (input: JobInput, id: number, scopes: readonly LinesToVerify[]) =>
      cancellable(input, id, (snapshot, options) => verifyEntry(snapshot, scopes, options)),
    cancel: (_: JobInput, id: number): void => running.get(id)?.abort(),
  };
}
