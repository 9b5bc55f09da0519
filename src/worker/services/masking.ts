// Masks what is shown. A value that one file calls a password is also masked where another file only repeats it.
import { secretsInProject } from '../../core/model/known-secrets';
import type { Snapshot } from '../../core/model/snapshot';
import { maskedWith, type KnownValues } from '../../core/secrets/secrets';

let current: Snapshot | undefined;
let known: KnownValues | undefined;

/** Says whose secrets to mask from now on. They are only searched for when a text is next shown. */
export function maskSecretsOf(snapshot: Snapshot): void {
  current = snapshot;
  known = undefined;
}

/** The credentials in the open stores and the instruction files. */
export function knownSecrets(): KnownValues {
  known ??= current ? secretsInProject(current) : new Map();
  return known;
}

/** A text as the user may see it. */
export const forDisplay = (text: string): string => maskedWith(knownSecrets(), text);
