// Hashes, and the ids that are made from them.
import { createHash } from 'node:crypto';

export const hashOf = (bytes: Uint8Array | string): string => createHash('sha256').update(bytes).digest('hex');

/** A short id made from `parts`. The same parts give the same id in every window and process. */
export const stableId = (...parts: readonly (string | number)[]): string => hashOf(JSON.stringify(parts)).slice(0, 16);

/**
 * Gives a function that makes ids unique. It returns an id unchanged the first time that it sees it. For each repeat,
 * it derives a new id from the one that it returned last.
 */
export function createIdDeduplicator(): (id: string) => string {
  const latest = new Map<string, string>();
  return (id) => {
    const last = latest.get(id);
    const next = last === undefined ? id : stableId(last);
    latest.set(id, next);
    return next;
  };
}
