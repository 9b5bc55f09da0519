import {
  EventEmitter,
  Range,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  type Command,
  type Disposable,
  type TreeDataProvider,
} from 'vscode';
import { Refusal } from '../../core/plan/plan';
import { masked } from '../../core/secrets/secrets';
import type { Place } from '../../core/text';
import { command } from '../messages';
import { hoverText } from './hover';
import type { Row } from './row';

/** A row in its place. Commands get these from the tree. */
export interface TreeNode {
  readonly id: string;
  row: Row;
}

const TONES = {
  error: 'list.errorForeground',
  warning: 'list.warningForeground',
  quiet: 'disabledForeground',
  active: 'list.highlightForeground',
};
const ACTIONS = [
  'prune',
  'promote',
  'create',
  'indexPlace',
  'consent',
  'store',
  'covers',
  'finding',
  'archived',
  'lesson',
  'changed',
] as const;

export const openCommand = ({ path, line }: Place): Command & { arguments: unknown[] } => ({
  command: 'vscode.open',
  title: 'Open',
  arguments: [Uri.file(path), { selection: new Range(line, 0, line, 0), preserveFocus: true }],
});

/** Ids are built from ancestry, so that expansion and selection outlast a refresh. */
function nodesOf(rows: readonly Row[], parent: string): TreeNode[] {
  const seen = new Map<string, number>();
  return rows.map((row) => {
    const twin = seen.get(row.key) ?? 0;
    seen.set(row.key, twin + 1);
    // A group that gains its first child is a new row, so that it starts expanded.
    return { row, id: `${parent}/${JSON.stringify(row.key)}${twin}${row.expanded && row.children ? '+' : ''}` };
  });
}

function itemOf({ id, row }: TreeNode): TreeItem {
  const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
  const [label, description] = [masked(row.label), row.description && masked(row.description)];
  const item = new TreeItem(label, row.children ? (row.expanded ? Expanded : Collapsed) : None);
  item.id = id;
  item.description = description;
  item.iconPath = row.icon && new ThemeIcon(row.icon, row.tone && new ThemeColor(TONES[row.tone]));
  item.command = row.click ? { title: 'Open', ...row.click } : row.place && openCommand(row.place);
  item.contextValue = [...ACTIONS.filter((action) => row[action]), ...(row.traits ?? [])].join(' ');
  item.accessibilityInformation = { label: [label, description].filter(Boolean).join(', ') };
  return item;
}

export interface Tree extends TreeDataProvider<TreeNode> {
  dispose(): void;
  redraw(): void;
  /** Redraws one top row alone, since a click on a row that is being redrawn is lost. */
  replace(row: Row): void;
}

export function treeOf(roots: () => Row[] | Promise<Row[]>): Tree {
  const changed = new EventEmitter<TreeNode | undefined>();
  let top: TreeNode[] = [];
  return {
    onDidChangeTreeData: changed.event,
    getTreeItem: itemOf,
    getChildren: async (node) =>
      node ? nodesOf(node.row.children?.() ?? [], node.id) : (top = nodesOf(await roots(), '')),
    resolveTreeItem(item, { row }) {
      item.tooltip = hoverText(row.hover?.() ?? { facts: [row.label] });
      return item;
    },
    redraw: () => changed.fire(undefined),
    replace(row) {
      const node = top.find((one) => one.row.key === row.key);
      if (node) node.row = row;
      changed.fire(node);
    },
    dispose: () => changed.dispose(),
  };
}

/** While the tree is being redrawn, VS Code can't say which row was clicked. */
const MISSED = 'The view changed at that moment, so nothing was done. Try again.';

/** Registers a command that gets the clicked row and then the others selected with it, or none from elsewhere. */
export const rowCommand = (name: string, run: (rows: readonly Row[]) => unknown): Disposable =>
  command(name, (...args: [clicked?: TreeNode | null, selected?: readonly (TreeNode | null | undefined)[]]) => {
    const nodes = args.length > 0 ? [args[0], ...(args[1] ?? [])] : [];
    if (!nodes.every((node) => node?.row)) throw new Refusal(MISSED);
    for (const node of nodes) node?.row.prepare?.();
    return run([...new Set(nodes)].flatMap((node) => node?.row ?? []));
  });

/**
 * Registers a command that gets the folder of a store, or of the store whose row it was run on. A button in a view's
 * title bar passes the focused row, or else the same nothing as a row that was missed.
 */
export const storeCommand = (
  name: string,
  run: (dir: string | undefined) => unknown,
  { isInTitleBar = false } = {},
): Disposable =>
  command(name, (...args: [given?: Partial<TreeNode> | string | null]) => {
    const [given] = args;
    if (typeof given === 'string') return run(given);
    if (args.length > 0 && !given && !isInTitleBar) throw new Refusal(MISSED);
    given?.row?.prepare?.();
    return run(given?.row?.store);
  });
