import type { Machine } from '../../base/machine';
import { shortPath } from '../../base/paths';
import type { ArchiveEntry } from '../../model/archived-entries';
import type { StoreOverview } from '../../model/stores/known-store';

/** The project, subagent or file that an entry came from. */
export function archiveOriginName(
  machine: Machine,
  { origin }: ArchiveEntry,
  catalog: readonly StoreOverview[],
): string {
  const { paths } = machine;
  const { store, path, project } = origin;
  if (!path) return 'Unknown origin';
  if (store === undefined) return shortPath(machine, path);
  const isAuto =
    paths.basename(store) === 'memory' && paths.basename(paths.dirname(paths.dirname(store))) === 'projects';
  return (
    catalog.find(({ dir }) => dir === store)?.name ?? paths.basename(isAuto ? (project ?? paths.dirname(store)) : store)
  );
}
