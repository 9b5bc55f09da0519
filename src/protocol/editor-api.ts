import type { FileLine } from '../core/base/text';
import type { CallbackId, DialogResult, FileDiff, Message, PickerRequest, TextRequest } from './dialogs';
import type { Problem } from './documents';
import type { PanelName } from './panels';
import type { StatusBarContent, ViewHeader, ViewName } from './views';

/** How to open a file in a text editor. */
export interface OpenOptions {
  readonly selection?: { readonly line: number; readonly column: number; readonly endColumn: number };
  /** `false` gives it a tab that the next file doesn't replace. */
  readonly preview?: boolean;
  /** The editor group, from the left. */
  readonly group?: 'first' | 'second';
}

/** A program to run in a terminal. No shell interprets its arguments. `env` is added to the terminal's own environment. */
export interface TerminalRun {
  readonly title: string;
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
}

/** All that the worker can ask of the editor. Every call is answered with a promise. */
export interface EditorApi {
  log(level: 'info' | 'error', text: string): void;
  /** Reports a fault of Memory Lens itself, and offers the log. */
  reportFault(cause: string, stack: string): void;
  /** Stores a value for this workspace. */
  remember(key: string, value: unknown): Promise<void>;
  /** Sets `memoryLens.<key>` for the `when` clauses of package.json. */
  setContext(key: string, value: boolean): void;
  /** The snapshot has changed, so what open documents show may be out of date. */
  snapshotChanged(): void;
  /** Whether this editor lets an extension give its chat an MCP server. */
  hasChatServers(): boolean;
  /** Has the editor ask for `chatServer` again. */
  chatServerMayHaveChanged(): Promise<void>;

  /** Gives the button that the user chose. */
  showMessage(message: Message): Promise<string | undefined>;
  /** Gives the indexes of the items that the user chose. */
  pick(request: PickerRequest): Promise<DialogResult<number[]>>;
  askText(request: TextRequest): Promise<DialogResult<string>>;
  /** A picker or an input box stays open after its answer, until this call or the next dialog. */
  closeAnsweredInput(): void;
  /** Shows progress in a view, or with a title in the status bar, until the callback `done` returns. */
  showProgress(where: { view: ViewName } | { title: string }, done: CallbackId): Promise<void>;
  /** The same in a notification, whose Cancel button calls `cancel`. */
  showCancellableProgress(title: string, done: CallbackId, cancel: CallbackId): Promise<void>;
  chooseZipToOpen(folder: string): Promise<string | undefined>;
  chooseZipToSave(suggested: string): Promise<{ path: string; isOnThisMachine: boolean } | undefined>;
  copy(text: string): Promise<void>;
  /** Settles once the program has been started. */
  runInTerminal(run: TerminalRun): Promise<void>;

  openText(path: string, options?: OpenOptions): Promise<void>;
  /** Opens a file in whichever editor suits it. */
  open(place: FileLine, preserveFocus: boolean): Promise<void>;
  revealFolder(path: string): Promise<void>;
  /** Tabs on files that have gone show the file that took their place. */
  replaceTabs(gone: readonly string[], path: string): Promise<void>;
  /** Gives whether the file was saved. */
  save(path: string): Promise<boolean>;
  /** The file and the selected text of the active text editor. */
  activeText(): { path: string | undefined; selection: string } | undefined;
  /** Reports changes directly in a folder to `fileChanged`. */
  watch(folder: string): void;
  unwatch(folder: string): void;

  /** Settles when the user closes the diff. `hint` stands in the status bar until then. */
  showDiff(title: string, files: readonly FileDiff[], hint?: string): Promise<void>;
  /** Closes the diffs whose title starts with this one, and leaves the focus where it is. */
  closeDiff(title: string): Promise<void>;
  /** Shows the diff of one file, and leaves it open. */
  compare(title: string, file: FileDiff): Promise<void>;
  /** The same for several files, but it takes the focus. */
  compareSeveral(title: string, files: readonly FileDiff[]): Promise<void>;
  /** Shows text that can't be edited, and leaves it open. */
  showText(name: string, text: string): Promise<void>;
  /** Opens text for editing, and gives what was saved when the user closes it. */
  editDraft(name: string, text: string): Promise<string>;
  /** Opens "What Claude sees", with what reading `file` adds if that is not empty. */
  showStartupText(file: string): Promise<void>;

  revealView(view: ViewName): Promise<void>;
  /** Has the view ask for its rows again. */
  redrawView(view: ViewName): void;
  /** Sets the text above a view's rows. */
  setViewMessage(view: ViewName, text: string): void;
  setViewHeader(view: ViewName, header: ViewHeader): void;
  /** Without content the item is hidden. */
  setStatusBar(content: StatusBarContent | undefined): void;
  setProblems(problems: readonly Problem[]): void;

  showPanel(panel: PanelName, isBeside: boolean): void;
  postToPanel(panel: PanelName, message: unknown): void;
  /** Opens a file without covering the panel. */
  openBesidePanel(panel: PanelName, place: FileLine): Promise<void>;
}
