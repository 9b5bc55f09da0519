import { DataTransferItem, type TreeDragAndDropController } from 'vscode';
import type { DraggedEntry } from '../../../protocol/views';
import type { WorkerConnection } from '../../services/worker';
import { rowIdOf, type TreeNode } from './nodes';

const ENTRIES = 'application/vnd.memory-lens.entries';

/** Lets rows be dragged onto other rows, in this view or another. The worker decides what a drop means. */
export const dragAndDrop = ({ worker }: WorkerConnection): TreeDragAndDropController<TreeNode> => ({
  dragMimeTypes: [ENTRIES],
  dropMimeTypes: [ENTRIES],
  async handleDrag(nodes, transfer) {
    transfer.set(ENTRIES, new DataTransferItem(await worker.draggedEntries(nodes.map(rowIdOf))));
  },
  handleDrop(target, transfer) {
    const dragged: unknown = transfer.get(ENTRIES)?.value;
    // A drag that ends below the rows was given up.
    if (target && Array.isArray(dragged)) void worker.entriesDropped(dragged as DraggedEntry[], rowIdOf(target));
  },
});
