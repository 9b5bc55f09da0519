import { Disposable, workspace } from 'vscode';
import type { NewMemory } from '../../../core/edits/topics/new-memory';
import { recoverInterrupted } from '../../../host/writing/recover';
import { command, showFailure } from '../../services/messages';
import type { Model } from '../../services/model';
import type { Edits, EntryCommandName } from '../../ui/edits/edits';
import { newMemory } from '../../ui/edits/new-memory';
import { writeContextOf } from '../../ui/edits/run-plan';
import { redo, undo } from '../../ui/edits/undo';
import { pickRow, pickRows } from '../../ui/rows/pick-row';
import { rowCommand } from '../../../editor/features/views/tree';
import { create, createRule, pickAndCreate } from './create';
import { registerFollowMoves } from './follow-moves';
import { registerSettingsEdits } from './settings';

/** The commands that change memory. It also finishes or takes back an edit that a crash interrupted. */
export function registerEdits(model: Model, edits: Edits): Disposable {
  const { entryCommands, previews } = edits;
  const entryCommand = (name: EntryCommandName): Disposable =>
    rowCommand(name, async (rows) => {
      const { has, ask, isForMany } = entryCommands[name];
      const pick = async () =>
        isForMany ? pickRows(model, has, `Select ${ask}`) : [await pickRow(model, has, `Select ${ask}`)];
      const chosen = rows.length > 0 ? rows : await pick();
      await edits.run(
        name,
        chosen.flatMap((row) => (row && has(row) ? (row.prune ?? []) : [])),
      );
    });

  if (workspace.isTrusted) recoverInterrupted(writeContextOf(model)).catch(showFailure);
  return Disposable.from(
    ...(Object.keys(entryCommands) as EntryCommandName[]).map(entryCommand),
    rowCommand('newMemory', ([row]) =>
      newMemory(model, row?.drop?.kind === 'store' ? { storeDir: row.drop.storeDir, section: row.prune } : {}),
    ),
    command('newLinkedMemory', (given: Partial<NewMemory>) => newMemory(model, given)),
    command('create', () => pickAndCreate(model)),
    rowCommand('createInLayer', ([row]) => row?.create && create(model, { kind: row.create })),
    rowCommand('newRule', ([row]) => createRule(model, row?.key === 'global')),
    registerSettingsEdits(model),
    registerFollowMoves(model),
    command('redo', (id?: unknown) => redo(model, typeof id === 'string' ? id : undefined)),
    command('undo', (id?: unknown) => undo(model, previews, typeof id === 'string' ? id : undefined)),
  );
}
