// Where a silencing comment is written. Claude Code strips one that has a line to itself outside any list or quote.
import { lineEndOf, lineOffsets, type Splice } from '../../base/text';
import { linesWithLf, unclosedBlock } from '../../markdown/blocks';
import { readFrontmatter } from '../../markdown/frontmatter';
import { blocksWithin, ownEndOf } from '../../model/silences';
import { parseStatementTree, type MarkdownNode } from '../../model/statements';

/** A place for a comment, with what is written on each side of it. */
export interface CommentPlace extends Omit<Splice, 'text'> {
  readonly before: string;
  readonly after: string;
}

/** The end of a line that must stay its end: a row's last `|`, or the backslash of a hard break. */
const LAST_MARK = { row: /(?<!\\)\|$/, other: /\\$/ };

/** A top-level key of frontmatter. */
const FIELD_START = /^[\w"']/;

/** A list item that has the number 1. */
const NUMBERED_ONE = /^\s*1[.)]/;

/**
 * Gives the places for a comment in one file. `isStripped` says that Claude Code strips the file's comments, which is
 * worth a line between two items of a list.
 */
export function commentPlacesIn(source: string, isStripped: boolean) {
  const { bodyLine } = readFrontmatter(source);
  const { nodes } = parseStatementTree(source, bodyLine);
  const blocks = blocksWithin(nodes);
  const lines = linesWithLf(source);
  const offsets = lineOffsets(source);
  const lineEnd = lineEndOf(source);

  function above(line: number, before = ''): CommentPlace {
    const from = offsets[line] ?? source.length;
    return { from, to: from, before, after: lineEnd };
  }

  function atEnd(line: number, isRow: boolean): CommentPlace {
    const text = (lines[line] ?? '').trimEnd().replace(isRow ? LAST_MARK.row : LAST_MARK.other, '');
    const from = (offsets[line] ?? 0) + text.trimEnd().length;
    return { from, to: from, before: ' ', after: '' };
  }

  /** A list starts again after a comment, so one whose items are all numbered 1 would count from 1 again. */
  function canStandAbove(top: MarkdownNode, block: MarkdownNode): boolean {
    if (block.kind === 'table') return false;
    if (block.start === top.start) return true;
    return isStripped && !NUMBERED_ONE.test(lines[block.start] ?? '');
  }

  /** Where a comment covers this line. */
  function forLine(line: number): CommentPlace {
    if (line < bodyLine) {
      const field = lines.slice(0, line + 1).findLastIndex((text) => FIELD_START.test(text));
      return above(field, '# ');
    }
    const holdsLine = ({ start, end }: MarkdownNode): boolean => start <= line && line < end;
    const top = nodes.find(holdsLine);
    const outer = top?.kind === 'list' ? top.children.find(holdsLine) : top;
    if (!top || !outer) return above(line);
    if (line < ownEndOf(outer) && canStandAbove(top, outer)) return above(outer.start);

    const inner = blocks.findLast(holdsLine) ?? outer;
    if (inner.kind !== 'code') return atEnd(line, inner.kind === 'row' || inner.kind === 'table');
    return above(inner.start, /^[ \t>]*/.exec(lines[inner.start] ?? '')?.[0]);
  }

  /** Where a comment for the whole file stands: at its end, above no line that it could be taken to be about. */
  function forFile(): CommentPlace {
    const unclosed = unclosedBlock(source, bodyLine);
    if (unclosed) return above(unclosed.start);
    return above(lines.length, lineEnd.repeat(lines.at(-1)?.endsWith('\n') ? 1 : 2));
  }

  return { bodyLine, forLine, forFile };
}
