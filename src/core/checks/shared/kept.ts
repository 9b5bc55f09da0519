// The findings that the user has chosen to keep. Each is a file in the state folder.
import { listFolderSorted } from '../../base/files';
import type { Machine } from '../../base/machine';

const keptFolder = ({ paths, stateDir }: Machine): string => paths.join(stateDir, 'kept');

export const keptFindingsFile = (machine: Machine, id: string): string =>
  machine.paths.join(keptFolder(machine), `${id}.json`);

export const keptFindingIds = (machine: Machine): Set<string> =>
  new Set(listFolderSorted(machine, keptFolder(machine)).map(({ name }) => name.replace(/\.json$/, '')));
