import type { NewMemory } from '../../../core/edits/topics/new-memory';
import { recoverInterrupted } from '../../../host/writing/recover';
import { showFailure } from '../../services/messages';
import type { Model } from '../../services/model';
import { windowState } from '../../services/window';
import { command, rowCommand } from '../../ui/commands';
import { ENTRY_COMMANDS, runEntryCommand, type EntryCommand } from '../../ui/edits/edits';
import { newMemory } from '../../ui/edits/new-memory';
import { writeContextOf } from '../../ui/edits/run-plan';
import { redo, undo } from '../../ui/edits/undo';
import type { Row } from '../../ui/row';
import { pickRows } from '../../ui/rows/pick-row';
import { create, createRule, pickAndCreate } from './create';
import { registerDrop } from './drop';
import { registerFollowMoves } from './follow-moves';
import { registerSettingsEdits } from './settings';

async function runOnRows(model: Model, entryCommand: EntryCommand, given: readonly Row[]): Promise<void> {
  const { has, picker } = entryCommand;
  const rows = given.length === 0 && picker ? await pickRows(model, has, picker) : given;
  const refs = rows.filter(has).flatMap((row) => row.prune ?? []);
  await runEntryCommand(model, entryCommand, refs);
}

/** The commands that change memory. It also finishes or takes back an edit that a crash interrupted. */
export function registerEdits(model: Model): void {
  if (windowState().isTrusted) recoverInterrupted(writeContextOf(model)).catch(showFailure);
  for (const [name, entryCommand] of Object.entries(ENTRY_COMMANDS)) {
    rowCommand(name, (rows) => runOnRows(model, entryCommand, rows));
  }
  rowCommand('newMemory', ([row]) =>
    newMemory(model, row?.drop?.kind === 'store' ? { storeDir: row.drop.storeDir, section: row.prune } : {}),
  );
  command('newLinkedMemory', (given: Partial<NewMemory>) => newMemory(model, given));
  command('create', () => pickAndCreate(model));
  rowCommand('createInLayer', ([row]) => row?.create && create(model, { kind: row.create }));
  rowCommand('newRule', ([row]) => createRule(model, row?.key === 'global'));
  command('undo', (id?: unknown) => undo(model, typeof id === 'string' ? id : undefined));
  command('redo', (id?: unknown) => redo(model, typeof id === 'string' ? id : undefined));
  registerSettingsEdits(model);
  registerFollowMoves(model);
  registerDrop(model);
}
