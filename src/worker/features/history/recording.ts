// Keeping history current while a window is open.
import { batchCalls } from '../../../core/base/batched';
import { HOUR_MS } from '../../../core/base/words';
import { historyScopesOf } from '../../../core/features/history/scopes';
import { contentAt } from '../../../core/plan/plan';
import { describeErrorCause } from '../../../host/disk/errors';
import { bestEffort } from '../../../host/state/write-context';
import {
  groupByHistoryScope,
  recordChangedVersions,
  recordOwnVersions,
  setHistoryOn,
} from '../../../host/writing/history';
import { purgeRedactedSecrets } from '../../../host/writing/redactions';
import { handleEditorCalls } from '../../services/editor';
import type { LatestResult } from '../../services/latest-result';
import { log } from '../../services/log';
import type { SnapshotModel } from '../../services/model';
import { historySetting } from '../../services/settings';
import type { BackgroundThread } from '../../services/thread';
import { onDidActOnFiles, onDidChangeWindow, onDidFocusWindow } from '../../services/window';
import { writeContextOf } from '../../ui/edits/run-plan';
import { onDidUndoOrRedo } from '../../ui/edits/undo';

/** Lets the window's own start go first. */
const START_MS = 3000;

/** How often the window looks for a redacted secret that is due to leave the state folder. */
const FORGET_MS = 10_000;

export function recordHistory(model: SnapshotModel, thread: BackgroundThread, changes: LatestResult<unknown>): void {
  const soon = batchCalls(() => void changes.refresh(), 250);
  let keptAll = 0;

  /** At start, and then at most hourly while memory changes. A failure shows in `changes`, which meets the same. */
  const keepAllSoon = batchCalls(() => {
    if (Date.now() - keptAll < HOUR_MS) return;
    keptAll = Date.now();
    thread.run('keepAll').catch(() => undefined);
  }, START_MS);

  function recordSoon(): void {
    soon();
    keepAllSoon();
  }

  function followSetting(isChange: boolean): void {
    // Another editor may have turned it off, and one that never had the setting doesn't turn it on again.
    if (isChange || !historySetting()) bestEffort(() => setHistoryOn(writeContextOf(model), historySetting()));
    keptAll = 0;
    recordSoon();
  }

  /** Before a save, what others did to the file is recorded. After it, the new text is the user's. */
  function onFiles(files: readonly string[], isDone: boolean): void {
    const { machine } = model.snapshot.setup;
    const paths = files.filter((path) => /\.md$/i.test(path)).map((path) => machine.disk.realPath(path));
    if (paths.length === 0) return;
    bestEffort(() => {
      const context = writeContextOf(model);
      const scopes = historyScopesOf(model.snapshot, true);
      if (isDone) {
        recordOwnVersions(context, scopes, 'user', new Map(paths.map((path) => [path, contentAt(machine, path)])));
      } else {
        for (const { scope, paths: only } of groupByHistoryScope(context, scopes, paths)) {
          recordChangedVersions(context, scope, { only });
        }
      }
    });
    soon();
  }

  function forgetSecrets(): void {
    purgeRedactedSecrets(writeContextOf(model)).catch((error: unknown) =>
      log.error(`A redacted secret is still in the state folder. ${describeErrorCause(error)}`),
    );
  }

  followSetting(false);
  forgetSecrets();
  setInterval(forgetSecrets, FORGET_MS);
  model.onDidChange(recordSoon);
  onDidChangeWindow(
    ({ settings }) => settings.history,
    () => followSetting(true),
  );
  handleEditorCalls({ beforeFileAction: (paths) => onFiles(paths, false) });
  onDidActOnFiles((action) => {
    onFiles(action.kind === 'renamed' ? action.moves.flatMap(({ from, to }) => [from, to]) : action.paths, true);
  });
  onDidFocusWindow(soon);
  onDidUndoOrRedo(soon);
}
