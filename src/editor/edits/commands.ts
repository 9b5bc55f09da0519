import { Disposable, Uri, window, workspace } from 'vscode';
import { planCreate } from '../../core/edits/create';
import type { EntryRef } from '../../core/edits/entry-ref';
import { planPrune } from '../../core/edits/prune';
import { recoverInterrupted } from '../../host/writing/apply';
import { pickRow, pickRows } from '../memory-view/pick-row';
import { rowCommand } from '../tree/tree';
import { command, showFailure } from '../messages';
import type { Model } from '../model';
import { createPreviews } from './previews';
import { promote } from './promote';
import { announce, runPlan, siteOf } from './run-plan';
import { undo } from './undo';

/** The edits that other parts of the interface start. */
export interface Edits {
  dispose(): void;
  /** Gives whether it was done. */
  prune(refs: readonly EntryRef[]): Promise<boolean>;
  promote(ref: EntryRef): Promise<void>;
}

export function registerEdits(model: Model): Edits {
  const previews = createPreviews();
  async function prune(refs: readonly EntryRef[]): Promise<boolean> {
    const done = refs.length > 0 && (await runPlan(model, (snapshot) => planPrune(snapshot, refs)));
    if (done) announce(done);
    return Boolean(done);
  }

  if (workspace.isTrusted) recoverInterrupted(siteOf(model)).catch(showFailure);
  const subscriptions = Disposable.from(
    previews,
    rowCommand('prune', async (rows) => {
      const chosen = rows.length > 0 ? rows : await pickRows(model, (row) => row.prune, 'Select the entries to prune');
      await prune(chosen.flatMap((row) => row.prune ?? []));
    }),
    rowCommand('promote', async ([row]) => {
      const ref = (row ?? (await pickRow(model, (one) => one.promote, 'Select the entry to promote')))?.promote;
      if (ref) await promote(model, previews, ref);
    }),
    rowCommand('create', async ([row]) => {
      const layer = row?.create;
      const done = layer && (await runPlan(model, (snapshot) => planCreate(snapshot, layer)));
      if (!done) return;
      announce(done);
      await window.showTextDocument(Uri.file(done.plan.path));
    }),
    command('undo', (id?: unknown) => undo(model, previews, typeof id === 'string' ? id : undefined)),
  );
  return { prune, promote: (ref) => promote(model, previews, ref), dispose: () => void subscriptions.dispose() };
}
