// The contents of committed files, by their hashes.
import type { Environment, Machine } from '../../core/base/machine';
import { gitBytesSync, GitFailure } from './git';

/** Reads what git has stored. Both methods throw a `GitFailure` if git lacks something. */
export interface BlobReader {
  read(hash: string): Uint8Array;
  /** Reads many with one process, so that `read` then needs none. */
  readAhead(hashes: readonly string[]): void;
}

/** Once more than this has been read, it is forgotten before the next read. */
const MAX_KEPT_BYTES = 64 * 1024 * 1024;

/** Splits the output of `git cat-file --batch`, which has a line such as `HASH blob 12` before each content. */
function splitBatch(output: Buffer): Map<string, Uint8Array> {
  const contents = new Map<string, Uint8Array>();
  for (let at = 0; at < output.length;) {
    const start = output.indexOf('\n', at) + 1;
    const [hash = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    if (size !== undefined) contents.set(hash, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return contents;
}

/** Reads contents with one process, and leaves out those that git lacks. Throws a `GitFailure` if git fails. */
export function readBlobs(
  machine: Machine,
  top: string,
  hashes: readonly string[],
  ownEnv?: Environment,
): Map<string, Uint8Array> {
  if (hashes.length === 0) return new Map();
  const input = `${[...new Set(hashes)].join('\n')}\n`;
  return splitBatch(gitBytesSync(machine, top, ['cat-file', '--batch', '--buffer'], input, ownEnv));
}

export function createBlobReader(machine: Machine, top: string): BlobReader {
  const kept = new Map<string, Uint8Array>();
  let keptBytes = 0;

  function readAhead(hashes: readonly string[]): void {
    if (hashes.every((hash) => kept.has(hash))) return;
    if (keptBytes > MAX_KEPT_BYTES) {
      kept.clear();
      keptBytes = 0;
    }
    const unread = hashes.filter((hash) => !kept.has(hash));
    for (const [hash, bytes] of readBlobs(machine, top, unread)) {
      kept.set(hash, bytes);
      keptBytes += bytes.length;
    }
    const lacking = unread.find((hash) => !kept.has(hash));
    if (lacking !== undefined) throw new GitFailure(`this clone lacks the contents of some files, such as ${lacking}`);
  }

  function read(hash: string): Uint8Array {
    readAhead([hash]);
    return kept.get(hash) ?? new Uint8Array();
  }
  return { read, readAhead };
}
