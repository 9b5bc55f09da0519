// Merges folders that are written out as plain objects.
import { mergeFolder } from '../../../../src/core/features/sync/merge/merge-folder';
import { MEMORY } from '../../../properties/generator';
import { memoryMachine } from '../../../support/memory-machine';

const setup = { machine: memoryMachine({}) };

/** A file that isn't UTF-8 is given and returned as a Buffer. */
const toBytes = (files) => new Map(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]));
const asText = (bytes) => (Buffer.from(bytes.toString()).equals(bytes) ? bytes.toString() : bytes);

export function mergeOnce(base, local, remote, { kind = 'store', keepsDeleted = false } = {}) {
  const versions = { base: toBytes(base), local: toBytes(local), remote: toBytes(remote) };
  const merged = mergeFolder(setup, { kind, dir: MEMORY, prefix: 'memory' }, versions, keepsDeleted);
  return {
    files: Object.fromEntries([...merged.files].map(([name, bytes]) => [name, asText(Buffer.from(bytes))])),
    renamedHere: Object.fromEntries(merged.renamedHere),
    renamedThere: Object.fromEntries(merged.renamedThere),
    conflicts: merged.conflicts,
  };
}

/** What the merges give that follow a sync which was killed after it had merged to `merged`. */
export const mergesAfterKill = (base, local, remote, merged, options = {}) => ({
  notPushed: mergeOnce(base, merged, remote, options).files,
  pushed: mergeOnce(base, merged, merged, options).files,
  notWritten: mergeOnce(base, local, merged, options).files,
});
