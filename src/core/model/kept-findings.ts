// Where the findings that the user has chosen to keep are recorded. Each is a file in the state folder.
import type { Machine } from '../base/machine';

export const keptFolder = ({ paths, stateDir }: Machine): string => paths.join(stateDir, 'kept');

export const keptFindingsFile = (machine: Machine, id: string): string =>
  machine.paths.join(keptFolder(machine), `${id}.json`);
