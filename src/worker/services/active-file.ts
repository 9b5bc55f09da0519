import { explainLoadsOnRead, type OnReadExplanation } from '../../core/loading/reading';
import type { Snapshot } from '../../core/model/snapshot';
import { createEmitter, type Event } from './events';
import type { SnapshotModel } from './model';
import { onDidChangeWindow, windowState } from './window';

/** What the user is looking at, for the views that follow it. */
export interface ActiveFileTracker {
  /** The file of the active editor. While a panel is active, it is the last one that is still open. */
  readonly file: string | undefined;
  readonly onDidChangeFile: Event;
  /** What loads for `file`. */
  reading(): OnReadExplanation | undefined;
  /** Takes a file that was chosen some other way, such as from its tab's menu. */
  choose(path: string): void;
  /** The user has turned to a file or a store, in an editor or in the tree. */
  readonly onDidPoint: Event<string>;
  /** `opens` is the file that a row shows for it, which is then not taken for a choice of its own. */
  point(path: string, opens: string | undefined): void;
  /** What the active editor was opened for, if it shows a file. */
  pointedAt(): string | undefined;
}

export function createActiveFileTracker(model: SnapshotModel): ActiveFileTracker {
  const changed = createEmitter();
  const pointed = createEmitter<string>();
  let file = windowState().activeFile ?? windowState().openFiles[0];
  let row: { path: string; opens: string | undefined } | undefined;
  let last: { snapshot: Snapshot; file: string; reading: OnReadExplanation } | undefined;

  function setFile(path: string | undefined): void {
    if (path === file) return;
    file = path;
    changed.fire();
  }

  onDidChangeWindow(
    ({ activeFile, openFiles }) => [activeFile, openFiles],
    (before) => {
      const { activeFile, openFiles } = windowState();
      if (activeFile !== undefined && activeFile !== before.activeFile) {
        setFile(activeFile);
        if (row?.opens !== activeFile) row = undefined;
        pointed.fire(row?.path ?? activeFile);
      } else if (file === undefined || (before.openFiles.includes(file) && !openFiles.includes(file))) {
        setFile(openFiles[0]);
      }
    },
  );
  return {
    get file() {
      return file;
    },
    onDidChangeFile: changed.event,
    reading() {
      const { snapshot } = model;
      if (file === undefined) return undefined;
      if (last?.snapshot !== snapshot || last.file !== file) {
        last = { snapshot, file, reading: explainLoadsOnRead(snapshot, file) };
      }
      return last.reading;
    },
    choose: setFile,
    onDidPoint: pointed.event,
    point(path, opens) {
      row = { path, opens };
      pointed.fire(path);
    },
    pointedAt() {
      const { activeFile } = windowState();
      return activeFile !== undefined && row?.opens === activeFile ? row.path : activeFile;
    },
  };
}
