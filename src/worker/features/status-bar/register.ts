import { count, formatTokenEstimate, totalTokens } from '../../../core/base/words';
import { nearlyFullIndexes } from '../../../core/features/budget/full-indexes';
import { describeIndexUsage } from '../../../core/loading/cut';
import type { Snapshot } from '../../../core/model/snapshot';
import type { StatusBarContent } from '../../../protocol/views';
import { editor } from '../../services/editor';
import type { SnapshotModel } from '../../services/model';

function contentOf(snapshot: Snapshot): StatusBarContent | undefined {
  const { startup } = snapshot;
  const full = nearlyFullIndexes(snapshot);
  const [fullest] = full;
  // In a window that has nothing to do with Claude, there is nothing to say.
  if (startup.length === 0 && !fullest) return undefined;
  const tokens = `${formatTokenEstimate(totalTokens(startup))} tokens`;
  const sentences = [
    `Claude Code loads ${tokens} at start, from ${count(startup.length, 'file')}.`,
    ...full.map(
      ({ name, cut }) =>
        `${name}: ${describeIndexUsage(cut)}. ${cut.line === undefined ? 'It is nearly full.' : "Its end doesn't load."}`,
    ),
    'Select to open the budget.',
  ];
  if (!fullest) return { text: `$(dashboard) ${tokens}`, sentences, isWarning: false };
  const index = fullest.isSubagent ? 'subagent index' : 'index';
  const state = fullest.cut.line === undefined ? `${Math.floor(fullest.share * 100 + 1e-9)}% full` : 'cut';
  return { text: `$(warning) ${tokens} · ${index} ${state}`, sentences, isWarning: true };
}

/** Keeps the status bar item's text current: what a start costs, and whether an index is nearly full. */
export function registerStatusBar(model: SnapshotModel): void {
  const draw = (): void => void editor.setStatusBar(contentOf(model.snapshot));
  draw();
  model.onDidChange(draw);
}
