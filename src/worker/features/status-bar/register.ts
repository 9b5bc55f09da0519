import { Disposable, StatusBarAlignment, ThemeColor, window } from 'vscode';
import { approximately, count, totalTokens } from '../../../core/base/words';
import { fullIndexes } from '../../../core/features/budget/full-indexes';
import { describeCut } from '../../../core/loading/cut';
import type { Model } from '../../services/model';

export function registerStatusBar(model: Model): Disposable {
  const item = window.createStatusBarItem('memoryLens.budget', StatusBarAlignment.Right);
  item.name = 'Memory Lens Budget';
  item.command = 'memoryLens.openBudget';

  function draw(): void {
    const { startup } = model.snapshot;
    const full = fullIndexes(model.snapshot);
    const [fullest] = full;
    // In a window that has nothing to do with Claude, there is nothing to say.
    if (startup.length === 0 && !fullest) return item.hide();
    const tokens = `${approximately(totalTokens(startup))} tokens`;
    const state = fullest?.cut.line === undefined ? `${Math.floor((fullest?.share ?? 0) * 100 + 1e-9)}% full` : 'cut';
    const sentences = [
      `Claude Code loads ${tokens} at start, from ${count(startup.length, 'file')}.`,
      ...full.map(
        ({ name, cut }) =>
          `${name}: ${describeCut(cut)}. ${cut.line === undefined ? 'It is nearly full.' : "Its end doesn't load."}`,
      ),
      'Select to open the budget.',
    ];
    item.text = fullest
      ? `$(warning) ${tokens} · ${fullest.isSubagent ? 'subagent ' : ''}index ${state}`
      : `$(dashboard) ${tokens}`;
    item.backgroundColor = fullest && new ThemeColor('statusBarItem.warningBackground');
    item.tooltip = sentences.join('\n');
    item.accessibilityInformation = { label: sentences.join(' '), role: 'button' };
    item.show();
  }

  draw();
  return Disposable.from(item, model.onDidChange(draw));
}
