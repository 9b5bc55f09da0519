import { bomOf, lineEndOf, lineOffsets, linesOf, splice, withoutBom, type Splice } from '../base/text';
import { readFrontmatter } from './frontmatter';

/** A value as YAML, in quotes unless it is plainly a word. */
export const asYaml = (value: string): string =>
  /^\p{L}[\p{L}\p{M}\p{N}_.-]*$/u.test(value) && !/^(?:true|false|null|yes|no|on|off|y|n)$/i.test(value)
    ? value
    : JSON.stringify(value);

const indentOf = (line: string | undefined): string => /^[ \t]*/.exec(line ?? '')?.[0] ?? '';

/** Every place that gives `key` a value, at the top or under `metadata`. */
function valuesOf(source: string, bodyLine: number, key: string, value: string): Splice[] {
  const [lines, offsets] = [linesOf(withoutBom(source)).slice(0, bodyLine - 1), lineOffsets(source)];
  const top = indentOf(lines.find((line) => /^\s*["']?[\w-]+["']?[ \t]*:/.test(line)));
  const field = new RegExp(String.raw`^[ \t]*["']?${key}["']?[ \t]*:(?=\s)`);
  const flow = new RegExp(String.raw`(^[ \t]*metadata:[ \t]*\{(?:.*,)?\s*["']?${key}["']?\s*:)[^,}]*?(?=\s*[,}])`);
  let parent = '';
  return lines.flatMap((line, at): Splice[] => {
    const indent = indentOf(line);
    if (indent === top && line.trim()) parent = line;
    const from = offsets[at] ?? 0;
    const [whole, inFlow] = flow.exec(line) ?? [];
    if (whole && inFlow) return [{ from: from + inFlow.length, to: from + whole.length, text: ` ${value}` }];
    const lead = field.exec(line)?.[0];
    if (!lead || (indent !== top && !(key === 'type' && /^\s*metadata:/.test(parent)))) return [];
    let last = at;
    while (indentOf(lines[last + 1]).length > indent.length) last++;
    const text = (lines[last] ?? '').trimEnd();
    // After one word a `#` starts a comment, but in prose it is part of the value.
    const comment = last === at ? (/^\s*[\w"'-]+(\s+#.*)$/.exec(text.slice(lead.length))?.[1] ?? '') : '';
    return [{ from: from + lead.length, to: (offsets[last] ?? 0) + text.length - comment.length, text: ` ${value}` }];
  });
}

/** Adds `type` where Claude Code puts it today. */
function newType(source: string, bodyLine: number, value: string): Splice {
  const [lines, offsets, end] = [linesOf(withoutBom(source)), lineOffsets(source), lineEndOf(source)];
  const insert = (at: number, text: string): Splice => ({ from: at, to: at, text: text.replaceAll('\n', end) });
  if (bodyLine === 0) return insert(bomOf(source).length, `---\nmetadata:\n  type: ${value}\n---\n\n`);
  const close = lines.slice(0, bodyLine + 1).findIndex((line, at) => at >= bodyLine - 1 && line.startsWith('---'));
  const at = lines.slice(0, close).findIndex((line) => /^metadata:/.test(line));
  if (at < 0) return insert(offsets[close] ?? 0, `metadata:\n  type: ${value}\n`);
  return /^metadata:\s*(?:#|$)/.test(lines[at] ?? '')
    ? insert(offsets[at + 1] ?? 0, `${indentOf(lines[at + 1]) || '  '}type: ${value}\n`)
    : insert(offsets[close] ?? 0, `type: ${value}\n`);
}

/** The splices that give a topic's field a value, also in frontmatter that isn't valid YAML. Only a type is ever added. */
export function fieldSplices(source: string, key: 'name' | 'type', value: string): Splice[] {
  const { bodyLine } = readFrontmatter(source);
  const isUnended = bodyLine > 0 && !linesOf(withoutBom(source))[bodyLine - 1]?.startsWith('---');
  const own = bodyLine > 0 ? valuesOf(source, bodyLine + Number(isUnended), key, asYaml(value)) : [];
  return own.length > 0 || key === 'name' ? own : [newType(source, bodyLine + Number(isUnended), asYaml(value))];
}

export const withField = (source: string, key: 'name' | 'type', value: string): string =>
  splice(source, fieldSplices(source, key, value));
