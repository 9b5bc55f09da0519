import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../../core/plan/plan';
import type { RowId } from '../../../protocol/views';
import { handleEditorCalls } from '../../services/editor';
import type { SnapshotModel } from '../../services/model';
import { runUserAction } from '../../services/user-actions';
import { moveEntriesTo } from '../../ui/edits/move';
import { hasMenuTrait } from '../../ui/row';
import { shownRow, type ShownRow } from '../../ui/views';

const NO_PLACE = 'Nothing was moved. Drop entries on a layer, an instruction file, a store or one of their entries.';

const refusalOf = (target: ShownRow | undefined): string =>
  target ? (target.row.dropRefusal ?? refusalOf(target.parent)) : NO_PLACE;

function requireShown(id: RowId): ShownRow {
  const shown = shownRow(id);
  if (!shown) throw new Refusal('That row is no longer there, so nothing was moved.');
  return shown;
}

async function dropRows(model: SnapshotModel, dragged: readonly RowId[], onto: RowId): Promise<void> {
  const rows = dragged.map((id) => requireShown(id).row);
  const refs = rows.filter(hasMenuTrait('movable')).flatMap((row) => row.prune ?? []);
  const target = requireShown(onto);
  const { drop, prune: own, prepare } = target.row;
  // A drag that ends on the row where it began was given up.
  if (refs.length === 0 || refs.some((ref) => isDeepStrictEqual(ref, own))) return;
  if (!drop) throw new Refusal(refusalOf(target));
  prepare?.();
  await moveEntriesTo(model, refs, drop);
}

/** Moves or promotes the entries that the user drags onto a row. */
export const registerDrop = (model: SnapshotModel): void =>
  handleEditorCalls({ rowsDropped: (dragged, onto) => runUserAction(() => dropRows(model, dragged, onto)) });
