import { hashOf } from '../../core/base/ids';
import { objectPath, storedBytes } from '../../core/base/objects';
import { syncFolder, writePrivate, type WriteContext } from './write-context';

/**
 * Saves bytes in the state folder under their hash, and returns the hash. With `isUrgent`, they are flushed to the disk
 * at once.
 */
export function keepBytes(context: WriteContext, bytes: Uint8Array, isUrgent = true): string {
  const hash = hashOf(bytes);
  const path = objectPath(context.machine, hash);
  if (!storedBytes(context.machine, hash)) writePrivate(context, path, bytes, isUrgent);
  else if (isUrgent) syncFolder(context, path);
  return hash;
}
