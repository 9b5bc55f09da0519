import { parse } from 'smol-toml';
import * as v from 'valibot';
import { readParsed, type TextFile } from '../base/files';
import type { Setup } from './setup';

const DEFAULT_LIMIT = 32_768;

const configSchema = v.object({
  project_doc_max_bytes: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
  project_doc_fallback_filenames: v.optional(v.array(v.string())),
});

/** A config.toml that Codex can't use, or that it leaves out. */
export interface CodexConfigProblem {
  readonly path: string;
  /** A whole sentence. */
  readonly message: string;
}

/** What Codex's config.toml files say about its instruction files. */
export interface CodexConfig {
  readonly limit: number;
  readonly limitSetIn: string | undefined;
  readonly fallbackNames: readonly string[];
  readonly problems: readonly CodexConfigProblem[];
}

function parseConfig({ text }: TextFile) {
  try {
    return v.parse(configSchema, parse(text));
  } catch {
    return undefined;
  }
}

export function readCodexConfig({ machine }: Setup, codexHome: string): CodexConfig {
  const path = machine.paths.join(codexHome, 'config.toml');
  const read = readParsed(machine, path, parseConfig);
  const values = read.kind === 'read' ? read.value : {};
  return {
    limit: values?.project_doc_max_bytes ?? DEFAULT_LIMIT,
    limitSetIn: values?.project_doc_max_bytes === undefined ? undefined : path,
    fallbackNames: values?.project_doc_fallback_filenames ?? [],
    problems: values ? [] : [{ path, message: "Codex won't start until this file is repaired." }],
  };
}
