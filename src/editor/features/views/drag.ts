import { DataTransferItem, type TreeDragAndDropController } from 'vscode';
import type { EntryRef } from '../../../core/edits/entry-ref';
import { Refusal } from '../../../core/plan/plan';
import { showFailure } from '../../../worker/services/messages';
import type { TreeNode } from './nodes';
import { hasTrait, type Drop } from '../../../worker/ui/row';

const ENTRIES = 'application/vnd.memory-lens.entries';

const NO_PLACE = 'Nothing was moved. Drop entries on a layer, an instruction file, a store or one of their entries.';

const refusalOf = (node: TreeNode | undefined): string =>
  node ? (node.row.dropRefusal ?? refusalOf(node.parent)) : NO_PLACE;

/** Lets entries be dragged onto any row that has a `drop`, in this view or another. */
export const dragAndDrop = (
  drop: (refs: readonly EntryRef[], onto: Drop) => Promise<void>,
): TreeDragAndDropController<TreeNode> => ({
  dragMimeTypes: [ENTRIES],
  dropMimeTypes: [ENTRIES],
  handleDrag(nodes, transfer) {
    const refs = nodes.flatMap(({ row }) => (hasTrait('movable')(row) ? (row.prune ?? []) : []));
    transfer.set(ENTRIES, new DataTransferItem(refs));
  },
  handleDrop(target, transfer) {
    const value: unknown = transfer.get(ENTRIES)?.value;
    const refs = Array.isArray(value) ? (value as EntryRef[]) : [];
    // A drag that ends below the rows, or on the row where it began, was given up.
    if (!target || refs.length === 0) return;
    const { drop: onto, prune: own, prepare } = target.row;
    if (refs.some((ref) => JSON.stringify(ref) === JSON.stringify(own))) return;
    if (!onto) return showFailure(new Refusal(refusalOf(target)));
    prepare?.();
    drop(refs, onto).catch(showFailure);
  },
});
