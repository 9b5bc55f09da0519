import * as v from 'valibot';
import {
  commands,
  Disposable,
  Range,
  TabInputWebview,
  Uri,
  ViewColumn,
  window,
  type Tab,
  type WebviewPanel,
} from 'vscode';
import type { Place } from '../../../core/base/text';
import { Refusal } from '../../../core/plan/plan';
import { withoutSecrets } from '../../../core/secrets/secrets';
import type { FromPanel, Protocol, ToPanel } from '../../../protocol/panels';
import { showFailure } from '../../../worker/services/messages';
import { pageHtml } from './page';

export interface PanelSpec<P extends Protocol> {
  /** Of its view type, its bundle and its icon. */
  readonly name: string;
  readonly title: string;
  readonly messages: v.GenericSchema<unknown, FromPanel<P>>;
  parts(query: P['query']): P['parts'];
  act(action: P['action']): unknown;
  /** A notice that was on its way is lost with the page. */
  onHide?(): void;
}

/** A panel of which a window has at most one. It does no work while it is hidden. */
export interface Panel<P extends Protocol> {
  dispose(): void;
  readonly isOpen: boolean;
  show(column?: ViewColumn): void;
  /** Sends what has changed. */
  update(): void;
  /** A hidden panel gets the last notice when it is next shown. */
  notify(notice: P['notice']): void;
  /** Opens a file without covering the panel. */
  openBeside(place: Place): Thenable<unknown>;
}

/** What a panel knows can be a moment behind the disk. */
export function stillThere<T>(found: T | undefined): T {
  if (found === undefined) {
    throw new Refusal('That has changed on disk, so nothing was done. Look at it again and retry.');
  }
  return found;
}

const GROUPS = ['First', 'Second', 'Third', 'Fourth', 'Fifth', 'Sixth', 'Seventh', 'Eighth'];

/** After a reload, a panel in a background tab is only handed to us once it is shown, and no API shows a tab. */
async function revealTab(tab: Tab): Promise<void> {
  await commands.executeCommand(`workbench.action.focus${GROUPS[tab.group.viewColumn - 1] ?? 'Last'}EditorGroup`);
  await commands.executeCommand('workbench.action.openEditorAtIndex', tab.group.tabs.indexOf(tab));
}

export function createPanel<P extends Protocol>(extension: Uri, spec: PanelSpec<P>): Panel<P> {
  const viewType = `memoryLens.${spec.name}`;
  const folder = Uri.joinPath(extension, 'dist', 'webview');
  let panel: WebviewPanel | undefined;
  /** Missing until the page has loaded, which it does anew each time that it is shown. */
  let page: { query: P['query']; readonly sent: Map<string, string> } | undefined;
  let waiting: P['notice'] | undefined;
  let soon: NodeJS.Immediate | undefined;

  const post = (message: ToPanel<P>): void => void panel?.webview.postMessage(message);

  const ownTab = (): Tab | undefined =>
    window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .find(({ input }) => input instanceof TabInputWebview && input.viewType.endsWith(viewType));

  function send(): void {
    if (!page || !panel?.visible) return;
    const { query, sent } = page;
    const changed = Object.entries(withoutSecrets(spec.parts(query))).filter(([key, part]) => {
      const before = sent.get(key);
      return before !== sent.set(key, JSON.stringify(part)).get(key);
    });
    if (changed.length > 0) post({ kind: 'parts', parts: Object.fromEntries(changed) as Partial<P['parts']> });
    if (waiting !== undefined) post({ kind: 'notice', notice: waiting });
    waiting = undefined;
  }

  /** Queries that pile up while one is answered get one answer. */
  function update(): void {
    clearImmediate(soon);
    soon = setImmediate(() => {
      try {
        send();
      } catch (error) {
        showFailure(error);
      }
    });
  }

  async function receive(data: unknown): Promise<void> {
    const { success, output } = v.safeParse(spec.messages, data);
    if (!success) return;
    if (output.kind === 'act') {
      await spec.act(output.action);
      return;
    }
    page = { query: output.query, sent: output.fresh || !page ? new Map<string, string>() : page.sent };
    update();
  }

  function adopt(own: WebviewPanel): void {
    if (panel) return void own.dispose();
    panel = own;
    own.iconPath = Uri.joinPath(extension, 'media', `${spec.name}.svg`);
    own.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    own.webview.html = pageHtml(own.webview, folder, spec.name, spec.title);
    own.webview.onDidReceiveMessage((data) => receive(data).catch(showFailure));
    own.onDidChangeViewState(() => {
      if (own.visible) return update();
      page = undefined;
      spec.onHide?.();
    });
    own.onDidDispose(() => (panel = page = waiting = undefined));
  }

  const subscriptions = Disposable.from(
    window.registerWebviewPanelSerializer(viewType, { deserializeWebviewPanel: (own) => Promise.resolve(adopt(own)) }),
    { dispose: () => clearImmediate(soon) },
  );
  return {
    get isOpen() {
      return (panel ?? ownTab()) !== undefined;
    },
    show(column) {
      const tab = ownTab();
      if (panel) panel.reveal(panel.visible ? undefined : column);
      else if (tab) revealTab(tab).catch(showFailure);
      else adopt(window.createWebviewPanel(viewType, spec.title, column ?? ViewColumn.Active));
    },
    update,
    notify(notice) {
      waiting = notice;
      update();
    },
    openBeside({ path, line }) {
      const other = window.tabGroups.all.find(({ viewColumn }) => viewColumn !== panel?.viewColumn);
      const viewColumn = other?.viewColumn ?? ViewColumn.Beside;
      return window.showTextDocument(Uri.file(path), { viewColumn, selection: new Range(line, 0, line, 0) });
    },
    dispose: () => void subscriptions.dispose(),
  };
}
