import { stableId } from '../../base/ids';
import type { Machine } from '../../base/machine';

/**
 * The file in the state folder which says that the user left the store `from` behind on purpose, when they made `to` the
 * project's auto memory.
 */
export function leftPrivateRecord({ paths, disk, stateDir }: Machine, from: string, to: string): string {
  const id = stableId(...[from, to].map((dir) => paths.key(disk.realPath(dir))));
  return paths.join(stateDir, 'left-private', `${id}.json`);
}
