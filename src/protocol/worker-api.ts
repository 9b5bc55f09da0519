import type { FileLine, Span } from '../core/base/text';
import type { CallbackId, SearchPickItem } from './dialogs';
import type {
  CommandLink,
  DocumentText,
  FileRange,
  LinkTarget,
  PatternCount,
  Problem,
  StartupDocument,
  Suggestion,
  UnloadedParts,
} from './documents';
import type { PanelName, PanelState } from './panels';
import type { DraggedEntry, RowData, RowId, ViewName } from './views';
import type { ChatServer, FileAction, WindowState } from './window';

/** All that the editor can ask of the worker, or tell it. Every call is answered with a promise. Hovers are HTML. */
export interface WorkerApi {
  /** Ends the thread, at a moment when it isn't writing a file. */
  stop(): void;
  /** Runs the function that a dialog was given. If that fails, the user is told and the result is missing. */
  callBack(id: CallbackId, input?: unknown): Promise<unknown>;

  windowChanged(state: WindowState): void;
  /** The user has come back to the window. */
  windowFocused(): void;
  /** The user is about to save or delete these Markdown files. */
  beforeFileAction(paths: readonly string[]): void;
  afterFileAction(action: FileAction): void;
  /** Something in a watched folder has changed. */
  fileChanged(folder: string, path: string, cameOrWent: boolean): void;
  /** An instruction file has appeared or gone somewhere in the workspace. */
  instructionFilesChanged(): void;

  /** The commands that the worker runs, without their `memoryLens.` */
  commands(): { name: string; takesRows: boolean }[];
  /** A file's URI among the arguments arrives as `{ file: path }`. */
  runCommand(name: string, args: readonly unknown[]): Promise<void>;
  /** The clicked row comes first, and then the others that are selected. It is missing if VS Code has lost it. */
  runOnRows(name: string, rows: readonly (RowId | undefined)[]): Promise<void>;

  /** The top rows of a view, each with the rows that are showing below it. */
  rows(view: ViewName): Promise<RowData[]>;
  childRows(row: RowId): RowData[];
  rowHover(row: RowId): string | undefined;
  rowToggled(row: RowId, isExpanded: boolean): void;
  rowSelected(row: RowId): void;
  /** Those of these rows that can be moved. */
  draggedEntries(rows: readonly RowId[]): DraggedEntry[];
  entriesDropped(entries: readonly DraggedEntry[], target: RowId): Promise<void>;
  viewToggled(view: ViewName, isVisible: boolean): void;

  panelChanged(panel: PanelName, state: PanelState): void;
  /** Passes on whatever a panel's page has sent. */
  panelMessage(panel: PanelName, data: unknown): Promise<void>;

  lenses(document: DocumentText): { offset: number; command: CommandLink }[];
  codeActions(document: DocumentText, offset: number, hasSelection: boolean): CommandLink[];
  /** The link or the `name` line that can be renamed at this offset, and the topic's present name. */
  renameTarget(document: DocumentText, offset: number): { at: Span; name: string } | undefined;
  /** Starts the rename, and gives whether there was a topic to rename. */
  rename(document: DocumentText, offset: number, name: string): boolean;
  suggestions(document: DocumentText, offset: number): Suggestion[];
  topicHover(path: string): string | undefined;
  links(document: DocumentText): LinkTarget[];
  definition(document: DocumentText, offset: number): LinkTarget | undefined;
  linkHover(document: DocumentText, offset: number): { at: Span; html: string } | undefined;
  backlinks(document: DocumentText, offset: number, unsaved: readonly DocumentText[]): FileRange[] | undefined;
  unloadedParts(document: DocumentText): UnloadedParts;
  patternCounts(document: DocumentText, firstLine: number): Promise<PatternCount[]>;
  /** The problems of a line in a file with unsaved changes, found by the line's text. */
  problemsOfLine(path: string, text: string): Problem[];

  /** With what reading `file` adds, if that is not empty. */
  startupDocument(file: string): StartupDocument;
  /** Where a line of that document comes from. */
  startupSource(file: string, line: number): FileLine | undefined;

  /** The start folder, and the folders that hold instruction files. */
  startFolders(): { current: string | undefined; others: readonly string[] };
  startIn(folder: string): Promise<void>;

  /** The server for the editor's own chat, if the user has shared memory with it. */
  chatServer(): ChatServer | undefined;

  /** Settles once all memory has been read. Until then a search is answered from what has been. */
  startSearch(): Promise<void>;
  searchItems(text: string): Promise<{ summary: string; items: SearchPickItem[] }>;
  /** Opens the store of a result whose file is now in a tab. */
  searchResultOpened(store: string | undefined): void;
  endSearch(): void;
}
