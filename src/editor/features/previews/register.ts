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
import type { FileDiff } from '../../../protocol/dialogs';
import { registerCommand } from '../../services/commands';
import { allTabs } from '../../services/read-window';
import type { WorkerConnection } from '../../services/worker';

const DIFF = 'memory-lens-diff';
const DRAFT = 'memory-lens-draft';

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

/** A reopened diff of several files doesn't say which they are, so its label must tell that it is ours. */
const labelOf = (title: string): string => `Memory Lens: ${title}`;

function isPreview({ input, label }: Tab): boolean {
  if (input instanceof TabInputText) return input.uri.scheme === DRAFT || input.uri.scheme === DIFF;
  if (input instanceof TabInputTextDiff) return input.modified.scheme === DIFF;
  return label.startsWith(labelOf(''));
}

/** Shows the worker's diffs and drafts in tabs, and adds the command that closes them. */
export function registerPreviews({ serve }: WorkerConnection): Disposable {
  const files = new Map<string, { bytes: Uint8Array; time: number }>();
  let serial = 0;
  let isCurrent: (tab: Tab) => boolean = () => false;

  const add = (scheme: string, path: string, text: string): Uri => {
    const uri = Uri.file(path).with({ scheme, query: String(serial++) });
    files.set(uri.toString(), { bytes: Buffer.from(text), time: Date.now() });
    return uri;
  };
  const side = (path: string, text: string | undefined) => (text === undefined ? undefined : add(DIFF, path, text));
  const resourcesOf = (changes: readonly FileDiff[]) =>
    changes.map(({ path, before, after }) => [Uri.file(path), side(path, before), side(path, after)]);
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

  function showDiff(title: string, changes: readonly FileDiff[], hint?: string): Promise<void> {
    const resources = resourcesOf(changes);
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
  serve({
    showDiff,
    async closeDiff(title) {
      const hasTitle = ({ label }: Tab): boolean => label.startsWith(title) || label.startsWith(labelOf(title));
      await window.tabGroups.close(allTabs().filter(isPreview).filter(hasTitle), true);
    },
    async compare(title, { path, before = '', after = '' }) {
      const sides = [add(DIFF, path, before), add(DIFF, path, after)];
      await commands.executeCommand('vscode.diff', ...sides, title, { preserveFocus: true });
    },
    async compareSeveral(title, changes) {
      await commands.executeCommand('vscode.changes', labelOf(title), resourcesOf(changes));
    },
    async showText(name, text) {
      await window.showTextDocument(add(DIFF, `/${name}`, text), { preserveFocus: true });
    },
    async editDraft(name, text) {
      const uri = add(DRAFT, `/${name}`, text);
      await untilClosed(basename(uri.path), 'Save and close the text to continue', () =>
        window.showTextDocument(uri, { preview: false }),
      );
      const saved = files.get(uri.toString());
      return saved ? Buffer.from(saved.bytes).toString() : text;
    },
  });
  return Disposable.from(
    workspace.registerFileSystemProvider(DIFF, memoryFiles(files), { isReadonly: true, isCaseSensitive: true }),
    workspace.registerFileSystemProvider(DRAFT, memoryFiles(files), { isCaseSensitive: true }),
    window.tabGroups.onDidChangeTabGroups(markActive),
    registerCommand('closePreview', async () => {
      for (const document of workspace.textDocuments) {
        if (document.uri.scheme === DRAFT && document.isDirty) await document.save();
      }
      await window.tabGroups.close(currentTabs());
    }),
  );
}
