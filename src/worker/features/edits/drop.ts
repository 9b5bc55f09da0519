import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../../core/plan/plan';
import type { RowId } from '../../../protocol/views';
import { serve } from '../../services/editor';
import type { Model } from '../../services/model';
import { runUserAction } from '../../services/user-actions';
import { moveTo } from '../../ui/edits/move';
import { hasTrait } from '../../ui/row';
import { shownRow, type ShownRow } from '../../ui/views';

const NO_PLACE = 'Nothing was moved. Drop entries on a layer, an instruction file, a store or one of their entries.';

const refusalOf = (target: ShownRow | undefined): string =>
  target ? (target.row.dropRefusal ?? refusalOf(target.parent)) : NO_PLACE;

function requireShown(id: RowId): ShownRow {
  const shown = shownRow(id);
  if (!shown) throw new Refusal('That row is no longer there, so nothing was moved.');
  return shown;
}

async function dropRows(model: Model, dragged: readonly RowId[], onto: RowId): Promise<void> {
  const rows = dragged.map((id) => requireShown(id).row);
  const refs = rows.filter(hasTrait('movable')).flatMap((row) => row.prune ?? []);
  const target = requireShown(onto);
  const { drop, prune: own, prepare } = target.row;
  // A drag that ends on the row where it began was given up.
  if (refs.length === 0 || refs.some((ref) => isDeepStrictEqual(ref, own))) return;
  if (!drop) throw new Refusal(refusalOf(target));
  prepare?.();
  await moveTo(model, refs, drop);
}

/** Moves or promotes the entries that the user drags onto a row. */
export const registerDrop = (model: Model): void =>
  serve({ rowsDropped: (dragged, onto) => runUserAction(() => dropRows(model, dragged, onto)) });
