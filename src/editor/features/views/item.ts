import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState } from 'vscode';
import { openCommand } from '../../services/open';
import type { TreeNode } from './nodes';

const TONES = {
  error: 'list.errorForeground',
  warning: 'list.warningForeground',
  quiet: 'disabledForeground',
  active: 'list.highlightForeground',
};

const STATES = {
  leaf: TreeItemCollapsibleState.None,
  collapsed: TreeItemCollapsibleState.Collapsed,
  expanded: TreeItemCollapsibleState.Expanded,
};

export function treeItemOf({ id, appearance }: TreeNode): TreeItem {
  const { label, description, icon, tone, place, click, menuWords, startsAs } = appearance;
  const item = new TreeItem(label, STATES[startsAs]);
  item.id = id;
  item.description = description;
  item.iconPath = icon && new ThemeIcon(icon, tone && new ThemeColor(TONES[tone]));
  item.command = click ? { title: 'Open', ...click } : place && openCommand(place, true);
  item.contextValue = menuWords;
  item.accessibilityInformation = { label: [label, description].filter(Boolean).join(', ') };
  return item;
}
