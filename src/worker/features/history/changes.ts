// Keep and Revert, for what has changed since the user last looked.
import type { Changed } from '../../../core/features/history/changes';
import { planKeepChanges } from '../../../core/features/history/keep';
import { contentOf, planRevert } from '../../../core/features/history/restore';
import { contentAt } from '../../../core/plan/plan';
import { markSeen } from '../../../host/writing/history';
import type { KeptAnswer } from '../../services/kept-answer';
import type { Model } from '../../services/model';
import type { Thread } from '../../services/thread';
import { command, rowCommand } from '../../ui/commands';
import { showFileDiff } from '../../ui/diffs';
import { runKeep } from '../../ui/edits/keep';
import { carryOut, writeContextOf } from '../../ui/edits/run-plan';
import type { Row } from '../../ui/row';
import { recordHistory } from './recording';

export function registerChanges(model: Model, thread: Thread, changes: KeptAnswer<Changed[]>): void {
  const chosen = (rows: readonly Row[]): Changed[] => [
    ...new Map(rows.flatMap(({ changed = [] }) => changed).map((one) => [one.path, one])).values(),
  ];
  function settle(own: readonly Changed[]): Promise<void> {
    markSeen(
      writeContextOf(model),
      own.flatMap(({ versions }) => versions.at(-1) ?? []),
    );
    return changes.refresh();
  }

  recordHistory(model, thread, changes);
  command('showChange', (path: string) => {
    const { setup } = model.snapshot;
    const changed = changes.value?.find((one) => one.path === path);
    const sides = changed && {
      path,
      before: contentOf(setup, path, changed.versions[0].was),
      after: contentAt(setup.machine, path),
    };
    return sides && showFileDiff(`${changed.title} (${changed.kind} since you last looked)`, sides);
  });
  rowCommand('keepChange', async (rows) => {
    await runKeep(model, (snapshot) => planKeepChanges(snapshot, chosen(rows)));
    await changes.refresh();
  });
  rowCommand('revertChange', async (rows) => {
    const own = chosen(rows);
    if (own.length > 0 && (await carryOut(model, (snapshot) => planRevert(snapshot, own)))) await settle(own);
  });
}
