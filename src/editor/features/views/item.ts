import { Range, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, Uri, type Command } from 'vscode';
import type { Place } from '../../../core/base/text';
import { masked } from '../../../core/secrets/secrets';
import type { TreeNode } from './nodes';
import { menuWords, type Row } from '../../../worker/ui/row';

const TONES = {
  error: 'list.errorForeground',
  warning: 'list.warningForeground',
  quiet: 'disabledForeground',
  active: 'list.highlightForeground',
};

export const openCommand = ({ path, line }: Place): Command & { arguments: unknown[] } => ({
  command: 'vscode.open',
  title: 'Open',
  arguments: [Uri.file(path), { selection: new Range(line, 0, line, 0), preserveFocus: true }],
});

function startState({ children, expanded }: Row): TreeItemCollapsibleState {
  if (!children) return TreeItemCollapsibleState.None;
  return expanded ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed;
}

/** A field of a row that is drawn here must also be in `appearanceOf`, or a change to it isn't shown. */
export function itemOf({ id, row }: TreeNode): TreeItem {
  const [label, description] = [masked(row.label), row.description && masked(row.description)];
  const item = new TreeItem(label, startState(row));
  item.id = id;
  item.description = description;
  item.iconPath = row.icon && new ThemeIcon(row.icon, row.tone && new ThemeColor(TONES[row.tone]));
  item.command = row.click ? { title: 'Open', ...row.click } : row.place && openCommand(row.place);
  item.contextValue = menuWords(row);
  item.accessibilityInformation = { label: [label, description].filter(Boolean).join(', ') };
  return item;
}
