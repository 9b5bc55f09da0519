// Removing a redacted secret from the state folder, once its redaction can no longer be undone.
import { decodeUtf8 } from '../../core/base/files';
import type { JournalRecord } from '../../core/features/history/journal-records';
import { secretsRedactedBetween, secretsRedactedBy } from '../../core/features/history/redactions';
import type { FileChange } from '../../core/plan/plan';
import { withLock } from '../state/state-folder';
import { withWriteError, writePrivateFile, type WriteContext } from '../state/write-context';
import { findRecordInEffect } from './journal';
import { purgeSecrets } from './purge';
import { recoverPendingPlan } from './recover';
import { duePurgeReminders, purgeReminderFile } from './reminders';

const redacts = ({ before, after }: FileChange): boolean =>
  before.kind === 'file' &&
  after.kind === 'file' &&
  secretsRedactedBetween(decodeUtf8(before.bytes), decodeUtf8(after.bytes)).length > 0;

/** If the changes redact a secret, leaves a reminder to delete its copies from the state folder later. */
export function scheduleSecretPurge(
  context: WriteContext,
  { id, time }: JournalRecord,
  changes: readonly FileChange[],
): void {
  if (changes.some(redacts)) writePrivateFile(context, purgeReminderFile(context.machine, id), time);
}

/**
 * Deletes from the state folder the secrets whose redaction is too old to undo. It takes the lock only if there are
 * any.
 */
export async function purgeRedactedSecrets(context: WriteContext): Promise<void> {
  const { machine, fs } = context;
  if (duePurgeReminders(machine).length === 0) return;
  await withLock(context, async () => {
    recoverPendingPlan(context);
    const reminders = duePurgeReminders(machine);
    // A redaction that was undone has no standing step, and its secret is back in the user's file.
    const steps = reminders.flatMap(({ id }) => findRecordInEffect(machine, id) ?? []);
    await purgeSecrets(
      context,
      steps.flatMap((step) => secretsRedactedBy(machine, step)),
    );
    for (const { file } of reminders) withWriteError(context, file, () => fs.rmSync(file, { force: true }));
  });
}
