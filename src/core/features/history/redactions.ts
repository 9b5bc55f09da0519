// A redaction is known by what it did, and its secret is read from the journal's own copy of the file.
import type { Machine } from '../../base/machine';
import { findSecrets, REDACTED } from '../../secrets/secrets';
import { storedTextByHash } from './changes';
import { storedContentHash, type JournalRecord } from './journal-records';

const timesIn = (text: string, part: string): number => text.split(part).length - 1;

/** The secrets that a change from `before` to `after` redacts. */
export function secretsRedactedBetween(before: string, after: string): string[] {
  if (timesIn(after, REDACTED) <= timesIn(before, REDACTED)) return [];
  const secrets = new Set(findSecrets(before).map(({ from, to }) => before.slice(from, to)));
  return [...secrets].filter((secret) => timesIn(after, secret) < timesIn(before, secret));
}

/** The secrets that the edit of a journal record redacted. */
export const secretsRedactedBy = (machine: Machine, { changes }: JournalRecord): string[] =>
  changes.flatMap(({ before, after }) =>
    before && after
      ? secretsRedactedBetween(
          storedTextByHash(machine, storedContentHash(before)),
          storedTextByHash(machine, storedContentHash(after)),
        )
      : [],
  );
