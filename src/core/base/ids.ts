// Hashes, and the ids that are made from them.
import { createHash } from 'node:crypto';

export const hashOf = (bytes: Uint8Array | string): string => createHash('sha256').update(bytes).digest('hex');

/** The same for the same thing, in every window. */
export const idOf = (...parts: readonly (string | number)[]): string => hashOf(JSON.stringify(parts)).slice(0, 16);

/** Gives an id the first time that it gets it, and then each time the next of a series that follows from it. */
export function idSeries(): (id: string) => string {
  const latest = new Map<string, string>();
  return (id) => {
    const last = latest.get(id);
    const next = last === undefined ? id : idOf(last);
    latest.set(id, next);
    return next;
  };
}
