import { parse, TomlError } from 'smol-toml';
import * as v from 'valibot';
import { readParsed, type TextFile } from '../base/files';
import type { Machine } from '../base/machine';
import { withoutBom } from '../base/text';

const names = v.array(v.string());

/** The settings that decide which instruction files load. Integers are read as BigInt, since Codex refuses `4.0`. */
const SCHEMAS = {
  project_doc_max_bytes: v.pipe(v.bigint(), v.minValue(0n)),
  project_doc_fallback_filenames: names,
  project_root_markers: names,
  projects: v.record(v.string(), v.object({ trust_level: v.optional(v.picklist(['trusted', 'untrusted'])) })),
};

type SettingName = keyof typeof SCHEMAS;

/** One of Codex's configuration files that exists. */
export interface CodexConfigFile {
  readonly path: string;
  readonly values: Readonly<Record<string, unknown>>;
  /** Why it can't be read or parsed. Its `values` are then empty. */
  readonly fault?: { readonly kind: 'unreadable' | 'syntax'; readonly cause: string };
}

function parseToml({ text, utf8 }: TextFile): Omit<CodexConfigFile, 'path'> {
  if (!utf8) return { values: {}, fault: { kind: 'unreadable', cause: 'it is not valid UTF-8' } };
  try {
    return { values: parse(withoutBom(text), { integersAsBigInt: true }) };
  } catch (error) {
    // The parser's own message quotes the file, which may hold credentials.
    const place = error instanceof TomlError ? ` near line ${error.line}` : '';
    return { values: {}, fault: { kind: 'syntax', cause: `it is not valid TOML${place}` } };
  }
}

/** Whether nothing is at `path`, or only a link to nothing. Codex treats the two alike. */
export const leadsNowhere = ({ disk }: Machine, path: string): boolean =>
  disk.stat(disk.realPath(path)).kind === 'missing';

/** The file at `path`, as a list of one or none. */
export function readCodexConfigFile(machine: Machine, path: string): CodexConfigFile[] {
  const read = readParsed(machine, path, parseToml);
  if (read.kind === 'read') return [{ path, ...read.value }];
  if (read.kind === 'missing' || leadsNowhere(machine, path)) return [];
  return [{ path, values: {}, fault: { kind: 'unreadable', cause: read.cause } }];
}

/** Every valid value that some files give a setting, in their order. */
export function valuesOfSetting<Name extends SettingName>(
  files: readonly CodexConfigFile[],
  name: Name,
): { path: string; value: v.InferOutput<(typeof SCHEMAS)[Name]> }[] {
  return files.flatMap(({ path, values }) => {
    const result = v.safeParse(SCHEMAS[name], values[name]);
    return result.success ? [{ path, value: result.output }] : [];
  });
}

/** The settings whose winning value Codex refuses, in files that are ordered weakest first. */
export const wrongSettings = (files: readonly CodexConfigFile[]): { path: string; cause: string }[] =>
  Object.entries(SCHEMAS).flatMap(([name, schema]) => {
    const file = files.findLast(({ values }) => name in values);
    if (!file || v.is(schema, file.values[name])) return [];
    return [{ path: file.path, cause: `the value of "${name}" is not valid` }];
  });
