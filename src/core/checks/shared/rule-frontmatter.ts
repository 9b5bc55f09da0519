import { lineEndOf, type Span, type Splice } from '../../base/text';
import { splitPatterns } from '../../loading/rule-scope';
import { MAX_YAML_LENGTH } from '../../markdown/frontmatter';

/** The `paths` of a rule's frontmatter, or another editor's field for the same thing. */
interface PathsField extends Span {
  readonly key: string;
  /** As its author meant them, however loosely they are written. */
  readonly patterns: readonly string[];
  /** The field as Claude Code reads it, with these patterns. */
  holding(patterns: readonly string[]): Splice;
}

/** A file up to the closing `---` of its frontmatter, even if blank lines stand before the opening one. */
const FRONTMATTER = /(?<![^])\s*---[ \t]*\r?\n[^]*?(?=^---)/m;
/** A YAML comment, after a value or on a line of its own. */
const COMMENT = /(?<!\s)\s+#.*|^\s*#.*/;
/** The `- ` of an item, or the `[` and `]` around a list. The brackets of a pattern such as `[ab]*.ts` don't count. */
const LIST_SYNTAX = /^(?:-(?: +|$)|\[(?=\s*["'*]|$|.*\]$))|(?<=^|["'*\w])\]$/g;

/** A field with one of these keys. The groups are the key, and the value with all lines that continue it. */
const fieldNamed = (keys: string): RegExp =>
  new RegExp(String.raw`^(${keys})[ \t]*:(.*(?:\r?\n(?:[ \t]+\S|- |\]).*)*)`, 'im');

const unquoted = (text: string): string => text.trim().replace(/^["']|["']$/g, '');

function patternsIn(value: string): string[] {
  const items = value.split(/\r?\n/).map((line) => line.replace(COMMENT, '').trim().replace(LIST_SYNTAX, ''));
  return items
    .flatMap((item) => splitPatterns(unquoted(item)))
    .map(unquoted)
    .filter(Boolean);
}

function asYaml(patterns: readonly string[], lineEnd: string): string {
  if (patterns.length === 0) return 'paths: []';
  return ['paths:', ...patterns.map((pattern) => `  - ${JSON.stringify(pattern)}`)].join(lineEnd);
}

/**
 * The field of a rule's frontmatter whose key matches `keys`, such as `globs?|path`, with the lines that belong to it.
 */
export function rulePathsField(source: string, keys: string): PathsField | undefined {
  const frontmatter = FRONTMATTER.exec(source)?.[0];
  if (frontmatter === undefined || frontmatter.length > MAX_YAML_LENGTH) return undefined;
  const match = fieldNamed(keys).exec(frontmatter);
  if (!match) return undefined;
  const [whole, key = '', value = ''] = match;
  const span = { from: match.index, to: match.index + whole.length };
  return {
    ...span,
    key,
    patterns: patternsIn(value),
    holding: (patterns) => ({ ...span, text: asYaml(patterns, lineEndOf(source)) }),
  };
}
