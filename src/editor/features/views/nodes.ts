// The nodes of a view. A node is the same object for as long as its row is in the view.
import type { Preview } from '../../../core/features/language/targets';
import { menuWords, type Row } from '../../../worker/ui/row';

/** The top of a view, or a node. */
export interface Parent {
  readonly id: string;
  /** Missing until VS Code has asked for them. */
  children?: TreeNode[] | undefined;
}

/** A row in its place. Commands get these from the tree. */
export interface TreeNode extends Parent {
  readonly parent: TreeNode | undefined;
  row: Row;
  isCollapsed?: boolean;
  /** Whether its row has left the view. */
  isGone?: boolean;
  /** The hover that VS Code was given, and shows until the node is refreshed. */
  shownHover?: Preview | undefined;
}

export const hoverOf = (row: Row): Preview => row.hover?.() ?? { facts: [row.label] };

/** Ids are built from ancestry, so that expansion and selection outlast a refresh. */
export function nodesOf(rows: readonly Row[], parent?: TreeNode): TreeNode[] {
  const seen = new Map<string, number>();
  return rows.map((row) => {
    const twin = seen.get(row.key) ?? 0;
    seen.set(row.key, twin + 1);
    // A group that gains its first child is a new row, so that it starts expanded.
    const start = row.expanded && row.children ? '+' : '';
    return { id: `${parent?.id ?? ''}/${JSON.stringify(row.key)}${twin}${start}`, parent, row };
  });
}

/** All that VS Code keeps of a row, besides its hover. */
function appearanceOf(row: Row): string {
  const { label, description, icon, tone, place, click, children } = row;
  return JSON.stringify([label, description, icon, tone, place, click, menuWords(row), children !== undefined]);
}

function markGone(node: TreeNode): void {
  node.isGone = true;
  node.children?.forEach(markGone);
}

/** Gives a node its new row. Returns the nodes to refresh, of itself and those below it. */
function update(node: TreeNode, row: Row): TreeNode[] {
  const looksDifferent = appearanceOf(node.row) !== appearanceOf(row);
  const hasOldHover = node.shownHover !== undefined && JSON.stringify(node.shownHover) !== JSON.stringify(hoverOf(row));
  node.row = row;

  if (node.children && (node.isCollapsed || !row.children)) {
    // Rows that nobody sees aren't kept current. VS Code asks for them again when their parent is expanded.
    node.children.forEach(markGone);
    node.children = undefined;
    return [node];
  }
  const below = node.children ? reconcile(node, nodesOf(row.children?.() ?? [], node)) : [];
  return looksDifferent || hasOldHover || below === 'parent' ? [node] : below;
}

/**
 * Brings a parent's children in line with `wanted`, keeping each node whose id is still there. Returns the topmost nodes
 * that changed, or `'parent'` if children came, went or moved, which only a refresh of the parent shows.
 */
export function reconcile(parent: Parent, wanted: readonly TreeNode[]): TreeNode[] | 'parent' {
  const before = parent.children ?? [];
  const unclaimed = new Map(before.map((node) => [node.id, node]));
  const changed: TreeNode[][] = [];
  const after = wanted.map((fresh) => {
    const node = unclaimed.get(fresh.id);
    if (!node) return fresh;
    unclaimed.delete(node.id);
    changed.push(update(node, fresh.row));
    return node;
  });
  unclaimed.forEach(markGone);
  parent.children = after;
  const isSameList = after.length === before.length && after.every((node, at) => node === before[at]);
  return isSameList ? changed.flat() : 'parent';
}

/** The first child of a parent and of each parent below it, from the top down. */
export function firstChildren({ children = [] }: Parent): TreeNode[] {
  return [...children.slice(0, 1), ...children.flatMap(firstChildren)];
}

export const expandedBelow = ({ children = [] }: Parent): TreeNode[] =>
  children.filter((node) => node.children && !node.isCollapsed).flatMap((node) => [node, ...expandedBelow(node)]);
