// Keep and Revert, for what has changed since the user last looked.
import { Disposable } from 'vscode';
import type { Changed } from '../../core/features/history/changes';
import { planKeepChanges } from '../../core/features/history/keep';
import { contentOf, planRevert } from '../../core/features/history/restore';
import { contentAt } from '../../core/plan/plan';
import { markSeen } from '../../host/writing/history';
import { runKeep } from '../edits/keep';
import type { Previews } from '../edits/previews';
import { carryOut, siteOf } from '../edits/run-plan';
import type { KeptAnswer } from '../kept-answer';
import type { Librarian } from '../library';
import { command } from '../messages';
import type { Model } from '../model';
import type { Row } from '../tree/row';
import { rowCommand } from '../tree/tree';
import { recordHistory } from './recording';

export function registerChanges(
  model: Model,
  librarian: Librarian,
  changes: KeptAnswer<Changed[]>,
  previews: Previews,
): Disposable {
  const chosen = (rows: readonly Row[]): Changed[] => [
    ...new Map(rows.flatMap(({ changed = [] }) => changed).map((one) => [one.path, one])).values(),
  ];
  function settle(own: readonly Changed[]): Promise<void> {
    markSeen(
      siteOf(model),
      own.flatMap(({ versions }) => versions.at(-1) ?? []),
    );
    return changes.refresh();
  }

  return Disposable.from(
    recordHistory(model, librarian, changes),
    command('showChange', (path: string) => {
      const { setup } = model.snapshot;
      const changed = changes.value?.find((one) => one.path === path);
      const sides = changed && {
        path,
        before: contentOf(setup, path, changed.versions[0].was),
        after: contentAt(setup.machine, path),
      };
      return sides && previews.compare(`${changed.title} (${changed.kind} since you last looked)`, sides);
    }),
    rowCommand('keepChange', async (rows) => {
      await runKeep(model, (snapshot) => planKeepChanges(snapshot, chosen(rows)));
      await changes.refresh();
    }),
    rowCommand('revertChange', async (rows) => {
      const own = chosen(rows);
      if (own.length > 0 && (await carryOut(model, (snapshot) => planRevert(snapshot, own)))) await settle(own);
    }),
  );
}
