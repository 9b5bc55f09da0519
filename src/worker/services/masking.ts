// Masks what is shown. A value that one file calls a password is also masked where another file only repeats it.
import { secretsInProject } from '../../core/model/known-secrets';
import type { Snapshot } from '../../core/model/snapshot';
import { maskWithKnownSecrets, type KnownSecrets } from '../../core/secrets/secrets';

let current: Snapshot | undefined;
let known: KnownSecrets | undefined;

/** Says whose secrets to mask from now on. They are only searched for when a text is next shown. */
export function setSnapshotForMasking(snapshot: Snapshot): void {
  current = snapshot;
  known = undefined;
}

/** The credentials in the open stores and the instruction files. */
export function knownSecrets(): KnownSecrets {
  known ??= current ? secretsInProject(current) : new Map();
  return known;
}

/** A text as the user may see it. */
export const maskForDisplay = (text: string): string => maskWithKnownSecrets(knownSecrets(), text);
