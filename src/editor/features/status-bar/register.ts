import { StatusBarAlignment, ThemeColor, window, type StatusBarItem } from 'vscode';
import type { WorkerConnection } from '../../services/worker';

/** The status bar item, which opens the Budget. */
export function registerStatusBar({ serve }: WorkerConnection): StatusBarItem {
  const item = window.createStatusBarItem('memoryLens.budget', StatusBarAlignment.Right);
  item.name = 'Memory Lens Budget';
  item.command = 'memoryLens.openBudget';
  serve({
    setStatusBar(content) {
      if (!content) return item.hide();
      item.text = content.text;
      item.backgroundColor = content.isWarning ? new ThemeColor('statusBarItem.warningBackground') : undefined;
      item.tooltip = content.sentences.join('\n');
      item.accessibilityInformation = { label: content.sentences.join(' '), role: 'button' };
      item.show();
    },
  });
  return item;
}
