import { hashOf } from '../../core/base/ids';
import { contentPathForHash, readContentByHash } from '../../core/base/objects';
import { fsyncFolder, writePrivateFile, type WriteContext } from './write-context';

/**
 * Saves bytes in the state folder under their hash, and returns the hash. With `isUrgent`, they are flushed to the disk
 * at once.
 */
export function saveContentByHash(context: WriteContext, bytes: Uint8Array, isUrgent = true): string {
  const hash = hashOf(bytes);
  const path = contentPathForHash(context.machine, hash);
  if (!readContentByHash(context.machine, hash)) writePrivateFile(context, path, bytes, isUrgent);
  else if (isUrgent) fsyncFolder(context, path);
  return hash;
}
