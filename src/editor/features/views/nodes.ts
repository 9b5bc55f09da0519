// The nodes of a view. A node is the same object for as long as its row is in the view.
import { isDeepStrictEqual } from 'node:util';
import type { RowAppearance, RowData, RowId, ViewName } from '../../../protocol/views';

/** The top of a view, or a node. */
export interface NodeParent {
  readonly view: ViewName;
  /** Missing until VS Code has asked for them. */
  children?: TreeNode[] | undefined;
}

/** A row in its place in a view. Commands get these from VS Code. */
export class TreeNode implements NodeParent {
  readonly id: string;
  appearance: RowAppearance;
  children?: TreeNode[] | undefined;
  /** Whether its row has left the view. */
  isGone = false;

  constructor(
    readonly view: ViewName,
    readonly parent: TreeNode | undefined,
    row: RowData,
  ) {
    this.id = row.id;
    this.appearance = row.appearance;
  }
}

export const rowIdOf = ({ view, id }: TreeNode): RowId => ({ view, id });

export const newNode = (parent: NodeParent, row: RowData): TreeNode =>
  new TreeNode(parent.view, parent instanceof TreeNode ? parent : undefined, row);

function markGone(node: TreeNode): void {
  node.isGone = true;
  node.children?.forEach(markGone);
}

/** Gives a node its new row. Returns the nodes to refresh, of itself and those below it. */
function update(node: TreeNode, row: RowData): TreeNode[] {
  const looksDifferent = !isDeepStrictEqual(node.appearance, row.appearance);
  node.appearance = row.appearance;

  if (node.children && !row.children) {
    // Rows that nobody sees aren't kept current. VS Code asks for them again when their parent is expanded.
    node.children.forEach(markGone);
    node.children = undefined;
    return [node];
  }
  const below = node.children && row.children ? reconcileChildren(node, row.children) : [];
  return looksDifferent || row.hasNewHover || below === 'parent' ? [node] : below;
}

/**
 * Brings a parent's children in line with `rows`, keeping each node whose id is still there. Returns the topmost nodes
 * that changed, or `'parent'` if children came, went or moved, which only a refresh of the parent shows.
 */
export function reconcileChildren(parent: NodeParent, rows: readonly RowData[]): TreeNode[] | 'parent' {
  const before = parent.children ?? [];
  const unclaimed = new Map(before.map((node) => [node.id, node]));
  const changed: TreeNode[][] = [];
  const after = rows.map((row) => {
    const node = unclaimed.get(row.id);
    if (!node) return newNode(parent, row);
    unclaimed.delete(node.id);
    changed.push(update(node, row));
    return node;
  });
  unclaimed.forEach(markGone);
  parent.children = after;
  const isSameList = after.length === before.length && after.every((node, at) => node === before[at]);
  return isSameList ? changed.flat() : 'parent';
}

/** The first child of a parent and of each parent below it, from the top down. */
export function firstChildren({ children = [] }: NodeParent): TreeNode[] {
  return [...children.slice(0, 1), ...children.flatMap(firstChildren)];
}
