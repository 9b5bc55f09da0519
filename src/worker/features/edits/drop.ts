import { isDeepStrictEqual } from 'node:util';
import type { EntryRef } from '../../../core/edits/entry-ref';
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

async function dropEntries(model: SnapshotModel, refs: readonly EntryRef[], onto: RowId): Promise<void> {
  const target = shownRow(onto);
  if (!target) throw new Refusal('That row is no longer there, so nothing was moved.');
  const { drop, prune: own, prepare } = target.row;
  // A drag that ends on the row where it began was given up.
  if (refs.length === 0 || refs.some((ref) => isDeepStrictEqual(ref, own))) return;
  if (!drop) throw new Refusal(refusalOf(target));
  prepare?.();
  await moveEntriesTo(model, refs, drop);
}

/** Moves or promotes the entries that the user drags onto a row. */
export function registerDrop(model: SnapshotModel): void {
  handleEditorCalls({
    draggedEntries(ids) {
      const rows = ids.flatMap((id) => shownRow(id)?.row ?? []);
      return rows.filter(hasMenuTrait('movable')).flatMap((row) => row.prune ?? []);
    },
    entriesDropped: (refs, onto) => runUserAction(() => dropEntries(model, refs, onto)),
  });
}
