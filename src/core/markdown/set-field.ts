import { applySplices, bomOf, lineEndOf, lineOffsets, linesOf, withoutBom, type Splice } from '../base/text';
import { readFrontmatter } from './frontmatter';

/** A single word that starts with a letter, such as `use-pnpm`. */
const PLAIN_WORD = /^\p{L}[\p{L}\p{M}\p{N}_.-]*$/u;

/** The words that YAML reads as a boolean or as null. */
const YAML_KEYWORD = /^(?:true|false|null|yes|no|on|off|y|n)$/i;

/** A value as YAML, in quotes unless it is plainly a word. */
export function toYamlScalar(value: string): string {
  const isPlain = PLAIN_WORD.test(value) && !YAML_KEYWORD.test(value);
  return isPlain ? value : JSON.stringify(value);
}

const indentOf = (line: string | undefined): string => /^[ \t]*/.exec(line ?? '')?.[0] ?? '';

/** A line that starts with a key and a colon. */
const ANY_FIELD = /^\s*["']?[\w-]+["']?[ \t]*:/;

/** A value of one word and a comment, as in ` user # note`. The group is the comment with the spaces before it. */
const WORD_AND_COMMENT = /^\s*[\w"'-]+(\s+#.*)$/;

/** The splices that replace the value of `key` wherever it has one, at the top or under `metadata`. */
function replaceValueSplices(source: string, bodyLine: number, key: string, value: string): Splice[] {
  const lines = linesOf(withoutBom(source)).slice(0, bodyLine - 1);
  const offsets = lineOffsets(source);
  const top = indentOf(lines.find((line) => ANY_FIELD.test(line)));
  // Matches `key:` at the start of a line.
  const field = new RegExp(String.raw`^[ \t]*["']?${key}["']?[ \t]*:(?=\s)`);
  // Matches `metadata: {…, key: value`. The group is all that precedes the value.
  const flow = new RegExp(String.raw`(^[ \t]*metadata:[ \t]*\{(?:.*,)?\s*["']?${key}["']?\s*:)[^,}]*?(?=\s*[,}])`);
  let parent = '';
  return lines.flatMap((line, at): Splice[] => {
    const indent = indentOf(line);
    if (indent === top && line.trim()) parent = line;
    const from = offsets[at] ?? 0;
    const [whole, inFlow] = flow.exec(line) ?? [];
    if (whole && inFlow) return [{ from: from + inFlow.length, to: from + whole.length, text: ` ${value}` }];
    const lead = field.exec(line)?.[0];
    const isTypeUnderMetadata = key === 'type' && /^\s*metadata:/.test(parent);
    if (!lead || (indent !== top && !isTypeUnderMetadata)) return [];
    let last = at;
    while (indentOf(lines[last + 1]).length > indent.length) last++;
    const text = (lines[last] ?? '').trimEnd();
    // After one word a `#` starts a comment, but in prose it is part of the value.
    const comment = last === at ? (WORD_AND_COMMENT.exec(text.slice(lead.length))?.[1] ?? '') : '';
    return [{ from: from + lead.length, to: (offsets[last] ?? 0) + text.length - comment.length, text: ` ${value}` }];
  });
}

/** A `metadata:` whose fields follow on the lines below. */
const METADATA_BLOCK_START = /^metadata:\s*(?:#|$)/;

/** Adds `type` where Claude Code puts it today. */
function addTypeSplice(source: string, bodyLine: number, value: string): Splice {
  const lines = linesOf(withoutBom(source));
  const offsets = lineOffsets(source);
  const end = lineEndOf(source);
  const insert = (at: number, text: string): Splice => ({ from: at, to: at, text: text.replaceAll('\n', end) });
  if (bodyLine === 0) return insert(bomOf(source).length, `---\nmetadata:\n  type: ${value}\n---\n\n`);
  const close = lines.slice(0, bodyLine + 1).findIndex((line, at) => at >= bodyLine - 1 && line.startsWith('---'));
  const at = lines.slice(0, close).findIndex((line) => /^metadata:/.test(line));
  if (at < 0) return insert(offsets[close] ?? 0, `metadata:\n  type: ${value}\n`);
  if (!METADATA_BLOCK_START.test(lines[at] ?? '')) return insert(offsets[close] ?? 0, `type: ${value}\n`);
  return insert(offsets[at + 1] ?? 0, `${indentOf(lines[at + 1]) || '  '}type: ${value}\n`);
}

/**
 * The splices that set a field of a topic's frontmatter, even if that isn't valid YAML. A missing `type` is added, and
 * a missing `name` is not.
 */
export function frontmatterFieldSplices(source: string, key: 'name' | 'type', value: string): Splice[] {
  const { bodyLine } = readFrontmatter(source);
  // If the file ends right after the closing dashes, `bodyLine` doesn't count their line.
  const lacksFinalBreak = bodyLine > 0 && !linesOf(withoutBom(source))[bodyLine - 1]?.startsWith('---');
  const frontmatterEnd = lacksFinalBreak ? bodyLine + 1 : bodyLine;
  const replacements = bodyLine > 0 ? replaceValueSplices(source, frontmatterEnd, key, toYamlScalar(value)) : [];
  if (replacements.length > 0 || key === 'name') return replacements;
  return [addTypeSplice(source, frontmatterEnd, toYamlScalar(value))];
}

export const setFrontmatterField = (source: string, key: 'name' | 'type', value: string): string =>
  applySplices(source, frontmatterFieldSplices(source, key, value));
