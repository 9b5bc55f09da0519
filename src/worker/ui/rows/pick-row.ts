// From the Command Palette there is no row, so every row that has the action is offered.
import { joinWithDots } from '../../../core/base/words';
import { Refusal } from '../../../core/plan/plan';
import type { PickItem } from '../../../protocol/dialogs';
import { maskForPicker } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { showPicker } from '../pickers';
import type { TreeRow } from '../row';
import { withoutLoadNumber } from './file-rows';
import { memoryViewRows } from './layer-rows';

type Item = PickItem & { readonly row: TreeRow };

function itemsOf(rows: readonly TreeRow[], has: (row: TreeRow) => unknown, trail: readonly string[]): Item[] {
  return rows.flatMap((row) => {
    const below = itemsOf(row.children?.() ?? [], has, [...trail, withoutLoadNumber(row.label)]);
    if (!has(row)) return below;
    const label = `$(${row.icon ?? 'blank'}) ${maskForPicker(row.label)}`;
    return [{ row, label, description: maskForPicker(joinWithDots(trail.join(' › '), row.description)) }, ...below];
  });
}

/** Asks for rows of the Memory view for which `has` holds. Gives none if the user cancels. */
export async function pickRows(
  model: SnapshotModel,
  has: (row: TreeRow) => unknown,
  picker: { placeholder: string; canPickMany?: boolean },
): Promise<TreeRow[]> {
  const items = itemsOf(memoryViewRows(model.refresh(), { types: [], sort: 'order' }), has, []);
  if (items.length === 0) throw new Refusal('There is no memory here that this applies to.');
  const picked = await showPicker({ ...picker, items });
  return Array.isArray(picked) ? picked.map(({ row }) => row) : [];
}
