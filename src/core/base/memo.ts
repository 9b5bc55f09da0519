/** Gives what `make` last gave for this object, unless one of the `inputs` is another by now. It is kept for as long as the object is. */
export type Memo<T> = (key: object, inputs: readonly unknown[], make: (last: T | undefined) => T) => T;

export function memo<T>(): Memo<T> {
  const known = new WeakMap<object, { inputs: readonly unknown[]; value: T }>();
  return (key, inputs, make) => {
    const last = known.get(key);
    if (last && sameItems(last.inputs, inputs)) return last.value;
    const value = make(last?.value);
    known.set(key, { inputs, value });
    return value;
  };
}

export const sameItems = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, at) => item === b[at]);
