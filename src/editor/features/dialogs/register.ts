import { env, ProgressLocation, Uri, window } from 'vscode';
import { escapeNotificationLinks, type Message } from '../../../protocol/dialogs';
import type { WorkerConnection } from '../../services/worker';
import { askText, closeAnsweredInput, pick } from './quick-input';

const ZIP_FILES = { 'Zip archive': ['zip'] };

function showMessage({ severity, text, detail, buttons }: Message): Thenable<string | undefined> {
  // A modal dialog gives the focus back to whatever had it.
  closeAnsweredInput();
  const args = [escapeNotificationLinks(text), { modal: detail !== undefined, detail }, ...buttons] as const;
  if (severity === 'error') return window.showErrorMessage(...args);
  if (severity === 'warning') return window.showWarningMessage(...args);
  return window.showInformationMessage(...args);
}

/** Shows the messages, pickers and file dialogs that the worker asks for. */
export function registerDialogs({ worker, serve }: WorkerConnection): void {
  serve({
    showMessage: async (message) => showMessage(message),
    pick: (request) => pick(worker, request),
    askText: (request) => askText(worker, request),
    closeAnsweredInput,
    async showProgress(where, done) {
      const options =
        'view' in where
          ? { location: { viewId: `memoryLens.${where.view}` } }
          : { location: ProgressLocation.Window, title: where.title };
      await window.withProgress(options, () => worker.callBack(done));
    },
    async showCancellableProgress(title, done, cancel) {
      await window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, (_, token) => {
        token.onCancellationRequested(() => worker.callBack(cancel));
        return worker.callBack(done);
      });
    },
    async chooseZipToOpen(folder) {
      const options = { defaultUri: Uri.file(folder), filters: ZIP_FILES, openLabel: 'Import' };
      return (await window.showOpenDialog(options))?.[0]?.fsPath;
    },
    async chooseZipToSave(suggested) {
      const options = { defaultUri: Uri.file(suggested), filters: ZIP_FILES, saveLabel: 'Export' };
      const uri = await window.showSaveDialog(options);
      return uri && { path: uri.fsPath, isOnThisMachine: uri.scheme === 'file' };
    },
    copy: async (text) => env.clipboard.writeText(text),
  });
}
