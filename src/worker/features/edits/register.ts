import type { NewMemoryRequest } from '../../../core/edits/topics/new-memory';
import { recoverPendingPlanWithLock } from '../../../host/writing/recover';
import { showFailure } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { windowState } from '../../services/window';
import { addCommand, addRowCommand } from '../../ui/commands';
import { ENTRY_COMMANDS, runEntryCommand, type EntryCommand } from '../../ui/edits/edits';
import { createMemory } from '../../ui/edits/new-memory';
import { writeContextOf } from '../../ui/edits/run-plan';
import { redo, undo } from '../../ui/edits/undo';
import type { TreeRow } from '../../ui/row';
import { pickRows } from '../../ui/rows/pick-row';
import { createInstructionFile, createRule, pickAndCreate } from './create';
import { registerDrop } from './drop';
import { registerSettingsEdits } from './settings';
import { registerLinkUpdates } from './update-links';

async function runOnRows(model: SnapshotModel, entryCommand: EntryCommand, given: readonly TreeRow[]): Promise<void> {
  const { has, picker } = entryCommand;
  const rows = given.length === 0 && picker ? await pickRows(model, has, picker) : given;
  const refs = rows.filter(has).flatMap((row) => row.prune ?? []);
  await runEntryCommand(model, entryCommand, refs);
}

/** The commands that change memory. It also finishes or takes back an edit that a crash interrupted. */
export function registerEdits(model: SnapshotModel): void {
  if (windowState().isTrusted) recoverPendingPlanWithLock(writeContextOf(model)).catch(showFailure);
  for (const [name, entryCommand] of Object.entries(ENTRY_COMMANDS)) {
    addRowCommand(name, (rows) => runOnRows(model, entryCommand, rows));
  }
  addRowCommand('newMemory', ([row]) =>
    createMemory(model, row?.drop?.kind === 'store' ? { storeDir: row.drop.storeDir, section: row.prune } : {}),
  );
  addCommand('newLinkedMemory', (given: Partial<NewMemoryRequest>) => createMemory(model, given));
  addCommand('create', () => pickAndCreate(model));
  addRowCommand('createInLayer', ([row]) => row?.create && createInstructionFile(model, { kind: row.create }));
  addRowCommand('newRule', ([row]) => createRule(model, row?.key === 'global'));
  addCommand('undo', (id?: unknown) => undo(model, typeof id === 'string' ? id : undefined));
  addCommand('redo', (id?: unknown) => redo(model, typeof id === 'string' ? id : undefined));
  registerSettingsEdits(model);
  registerLinkUpdates(model);
  registerDrop(model);
}
