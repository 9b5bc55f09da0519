import { Disposable, EventEmitter, Uri, window, type Event, type Tab } from 'vscode';
import { readingOf, type Reading } from '../../core/loading/reading';
import type { Snapshot } from '../../core/model/snapshot';
import type { Model } from './model';

/** What the user is looking at, for the views that follow it. */
export interface ActiveFileTracker {
  dispose(): void;
  /** The file of the active editor. While a panel is active, it is the last one that is still open. */
  readonly file: string | undefined;
  readonly onDidChangeFile: Event<void>;
  /** What loads for `file`. */
  reading(): Reading | undefined;
  /** Takes a file that was chosen some other way, such as from its tab's menu. */
  choose(uri: Uri): void;
  /** The user has turned to a file or a store, in an editor or in the tree. */
  readonly onDidPoint: Event<string>;
  /** `opens` is the file that a row shows for it, which is then not taken for a choice of its own. */
  point(path: string, opens: string | undefined): void;
  /** What the active editor was opened for, if it shows a file. */
  pointedAt(): string | undefined;
}

/** Text, images and notebooks all count, since Claude reads them all. */
function fileIn(tab: Tab | undefined): string | undefined {
  const uri = (tab?.input as { uri?: unknown } | undefined)?.uri;
  return uri instanceof Uri && uri.scheme === 'file' ? uri.fsPath : undefined;
}

export function createActiveFileTracker(model: Model): ActiveFileTracker {
  const changed = new EventEmitter<void>();
  const pointed = new EventEmitter<string>();
  let file: string | undefined;
  let row: { path: string; opens: string | undefined } | undefined;
  let active: string | undefined;
  let last: { snapshot: Snapshot; file: string; reading: Reading } | undefined;

  function set(path: string | undefined): void {
    if (path === file) return;
    file = path;
    changed.fire();
  }

  function follow(closed: readonly Tab[] = []): void {
    const { all, activeTabGroup } = window.tabGroups;
    const before = active;
    active = fileIn(activeTabGroup.activeTab);
    if (active !== undefined && active !== before) {
      set(active);
      if (row?.opens !== active) row = undefined;
      pointed.fire(row?.path ?? active);
    } else if (file === undefined || closed.some((tab) => fileIn(tab) === file)) {
      const open = [...all.map(({ activeTab }) => activeTab), ...all.flatMap(({ tabs }) => tabs)].map(fileIn);
      set(file !== undefined && open.includes(file) ? file : open.find(Boolean));
    }
  }

  follow();
  const subscriptions = Disposable.from(
    changed,
    pointed,
    window.tabGroups.onDidChangeTabGroups(() => follow()),
    window.tabGroups.onDidChangeTabs(({ closed }) => follow(closed)),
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
        last = { snapshot, file, reading: readingOf(snapshot, file) };
      }
      return last.reading;
    },
    choose: ({ fsPath }) => set(fsPath),
    onDidPoint: pointed.event,
    point(path, opens) {
      row = { path, opens };
      pointed.fire(path);
    },
    pointedAt: () => (active !== undefined && row?.opens === active ? row.path : active),
    dispose: () => void subscriptions.dispose(),
  };
}
