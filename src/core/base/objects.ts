// The contents that the journal and history refer to, each in a file named by its hash.
import { readBytes } from './files';
import { hashOf } from './ids';
import type { Machine } from './machine';

export const savedContentsFolder = ({ paths, stateDir }: Machine): string => paths.join(stateDir, 'objects');

export const contentPathForHash = (machine: Machine, hash: string): string =>
  machine.paths.join(savedContentsFolder(machine), hash.slice(0, 2), hash.slice(2));

/** Reads the content that is saved under a hash. Gives nothing if its file is missing or damaged. */
export function readContentByHash(machine: Machine, hash: string): Uint8Array | undefined {
  const read = readBytes(machine, contentPathForHash(machine, hash), Infinity);
  return read.kind === 'read' && hashOf(read.value) === hash ? read.value : undefined;
}
