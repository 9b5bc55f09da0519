// What the editor tells the worker about its window.

/** The values of the settings that Memory Lens reads, as the user wrote them. The worker checks them. */
export interface RawSettings {
  readonly configDir?: unknown;
  readonly disabledRules?: unknown;
  readonly allHints?: unknown;
  readonly otherConfigDirs?: unknown;
  readonly history?: unknown;
  /** What Anthropic's extension adds to the environment of the Claude Code that it starts. */
  readonly claudeVariables?: unknown;
  /** One path or several, as VS Code's own git extension takes it. */
  readonly gitPath?: unknown;
}

/** The state of the window. The editor sends all of it whenever a part changes. */
export interface WindowState {
  readonly isTrusted: boolean;
  readonly folders: readonly { readonly name: string; readonly path: string }[];
  readonly settings: RawSettings;
  /** The file in the active tab, if that tab shows a file. */
  readonly activeFile?: string | undefined;
  /** The files of all tabs, the visible ones first. */
  readonly openFiles: readonly string[];
  readonly unsavedFiles: readonly string[];
}

/** What the worker is given when it starts. */
export interface WorkerStart {
  readonly window: WindowState;
  /** What Memory Lens has remembered for this workspace, by key. */
  readonly remembered: Readonly<Record<string, unknown>>;
}

/** How the editor's own chat starts our MCP server. */
export interface ChatServer {
  readonly command: string;
  readonly args: string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
}

/** Something that the user has just done to files in the editor. */
export type FileAction =
  /** `text` is missing if the worker had no time to record the file before the save. */
  | { readonly kind: 'saved'; readonly path: string; readonly text: string | undefined }
  | { readonly kind: 'created' | 'deleted'; readonly paths: readonly string[] }
  | { readonly kind: 'renamed'; readonly moves: readonly { readonly from: string; readonly to: string }[] };
