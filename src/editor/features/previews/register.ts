// Documents that exist only in memory: the two sides of a diff, and a draft of the text to promote.
import { basename } from 'node:path';
import {
  commands,
  Disposable,
  EventEmitter,
  FileSystemError,
  FileType,
  TabInputText,
  TabInputTextDiff,
  Uri,
  window,
  workspace,
  type FileChangeEvent,
  type FileSystemProvider,
  type Tab,
} from 'vscode';
import { decode, encode } from '../../../core/base/files';
import { withoutBom } from '../../../core/base/text';
import { contentAsText } from '../../../core/plan/diff';
import type { Change, Content } from '../../../core/plan/plan';
import { masked } from '../../../core/secrets/secrets';
import { command } from '../../../worker/services/messages';

const DIFF = 'memory-lens-diff';
const DRAFT = 'memory-lens-draft';

type Sides = Pick<Change, 'path' | 'before' | 'after'>;

export interface Previews {
  dispose(): void;
  /** Shows changes side by side, and settles when the user closes them. */
  diff(title: string, changes: readonly Sides[]): Promise<void>;
  /** The same where nothing waits for it, so the user isn't asked to close it. */
  show(title: string, changes: readonly Sides[]): Promise<void>;
  /** Closes the diffs with this title. */
  close(title: string): Thenable<unknown>;
  /** Shows one change, and leaves it open. */
  compare(title: string, change: Sides): Thenable<unknown>;
  /** Opens text for editing, and gives what was saved when the user closes it. */
  draft(name: string, text: string): Promise<string>;
}

function memoryFiles(files: Map<string, { bytes: Uint8Array; time: number }>): FileSystemProvider {
  const at = (uri: Uri) => {
    const file = files.get(uri.toString());
    if (!file) throw FileSystemError.FileNotFound(uri);
    return file;
  };
  const refuse = (uri: Uri): never => {
    throw FileSystemError.NoPermissions(uri);
  };
  return {
    onDidChangeFile: new EventEmitter<FileChangeEvent[]>().event,
    watch: () => Disposable.from(),
    stat: (uri) => ({ type: FileType.File, ctime: 0, mtime: at(uri).time, size: at(uri).bytes.length }),
    readFile: (uri) => at(uri).bytes,
    writeFile: (uri, bytes) => void Object.assign(at(uri), { bytes, time: Date.now() }),
    readDirectory: () => [],
    createDirectory: refuse,
    delete: refuse,
    rename: refuse,
  };
}

const allTabs = (): Tab[] => window.tabGroups.all.flatMap(({ tabs }) => tabs);

/** A reopened diff of several files doesn't say which they are, so its label must tell that it is ours. */
const labelOf = (title: string): string => `Memory Lens: ${title}`;

function isPreview({ input, label }: Tab): boolean {
  if (input instanceof TabInputText) return input.uri.scheme === DRAFT;
  if (input instanceof TabInputTextDiff) return input.modified.scheme === DIFF;
  return label.startsWith(labelOf(''));
}

export function createPreviews(): Previews {
  const files = new Map<string, { bytes: Uint8Array; time: number }>();
  let serial = 0;
  let isCurrent: (tab: Tab) => boolean = () => false;

  const add = (scheme: string, path: string, text: string): Uri => {
    const uri = Uri.file(path).with({ scheme, query: String(serial++) });
    files.set(uri.toString(), { bytes: encode(text), time: Date.now() });
    return uri;
  };
  const sideOf = (path: string, content: Content): Uri => add(DIFF, path, masked(withoutBom(contentAsText(content))));
  const side = (path: string, content: Content) => (content.kind === 'absent' ? undefined : sideOf(path, content));
  const currentTabs = (): Tab[] => allTabs().filter(isCurrent);
  const markActive = (): void => {
    const tab = window.tabGroups.activeTabGroup.activeTab;
    void commands.executeCommand('setContext', 'memoryLens.previewActive', tab !== undefined && isCurrent(tab));
  };

  /** Opens a tab whose label starts with `label`, and waits until it has been seen and is gone. */
  async function untilClosed(label: string, hint: string | undefined, open: () => Thenable<unknown>): Promise<void> {
    const isOwn = (tab: Tab): boolean => tab.label.startsWith(label);
    isCurrent = isOwn;
    const closed = new Promise<void>((resolve) => {
      const listener = window.tabGroups.onDidChangeTabs((event) => {
        markActive();
        if (!event.closed.some(isOwn) || window.tabGroups.all.some(({ tabs }) => tabs.some(isOwn))) return;
        listener.dispose();
        resolve();
      });
    });
    await open();
    if (hint !== undefined) window.setStatusBarMessage(hint, closed);
    await closed;
  }

  function showChanges(title: string, changes: readonly Sides[], hint?: string): Promise<void> {
    const resources = changes.map(({ path, before, after }) => [Uri.file(path), side(path, before), side(path, after)]);
    const label = labelOf(title);
    return untilClosed(label, hint, () => commands.executeCommand('vscode.changes', label, resources)).finally(() =>
      resources.flat().forEach((uri) => files.delete(String(uri))),
    );
  }

  // The editor reopens the last window's tabs, whose texts have gone with that window.
  void window.tabGroups.close(
    allTabs().filter((tab) => isPreview(tab) && !tab.isDirty),
    true,
  );
  const subscriptions = Disposable.from(
    workspace.registerFileSystemProvider(DIFF, memoryFiles(files), { isReadonly: true, isCaseSensitive: true }),
    workspace.registerFileSystemProvider(DRAFT, memoryFiles(files), { isCaseSensitive: true }),
    window.tabGroups.onDidChangeTabGroups(markActive),
    command('closePreview', async () => {
      for (const document of workspace.textDocuments) {
        if (document.uri.scheme === DRAFT && document.isDirty) await document.save();
      }
      await window.tabGroups.close(currentTabs());
    }),
  );
  return {
    dispose: () => void subscriptions.dispose(),
    diff: (title, changes) => showChanges(title, changes, 'Close the diff to continue'),
    show: showChanges,
    close: (title) => window.tabGroups.close(allTabs().filter(({ label }) => label.startsWith(labelOf(title)))),
    compare: (title, { path, before, after }) =>
      commands.executeCommand('vscode.diff', sideOf(path, before), sideOf(path, after), masked(title), {
        preserveFocus: true,
      }),
    async draft(name, text) {
      const uri = add(DRAFT, `/${name}`, text);
      await untilClosed(basename(uri.path), 'Save and close the text to continue', () =>
        window.showTextDocument(uri, { preview: false }),
      );
      return decode(files.get(uri.toString())?.bytes ?? encode(text));
    },
  };
}
