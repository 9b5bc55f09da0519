// Which lines of a file its silencing comments cover.
import { isBlank, lineOffsets, linesOf, withoutBom, type LineRange, type Span } from '../base/text';
import { readFrontmatter } from '../markdown/frontmatter';
import { codeSpans } from '../markdown/links';
import { SILENCING_COMMENT, SILENCING_WORD, withSilencingBlanked } from '../markdown/silencing';
import { indexOfSpanEndingAfter, isSpanCovered, spanFinder } from '../markdown/spans';
import { parseStatementTree, type MarkdownNode, type StatementTree } from './statements';

/** One silencing comment. Its `start` and `end` are the lines that it stands on. */
export interface Silence extends Span, LineRange {
  /** As they are written, so perhaps misspelt. */
  readonly checks: readonly string[];
  /** Whether it stands on lines of its own, above what it covers. */
  readonly isAbove: boolean;
  readonly covers: LineRange;
}

/** These blocks and all those within them, in the order of the file. A list only counts by its items. */
export const blocksWithin = (nodes: readonly MarkdownNode[]): MarkdownNode[] =>
  nodes.flatMap((node) => [...(node.kind === 'list' ? [] : [node]), ...blocksWithin(node.children)]);

/** Where a block's own lines end. The items that are nested in an item speak for themselves. */
export function ownEndOf({ kind, start, end, children }: MarkdownNode): number {
  const nested = kind === 'item' ? children.find((child) => child.kind === 'list') : undefined;
  return nested ? Math.max(start + 1, nested.start) : end;
}

/** A line with nothing but the marks of quotes. */
const EMPTY_LINE = /^[\s>]*$/;

/** A line of frontmatter with nothing but the `#` of a YAML comment. */
const EMPTY_YAML_LINE = /^\s*(?:#\s*)?$/;

/** A line that goes on with the field above it. */
const WITHIN_FIELD = /^(?:\s|- )/;

const checksIn = (words: string): string[] => words.split(':', 1)[0]?.match(/[^\s,]+/g) ?? [];

/** The silencing comments of a file, in order. One inside code is only text. */
export function silencesIn(source: string): Silence[] {
  if (!source.includes(SILENCING_WORD)) return [];
  const { bodyLine } = readFrontmatter(source);
  const blocks = blocksWithin(parseStatementTree(source, bodyLine).nodes);
  const outermostAt = new Map(blocks.toReversed().map((block) => [block.start, block]));
  const lines = linesOf(withoutBom(withSilencingBlanked(source)));
  const lineSpans = lineOffsets(source).map((from, at, all) => ({ from, to: all[at + 1] ?? Infinity }));
  const isEmpty = (line: number): boolean => (line < bodyLine ? EMPTY_YAML_LINE : EMPTY_LINE).test(lines[line] ?? '');

  function codeIn({ kind, from, to, children }: MarkdownNode): Span[] {
    if (kind === 'code') return [{ from, to }];
    if (children.length > 0 || kind === 'comment') return [];
    return codeSpans(source.slice(from, to)).map((span) => ({ from: from + span.from, to: from + span.to }));
  }

  function linesFrom(start: number): LineRange {
    if (start < bodyLine) {
      let end = start + 1;
      while (end < bodyLine && WITHIN_FIELD.test(lines[end] ?? '')) end++;
      return { start, end };
    }
    const block = outermostAt.get(start);
    // A comment between the rows of a table turns those below it into one paragraph.
    const isRow = block?.kind === 'paragraph' && lines[start]?.trimStart().startsWith('|');
    return { start, end: block && !isRow ? ownEndOf(block) : start + 1 };
  }

  const codeAround = spanFinder(blocks.flatMap(codeIn));
  let next = 0;
  return [...source.matchAll(SILENCING_COMMENT)].flatMap(({ index: from, 0: comment, 1: words = '' }): Silence[] => {
    if (codeAround(from) || source[from - 1] === '\\') return [];
    const to = from + comment.length;
    const start = indexOfSpanEndingAfter(lineSpans, from);
    const end = indexOfSpanEndingAfter(lineSpans, to - 1) + 1;
    const own = { from, to, start, end, checks: checksIn(words) };
    if (!isEmpty(start) || !isEmpty(end - 1)) return [{ ...own, isAbove: false, covers: { start, end } }];
    next = Math.max(next, end);
    while (next < lines.length && isEmpty(next)) next++;
    return [{ ...own, isAbove: true, covers: isBlank(lines[next]) ? { start: next, end: next } : linesFrom(next) }];
  });
}

/** Its author needn't know whether git ever had a missing path, so either of these names silences both. */
const PATH_CHECKS = ['stale-path', 'unknown-path'];

/** A comment without names silences every check but `secret`. */
export function namesCheck({ checks }: Silence, check: string): boolean {
  if (checks.length === 0) return check !== 'secret';
  return (PATH_CHECKS.includes(check) ? PATH_CHECKS : [check]).some((name) => checks.includes(name));
}

/** A comment also covers itself, since its reason may look like a secret. */
export const coversLine = ({ start, covers }: Silence, line: number): boolean => start <= line && line < covers.end;

/**
 * A file's blocks as if it had no silencing comments but the `picked` ones. So a comment neither keeps an emptied
 * heading, nor makes two lists of one.
 */
export function ignoringSilences(tree: StatementTree, picked: readonly Span[]): StatementTree {
  const { source } = tree;
  if (!source.includes(SILENCING_WORD)) return tree;
  const isNumbered = ({ from }: MarkdownNode): boolean => /\d/.test(source.charAt(from));
  const nodes: MarkdownNode[] = [];
  let isAfterComment = false;
  for (const node of tree.nodes) {
    const last = nodes.at(-1);
    const isComment = node.kind === 'comment' && source.slice(node.from, node.to).includes(SILENCING_WORD);
    if (isAfterComment && last?.kind === 'list' && node.kind === 'list' && isNumbered(last) === isNumbered(node)) {
      nodes[nodes.length - 1] = { ...last, end: node.end, to: node.to, children: [...last.children, ...node.children] };
    } else if (!isComment || isSpanCovered(node, picked)) nodes.push(node);
    isAfterComment = isComment;
  }
  return { ...tree, nodes };
}
