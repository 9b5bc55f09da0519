import { lineEndOf, type Span, type Splice } from '../../base/text';
import { splitPatterns } from '../../loading/rule-scope';
import { MAX_YAML_LENGTH } from '../../markdown/frontmatter';

interface PathsField extends Span {
  readonly key: string;
  /** As its author meant them, however loosely they are written. */
  readonly patterns: readonly string[];
  /** The field as Claude Code reads it, with these patterns. */
  holding(patterns: readonly string[]): Splice;
}

const unquoted = (text: string): string => text.trim().replace(/^["']|["']$/g, '');

/** The field of a rule's frontmatter whose key matches, with the lines that belong to it. */
export function pathsField(source: string, keys: string): PathsField | undefined {
  const head = /(?<![^])\s*---[ \t]*\r?\n[^]*?(?=^---)/m.exec(source);
  const match =
    head && head[0].length <= MAX_YAML_LENGTH
      ? new RegExp(String.raw`^(${keys})[ \t]*:(.*(?:\r?\n(?:[ \t]+\S|- |\]).*)*)`, 'im').exec(head[0])
      : null;
  if (!match) return undefined;
  const [whole, key = '', value = ''] = match;
  const items = value.split(/\r?\n/).map((line) =>
    line
      .replace(/(?<!\s)\s+#.*|^\s*#.*/, '')
      .trim()
      .replace(/^(?:-(?: +|$)|\[(?=\s*["'*]|$|.*\]$))|(?<=^|["'*\w])\]$/g, ''),
  );
  const span = { from: match.index, to: match.index + whole.length };
  return {
    ...span,
    key,
    patterns: items
      .flatMap((item) => splitPatterns(unquoted(item)))
      .map(unquoted)
      .filter(Boolean),
    holding: (patterns) => ({
      ...span,
      text:
        patterns.length === 0
          ? 'paths: []'
          : ['paths:', ...patterns.map((pattern) => `  - ${JSON.stringify(pattern)}`)].join(lineEndOf(source)),
    }),
  };
}
