// Repairs links after the user renames or moves files in the editor, as in the Explorer.
import { workspace, type Disposable, type FileRenameEvent } from 'vscode';
import { planFollowMoves } from '../../../core/edits/move/follow-moves';
import { showFailure } from '../../services/messages';
import type { Model } from '../../services/model';
import { asRunning } from '../../services/running';
import { carryOut } from '../../ui/edits/run-plan';

async function follow(model: Model, { files }: FileRenameEvent): Promise<void> {
  const moves = files
    .filter(({ oldUri, newUri }) => oldUri.scheme === 'file' && newUri.scheme === 'file')
    .map(({ oldUri, newUri }) => ({ from: oldUri.fsPath, to: newUri.fsPath }));
  if (!workspace.isTrusted || planFollowMoves(model.refresh(), moves).changes.length === 0) return;
  await carryOut(model, (snapshot) => planFollowMoves(snapshot, moves));
}

export const registerFollowMoves = (model: Model): Disposable =>
  workspace.onDidRenameFiles((event) => asRunning(() => follow(model, event)).catch(showFailure));
