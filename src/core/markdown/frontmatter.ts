import matter from 'gray-matter';

import { countBreaks, withLf, withoutBom } from '../base/text';
import { formatNumber } from '../base/words';

/** The frontmatter of a topic or a subagent's definition, read as its author meant it. */
export interface Frontmatter {
  /** Text fields by key. Those under `metadata` stand as `metadata.key`. */
  readonly fields: ReadonlyMap<string, string>;
  readonly body: string;
  readonly bodyLine: number;
}

type Data = Record<string, unknown>;

const BLOCK = /^\s*?---[ \t]*(?:\r\n?|\n)([^]*?)(?<=[\r\n])---[ \t]*(?:\r\n?|\n|$)/;
const FIELD = /^([ \t]*)["']?([\w-]+)["']?[ \t]*:(?:[ \t](.*))?$/;

/** YAML parsers take seconds over a megabyte. */
export const MAX_YAML_LENGTH = 50_000;

function parseYaml(yaml: string): Data | string {
  if (yaml.length > MAX_YAML_LENGTH) return `it is longer than ${formatNumber(MAX_YAML_LENGTH)} characters`;
  try {
    // Our own opener keeps `---js` from running as code, and any options keep gray-matter from caching.
    const data: unknown = matter(`---\n${yaml}\n---\n`, {}).data;
    return typeof data === 'object' && data ? (data as Data) : {};
  } catch (error) {
    return (error as { reason?: string }).reason ?? 'it cannot be parsed';
  }
}

/** Each key with the text after it and its more deeply indented lines. */
function rawFields(lines: readonly string[]): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  let open: string[] = [];
  let depth: number | undefined;
  for (const line of lines) {
    const [, indent = '', key, value = ''] = FIELD.exec(line) ?? [];
    if (key !== undefined && indent.length <= (depth ??= indent.length)) fields.set(key, (open = [value.trimStart()]));
    else if (!line.startsWith('#')) open.push(line);
  }
  return fields;
}

/** Unquoted text is taken whole: YAML would reject `a: b` and cut `fixes #34` short. */
function textOf(raw: readonly string[]): string {
  const whole = raw
    .map((line) => line.trim())
    .join(' ')
    .trim();
  if (!/^(?:["']|[|>][+-]?\d?(?: |$))/.test(whole)) return whole;
  const parsed = parseYaml(`value: ${raw.join('\n')}`);
  return typeof parsed === 'object' && typeof parsed.value === 'string' ? parsed.value.trim() : whole;
}

export function readFrontmatter(source: string): Frontmatter {
  const text = withoutBom(source);
  const [block, content] = BLOCK.exec(text) ?? [];
  if (block === undefined || content === undefined) return { fields: new Map(), body: text, bodyLine: 0 };

  const raw = rawFields(withLf(content).split('\n'));
  const fields = new Map([...raw].map(([key, lines]) => [key, textOf(lines)]));
  for (const [key, lines] of rawFields(raw.get('metadata')?.slice(1) ?? [])) {
    fields.set(`metadata.${key}`, textOf(lines));
  }

  // The line reader doesn't see into `metadata: {type: user}`.
  const flow = fields.get('metadata')?.startsWith('{') ? parseYaml(`value: ${fields.get('metadata') ?? ''}`) : '';
  for (const [key, value] of Object.entries(typeof flow === 'object' ? (flow.value as Data) : {})) {
    if (typeof value === 'string') fields.set(`metadata.${key}`, value);
    if (value instanceof Date) fields.set(`metadata.${key}`, value.toISOString());
  }
  return { fields, body: text.slice(block.length), bodyLine: countBreaks(block) };
}

/** Why a file's frontmatter isn't valid YAML. Its fields are read in full all the same. */
export function yamlProblem(source: string): string | undefined {
  const parsed = parseYaml(withLf(BLOCK.exec(withoutBom(source))?.[1] ?? ''));
  return typeof parsed === 'string' ? parsed : undefined;
}

/** A field whose value is a single word, without a trailing comment. */
export const wordField = ({ fields }: Frontmatter, key: string): string | undefined =>
  fields
    .get(key)
    ?.replace(/(?<!\s)\s+#.*/, '')
    .toLowerCase() || undefined;
