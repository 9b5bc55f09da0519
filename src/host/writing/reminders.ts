// A redaction leaves a reminder to remove its secret. The reminder is a file, named after the journal
// record, that holds only the time.
import { basename, join } from 'node:path';
import { listFilesRecursively, readText } from '../../core/base/files';
import type { Machine } from '../../core/base/machine';

/** How long a redaction can be undone. The notice of a redaction says so too. */
const UNDO_MS = 10 * 60_000;

const reminderFolder = ({ stateDir }: Machine): string => join(stateDir, 'redacted');

export const purgeReminderFile = (machine: Machine, id: string): string =>
  join(reminderFolder(machine), id.replace('/', '-'));

/**
 * Whether a reminder's time is up. It is also due if its time is damaged, or far ahead because the clock was set back.
 */
function isDue(machine: Machine, file: string): boolean {
  const age = machine.now() - Date.parse(readText(machine, file) ?? '');
  return Number.isNaN(age) || Math.abs(age) >= UNDO_MS;
}

export const duePurgeReminders = (machine: Machine): { file: string; id: string }[] =>
  listFilesRecursively(machine, reminderFolder(machine))
    .filter((file) => isDue(machine, file))
    .map((file) => ({ file, id: basename(file).replace('-', '/') }));
