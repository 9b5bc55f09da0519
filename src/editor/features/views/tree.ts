import { setTimeout } from 'node:timers/promises';
import { Disposable, EventEmitter, window, type TreeDataProvider, type TreeView } from 'vscode';
import { oneAtATime } from '../../../core/base/one-at-a-time';
import type { ViewHeader, ViewName } from '../../../protocol/views';
import { hoverFromHtml } from '../../services/hover';
import { showFailure } from '../../services/log';
import type { WorkerConnection } from '../../services/worker';
import { dragAndDrop } from './drag';
import { treeItemOf } from './item';
import { firstChildren, newNode, reconcileChildren, rowIdOf, type NodeParent, type TreeNode } from './nodes';
import { HOST_DEBOUNCE_MS, refreshKeepingNodes, RevealProbe, whenDrawn, whenReceived } from './refresh';

/** VS Code compares each refreshed node with every other, so beyond this many the whole view is quicker. */
const MOST_NODES_TO_REFRESH = 200;

/** One of the three views, which shows the rows that the worker gives it. */
export interface Tree {
  dispose(): void;
  /** Asks for the rows again, and redraws those that changed. */
  redraw(): void;
  /** Sets the text above the rows. */
  setMessage(text: string): void;
  setHeader(header: ViewHeader): void;
}

function providerOf(
  { worker }: WorkerConnection,
  top: NodeParent,
  onFirstRows: () => void,
): TreeDataProvider<TreeNode | RevealProbe> {
  return {
    getParent: (node) => node.parent,
    getTreeItem(node) {
      if (node instanceof RevealProbe) throw new Error('A probe has no tree item.');
      return treeItemOf(node);
    },
    async getChildren(node?: TreeNode) {
      const parent = node ?? top;
      if (parent.children) return parent.children;
      const rows = await (node ? worker.childRows(rowIdOf(node)) : worker.rows(top.view));
      if (!node) onFirstRows();
      // A second request for the same rows may have been answered meanwhile.
      return ((node ?? top).children ??= rows.map((row) => newNode(parent, row)));
    },
    async resolveTreeItem(item, node: TreeNode) {
      const html = await worker.rowHover(rowIdOf(node));
      item.tooltip = html && hoverFromHtml(html);
      return item;
    },
  };
}

export function createTree(connection: WorkerConnection, name: ViewName, onFirstRows: () => void): Tree {
  const { worker } = connection;
  const changed = new EventEmitter<TreeNode[] | undefined>();
  const top: NodeParent = { view: name };
  const hasEntries = name !== 'review';
  const ownView = window.createTreeView<TreeNode | RevealProbe>(`memoryLens.${name}`, {
    treeDataProvider: { ...providerOf(connection, top, onFirstRows), onDidChangeTreeData: changed.event },
    canSelectMany: true,
    showCollapseAll: hasEntries,
    dragAndDropController: hasEntries ? dragAndDrop(connection) : undefined,
  });
  // A probe is never drawn, so no event has one.
  const view = ownView as TreeView<TreeNode>;
  let message = '';
  let isOutdated = false;
  let firstRowsReceived: Promise<void> | undefined;

  /** Gives whether any row had changed. A hidden view does no work. */
  async function drawRows(): Promise<boolean> {
    if (!isOutdated || !view.visible) return false;
    await whenDrawn(ownView);
    isOutdated = false;
    if (!top.children) return false;
    await (firstRowsReceived ??= whenReceived());
    const nodes = reconcileChildren(top, await worker.rows(name));
    if (nodes === 'parent' || nodes.length > MOST_NODES_TO_REFRESH) {
      await refreshKeepingNodes(ownView, firstChildren(top), () => changed.fire(undefined));
    } else if (nodes.length > 0) {
      await refreshKeepingNodes(ownView, nodes.flatMap(firstChildren), () => changed.fire(nodes));
    }
    return nodes.length > 0;
  }

  const drawInTurn = oneAtATime(async () => {
    const hasNewRows = await drawRows();
    const hasNewMessage = view.message !== message;
    if (hasNewMessage) view.message = message;
    if (hasNewRows || hasNewMessage) await setTimeout(HOST_DEBOUNCE_MS);
  });
  const draw = (): void => void drawInTurn().catch(showFailure);

  void worker.viewToggled(name, view.visible);
  const subscriptions = Disposable.from(
    view,
    changed,
    view.onDidChangeVisibility(({ visible }) => {
      void worker.viewToggled(name, visible);
      draw();
    }),
    view.onDidCollapseElement(({ element }) => worker.rowToggled(rowIdOf(element), false)),
    view.onDidExpandElement(({ element }) => worker.rowToggled(rowIdOf(element), true)),
    view.onDidChangeSelection(({ selection: [node, ...others] }) => {
      if (node && others.length === 0) void worker.rowSelected(rowIdOf(node));
    }),
  );
  return {
    redraw() {
      isOutdated = true;
      draw();
    },
    setMessage(text) {
      message = text;
      draw();
    },
    setHeader({ description, badge }) {
      view.description = description;
      view.badge = badge;
    },
    dispose: () => void subscriptions.dispose(),
  };
}
