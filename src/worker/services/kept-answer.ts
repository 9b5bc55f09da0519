import { EventEmitter, type Event } from 'vscode';
import { causeOf } from '../../host/disk/errors';
import { oneAtATime } from '../../core/base/one-at-a-time';

/** The latest answer to a question that takes a while. */
export interface KeptAnswer<T> {
  dispose(): void;
  /** Missing until the first has come. */
  readonly value: T | undefined;
  readonly failure: string | undefined;
  readonly onDidChange: Event<void>;
  /** Settles once an answer that was asked for after this call has come. Calls during one run share the next. */
  refresh(): Promise<void>;
}

export function keepAnswer<T>(ask: () => Promise<T>): KeptAnswer<T> {
  const changed = new EventEmitter<void>();
  let state: { value?: T | undefined; failure?: string } = {};
  let shown = '';

  async function run(): Promise<void> {
    state = await ask().then(
      (value) => ({ value }),
      (error: unknown) => ({ failure: causeOf(error) }),
    );
    if (shown !== (shown = JSON.stringify(state))) changed.fire();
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
    dispose: () => changed.dispose(),
  };
}
