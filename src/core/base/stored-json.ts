import * as v from 'valibot';
import type { TextFile } from './files';

/** Parses one of our own JSON files, and gives nothing for one that is damaged. */
export function jsonParser<T>(schema: v.GenericSchema<unknown, T>): (file: Pick<TextFile, 'text'>) => T | undefined {
  return ({ text }) => {
    try {
      return v.parse(schema, JSON.parse(text));
    } catch {
      return undefined;
    }
  };
}
