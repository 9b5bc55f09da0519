import { hashOf } from '../../core/base/ids';
import { objectPath, storedBytes } from '../../core/base/objects';
import { syncFolder, writePrivate, type WriteContext } from './write-context';

/** Keeps bytes in the object store, and gives their name. Unless `isUrgent`, flushing them is left to the system. */
export function keepBytes(context: WriteContext, bytes: Uint8Array, isUrgent = true): string {
  const hash = hashOf(bytes);
  const path = objectPath(context.machine, hash);
  if (!storedBytes(context.machine, hash)) writePrivate(context, path, bytes, isUrgent);
  else if (isUrgent) syncFolder(context, path);
  return hash;
}
