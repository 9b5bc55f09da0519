// Keeping history current while a window is open.
import { isUtf8 } from 'node:buffer';
import { batchCalls } from '../../../core/base/batched';
import { decodeUtf8 } from '../../../core/base/files';
import { withoutBom } from '../../../core/base/text';
import { HOUR_MS } from '../../../core/base/words';
import { historyScopesOf } from '../../../core/features/history/scopes';
import { contentAt, type FileContent } from '../../../core/plan/plan';
import { describeErrorCause } from '../../../host/disk/errors';
import { bestEffort } from '../../../host/state/write-context';
import {
  groupByHistoryScope,
  recordChangedVersions,
  recordOwnVersions,
  setHistoryOn,
} from '../../../host/writing/history';
import { purgeRedactedSecrets } from '../../../host/writing/redactions';
import type { FileAction } from '../../../protocol/window';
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

function pathsOf(action: FileAction): readonly string[] {
  if (action.kind === 'saved') return [action.path];
  return action.kind === 'renamed' ? action.moves.flatMap(({ from, to }) => [from, to]) : action.paths;
}

/** A file in another encoding can't be compared with the editor's text, and counts as the user's. */
function isAsSaved(content: FileContent, text: string | undefined): boolean {
  if (content.kind !== 'file' || text === undefined) return false;
  return !isUtf8(content.bytes) || withoutBom(decodeUtf8(content.bytes)) === text;
}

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

  function realMarkdownPaths(files: readonly string[]): string[] {
    const { disk } = model.snapshot.setup.machine;
    return files.filter((path) => /\.md$/i.test(path)).map((path) => disk.realPath(path));
  }

  /** Before the user saves or deletes files, what others did to them is recorded. */
  function recordOthersChanges(files: readonly string[]): void {
    bestEffort(() => {
      const context = writeContextOf(model);
      const scopes = historyScopesOf(model.snapshot, true);
      for (const { scope, paths: only } of groupByHistoryScope(context, scopes, realMarkdownPaths(files))) {
        recordChangedVersions(context, scope, { only });
      }
    });
    soon();
  }

  /** Afterwards the files are recorded as the user's, unless another program has written to one since it was saved. */
  function recordUsersChanges(action: FileAction): void {
    const paths = realMarkdownPaths(pathsOf(action));
    if (paths.length === 0) return;
    bestEffort(() => {
      const context = writeContextOf(model);
      const contents = paths.map((path) => [path, contentAt(context.machine, path)] as const);
      const own = contents.filter(([, content]) => action.kind !== 'saved' || isAsSaved(content, action.text));
      recordOwnVersions(context, historyScopesOf(model.snapshot, true), 'user', new Map(own));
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
  handleEditorCalls({ beforeFileAction: recordOthersChanges });
  onDidActOnFiles(recordUsersChanges);
  onDidFocusWindow(soon);
  onDidUndoOrRedo(soon);
}
