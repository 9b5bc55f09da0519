// Asking the disk about thousands of files takes most of a snapshot's time, and one that follows another needn't.
import type { Disk, Machine, Stat } from '../../core/base/machine';

/**
 * Gives a function that runs `read`, and takes each file to be as in its last run unless it is among `changed`.
 * Without `changed` it looks at every file. Once `read` has ended, its machine sees the disk as it is.
 */
export function secondLook(): <T>(
  machine: Machine,
  changed: readonly string[] | undefined,
  read: (machine: Machine) => T,
) => T {
  const known = new Map<string, Stat>();
  return (machine, changed, read) => {
    if (!changed) known.clear();
    for (const path of changed ?? []) known.delete(path);
    let isReading = true;
    const stat: Disk['stat'] = (path) => {
      const earlier = isReading && known.get(path);
      if (earlier) return earlier;
      const found = machine.disk.stat(path);
      if (isReading && found.kind === 'file') known.set(path, found);
      return found;
    };
    const result = read({ ...machine, disk: { ...machine.disk, stat } });
    isReading = false;
    return result;
  };
}
