import { log } from '../../services/log';
import type { Edits } from '../../../worker/ui/edits/edits';
import { dragAndDrop } from './drag';
import type { Row } from '../../../worker/ui/row';
import { createTree, type Tree } from './tree';

interface Content {
  readonly roots: () => Row[];
  readonly drop: Edits['drop'];
}

/** The Memory view, which is made before the disk is read, so that the editor's request for rows is on its way meanwhile. */
export interface MemoryTree {
  readonly tree: Tree;
  readonly fill: (content: Content) => void;
}

/** `elapsed` gives the time since activation began. */
export function createMemoryTree(elapsed: () => string): MemoryTree {
  let fill!: MemoryTree['fill'];
  const content = new Promise<Content>((resolve) => (fill = resolve));
  let isFirst = true;
  async function roots(): Promise<Row[]> {
    const rows = (await content).roots();
    if (isFirst) log.info(`Gave the Memory view its rows ${elapsed()} after activation began.`);
    isFirst = false;
    return rows;
  }
  const tree = createTree('memoryLens.memory', roots, {
    showCollapseAll: true,
    dragAndDropController: dragAndDrop(async (refs, onto) => (await content).drop(refs, onto)),
  });
  return { tree, fill };
}
