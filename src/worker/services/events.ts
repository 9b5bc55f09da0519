/** Adds a listener. None is ever removed, since all of them end with the thread. */
export type Event<T = void> = (listener: (value: T) => unknown) => void;

export function createEmitter<T = void>(): { readonly event: Event<T>; readonly fire: (value: T) => void } {
  const listeners: ((value: T) => unknown)[] = [];
  return {
    event: (listener) => void listeners.push(listener),
    fire: (value) => listeners.forEach((listener) => listener(value)),
  };
}
