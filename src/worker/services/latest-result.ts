import { oneAtATime } from '../../core/base/one-at-a-time';
import { describeErrorCause } from '../../host/disk/errors';
import { createEmitter, type Event } from './events';

/** The latest answer to a question that takes a while. */
export interface LatestResult<T> {
  /** Missing until the first has come. */
  readonly value: T | undefined;
  readonly failure: string | undefined;
  readonly onDidChange: Event;
  /** Settles once an answer that was asked for after this call has come. Calls during one run share the next. */
  refresh(): Promise<void>;
}

export function trackLatestResult<T>(ask: () => Promise<T>): LatestResult<T> {
  const changed = createEmitter();
  let state: { value?: T | undefined; failure?: string } = {};
  let shown = '';

  async function run(): Promise<void> {
    state = await ask().then(
      (value) => ({ value }),
      (error: unknown) => ({ failure: describeErrorCause(error) }),
    );
    const before = shown;
    shown = JSON.stringify(state);
    if (shown !== before) changed.fire();
  }
  return {
    get value() {
      return state.value;
    },
    get failure() {
      return state.failure;
    },
    onDidChange: changed.event,
    refresh: oneAtATime(run),
  };
}
