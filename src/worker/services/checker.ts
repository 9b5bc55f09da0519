import { isDeepStrictEqual } from 'node:util';
import { Disposable, EventEmitter, window, type Event } from 'vscode';
import { count } from '../../core/base/words';
import type { Provenance } from '../../core/checks/claims/provenance';
import type { Finding } from '../../core/checks/shared/finding';
import { NEED_HISTORY } from '../../core/checks/shared/skipped';
import { masked } from '../../core/secrets/secrets';
import { causeOf } from '../../host/disk/errors';
import { changedBetween, type ReadSet } from '../../host/disk/read-set';
import type { Review } from '../../host/review/review';
import type { News } from '../../host/jobs/check-jobs';
import type { Background } from './thread';
import { log, stopwatch } from '../../editor/services/log';
import type { Model } from './model';
import { oneAtATime } from '../../core/base/one-at-a-time';
import { enabledRules } from './settings';
import { watchEvidence } from './triggers';

/** For changes to the code, which come in bursts. The model has gathered those to memory already. */
const DEBOUNCE_MS = 150;

/** A run that ends sooner than this shows no progress, so that the view doesn't flicker on every save. */
const QUIET_MS = 400;

export interface ReviewState {
  /** Missing until the first result. */
  readonly review?: Review | undefined;
  /** Whether `review` lacks what takes the code and its history. */
  readonly isEarly: boolean;
  readonly provenance?: Provenance | undefined;
  /** What a long run is doing. */
  readonly step?: string | undefined;
  /** After a cancel, history and transcripts are left alone until the user asks again. */
  readonly isCancelled: boolean;
  readonly failure?: string | undefined;
}

/** The window's findings, kept current in the background. */
export interface Reviews {
  dispose(): void;
  readonly state: ReviewState;
  /** Those that the user hasn't chosen to keep. It is the same array until they change. */
  readonly findings: readonly Finding[];
  readonly onDidChange: Event<void>;
  /** Settles once a review that started after this call has ended. */
  refresh(): Promise<void>;
  /** The same, also after a cancel. */
  resume(): Promise<void>;
  cancel(): void;
}

export function createReviews(model: Model, background: Background): Reviews {
  const changed = new EventEmitter<void>();
  let state: ReviewState = { isEarly: true, isCancelled: false };
  let findings: readonly Finding[] = [];
  let control = new AbortController();
  let folder = model.snapshot.start.folder;
  const runInTurn = oneAtATime(runOnce);
  let timer: NodeJS.Timeout | undefined;
  /** What the last run rested on, unless the user has asked for the next, which then takes nothing on trust. */
  let last: ReadSet | undefined;

  function set(change: Partial<ReviewState>): void {
    const news = Object.entries(change).filter(
      ([key, value]) => !isDeepStrictEqual(value, state[key as keyof ReviewState]),
    );
    if (news.length === 0) return;
    const { review } = state;
    state = { ...state, ...Object.fromEntries(news) };
    if (state.review !== review) findings = state.review?.findings.filter(({ isKept }) => !isKept) ?? [];
    changed.fire();
  }

  async function runOnce(): Promise<void> {
    await model.searched();
    // This run sees all that has changed so far.
    clearTimeout(timer);
    control = new AbortController();
    const { isCancelled } = state;
    const rules = enabledRules().filter((rule) => !isCancelled || !NEED_HISTORY.includes(rule));
    const elapsed = stopwatch();
    const since = last && changedBetween(last, model.readSet);
    last = model.readSet;
    let step = 'Checking';
    let isLong = false;
    const hear = (news: News): void => {
      if (news.kind === 'progress') step = news.step;
      if (news.kind === 'review') set({ review: news.review, isEarly: news.isEarly, failure: undefined });
      if (news.kind === 'provenance') set({ provenance: news.provenance });
      if (isLong) set({ step });
    };
    const work = background
      .run(
        model.snapshot,
        { kind: 'review', rules, changed: since, wantsEarly: state.isEarly, wantsProvenance: !isCancelled },
        control.signal,
        hear,
      )
      .catch((error: unknown) => set({ failure: causeOf(error) }));
    const slow = setTimeout(() => {
      isLong = true;
      set({ step });
      void window.withProgress({ location: { viewId: 'memoryLens.review' } }, () => work);
    }, QUIET_MS);
    await work;
    clearTimeout(slow);
    set({ step: undefined });
    if (state.failure) log.error(`The checks failed: ${masked(state.failure)}`);
    else log.info(`Checked ${count(state.review?.files ?? 0, 'file')} in ${elapsed()}.`);
  }

  /** A run is let finish, since it fills the caches that make the next one quick. */
  function refresh(): Promise<void> {
    clearTimeout(timer);
    last = undefined;
    return runInTurn();
  }

  function soon(delay: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => void runInTurn(), delay);
    if (folder === model.snapshot.start.folder) return;
    folder = model.snapshot.start.folder;
    control.abort();
    set({ review: undefined, provenance: undefined, isEarly: true });
  }

  soon(DEBOUNCE_MS);
  const dependsOnCode = (): boolean =>
    findings.some(({ rule }) => NEED_HISTORY.includes(rule) || rule === 'rule-never-matches');
  const subscriptions = Disposable.from(
    changed,
    model.onDidChange(() => soon(0)),
    watchEvidence(model, dependsOnCode, () => soon(DEBOUNCE_MS)),
  );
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
    dispose() {
      clearTimeout(timer);
      control.abort();
      subscriptions.dispose();
    },
  };
}
