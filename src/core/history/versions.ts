import type { Snapshot } from '../snapshot';
import { historyOf, type Version } from './records';
import { scopesOf } from './scopes';

/** A file's versions, the oldest first. It may be gone, and may belong to any store on the machine. */
export function versionsOf(snapshot: Snapshot, file: string): readonly Version[] {
  const { machine } = snapshot.setup;
  const path = machine.disk.realPath(file);
  const instructions = scopesOf(snapshot).flatMap(({ name, isStore }) => (isStore ? [] : name));
  for (const scope of [...machine.paths.chain(machine.paths.dirname(path)).reverse(), ...instructions]) {
    const versions = historyOf(machine, scope).files.get(path);
    if (versions) return versions;
  }
  return [];
}

const AUTHORS = { first: 'as first seen', other: 'by another program', user: 'by you', lens: 'by Memory Lens' };

export const actionOf = ({ object, was }: Pick<Version, 'object' | 'was'>): string =>
  object === null ? 'deleted' : was === null ? 'added' : 'edited';

/** What happened in a version, and who did it. */
export function describeVersion({ by, object, was, session }: Version): string {
  if (by === 'first') return AUTHORS.first;
  return `${actionOf({ object, was })} ${by === 'other' && session ? `by the end of session ${session.slice(0, 8)}` : AUTHORS[by]}`;
}
