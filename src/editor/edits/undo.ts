import { window } from 'vscode';
import { UndoConflict } from '../../core/plan/undo';
import { planJournalUndo } from '../../host/writing/apply';
import type { Model } from '../model';
import type { Previews } from './previews';
import { announce, projectOf, runPlan, siteOf } from './run-plan';

const SHOW_BOTH = 'Show Both';
const UNDO_THE_REST = 'Undo the Rest';

/** Takes back the edit `id`, or else this project's latest. */
export async function undo(
  model: Model,
  previews: Previews,
  id: string | undefined,
  skipConflicts = false,
): Promise<void> {
  try {
    const done = await runPlan(model, () => planJournalUndo(siteOf(model), projectOf(model), { id, skipConflicts }));
    if (done) announce({ plan: done.plan, id: undefined });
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
