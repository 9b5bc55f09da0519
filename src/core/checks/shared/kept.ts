// The findings that the user has chosen to keep. Each is a file in the state folder.
import { listSorted } from '../../base/files';
import type { Machine } from '../../base/machine';

const keptFolder = ({ paths, stateDir }: Machine): string => paths.join(stateDir, 'kept');

export const keptFile = (machine: Machine, id: string): string => machine.paths.join(keptFolder(machine), `${id}.json`);

export const keptIds = (machine: Machine): Set<string> =>
  new Set(listSorted(machine, keptFolder(machine)).map(({ name }) => name.replace(/\.json$/, '')));
