// Keeping history current while a window is open.
import { Disposable, workspace, type Uri } from 'vscode';
import { HOUR } from '../../../core/base/words';
import { scopesOf } from '../../../core/features/history/scopes';
import { contentAt } from '../../../core/plan/plan';
import { causeOf } from '../../../host/disk/errors';
import { bestEffort } from '../../../host/state/write-context';
import { byScope, claimVersions, setHistoryOn, takeVersions } from '../../../host/writing/history';
import { forgetRedacted } from '../../../host/writing/redactions';
import { batched } from '../../../core/base/batched';
import { onDidReturn } from '../../../editor/services/window-state';
import type { KeptAnswer } from '../../services/kept-answer';
import { log } from '../../../editor/services/log';
import type { Model } from '../../services/model';
import { changesHistory, historySetting } from '../../services/settings';
import type { WorkerClient } from '../../services/worker-client';
import { writeContextOf } from '../../ui/edits/run-plan';
import { onDidUndoOrRedo } from '../../ui/edits/undo';

/** Lets the window's own start go first. */
const START_MS = 3000;

/** How often the window looks for a redacted secret that is due to leave the state folder. */
const FORGET_MS = 10_000;

export function recordHistory(model: Model, worker: WorkerClient, changes: KeptAnswer<unknown>): Disposable {
  const soon = batched(() => void changes.refresh(), 250);
  let keptAll = 0;

  /** At start, and then at most hourly while memory changes. A failure shows in `changes`, which meets the same. */
  const keepAllSoon = batched(() => {
    if (Date.now() - keptAll < HOUR) return;
    keptAll = Date.now();
    worker.ask('keepAll').catch(() => undefined);
  }, START_MS);

  function look(): void {
    soon();
    keepAllSoon();
  }

  function followSetting(isChange: boolean): void {
    // Another editor may have turned it off, and one that never had the setting doesn't turn it on again.
    if (isChange || !historySetting()) bestEffort(() => setHistoryOn(writeContextOf(model), historySetting()));
    keptAll = 0;
    look();
  }

  /** Before a save, what others did to the file is recorded. After it, the new text is the user's. */
  function onFiles(uris: readonly Uri[], isDone: boolean): void {
    const { machine } = model.snapshot.setup;
    const paths = uris.flatMap(({ scheme, fsPath }) =>
      scheme === 'file' && /\.md$/i.test(fsPath) ? machine.disk.realPath(fsPath) : [],
    );
    if (paths.length === 0) return;
    bestEffort(() => {
      const [context, scopes] = [writeContextOf(model), scopesOf(model.snapshot, true)];
      if (isDone) {
        claimVersions(context, scopes, 'user', new Map(paths.map((path) => [path, contentAt(machine, path)])));
      } else {
        for (const { scope, paths: only } of byScope(context, scopes, paths)) takeVersions(context, scope, { only });
      }
    });
    soon();
  }

  function forgetSecrets(): void {
    forgetRedacted(writeContextOf(model)).catch((error: unknown) =>
      log.error(`A redacted secret is still in the state folder. ${causeOf(error)}`),
    );
  }

  followSetting(false);
  forgetSecrets();
  const timer = setInterval(forgetSecrets, FORGET_MS);
  return Disposable.from(
    new Disposable(() => clearInterval(timer)),
    soon,
    keepAllSoon,
    model.onDidChange(look),
    workspace.onDidChangeConfiguration((event) => changesHistory(event) && followSetting(true)),
    workspace.onWillSaveTextDocument(({ document }) => onFiles([document.uri], false)),
    workspace.onDidSaveTextDocument(({ uri }) => onFiles([uri], true)),
    workspace.onWillDeleteFiles(({ files }) => onFiles(files, false)),
    ...[workspace.onDidCreateFiles, workspace.onDidDeleteFiles].map((listen) =>
      listen(({ files }) => onFiles(files, true)),
    ),
    workspace.onDidRenameFiles(({ files }) =>
      onFiles(
        files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]),
        true,
      ),
    ),
    onDidReturn(soon),
    onDidUndoOrRedo(soon),
  );
}
