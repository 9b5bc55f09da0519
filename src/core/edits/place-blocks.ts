// Putting blocks at another place of a file, so that lists and tables stay whole and numbered.
import { applySplices, lineEndOf, lineOffsets, type Span, type Splice } from '../base/text';
import { allBlocks, type Block } from '../markdown/blocks';
import { LIST_MARKER, outlineOf, textOfLines, type Outline } from '../markdown/outline';
import { LIST_ITEM_NUMBER, listItemNumber, numberedLists, renumberItemsFrom } from '../model/numbers';
import { withoutStatements } from '../model/removal';
import { parseStatementTree, type MarkdownNode } from '../model/statements';
import { blockInsertionSplice, lineAfterContent, nearestInsertionLine } from './index-lines';

/** Renumbers from 1 the numbered items that a text starts with, since they were taken out of a longer list. */
export function renumberFromOne(text: string): string {
  const [list] = LIST_ITEM_NUMBER.test(text) ? parseStatementTree(text, 0).nodes : [];
  return list ? applySplices(text, renumberItemsFrom(1, text, list.children)) : text;
}

/** A line that starts with a number from `2. ` to `9. `. */
const ITEM_NUMBERED_ABOVE_ONE = /^[ \t]*[2-9][.)] /m;

/**
 * Renumbers the list in `text` that has gained `added`. A list that gives every item the same number is left alone.
 * Where `added` is a list of its own, it keeps its numbers unless it `isMoved`.
 */
export function renumberListAfterInsert(
  text: string,
  added: string,
  old: Pick<Outline, 'source'>,
  isMoved = false,
): string {
  const [first = ''] = added.trimStart().split('\n', 1);
  if (!LIST_ITEM_NUMBER.test(first)) return text;
  const isAdded = ({ from, to }: MarkdownNode): boolean =>
    text.slice(from, to).replace(LIST_MARKER, '').startsWith(first.replace(LIST_MARKER, ''));
  const items = numberedLists(parseStatementTree(text, outlineOf(text).bodyLine)).find((own) => own.some(isAdded));
  if (!items) return text;
  const others = items.length - added.split('\n').filter((line) => LIST_ITEM_NUMBER.test(line)).length;
  const numbersAlike = others !== 1 && !ITEM_NUMBERED_ABOVE_ONE.test(old.source);
  if (numbersAlike) return text;
  const start = isMoved && others <= 0 ? 1 : Math.min(...items.map((item) => Number(listItemNumber(text, item))));
  return applySplices(text, renumberItemsFrom(start, text, items));
}

/** Puts lines before a line as they are, where a blank line would end the table or the nested list. */
export function rawLineInsertionSplice({ source }: Outline, line: number, text: string): Splice {
  const at = lineOffsets(source)[line] ?? source.length;
  const isUnended = line > 0 && !/[\r\n]/.test(source[at - 1] ?? '');
  return { from: at, to: at, text: (isUnended ? `\n${text}` : `${text}\n`).replaceAll('\n', lineEndOf(source)) };
}

/** The item or the table whose children a block is among. */
export const parentItemOrTable = ({ blocks }: Outline, block: Block): Block | undefined =>
  allBlocks(blocks).find(
    ({ kind, children }) => kind !== 'section' && children.some(({ start }) => start === block.start),
  );

/**
 * Puts blocks where another stands: after it if they come from above, and otherwise before it. They only join a nested
 * list or a table that they are part of already. Elsewhere they go beside it, as `text`.
 */
export function insertionAtBlock(outline: Outline, target: Block, moving: readonly Block[], text: string): Splice {
  const holder = parentItemOrTable(outline, target);
  const areSiblings =
    moving.length > 0 && moving.every((block) => parentItemOrTable(outline, block)?.start === holder?.start);
  if (holder && !areSiblings) return insertionAtBlock(outline, holder, moving, text);
  const line = (moving[0]?.start ?? Infinity) < target.start ? target.end : target.start;
  if (holder) {
    return rawLineInsertionSplice(outline, line, moving.map((block) => textOfLines(outline, block)).join('\n'));
  }
  return blockInsertionSplice(
    outline,
    Math.min(nearestInsertionLine(outline, line, text), lineAfterContent(outline)),
    text,
  );
}

/** A file with text `added` at one place, and without the statements at `removed` and the parts that `cuts` take. */
export function moveWithinFile(
  outline: Outline,
  added: Splice,
  removed: readonly Span[],
  cuts: readonly Splice[] = [],
): string {
  const shifted = <T extends Span>(span: T): T =>
    span.from >= added.from ? { ...span, from: span.from + added.text.length, to: span.to + added.text.length } : span;
  const both = parseStatementTree(applySplices(outline.source, [added]), outline.bodyLine);
  return renumberListAfterInsert(
    withoutStatements(both, removed.map(shifted), cuts.map(shifted)),
    added.text.trimEnd().replaceAll('\r', ''),
    outline,
    true,
  );
}
