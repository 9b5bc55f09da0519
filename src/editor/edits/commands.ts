import { Disposable, workspace } from 'vscode';
import type { NewMemory } from '../../core/edits/topics/new-memory';
import { recoverInterrupted } from '../../host/writing/recover';
import { pickRow, pickRows } from '../memory-view/pick-row';
import { command, showFailure } from '../messages';
import type { Model } from '../model';
import { rowCommand } from '../tree/tree';
import { create, createRule, pickAndCreate } from './create';
import type { Edits, EntryCommandName } from './edits';
import { registerFollowMoves } from './follow-moves';
import { newMemory } from './new-memory';
import { siteOf } from './run-plan';
import { registerSettingsEdits } from './settings';
import { redo, undo } from './undo';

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

  if (workspace.isTrusted) recoverInterrupted(siteOf(model)).catch(showFailure);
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
