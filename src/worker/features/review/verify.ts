import type { SnapshotModel } from '../../services/model';
import { addRowCommand } from '../../ui/commands';
import { entryOfRow, type EntryVerifier } from '../../ui/edits/verify';
import { pickRows } from '../../ui/rows/pick-row';

export function registerVerify(model: SnapshotModel, verifier: EntryVerifier): void {
  addRowCommand('verify', async (given) => {
    const picker = { placeholder: 'Select the entry to verify' };
    const [row] = given.length > 0 ? given : await pickRows(model, ({ covers }) => covers, picker);
    const entry = row && entryOfRow(model, row);
    if (entry) await verifier.verify(entry);
  });
  addRowCommand('copyFixPrompt', async ([row]) => {
    const entry = row && entryOfRow(model, row);
    if (entry) await verifier.copyFixPrompt(entry);
  });
}
