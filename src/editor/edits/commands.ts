import { Disposable, Uri, window, workspace, type QuickPickItem } from 'vscode';
import { planCreate } from '../../core/edits/create';
import type { EntryRef } from '../../core/edits/entry-ref';
import { Refusal } from '../../core/edits/plan';
import { planPrune } from '../../core/edits/prune';
import { dotted } from '../../core/words';
import { recoverInterrupted } from '../../host/writing/apply';
import { rootRows } from '../memory-view/layer-rows';
import type { Row } from '../memory-view/row';
import { rowCommand } from '../memory-view/tree';
import { command, forPicker, showFailure } from '../messages';
import type { Model } from '../model';
import { createPreviews } from './previews';
import { promote } from './promote';
import { announce, runPlan, siteOf } from './run-plan';
import { undo } from './undo';

/** From the Command Palette there is no row, so every row that has the action is offered. */
function candidates(model: Model, action: 'prune' | 'promote'): (QuickPickItem & { ref: EntryRef })[] {
  const walk = (rows: readonly Row[], trail: readonly string[]): (QuickPickItem & { ref: EntryRef })[] =>
    rows.flatMap((row) => {
      const ref = row[action];
      const label = `$(${row.icon ?? 'blank'}) ${forPicker(row.label)}`;
      const own = ref ? [{ ref, label, description: forPicker(dotted(trail.join(' › '), row.description)) }] : [];
      return [...own, ...walk(row.children?.() ?? [], [...trail, row.label.replace(/^\d+\u2002/, '')])];
    });
  const items = walk(rootRows(model.look(), { types: [], sort: 'order' }), []);
  if (items.length === 0) throw new Refusal(`There is nothing to ${action} here.`);
  return items;
}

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
      const options = {
        canPickMany: true,
        matchOnDescription: true,
        placeHolder: 'Select the entries to prune',
      } as const;
      const refs =
        rows.length > 0
          ? rows.flatMap((row) => row.prune ?? [])
          : ((await window.showQuickPick(candidates(model, 'prune'), options))?.map(({ ref }) => ref) ?? []);
      await prune(refs);
    }),
    rowCommand('promote', async ([row]) => {
      const options = { matchOnDescription: true, placeHolder: 'Select the entry to promote' };
      const ref = row ? row.promote : (await window.showQuickPick(candidates(model, 'promote'), options))?.ref;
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
