// Removing a redacted secret from the state folder, once its redaction can no longer be undone.
import { decode } from '../../core/base/files';
import type { JournalRecord } from '../../core/features/history/journal-records';
import { redactedBetween, redactedBy } from '../../core/features/history/redactions';
import type { Change } from '../../core/plan/plan';
import { touching, writePrivate, type Site } from '../state/site';
import { withLock } from '../state/state-folder';
import { standingStep } from './journal';
import { removeSecrets } from './purge';
import { recover } from './recover';
import { dueReminders, reminderFile } from './reminders';

const redacts = ({ before, after }: Change): boolean =>
  before.kind === 'file' &&
  after.kind === 'file' &&
  redactedBetween(decode(before.bytes), decode(after.bytes)).length > 0;

export function remindIfRedaction(site: Site, { id, time }: JournalRecord, changes: readonly Change[]): void {
  if (changes.some(redacts)) writePrivate(site, reminderFile(site.machine, id), time);
}

/** Mostly nothing is due, which needs no lock. */
export async function forgetRedacted(site: Site): Promise<void> {
  const { machine, fs } = site;
  if (dueReminders(machine).length === 0) return;
  await withLock(site, async () => {
    recover(site);
    const reminders = dueReminders(machine);
    // A redaction that was undone has no standing step, and its secret is back in the user's file.
    const steps = reminders.flatMap(({ id }) => standingStep(machine, id) ?? []);
    await removeSecrets(
      site,
      steps.flatMap((step) => redactedBy(machine, step)),
    );
    for (const { file } of reminders) touching(site, file, () => fs.rmSync(file, { force: true }));
  });
}
