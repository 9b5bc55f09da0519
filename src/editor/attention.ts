import { Disposable, EventEmitter, TabInputText, window, type Event, type TextEditor, type Uri } from 'vscode';
import { readingOf, type Reading } from '../core/loading/reading';
import type { Snapshot } from '../core/snapshot';
import type { Model } from './model';

/** What the user is looking at, for the views that follow it. */
export interface Attention {
  dispose(): void;
  /** The file of the active editor. While a panel is active, it is the last one that is still open. */
  readonly file: string | undefined;
  readonly onDidChangeFile: Event<void>;
  /** What loads for `file`. */
  reading(): Reading | undefined;
  /** Takes a file that was chosen some other way, such as in the Explorer. */
  choose(uri: Uri): void;
  /** The user has turned to a file or a store, in an editor or in the tree. */
  readonly onDidPoint: Event<string>;
  point(path: string): void;
}

export function createAttention(model: Model): Attention {
  const changed = new EventEmitter<void>();
  const pointed = new EventEmitter<string>();
  let file: string | undefined;
  let last: { snapshot: Snapshot; file: string; reading: Reading } | undefined;

  function set(path: string | undefined): void {
    if (path === file) return;
    file = path;
    changed.fire();
  }

  function follow(editor: TextEditor | undefined): void {
    if (editor?.document.uri.scheme !== 'file') return;
    set(editor.document.uri.fsPath);
    pointed.fire(editor.document.uri.fsPath);
  }

  const isOwn = ({ input }: { input: unknown }): boolean => input instanceof TabInputText && input.uri.fsPath === file;
  follow(window.activeTextEditor ?? window.visibleTextEditors[0]);
  const subscriptions = Disposable.from(
    changed,
    pointed,
    window.onDidChangeActiveTextEditor(follow),
    window.tabGroups.onDidChangeTabs(({ closed }) => {
      if (!closed.some(isOwn) || window.tabGroups.all.some(({ tabs }) => tabs.some(isOwn))) return;
      const shown = window.visibleTextEditors.map(({ document }) => document.uri);
      set(shown.find(({ scheme, fsPath }) => scheme === 'file' && fsPath !== file)?.fsPath);
    }),
  );
  return {
    get file() {
      return file;
    },
    onDidChangeFile: changed.event,
    reading() {
      const { snapshot } = model;
      if (file === undefined) return undefined;
      if (last?.snapshot !== snapshot || last.file !== file)
        last = { snapshot, file, reading: readingOf(snapshot, file) };
      return last.reading;
    },
    choose: ({ fsPath }) => set(fsPath),
    onDidPoint: pointed.event,
    point: (path) => pointed.fire(path),
    dispose: () => void subscriptions.dispose(),
  };
}
