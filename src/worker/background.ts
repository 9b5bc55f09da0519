// The threads in which the editor's checks, searches and history run, so that they never hold up the extension host.
import { parentPort } from 'node:worker_threads';
import type { Machine } from '../core/base/machine';
import { takeSnapshot, type Snapshot } from '../core/model/snapshot';
import { causeOf } from '../host/disk/errors';
import { secondLook } from '../host/disk/second-look';
import { thisMachine } from '../host/machine/machine';
import { review, trace, verifyEntry } from '../host/review/review';
import { cacheOn } from '../host/state/cache';
import { writeContextOn } from '../host/state/write-context';
import type { FromWorker, Job, News, ToWorker } from '../host/jobs/check-jobs';
import { WORKER_QUERIES, type WorkerContext } from '../host/jobs/machine-jobs';

const parsed: Machine['cache'] = new Map();
const lookAgain = secondLook();
const running = new Map<number, AbortController>();

async function run(
  workerContext: WorkerContext,
  job: Job,
  signal: AbortSignal,
  tell: (news: News) => void,
): Promise<void> {
  const { env, start, consented, isTrusted } = workerContext;
  const machine = { ...thisMachine(env, undefined, () => isTrusted), cache: parsed };
  if (job.kind === 'ask') {
    const answer = await WORKER_QUERIES[job.question]({ ...workerContext, machine }, job.input as never);
    return tell({ kind: 'answer', answer });
  }
  const look = (own: Machine): Snapshot =>
    takeSnapshot(own, { ...start, externalStores: [] }, (path) => consented.includes(path));
  const snapshot = job.kind === 'review' ? lookAgain(machine, job.changed, look) : look(machine);
  const progress = (step: string): void => tell({ kind: 'progress', step });
  const checkOptions = { signal, progress, mayRunGit: isTrusted, cache: cacheOn(writeContextOn(machine, progress)) };
  if (job.kind === 'verify') {
    return tell({ kind: 'verified', verification: await verifyEntry(snapshot, job.scopes, checkOptions) });
  }

  const { worktrees, ...result } = await review(
    snapshot,
    job.rules,
    checkOptions,
    (early, isEarly) => (!isEarly || job.wantsEarly) && tell({ kind: 'review', review: early, isEarly }),
  );
  tell({ kind: 'review', review: result, isEarly: false });
  if (job.wantsProvenance) tell({ kind: 'provenance', provenance: await trace(snapshot, worktrees, checkOptions) });
}

parentPort?.on('message', ({ id, work }: ToWorker) => {
  if (!work) return running.get(id)?.abort();
  const post = (message: FromWorker): void => parentPort?.postMessage(message);
  const control = new AbortController();
  running.set(id, control);
  run(work.workerContext, work.job, control.signal, (news) => post({ ...news, id }))
    .then(() => post({ id, kind: 'done' }))
    .catch((error: unknown) => post({ id, kind: 'done', ...(!control.signal.aborted && { failure: causeOf(error) }) }))
    .finally(() => running.delete(id));
});
