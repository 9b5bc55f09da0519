// The three versions that every step of a merge works on.

/** Something as both sides last had it, as this machine has it, and as the remote has it. */
export interface Versions<T> {
  readonly base: T;
  readonly local: T;
  readonly remote: T;
}

export type Side = 'local' | 'remote';

export const SIDES: readonly Side[] = ['remote', 'local'];

export const otherSide = (side: Side): Side => (side === 'local' ? 'remote' : 'local');

export const mapVersions = <T, U>(
  { base, local, remote }: Versions<T>,
  change: (one: T, version: keyof Versions<T>) => U,
): Versions<U> => ({ base: change(base, 'base'), local: change(local, 'local'), remote: change(remote, 'remote') });

/** The value of the side that changed it. If both did, the remote's. */
export const changedValue = <T>({ base, local, remote }: Versions<T>): T => (remote === base ? local : remote);

export const isChangedByBoth = <T>({ base, local, remote }: Versions<T>): boolean =>
  local !== base && remote !== base && local !== remote;

/** Two texts that both stay in a file, each as it is written there. */
export type TextConflict = [remote: string, local: string];

export interface MergedText {
  readonly text: string;
  readonly conflicts: readonly TextConflict[];
}

export const withoutConflict = (text: string): MergedText => ({ text, conflicts: [] });

/** The items that have each key, in their order. */
export function groupByKeys<T>(items: Iterable<T>, keysOf: (item: T) => readonly string[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const group = groups.get(key) ?? [];
      group.push(item);
      groups.set(key, group);
    }
  }
  return groups;
}
