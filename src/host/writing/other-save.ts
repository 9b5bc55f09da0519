// A rename can't say what it displaced, so ours waits for one that another program is about to make.
import { basename, dirname } from 'node:path';
import type { Site } from './site';

/** A temporary file that stays longer than this is taken for a leftover. */
const MAX_WAIT_MS = 100;

const pause = (): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);

export const inodeAt = ({ fs }: Site, path: string): bigint => fs.lstatSync(path, { bigint: true }).ino;

function hasTemporary({ machine }: Site, path: string): boolean {
  const items = machine.disk.list(dirname(path));
  const start = `${basename(path)}.tmp`;
  return !('kind' in items) && items.some(({ name }) => name.startsWith(start));
}

/** Whether `path` is another file than `inode`, once a save by way of `NAME.tmp…`, as Claude Code's are, has ended. */
export function isReplaced(site: Site, path: string, inode: bigint): boolean {
  const deadline = performance.now() + MAX_WAIT_MS;
  while (hasTemporary(site, path) && inodeAt(site, path) === inode && performance.now() < deadline) pause();
  return inodeAt(site, path) !== inode;
}
