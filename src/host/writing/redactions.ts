// Removing a redacted secret from the state folder, once its redaction can no longer be undone.
import { decode } from '../../core/base/files';
import type { JournalRecord } from '../../core/features/history/journal-records';
import { redactedBetween, redactedBy } from '../../core/features/history/redactions';
import type { Change } from '../../core/plan/plan';
import { withLock } from '../state/state-folder';
import { withWriteError, writePrivate, type WriteContext } from '../state/write-context';
import { standingStep } from './journal';
import { removeSecrets } from './purge';
import { recover } from './recover';
import { dueReminders, reminderFile } from './reminders';

const redacts = ({ before, after }: Change): boolean =>
  before.kind === 'file' &&
  after.kind === 'file' &&
  redactedBetween(decode(before.bytes), decode(after.bytes)).length > 0;

/** If the changes redact a secret, leaves a reminder to delete its copies from the state folder later. */
export function remindIfRedaction(
  context: WriteContext,
  { id, time }: JournalRecord,
  changes: readonly Change[],
): void {
  if (changes.some(redacts)) writePrivate(context, reminderFile(context.machine, id), time);
}

/**
 * Deletes from the state folder the secrets whose redaction is too old to undo. It takes the lock only if there are
 * any.
 */
export async function forgetRedacted(context: WriteContext): Promise<void> {
  const { machine, fs } = context;
  if (dueReminders(machine).length === 0) return;
  await withLock(context, async () => {
    recover(context);
    const reminders = dueReminders(machine);
    // A redaction that was undone has no standing step, and its secret is back in the user's file.
    const steps = reminders.flatMap(({ id }) => standingStep(machine, id) ?? []);
    await removeSecrets(
      context,
      steps.flatMap((step) => redactedBy(machine, step)),
    );
    for (const { file } of reminders) withWriteError(context, file, () => fs.rmSync(file, { force: true }));
  });
}
