import { planUpdateLinksAfterMoves } from '../../../core/edits/move/update-links';
import type { SnapshotModel } from '../../services/model';
import { runUserAction } from '../../services/user-actions';
import { onDidActOnFiles, windowState } from '../../services/window';
import { runPlanAndNotify } from '../../ui/edits/run-plan';

/** Repairs links after the user renames or moves files in the editor, as in the Explorer. */
export function registerLinkUpdates(model: SnapshotModel): void {
  onDidActOnFiles((action) => {
    if (action.kind !== 'renamed' || !windowState().isTrusted) return;
    void runUserAction(async () => {
      if (planUpdateLinksAfterMoves(model.refresh(), action.moves).changes.length === 0) return;
      await runPlanAndNotify(model, (snapshot) => planUpdateLinksAfterMoves(snapshot, action.moves));
    });
  });
}
