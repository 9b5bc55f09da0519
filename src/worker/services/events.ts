import { showFailure } from './messages';

/** Adds a listener. None is ever removed, since all of them end with the thread. */
export type Event<T = void> = (listener: (value: T) => unknown) => void;

export function createEmitter<T = void>(): { readonly event: Event<T>; readonly fire: (value: T) => void } {
  const listeners: ((value: T) => unknown)[] = [];
  return {
    event: (listener) => void listeners.push(listener),
    fire(value) {
      for (const listener of listeners) {
        // One listener's fault must not stop the others, or the edit that caused the event.
        try {
          listener(value);
        } catch (error) {
          showFailure(error);
        }
      }
    },
  };
}
