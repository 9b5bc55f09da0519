import { join } from 'node:path';
import * as v from 'valibot';
import { decodeUtf8, readBytes } from '../../core/base/files';
import { stableId } from '../../core/base/ids';
import { jsonParser } from '../../core/base/stored-json';
import { prepareStateFolder } from './state-folder';
import { bestEffort, writePrivateFile, type WriteContext } from './write-context';

/**
 * Results that are slow to compute, kept as files in the state folder. One that is missing, damaged or can't be written
 * is computed again.
 */
export interface DiskCache {
  read<T>(kind: string, key: string, schema: v.GenericSchema<unknown, T>): T | undefined;
  write(kind: string, key: string, value: unknown): void;
}

/** Raise it whenever a cached fact would be worked out differently. */
const VERSION = 2;

export function createDiskCache(context: WriteContext): DiskCache {
  const pathOf = (kind: string, key: string): string =>
    join(context.machine.stateDir, 'cache', `${kind}-${stableId(key)}.json`);
  return {
    read(kind, key, schema) {
      const read = readBytes(context.machine, pathOf(kind, key), Infinity);
      const parse = jsonParser(v.object({ version: v.literal(VERSION), value: schema }));
      return read.kind === 'read' ? parse({ text: decodeUtf8(read.value) })?.value : undefined;
    },
    write: (kind, key, value) =>
      bestEffort(() => {
        prepareStateFolder(context);
        writePrivateFile(context, pathOf(kind, key), JSON.stringify({ version: VERSION, value }));
      }),
  };
}
