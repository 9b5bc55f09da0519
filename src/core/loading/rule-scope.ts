import ignore from 'ignore';
import { parseDocument } from 'yaml';
import { MAX_YAML_LENGTH } from '../markdown/frontmatter';
import { MAX_PATTERN_LENGTH } from './limits';
import { isMatchable } from './matchable';

const MAX_PATTERNS = 1000;

/** The characters that expanding one rule's patterns may go through. */
const MAX_EXPANSION = 250_000;

/** Claude Code's YAML parser follows YAML 1.2 closely, as this one does and gray-matter's doesn't. */
function parse(yaml: string): unknown {
  try {
    const document = parseDocument(yaml, { uniqueKeys: false, logLevel: 'silent' });
    return document.errors.length > 0 ? undefined : document.toJS();
  } catch {
    return undefined;
  }
}

const FIELD = /^([A-Za-z_-]+):[ \t]+((?![ \t]).+)$/gm;

const needsQuotes = (value: string): boolean =>
  /[{}[\]*&#!|>%@`]|: /.test(value) &&
  !/^(["']).*\1\s*(?:#.*)?$/.test(value) &&
  !(value.startsWith('[') && Array.isArray(parse(value)));

/** A value that could be meant as YAML syntax: a comment, an alias, a tag, a half-quoted string and the like. */
const isDoubtful = (value: string): boolean => / #|^["'!&>|]|^\*[\w-]+\s*$|^\{.*\}\s*$|^\[(?!.*\]\s*$)/.test(value);

/**
 * Claude Code's second try: it quotes top-level values that hold YAML punctuation, and turns tabs into spaces.
 * In a CRLF file it quotes nothing once it meets any doubtful value.
 */
function repaired(yaml: string): string {
  const values = [...yaml.matchAll(FIELD)].map((field) => field[2] ?? '');
  const givesUp = yaml.includes('\r\n') && values.some((value) => needsQuotes(value) && isDoubtful(value));
  return yaml
    .replace(FIELD, (line, key: string, value: string) =>
      !givesUp && needsQuotes(value) ? `${key}: ${JSON.stringify(value)}` : line,
    )
    .replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
}

/** Splits at the commas outside braces. */
export function splitPatterns(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    depth += character === '{' ? 1 : character === '}' ? -1 : 0;
    parts.push(character === ',' && depth === 0 ? '' : `${parts.pop() ?? ''}${character}`);
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** Simpler than a shell's expansion: no ranges, and the first `}` closes. A pattern that explodes stays as written. */
function expandBraces(pattern: string, budget: { left: number }): string[] {
  const done: string[] = [];
  const open = [pattern];
  for (let next = open.pop(); next !== undefined; next = open.pop()) {
    if ((budget.left -= next.length) < 0 || next.length > MAX_PATTERN_LENGTH) return [pattern];
    const [, before, choices, after] = /^([^{]*)\{([^}]+)\}(.*)$/.exec(next) ?? [];
    if (choices === undefined) done.push(next);
    else {
      open.push(
        ...choices
          .split(',', MAX_PATTERNS + 1)
          .map((choice) => `${before ?? ''}${choice.trim()}${after ?? ''}`)
          .reverse(),
      );
    }
    if (done.length + open.length > MAX_PATTERNS) return [pattern];
  }
  return done;
}

const written = (value: unknown, depth = 0): string[] =>
  typeof value === 'string'
    ? splitPatterns(value)
    : Array.isArray(value) && depth < 10
      ? value.flatMap((item) => written(item, depth + 1))
      : [];

/** Each pattern as `.gitignore` lines. */
function ignoreLines(patterns: readonly string[]): string[][] {
  const budget = { left: MAX_EXPANSION };
  return patterns.map((pattern) =>
    expandBraces(pattern, budget)
      .map((line) => line.replace(/\/\*\*$/, ''))
      .filter(Boolean),
  );
}

function matcherOfLines(lines: readonly string[]): (relative: string) => boolean {
  const rules = ignore().add(lines.filter(isMatchable));
  return (relative) => ignore.isPathValid(relative) && rules.ignores(relative);
}

export interface Scope {
  /** As the author wrote them. */
  readonly patterns: readonly string[];
  /** As `.gitignore` lines. */
  readonly lines: readonly string[];
}

/** The files that a rule applies to, or nothing when it always loads. */
export function scopeOf(frontmatter: string | undefined): Scope | undefined {
  if (!frontmatter?.includes('paths') || frontmatter.length > MAX_YAML_LENGTH) return undefined;
  const data = parse(frontmatter) ?? parse(repaired(frontmatter));
  const patterns = written(typeof data === 'object' && data && 'paths' in data ? data.paths : undefined);
  const lines = ignoreLines(patterns).flat();
  return lines.every((line) => line === '**') ? undefined : { patterns, lines };
}

/** `relative` has forward slashes and starts at the folder that the rule belongs to. */
export const inScope = ({ lines }: Pick<Scope, 'lines'>, relative: string): boolean => matcherOfLines(lines)(relative);

/** The pattern, as written, that brings a file in; or for a file that isn't in, the `!` pattern that takes it out. */
export function decidingPattern({ patterns }: Scope, relative: string, isIn: boolean): string | undefined {
  const rules = ignore();
  const inAfter = ignoreLines(patterns).map(
    (lines) => ignore.isPathValid(relative) && rules.add(lines.filter(isMatchable)).ignores(relative),
  );
  return patterns.findLast((_, at) => inAfter[at] === isIn && (inAfter[at - 1] ?? false) !== isIn);
}

/** Tests many paths against one pattern, as written. */
export const matcherOf = (pattern: string): ((relative: string) => boolean) =>
  matcherOfLines(ignoreLines([pattern]).flat());
