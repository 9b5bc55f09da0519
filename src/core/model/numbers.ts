// The numbers of a file's numbered lists.
import type { Splice } from '../base/text';
import type { Node, Structure } from './statements';

/** A numbered item's digits, before its full stop or bracket. */
export const NUMBER = /^\d{1,9}(?=[.)] )/;

export const digitsAt = (text: string, { from }: Node): string => NUMBER.exec(text.slice(from, from + 12))?.[0] ?? '';

const listsIn = (nodes: readonly Node[]): Node[] =>
  nodes.flatMap((node) => [...(node.kind === 'list' ? [node] : []), ...listsIn(node.children)]);

/** The items of each numbered list, at any depth. */
export const numberedLists = ({ source, nodes }: Structure): (readonly Node[])[] =>
  listsIn(nodes)
    .map(({ children }) => children)
    .filter(([first]) => first && digitsAt(source, first));

export const numbersFrom = (start: number, text: string, items: readonly Node[]): Splice[] =>
  items.map((item, at) => ({ from: item.from, to: item.from + digitsAt(text, item).length, text: String(start + at) }));

/** The splices that make every numbered list count upwards from its first item. */
export const countingFixes = (file: Structure): Splice[] =>
  numberedLists(file)
    .flatMap((items) => numbersFrom(parseInt(file.source.slice(items[0]?.from, items[0]?.to)), file.source, items))
    .filter(({ from, to, text }) => file.source.slice(from, to) !== text);
