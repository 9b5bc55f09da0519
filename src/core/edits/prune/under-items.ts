// A nested item that is pruned returns under the item that held it.
import { quickHash, withLf } from '../../base/text';
import { allBlocks, type Block } from '../../markdown/blocks';
import { dedented, LIST_MARKER, ownText, type Outline } from '../../markdown/outline';
import type { Origin } from '../../model/archived-entries';
import { isLeadIn } from '../../model/statements';
import { oneLine } from '../index-lines';

const wordsOf = (outline: Outline, item: Block): string => oneLine(ownText(outline, item).replace(LIST_MARKER, ''));

/** The sections and items that a line stands under, the outermost first. */
export function blocksAround(blocks: readonly Block[], line: number): Block[] {
  const block = blocks.find(({ ownEnd, end }) => ownEnd <= line && line < end);
  return block ? [block, ...blocksAround(block.children, line)] : [];
}

/** The items that a line is nested in. One that only leads up to others goes with the last, so its text is kept. */
export function itemsAround(outline: Outline, line: number): Origin['items'] {
  const items = blocksAround(outline.blocks, line)
    .filter(({ kind }) => kind === 'item')
    .map((item) => ({
      hash: quickHash(wordsOf(outline, item)),
      leadIn: isLeadIn(wordsOf(outline, item)) ? dedented(withLf(ownText(outline, item))) : undefined,
    }));
  return items.length > 0 ? items : undefined;
}

/** Text as it stands under an item, of which `first` is the first line and `child` that of an item under it. */
export function indentedUnder(first: string, text: string, child?: string): string {
  const indent = child === undefined ? LIST_MARKER.exec(first)?.[0].replace(/\S/g, ' ') : /^[ \t]*/.exec(child)?.[0];
  return text.replace(/^(?=.)/gm, indent ?? '');
}

/** The innermost item among some blocks that still holds an entry's place, and its text with the lead-ins that have gone. */
export function itemFor(
  outline: Outline,
  within: readonly Block[],
  { items = [], line = 1 }: Origin,
  text: string,
): { item: Block | undefined; text: string } {
  const present = allBlocks(within)
    .filter(({ kind }) => kind === 'item')
    .sort((a, b) => Math.abs(a.start - line + 1) - Math.abs(b.start - line + 1));
  let whole = text;
  for (const { hash, leadIn } of items.toReversed()) {
    const item = present.find((one) => quickHash(wordsOf(outline, one)) === hash);
    if (item) return { item, text: whole };
    if (leadIn !== undefined) whole = `${leadIn}\n${indentedUnder(leadIn, whole)}`;
  }
  return { item: undefined, text: whole };
}
