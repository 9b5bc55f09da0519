import { commands, EventEmitter, window } from 'vscode';
import { UndoConflict } from '../../../core/plan/undo';
import { planJournalUndo } from '../../../host/writing/apply';
import { recoverInterrupted } from '../../../host/writing/recover';
import { planJournalRedo } from '../../../host/writing/redo';
import type { Model } from '../../services/model';
import type { Previews } from '../../../editor/features/previews/register';
import { announce, projectOf, requireTrust, runPlan, writeContextOf } from './run-plan';

const SHOW_BOTH = 'Show Both';
const UNDO_THE_REST = 'Undo the Rest';

const stepped = new EventEmitter<void>();

/** Undoing a Keep changes only the state folder, which no view watches. */
export const onDidUndoOrRedo = stepped.event;

/** Takes back the undo `id`, or else this project's latest. */
export async function redo(model: Model, id: string | undefined): Promise<void> {
  const done = await runPlan(model, (now) => planJournalRedo(now, projectOf(model), id));
  if (!done) return;
  stepped.fire();
  announce(done);
}

/** Takes back the edit `id`, or else this project's latest. */
export async function undo(
  model: Model,
  previews: Previews,
  id: string | undefined,
  skipConflicts = false,
): Promise<void> {
  requireTrust();
  if (id === undefined) await recoverInterrupted(writeContextOf(model), projectOf(model));
  try {
    const done = await runPlan(model, (now) => planJournalUndo(now, projectOf(model), { id, skipConflicts }));
    if (!done) return;
    stepped.fire();
    const Redo = async (): Promise<void> => commands.executeCommand('memoryLens.redo', done.id);
    announce({ plan: done.plan, id: undefined }, undefined, done.plan.changes.length > 0 ? { Redo } : {});
  } catch (error) {
    if (!(error instanceof UndoConflict)) throw error;
    const both = error.conflicts.map(({ path, ours, theirs }) => ({ path, before: ours, after: theirs }));
    const options = {
      modal: true,
      detail: `${error.message}\n\nYou can compare the two versions, or undo the rest and leave that as it is now.`,
    };
    let choice;
    while (
      (choice = await window.showWarningMessage(
        'Undo stopped, and changed nothing',
        options,
        SHOW_BOTH,
        UNDO_THE_REST,
      )) === SHOW_BOTH
    ) {
      await previews.diff('Before the edit ↔ Now', both);
    }
    if (choice === UNDO_THE_REST) await undo(model, previews, error.id, true);
  }
}
