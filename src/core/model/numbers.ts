// The numbers of a file's numbered lists.
import type { Splice } from '../base/text';
import type { MarkdownNode, StatementTree } from './statements';

/** A numbered item's digits, before its full stop or bracket. */
export const LIST_ITEM_NUMBER = /^\d{1,9}(?=[.)] )/;

export const listItemNumber = (text: string, { from }: MarkdownNode): string =>
  LIST_ITEM_NUMBER.exec(text.slice(from, from + 12))?.[0] ?? '';

const listsIn = (nodes: readonly MarkdownNode[]): MarkdownNode[] =>
  nodes.flatMap((node) => [...(node.kind === 'list' ? [node] : []), ...listsIn(node.children)]);

/** The items of each numbered list, at any depth. */
export const numberedLists = ({ source, nodes }: StatementTree): (readonly MarkdownNode[])[] =>
  listsIn(nodes)
    .map(({ children }) => children)
    .filter(([first]) => first && listItemNumber(source, first));

export const renumberItemsFrom = (start: number, text: string, items: readonly MarkdownNode[]): Splice[] =>
  items.map((item, at) => ({
    from: item.from,
    to: item.from + listItemNumber(text, item).length,
    text: String(start + at),
  }));

/** The splices that make every numbered list count upwards from its first item. */
export const listRenumberingSplices = (file: StatementTree): Splice[] =>
  numberedLists(file)
    .flatMap((items) =>
      renumberItemsFrom(parseInt(file.source.slice(items[0]?.from, items[0]?.to)), file.source, items),
    )
    .filter(({ from, to, text }) => file.source.slice(from, to) !== text);
