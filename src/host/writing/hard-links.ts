// A rename would part a file from its other names, so a file with hard links is written in place.
// That is not atomic, so we first save the old and the new content beside the file. With those we can recognise and
// repair a write that broke off.
import { contentAt } from '../../core/plan/plan';
import { bestEffort, type WriteContext } from '../state/write-context';

interface WritePaths {
  readonly path: string;
  /** The new content, and a copy of the old. */
  readonly fresh: string;
  readonly aside: string;
}

export const hasHardLinks = ({ fs }: WriteContext, path: string): boolean => fs.lstatSync(path).nlink > 1;

/** Writes over the old bytes and then cuts off the rest, so that no reader finds the file empty. */
function overwrite({ fs }: WriteContext, path: string, bytes: Uint8Array, modified: number): void {
  const handle = fs.openSync(path, 'r+');
  try {
    fs.writeFileSync(handle, bytes);
    fs.ftruncateSync(handle, bytes.length);
    bestEffort(() => fs.futimesSync(handle, Date.now() / 1000, modified / 1000));
    fs.fsyncSync(handle);
  } finally {
    fs.closeSync(handle);
  }
}

/** Whether `now` is the start of the new bytes, followed by the rest of the old. */
function isTorn(now: Uint8Array, old: Uint8Array, next: Uint8Array): boolean {
  const differs = now.findIndex((byte, at) => byte !== next[at]);
  const written = differs < 0 ? now.length : differs;
  const isWhole = Buffer.compare(now, old) === 0 || Buffer.compare(now, next) === 0;
  return !isWhole && now.length >= old.length && Buffer.compare(now.subarray(written), old.subarray(written)) === 0;
}

/** Gives a file its old content back, if our write to it broke off. */
export function repairPartialWrite(context: WriteContext, { path, fresh, aside }: WritePaths): void {
  const old = contentAt(context.machine, aside);
  const next = contentAt(context.machine, fresh);
  if (old.kind !== 'file' || next.kind !== 'file') return;
  const now = contentAt(context.machine, path);
  if (now.kind !== 'file' || !isTorn(now.bytes, old.bytes, next.bytes)) return;
  overwrite(context, path, old.bytes, context.fs.statSync(aside).mtimeMs);
}

/** Puts the staged content into a file that holds `old`. Gives false, having changed nothing, if it doesn't. */
export function writeInPlace(context: WriteContext, files: WritePaths, old: Uint8Array, next: Uint8Array): boolean {
  const { fs, machine } = context;
  const { path, fresh, aside } = files;
  const { atime, mtime } = fs.statSync(path);
  fs.writeFileSync(aside, old, { flag: 'wx', flush: true, mode: 0o600 });
  fs.utimesSync(aside, atime, mtime);
  const now = contentAt(machine, path);
  if (now.kind !== 'file' || Buffer.compare(now.bytes, old) !== 0) return false;
  try {
    overwrite(context, path, next, fs.statSync(fresh).mtimeMs);
  } catch (error) {
    bestEffort(() => repairPartialWrite(context, files));
    throw error;
  }
  bestEffort(() => fs.rmSync(fresh));
  return true;
}
