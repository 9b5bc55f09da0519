import { isDeepStrictEqual } from 'node:util';
import { oneAtATime } from '../../core/base/one-at-a-time';
import { count } from '../../core/base/words';
import { checkNamed } from '../../core/checks/checks';
import type { Provenance } from '../../core/checks/claims/provenance';
import type { Finding } from '../../core/checks/findings/finding';
import { maskSecrets } from '../../core/secrets/secrets';
import type { CheckResult } from '../../host/checks/check-project';
import { describeErrorCause } from '../../host/disk/errors';
import { withProgress } from './callbacks';
import { watchCheckInputs } from './check-triggers';
import { createEmitter, type Event } from './events';
import { log } from './log';
import type { SnapshotModel } from './model';
import { enabledChecks } from './settings';
import { cancellableJobId, type BackgroundThread } from './thread';

/** For changes to the code, which come in bursts. The model has gathered those to memory already. */
const DEBOUNCE_MS = 150;

/** A run that ends sooner than this shows no progress, so that the view doesn't flicker on every save. */
const QUIET_MS = 400;

/** How far the checks have got, and what they have found. */
export interface CheckerState {
  /** Missing until the first one has come. */
  readonly result?: CheckResult | undefined;
  /** Whether `result` lacks the checks that need the code and its history. */
  readonly isPartial: boolean;
  readonly provenance?: Provenance | undefined;
  /** What a long run is doing. */
  readonly step?: string | undefined;
  /** After a cancel, history and transcripts are left alone until the user asks again. */
  readonly isCancelled: boolean;
  readonly failure?: string | undefined;
}

/** Keeps the window's findings current, in a background thread. */
export interface Checker {
  readonly state: CheckerState;
  /** Those that the user hasn't chosen to keep. It is the same array until they change. */
  readonly findings: readonly Finding[];
  readonly onDidChange: Event;
  /** Settles once a run that started after this call has ended. */
  refresh(): Promise<void>;
  /** The same, also after a cancel. */
  resume(): Promise<void>;
  cancel(): void;
}

export function createChecker(model: SnapshotModel, thread: BackgroundThread): Checker {
  const changed = createEmitter();
  let state: CheckerState = { isPartial: true, isCancelled: false };
  let findings: readonly Finding[] = [];
  let control = new AbortController();
  let folder = model.snapshot.start.folder;
  const runInTurn = oneAtATime(runOnce);
  let timer: NodeJS.Timeout | undefined;

  function set(change: Partial<CheckerState>): void {
    const news = Object.entries(change).filter(
      ([key, value]) => !isDeepStrictEqual(value, state[key as keyof CheckerState]),
    );
    if (news.length === 0) return;
    const { result } = state;
    state = { ...state, ...Object.fromEntries(news) };
    if (state.result !== result) findings = state.result?.findings.filter(({ isKept }) => !isKept) ?? [];
    changed.fire();
  }

  /** Runs the checks, and then reads the transcripts. */
  async function check(signal: AbortSignal, onStep: (step: string) => void): Promise<void> {
    const { isCancelled } = state;
    const id = cancellableJobId(thread, signal);
    const report = (jobId: number, change: Partial<CheckerState>): void => {
      if (jobId === id && !signal.aborted) set(change);
    };
    thread.listen({
      progress: (jobId, step) => jobId === id && onStep(step),
      earlyResult: (jobId, result, isPartial) => report(jobId, { result, isPartial, failure: undefined }),
    });
    const checks = enabledChecks().filter((name) => !isCancelled || !checkNamed(name).needsHistory);
    const outcome = await thread.run('check', id, checks, state.isPartial);
    if (!outcome || signal.aborted) return;
    const { worktrees, ...result } = outcome;
    report(id, { result, isPartial: false, failure: undefined });
    if (!isCancelled) report(id, { provenance: await thread.run('provenance', id, worktrees) });
  }

  async function runOnce(): Promise<void> {
    await model.searched();
    // This run sees all that has changed so far.
    clearTimeout(timer);
    control = new AbortController();
    const began = performance.now();
    let step = 'Checking';
    const work = check(control.signal, (next) => {
      step = next;
      if (state.step !== undefined) set({ step });
    }).catch((error: unknown) => set({ failure: describeErrorCause(error) }));
    const slow = setTimeout(() => {
      set({ step });
      void withProgress({ view: 'review' }, work);
    }, QUIET_MS);
    await work;
    clearTimeout(slow);
    set({ step: undefined });
    const files = count(state.result?.checked.length ?? 0, 'file');
    if (state.failure) log.error(`The checks failed: ${maskSecrets(state.failure)}`);
    else log.info(`Checked ${files} in ${Math.round(performance.now() - began)} ms.`);
  }

  /** A run is let finish, since it fills the caches that make the next one quick. */
  function refresh(): Promise<void> {
    clearTimeout(timer);
    return runInTurn();
  }

  function refreshAfter(delay: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => void runInTurn(), delay);
    if (folder === model.snapshot.start.folder) return;
    folder = model.snapshot.start.folder;
    control.abort();
    set({ result: undefined, provenance: undefined, isPartial: true });
  }

  const dependsOnCode = (): boolean =>
    findings.some(
      ({ check, proposal }) => checkNamed(check).needsHistory || check === 'rule-never-matches' || proposal,
    );
  refreshAfter(DEBOUNCE_MS);
  model.onDidChange(() => refreshAfter(0));
  watchCheckInputs(model, dependsOnCode, () => refreshAfter(DEBOUNCE_MS));
  return {
    get state() {
      return state;
    },
    get findings() {
      return findings;
    },
    onDidChange: changed.event,
    refresh,
    resume() {
      set({ isCancelled: false });
      return refresh();
    },
    cancel() {
      control.abort();
      set({ isCancelled: true });
      void refresh();
    },
  };
}
