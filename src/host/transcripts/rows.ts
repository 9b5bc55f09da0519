// Reads a transcript, which has one JSON object on each line, in little memory.
import { open } from 'node:fs/promises';
import { withoutBom } from '../../core/base/text';

export const NEWLINE = 10;

const FIRST_BUFFER_BYTES = 256 * 1024;

/** A longer row is passed over. It holds images or the output of a tool, and would take several times its size to parse. */
const MAX_ROW_BYTES = 4 * 1024 * 1024;

/** Some rows, each with its line end. The buffer is used again for the next ones. */
interface Rows {
  readonly rows: Buffer;
  /** Where they start in the file. */
  readonly start: number;
  /** Where to go on reading later. A last row without a line end may still grow, so that one is read again. */
  readonly next: number;
}

/** The rows of a transcript from an offset on. Throws if the file can't be read. */
export async function* readRows(path: string, offset: number, signal?: AbortSignal): AsyncGenerator<Rows> {
  const file = await open(path);
  try {
    let buffer = Buffer.allocUnsafe(FIRST_BUFFER_BYTES);
    let start = offset;
    let isInLongRow = false;
    for (;;) {
      signal?.throwIfAborted();
      const { bytesRead } = await file.read(buffer, 0, buffer.length, start);
      const read = buffer.subarray(0, bytesRead);
      const end: number = (isInLongRow ? read.indexOf(NEWLINE) : read.lastIndexOf(NEWLINE)) + 1;
      if (end > 0) {
        if (!isInLongRow) yield { rows: read.subarray(0, end), start, next: start + end };
        isInLongRow = false;
        start += end;
      } else if (bytesRead < buffer.length) {
        if (bytesRead > 0 && !isInLongRow) yield { rows: Buffer.concat([read, Buffer.of(NEWLINE)]), start, next: start };
        return;
      } else if (buffer.length < MAX_ROW_BYTES) {
        buffer = Buffer.allocUnsafe(buffer.length * 4);
      } else {
        isInLongRow = true;
        start += bytesRead;
      }
    }
  } finally {
    await file.close();
  }
}

/** Each row of some rows, with its offset in the file. */
export function* eachRow({ rows, start }: Rows): Generator<{ row: Buffer; offset: number }> {
  for (let from = 0; from < rows.length; ) {
    const end = rows.indexOf(NEWLINE, from);
    yield { row: rows.subarray(from, end), offset: start + from };
    from = end + 1;
  }
}

/** Gives nothing for a damaged row. */
export function parseRow(row: Buffer): unknown {
  try {
    return JSON.parse(withoutBom(row.toString()));
  } catch {
    return undefined;
  }
}
