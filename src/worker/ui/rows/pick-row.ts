// From the Command Palette there is no row, so every row that has the action is offered.
import { dotted } from '../../../core/base/words';
import { Refusal } from '../../../core/plan/plan';
import type { PickItem } from '../../../protocol/dialogs';
import { forPicker } from '../../services/messages';
import type { Model } from '../../services/model';
import { showPicker } from '../pickers';
import type { Row } from '../row';
import { withoutLoadNumber } from './file-rows';
import { rootRows } from './layer-rows';

type Item = PickItem & { readonly row: Row };

function itemsOf(rows: readonly Row[], has: (row: Row) => unknown, trail: readonly string[]): Item[] {
  return rows.flatMap((row) => {
    const below = itemsOf(row.children?.() ?? [], has, [...trail, withoutLoadNumber(row.label)]);
    if (!has(row)) return below;
    const label = `$(${row.icon ?? 'blank'}) ${forPicker(row.label)}`;
    return [{ row, label, description: forPicker(dotted(trail.join(' › '), row.description)) }, ...below];
  });
}

/** Asks for rows of the Memory view for which `has` holds. Gives none if the user cancels. */
export async function pickRows(
  model: Model,
  has: (row: Row) => unknown,
  picker: { placeholder: string; canPickMany?: boolean },
): Promise<Row[]> {
  const items = itemsOf(rootRows(model.refresh(), { types: [], sort: 'order' }), has, []);
  if (items.length === 0) throw new Refusal('There is no memory here that this applies to.');
  const picked = await showPicker({ ...picker, items });
  return Array.isArray(picked) ? picked.map(({ row }) => row) : [];
}
