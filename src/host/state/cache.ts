import { join } from 'node:path';
import * as v from 'valibot';
import { decode, readBytes } from '../../core/base/files';
import { idOf } from '../../core/base/ids';
import { jsonParser } from '../../core/base/stored-json';
import { prepareState } from './state-folder';
import { bestEffort, writePrivate, type WriteContext } from './write-context';

/**
 * Results that are slow to compute, kept as files in the state folder. One that is missing, damaged or can't be written
 * is computed again.
 */
export interface Cache {
  read<T>(kind: string, key: string, schema: v.GenericSchema<unknown, T>): T | undefined;
  write(kind: string, key: string, value: unknown): void;
}

/** Raise it whenever a cached fact would be worked out differently. */
const VERSION = 1;

export function cacheOn(context: WriteContext): Cache {
  const pathOf = (kind: string, key: string): string =>
    join(context.machine.stateDir, 'cache', `${kind}-${idOf(key)}.json`);
  return {
    read(kind, key, schema) {
      const read = readBytes(context.machine, pathOf(kind, key), Infinity);
      const parse = jsonParser(v.object({ version: v.literal(VERSION), value: schema }));
      return read.kind === 'read' ? parse({ text: decode(read.value) })?.value : undefined;
    },
    write: (kind, key, value) =>
      bestEffort(() => {
        prepareState(context);
        writePrivate(context, pathOf(kind, key), JSON.stringify({ version: VERSION, value }));
      }),
  };
}
