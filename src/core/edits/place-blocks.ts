// Putting blocks at another place of a file, so that lists and tables stay whole and numbered.
import { lineEndOf, lineOffsets, splice, type Span, type Splice } from '../base/text';
import { allBlocks, type Block } from '../markdown/blocks';
import { LIST_MARKER, outlineOf, textOf, type Outline } from '../markdown/outline';
import { digitsAt, NUMBER, numberedLists, numbersFrom } from '../model/numbers';
import { withoutStatements } from '../model/removal';
import { structureOf, type Node } from '../model/statements';
import { endOf, fittingLine, insertion } from './index-lines';

/** Renumbers from 1 the numbered items that a text starts with, since they were taken out of a longer list. */
export function countedFromOne(text: string): string {
  const [list] = NUMBER.test(text) ? structureOf(text, 0).nodes : [];
  return list ? splice(text, numbersFrom(1, text, list.children)) : text;
}

/** A line that starts with a number from `2. ` to `9. `. */
const ITEM_NUMBERED_ABOVE_ONE = /^[ \t]*[2-9][.)] /m;

/**
 * Renumbers the list in `text` that has gained `added`. A list that gives every item the same number is left alone.
 * Where `added` is a list of its own, it keeps its numbers unless it `isMoved`.
 */
export function renumbered(text: string, added: string, old: Pick<Outline, 'source'>, isMoved = false): string {
  const [first = ''] = added.trimStart().split('\n', 1);
  if (!NUMBER.test(first)) return text;
  const isAdded = ({ from, to }: Node): boolean =>
    text.slice(from, to).replace(LIST_MARKER, '').startsWith(first.replace(LIST_MARKER, ''));
  const items = numberedLists(structureOf(text, outlineOf(text).bodyLine)).find((own) => own.some(isAdded));
  if (!items) return text;
  const others = items.length - added.split('\n').filter((line) => NUMBER.test(line)).length;
  const numbersAlike = others !== 1 && !ITEM_NUMBERED_ABOVE_ONE.test(old.source);
  if (numbersAlike) return text;
  const start = isMoved && others <= 0 ? 1 : Math.min(...items.map((item) => Number(digitsAt(text, item))));
  return splice(text, numbersFrom(start, text, items));
}

/** Puts lines before a line as they are, where a blank line would end the table or the nested list. */
export function lineInsertion({ source }: Outline, line: number, text: string): Splice {
  const at = lineOffsets(source)[line] ?? source.length;
  const isUnended = line > 0 && !/[\r\n]/.test(source[at - 1] ?? '');
  return { from: at, to: at, text: (isUnended ? `\n${text}` : `${text}\n`).replaceAll('\n', lineEndOf(source)) };
}

/** The item or the table whose children a block is among. */
export const holderOf = ({ blocks }: Outline, block: Block): Block | undefined =>
  allBlocks(blocks).find(
    ({ kind, children }) => kind !== 'section' && children.some(({ start }) => start === block.start),
  );

/**
 * Puts blocks where another stands: after it if they come from above, and otherwise before it. They only join a nested
 * list or a table that they are part of already. Elsewhere they go beside it, as `text`.
 */
export function insertionAt(outline: Outline, target: Block, moving: readonly Block[], text: string): Splice {
  const holder = holderOf(outline, target);
  const areSiblings = moving.length > 0 && moving.every((block) => holderOf(outline, block)?.start === holder?.start);
  if (holder && !areSiblings) return insertionAt(outline, holder, moving, text);
  const line = (moving[0]?.start ?? Infinity) < target.start ? target.end : target.start;
  if (holder) return lineInsertion(outline, line, moving.map((block) => textOf(outline, block)).join('\n'));
  return insertion(outline, Math.min(fittingLine(outline, line, text), endOf(outline)), text);
}

/** A file with text `added` at one place, and without the statements at `removed` and the parts that `cuts` take. */
export function movedWithin(
  outline: Outline,
  added: Splice,
  removed: readonly Span[],
  cuts: readonly Splice[] = [],
): string {
  const shifted = <T extends Span>(span: T): T =>
    span.from >= added.from ? { ...span, from: span.from + added.text.length, to: span.to + added.text.length } : span;
  const both = structureOf(splice(outline.source, [added]), outline.bodyLine);
  return renumbered(
    withoutStatements(both, removed.map(shifted), cuts.map(shifted)),
    added.text.trimEnd().replaceAll('\r', ''),
    outline,
    true,
  );
}
