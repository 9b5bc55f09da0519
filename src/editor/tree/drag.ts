import { DataTransferItem, type TreeDragAndDropController } from 'vscode';
import type { EntryRef } from '../../core/edits/entry-ref';
import { showFailure } from '../messages';
import { hasTrait, type Drop } from './row';
import type { TreeNode } from './tree';

const ENTRIES = 'application/vnd.memory-lens.entries';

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
    const { drop: onto, prune: own } = target?.row ?? {};
    const isOntoItself = refs.some((ref) => JSON.stringify(ref) === JSON.stringify(own));
    target?.row.prepare?.();
    if (onto && refs.length > 0 && !isOntoItself) drop(refs, onto).catch(showFailure);
  },
});
