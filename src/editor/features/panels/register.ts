import { commands, Disposable, TabInputWebview, Uri, ViewColumn, window, type Tab, type WebviewPanel } from 'vscode';
import type { FileLine } from '../../../core/base/text';
import type { PanelName, PanelState } from '../../../protocol/panels';
import { showFailure } from '../../services/log';
import { startOfLine } from '../../services/open';
import { allTabs } from '../../services/read-window';
import type { WorkerConnection } from '../../services/worker';
import { pageHtml } from './page';

const GROUPS = ['First', 'Second', 'Third', 'Fourth', 'Fifth', 'Sixth', 'Seventh', 'Eighth'];

/** After a reload, a panel in a background tab is only handed to us once it is shown, and no API shows a tab. */
async function revealTab(tab: Tab): Promise<void> {
  await commands.executeCommand(`workbench.action.focus${GROUPS[tab.group.viewColumn - 1] ?? 'Last'}EditorGroup`);
  await commands.executeCommand('workbench.action.openEditorAtIndex', tab.group.tabs.indexOf(tab));
}

/** A panel of which a window has at most one. */
function createPanel({ worker }: WorkerConnection, extension: Uri, name: PanelName, title: string) {
  const viewType = `memoryLens.${name}`;
  const folder = Uri.joinPath(extension, 'dist', 'webview');
  let panel: WebviewPanel | undefined;
  let reported: PanelState = 'closed';

  const ownTab = (): Tab | undefined =>
    allTabs().find(({ input }) => input instanceof TabInputWebview && input.viewType.endsWith(viewType));

  function report(state: PanelState): void {
    if (state !== reported) void worker.panelChanged(name, state);
    reported = state;
  }

  /** A tab from before a reload has no panel until it is shown. */
  function reportTab(): void {
    if (!panel) report(ownTab() ? 'hidden' : 'closed');
  }

  function adopt(own: WebviewPanel): void {
    if (panel) return void own.dispose();
    panel = own;
    own.iconPath = Uri.joinPath(extension, 'media', `${name}.svg`);
    own.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    own.webview.html = pageHtml(own.webview, folder, name, title);
    own.webview.onDidReceiveMessage((data) => worker.panelMessage(name, data));
    const reportVisibility = (): void => report(own.visible ? 'visible' : 'hidden');
    own.onDidChangeViewState(reportVisibility);
    own.onDidDispose(() => {
      panel = undefined;
      report('closed');
    });
    reportVisibility();
  }

  reportTab();
  return {
    subscriptions: Disposable.from(
      window.registerWebviewPanelSerializer(viewType, {
        deserializeWebviewPanel: (own) => Promise.resolve(adopt(own)),
      }),
      window.tabGroups.onDidChangeTabs(reportTab),
    ),
    show(isBeside: boolean): void {
      const column = isBeside ? ViewColumn.Beside : undefined;
      const tab = ownTab();
      if (panel) panel.reveal(panel.visible ? undefined : column);
      else if (tab) revealTab(tab).catch(showFailure);
      else adopt(window.createWebviewPanel(viewType, title, column ?? ViewColumn.Active));
    },
    post: (message: unknown): void => void panel?.webview.postMessage(message),
    async openBeside({ path, line }: FileLine): Promise<void> {
      const other = window.tabGroups.all.find(({ viewColumn }) => viewColumn !== panel?.viewColumn);
      const viewColumn = other?.viewColumn ?? ViewColumn.Beside;
      await window.showTextDocument(Uri.file(path), { viewColumn, selection: startOfLine(line) });
    },
  };
}

/** The Budget and Graph panels. The editor only passes messages between their pages and the worker. */
export function registerPanels(connection: WorkerConnection, extension: Uri): Disposable {
  const panels = {
    budget: createPanel(connection, extension, 'budget', 'Memory Budget'),
    graph: createPanel(connection, extension, 'graph', 'Memory Graph'),
  };
  connection.serve({
    showPanel: (name, isBeside) => panels[name].show(isBeside),
    postToPanel: (name, message) => panels[name].post(message),
    openBesidePanel: (name, place) => panels[name].openBeside(place),
  });
  return Disposable.from(panels.budget.subscriptions, panels.graph.subscriptions);
}
