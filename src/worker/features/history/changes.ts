// Keep and Revert, for what has changed since the user last looked.
import type { UnseenFileChange } from '../../../core/features/history/changes';
import { planKeepChanges } from '../../../core/features/history/keep';
import { requireVersionContent } from '../../../core/features/history/restore';
import { planRevertChanges } from '../../../core/features/history/revert';
import { contentAt } from '../../../core/plan/plan';
import { markVersionsSeen } from '../../../host/writing/history';
import type { LatestResult } from '../../services/latest-result';
import type { SnapshotModel } from '../../services/model';
import type { BackgroundThread } from '../../services/thread';
import { addCommand, addRowCommand } from '../../ui/commands';
import { showFileDiff } from '../../ui/diffs';
import { applyKeepPlan } from '../../ui/edits/keep';
import { runPlanAndNotify, writeContextOf } from '../../ui/edits/run-plan';
import type { TreeRow } from '../../ui/row';
import { recordHistory } from './recording';

export function registerChanges(
  model: SnapshotModel,
  thread: BackgroundThread,
  changes: LatestResult<UnseenFileChange[]>,
): void {
  const chosen = (rows: readonly TreeRow[]): UnseenFileChange[] => [
    ...new Map(rows.flatMap(({ changed = [] }) => changed).map((one) => [one.path, one])).values(),
  ];
  function settle(own: readonly UnseenFileChange[]): Promise<void> {
    markVersionsSeen(
      writeContextOf(model),
      own.flatMap(({ versions }) => versions.at(-1) ?? []),
    );
    return changes.refresh();
  }

  recordHistory(model, thread, changes);
  addCommand('showChange', (path: string) => {
    const { setup } = model.snapshot;
    const changed = changes.value?.find((one) => one.path === path);
    const sides = changed && {
      path,
      before: requireVersionContent(setup, path, changed.versions[0].was),
      after: contentAt(setup.machine, path),
    };
    return sides && showFileDiff(`${changed.title} (${changed.kind} since you last looked)`, sides);
  });
  addRowCommand('keepChange', async (rows) => {
    await applyKeepPlan(model, (snapshot) => planKeepChanges(snapshot, chosen(rows)));
    await changes.refresh();
  });
  addRowCommand('revertChange', async (rows) => {
    const own = chosen(rows);
    if (own.length > 0 && (await runPlanAndNotify(model, (snapshot) => planRevertChanges(snapshot, own)))) {
      await settle(own);
    }
  });
}
