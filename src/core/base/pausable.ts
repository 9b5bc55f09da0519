import type { Machine } from './machine';

/** Work that is too long for one slice, with a `yield` wherever it may pause. */
export type Pausable<T> = Generator<void, T>;

export type Resumable<T> = (machine: Machine) => T;

/** Gives a function that finishes `work` and keeps its result. If the machine breaks it off, the next call goes on from there. */
export function resumable<T>(work: Pausable<T>): Resumable<T> {
  let step: IteratorResult<void, T> | undefined;
  return (machine) => {
    while (!step?.done) {
      machine.beforeParsing?.();
      step = work.next();
    }
    return step.value;
  };
}
