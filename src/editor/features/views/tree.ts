import { setTimeout } from 'node:timers/promises';
import { Disposable, EventEmitter, window, type TreeDataProvider, type TreeView, type TreeViewOptions } from 'vscode';
import { Refusal } from '../../../core/plan/plan';
import { command, showFailure } from '../../../worker/services/messages';
import { oneAtATime } from '../../../core/base/one-at-a-time';
import { hoverText } from '../../../worker/ui/hover';
import { itemOf } from './item';
import { expandedBelow, firstChildren, hoverOf, nodesOf, reconcile, type Parent, type TreeNode } from './nodes';
import { HOST_DEBOUNCE_MS, Probe, refreshKeeping, whenDrawn, whenReceived } from './refresh';
import type { Row } from '../../../worker/ui/row';

/** VS Code compares each refreshed node with every other, so beyond this many the whole view is quicker. */
const MOST_NODES_TO_REFRESH = 200;

export interface Tree {
  dispose(): void;
  readonly view: Omit<TreeView<TreeNode>, 'message' | 'reveal'>;
  /** Asks for the rows again, and redraws those that changed. */
  redraw(): void;
  /** Whether the row of this store is expanded. */
  readonly showsStore: (dir: string) => boolean;
  /** Sets the text above the rows. */
  setMessage(text: string | undefined): void;
}

function providerOf(top: Parent, roots: () => Row[] | Promise<Row[]>): TreeDataProvider<TreeNode | Probe> {
  return {
    getParent: (node) => node.parent,
    getTreeItem(node) {
      if (node instanceof Probe) throw new Error('A probe has no tree item.');
      node.shownHover = undefined;
      return itemOf(node);
    },
    async getChildren(node?: TreeNode) {
      if (!node) return (top.children ??= nodesOf(await roots()));
      return (node.children ??= nodesOf(node.row.children?.() ?? [], node));
    },
    resolveTreeItem(item, node: TreeNode) {
      node.shownHover = hoverOf(node.row);
      item.tooltip = hoverText(node.shownHover);
      return item;
    },
  };
}

export function createTree(
  viewId: string,
  roots: () => Row[] | Promise<Row[]>,
  options: Pick<TreeViewOptions<TreeNode>, 'showCollapseAll' | 'dragAndDropController'> = {},
): Tree {
  const changed = new EventEmitter<TreeNode[] | undefined>();
  const top: Parent = { id: '' };
  const treeDataProvider = { ...providerOf(top, roots), onDidChangeTreeData: changed.event };
  const ownView = window.createTreeView<TreeNode | Probe>(viewId, {
    ...options,
    treeDataProvider,
    canSelectMany: true,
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
    const nodes = reconcile(top, nodesOf(await roots()));
    if (nodes === 'parent' || nodes.length > MOST_NODES_TO_REFRESH) {
      await refreshKeeping(ownView, firstChildren(top), () => changed.fire(undefined));
    } else if (nodes.length > 0) {
      await refreshKeeping(ownView, nodes.flatMap(firstChildren), () => changed.fire(nodes));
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

  const subscriptions = Disposable.from(
    view,
    changed,
    view.onDidChangeVisibility(draw),
    view.onDidCollapseElement(({ element }) => (element.isCollapsed = true)),
    view.onDidExpandElement(({ element }) => (element.isCollapsed = false)),
  );
  return {
    view,
    redraw() {
      isOutdated = true;
      draw();
    },
    showsStore: (dir) => expandedBelow(top).some(({ row }) => row.store === dir),
    setMessage(text = '') {
      message = text;
      draw();
    },
    dispose: () => void subscriptions.dispose(),
  };
}

/** The longest pause within a double click, by the default of most systems. */
const DOUBLE_CLICK_MS = 500;
/** The last part of that is counted from when the host is free, since the first click's work can hold up the second. */
const CATCH_UP_MS = 100;

/** The command that was just run on a row, in any view, while a double click may still end. */
let firstClick: { name: string; node: TreeNode } | undefined;

async function noteClick(name: string, node: TreeNode): Promise<void> {
  const own = (firstClick = { name, node });
  await setTimeout(DOUBLE_CLICK_MS - CATCH_UP_MS);
  await setTimeout(CATCH_UP_MS);
  if (firstClick === own) firstClick = undefined;
}

/** A second click meets the same button, or else the row that has taken the first one's place. */
function isSecondClick(name: string, node: TreeNode | undefined): boolean {
  if (!firstClick) return false;
  return firstClick.node.isGone === true || (firstClick.name === name && firstClick.node === node);
}

type Clicked = [clicked?: TreeNode, selected?: readonly (TreeNode | undefined)[]];

function runOnRows(name: string, args: Clicked, run: (rows: readonly Row[]) => unknown): unknown {
  if (args.length === 0) return run([]);
  const [node, selected = []] = args;
  if (isSecondClick(name, node)) return;
  // A context menu stays open when its row goes.
  if (!node?.row) throw new Refusal('That row is no longer there, so nothing was done.');
  const rows = [...new Set([node, ...selected])].flatMap((one) => one?.row ?? []);
  void noteClick(name, node);
  for (const row of rows) row.prepare?.();
  return run(rows);
}

/**
 * Registers a command that gets the clicked row and then the others selected with it, or none from the Command Palette.
 * It is not for a view's title bar, which would pass it whichever row has the focus.
 */
export const rowCommand = (name: string, run: (rows: readonly Row[]) => unknown): Disposable =>
  command(name, (...args: Clicked) => runOnRows(name, args, run));

/** Registers a command that gets the folder of a store, or of the store whose row it was run on. */
export const storeCommand = (name: string, run: (dir: string | undefined) => unknown): Disposable =>
  command(name, (...args: Clicked | [dir: string]) =>
    typeof args[0] === 'string' ? run(args[0]) : runOnRows(name, args as Clicked, ([row]) => run(row?.store)),
  );

/** Registers a command of a title bar, which ignores the focused row. Code may give it the folder of a store. */
export const titleCommand = (name: string, run: (dir: string | undefined) => unknown): Disposable =>
  command(name, (given?: unknown) => run(typeof given === 'string' ? given : undefined));
