// Parsing thousands of files in one go would hold up every other extension.
import { setImmediate } from 'node:timers/promises';
import type { Machine } from '../../core/base/machine';
import { secondLook } from './second-look';

/** Nothing is kept of a file that can't be read or changes all the time, so that could else go on for ever. */
const MAX_PAUSES = 200;

class Pause extends Error {}

/**
 * Runs `read`, but breaks it off and starts it again whenever it has more to parse after a `slice` of milliseconds.
 * What it has parsed is kept, so every attempt gets further. Those attempts ask the disk about each file once between
 * them, and one more then asks about all, so that the result is of one moment.
 */
export async function inSlices<T>(machine: Machine, read: (machine: Machine) => T, slice = 15): Promise<T> {
  let lookAgain: ReturnType<typeof secondLook> | undefined;
  for (let pauses = 0; pauses < MAX_PAUSES; pauses++) {
    const began = performance.now();
    let deadline: number | undefined;
    const beforeParsing = (): void => {
      const now = performance.now();
      if (deadline !== undefined && now >= deadline) throw new Pause();
      // Going over the known files again should not take nearly all the time.
      deadline ??= slice && Math.max(began + slice, now + (now - began) / 2);
    };
    try {
      const paced = { ...machine, beforeParsing };
      const result = lookAgain ? lookAgain(paced, [], read) : read(paced);
      deadline = Infinity;
      if (!lookAgain) return result;
      lookAgain = undefined;
    } catch (error) {
      if (!(error instanceof Pause)) throw error;
      lookAgain ??= secondLook();
    }
    await setImmediate();
  }
  return read(machine);
}
