// The contents that the journal and history refer to, each in a file named by its hash.
import { readBytes } from './files';
import { hashOf } from './ids';
import type { Machine } from './machine';

export const objectsFolder = ({ paths, stateDir }: Machine): string => paths.join(stateDir, 'objects');

export const objectPath = (machine: Machine, hash: string): string =>
  machine.paths.join(objectsFolder(machine), hash.slice(0, 2), hash.slice(2));

/** Reads the content that is saved under a hash. Gives nothing if its file is missing or damaged. */
export function storedBytes(machine: Machine, hash: string): Uint8Array | undefined {
  const read = readBytes(machine, objectPath(machine, hash), Infinity);
  return read.kind === 'read' && hashOf(read.value) === hash ? read.value : undefined;
}
