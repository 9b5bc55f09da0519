// The stores of other projects that are open. Each is watched and read at every change, so it closes once nothing shows it.
import { forgetFilesBelow } from '../../core/base/cache';
import type { Machine } from '../../core/base/machine';
import type { ExternalStore } from '../../core/loading/context';
import { isUserActionRunning } from './user-actions';
import { windowState } from './window';

/** How often unused stores are closed. */
const CLOSE_MS = 2000;

/** The open stores of other projects. One stays open while any function given to `keepWhile` holds for it. */
export interface ExternalStores {
  all(): ExternalStore[];
  readonly open: (stores: readonly ExternalStore[]) => void;
  readonly keepWhile: (isShown: (dir: string) => boolean) => void;
}

const hasTabIn = ({ paths, disk }: Machine, dir: string): boolean =>
  windowState().openFiles.some((path) => paths.within(disk.realPath(path), disk.realPath(dir)));

export function createExternalStores(machine: () => Machine, changed: () => void): ExternalStores {
  const stores = new Map<string, ExternalStore>();
  const keepers = new Set([(dir: string) => isUserActionRunning() || hasTabIn(machine(), dir)]);
  let unusedBefore: readonly string[] = [];

  /** A store must be unused twice in a row, which gives what it was opened for the time to appear. */
  function closeUnused(): void {
    const unused = [...stores.keys()].filter((dir) => ![...keepers].some((isShown) => isShown(dir)));
    const closing = unused.filter((dir) => unusedBefore.includes(dir));
    unusedBefore = unused;
    for (const dir of closing) {
      stores.delete(dir);
      forgetFilesBelow(machine(), dir);
    }
    if (closing.length > 0) changed();
  }

  setInterval(closeUnused, CLOSE_MS);
  return {
    all: () => [...stores.values()],
    open(wanted) {
      const before = JSON.stringify([...stores]);
      for (const { dir, name, remark, projects } of wanted) stores.set(dir, { dir, name, remark, projects });
      unusedBefore = unusedBefore.filter((dir) => !wanted.some((one) => one.dir === dir));
      if (JSON.stringify([...stores]) !== before) changed();
    },
    keepWhile: (isShown) => void keepers.add(isShown),
  };
}
