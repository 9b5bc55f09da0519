// From the Command Palette there is no row, so every row that has the action is offered.
import { window, type QuickPickItem } from 'vscode';
import { dotted } from '../../../core/base/words';
import { Refusal } from '../../../core/plan/plan';
import { forPicker } from '../../services/messages';
import type { Model } from '../../services/model';
import type { Row } from '../row';
import { rootRows } from './layer-rows';

type Item = QuickPickItem & { readonly row: Row };

function candidates(model: Model, has: (row: Row) => unknown): Item[] {
  const walk = (rows: readonly Row[], trail: readonly string[]): Item[] =>
    rows.flatMap((row) => {
      const label = `$(${row.icon ?? 'blank'}) ${forPicker(row.label)}`;
      const own = has(row) ? [{ row, label, description: forPicker(dotted(trail.join(' › '), row.description)) }] : [];
      return [...own, ...walk(row.children?.() ?? [], [...trail, row.label.replace(/^\d+\u2002/, '')])];
    });
  const items = walk(rootRows(model.refresh(), { types: [], sort: 'order' }), []);
  if (items.length === 0) throw new Refusal('There is no memory here that this applies to.');
  return items;
}

export const pickRow = async (
  model: Model,
  has: (row: Row) => unknown,
  placeHolder: string,
): Promise<Row | undefined> =>
  (await window.showQuickPick(candidates(model, has), { placeHolder, matchOnDescription: true }))?.row;

export const pickRows = async (model: Model, has: (row: Row) => unknown, placeHolder: string): Promise<Row[]> =>
  (
    await window.showQuickPick(candidates(model, has), { placeHolder, matchOnDescription: true, canPickMany: true })
  )?.map(({ row }) => row) ?? [];
