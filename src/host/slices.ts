// Parsing thousands of files in one go would hold up every other extension.
import { setImmediate } from 'node:timers/promises';
import type { Disk, Machine } from '../core/machine';

class Pause extends Error {}

/**
 * Runs `read`, but breaks it off and starts it again after each `slice` of milliseconds spent on new files.
 * What it has parsed stays in the machine's cache, so every attempt gets further, and the result is of one moment.
 */
export async function inSlices<T>(machine: Machine, read: (machine: Machine) => T, slice = 15): Promise<T> {
  const { disk } = machine;
  const seen = new Set<string>();
  let deadline: number | undefined;
  const paced: Disk = {
    ...disk,
    read(path, most) {
      // A file that fails, or changes all the time, is read in every attempt and is no progress.
      if (!seen.has(path)) deadline ??= performance.now() + slice;
      seen.add(path);
      return disk.read(path, most);
    },
    stat(path) {
      if (deadline !== undefined && performance.now() >= deadline) throw new Pause();
      return disk.stat(path);
    },
  };
  for (;;) {
    try {
      const result = read({ ...machine, disk: paced });
      deadline = Infinity;
      return result;
    } catch (error) {
      if (!(error instanceof Pause)) throw error;
    }
    deadline = undefined;
    await setImmediate();
  }
}
