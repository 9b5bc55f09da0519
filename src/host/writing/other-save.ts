// Waiting for a save that another program is in the middle of, by a rename or in place.
import { basename, dirname } from 'node:path';
import { contentAt, type FileContent } from '../../core/plan/plan';
import type { WriteContext } from '../state/write-context';

/** A temporary file that stays longer than this is taken for a leftover. */
const MAX_WAIT_MS = 100;

/** A file that stays empty longer than this is meant to be empty. */
const MAX_EMPTY_MS = 1000;

/** Blocks this thread for a moment. */
const pause = (ms = 1): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

export const inodeAt = ({ fs }: WriteContext, path: string): bigint => fs.lstatSync(path, { bigint: true }).ino;

function hasTemporary({ machine }: WriteContext, path: string): boolean {
  const items = machine.disk.list(dirname(path));
  const start = `${basename(path)}.tmp`;
  return !('kind' in items) && items.some(({ name }) => name.startsWith(start));
}

/**
 * Waits for any save that goes through a `NAME.tmp…` file, as Claude Code's do. Then tells whether `path` has become
 * another file than `inode`. We ask before our own rename, which couldn't tell us what it overwrote.
 */
export function wasReplacedByOtherSave(context: WriteContext, path: string, inode: bigint): boolean {
  const deadline = performance.now() + MAX_WAIT_MS;
  while (hasTemporary(context, path) && inodeAt(context, path) === inode && performance.now() < deadline) pause();
  return inodeAt(context, path) !== inode;
}

/**
 * Whether a file is empty and meant to be. A program that writes in place empties the file first, so one that was
 * emptied a moment ago isn't. One that was created empty has had nothing to lose.
 */
function staysEmpty({ fs }: WriteContext, path: string): boolean {
  const stat = fs.statSync(path, { throwIfNoEntry: false });
  return stat?.size === 0 && (stat.mtimeMs <= stat.birthtimeMs || Math.abs(Date.now() - stat.mtimeMs) >= MAX_EMPTY_MS);
}

/** What a file holds, once a write in place has ended. Gives nothing if one follows another without a pause. */
export function readOnceWriteEnds(context: WriteContext, path: string): FileContent | undefined {
  const deadline = performance.now() + MAX_EMPTY_MS + MAX_WAIT_MS;
  for (; performance.now() < deadline; pause(0.1)) {
    const content = contentAt(context.machine, path);
    if (content.kind !== 'file' || content.bytes.length > 0 || staysEmpty(context, path)) return content;
  }
  return undefined;
}
