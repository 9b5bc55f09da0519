import { planFollowMoves } from '../../../core/edits/move/follow-moves';
import type { Model } from '../../services/model';
import { runUserAction } from '../../services/user-actions';
import { onDidActOnFiles, windowState } from '../../services/window';
import { carryOut } from '../../ui/edits/run-plan';

/** Repairs links after the user renames or moves files in the editor, as in the Explorer. */
export function registerFollowMoves(model: Model): void {
  onDidActOnFiles((action) => {
    if (action.kind !== 'renamed' || !windowState().isTrusted) return;
    void runUserAction(async () => {
      if (planFollowMoves(model.refresh(), action.moves).changes.length === 0) return;
      await carryOut(model, (snapshot) => planFollowMoves(snapshot, action.moves));
    });
  });
}
