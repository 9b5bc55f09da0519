import { hashOf } from '../../core/base/ids';
import { objectPath, storedBytes } from '../../core/base/objects';
import { syncFolder, writePrivate, type Site } from './site';

/** Keeps bytes in the object store, and gives their name. Unless `isUrgent`, flushing them is left to the system. */
export function keepBytes(site: Site, bytes: Uint8Array, isUrgent = true): string {
  const hash = hashOf(bytes);
  const path = objectPath(site.machine, hash);
  if (!storedBytes(site.machine, hash)) writePrivate(site, path, bytes, isUrgent);
  else if (isUrgent) syncFolder(site, path);
  return hash;
}
