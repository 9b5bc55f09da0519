// Edits to a JSON file that leave all its other bytes alone. jsonc-parser's own would lay out the neighbours anew.
import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import { bomOf, isBlank, lineEndOf, splice, withoutBom, type Splice } from './text';

export type JsonPath = readonly (string | number)[];

const endOf = ({ offset, length }: Node): number => offset + length;

function removal(node: Node): Splice {
  const member = node.parent?.type === 'property' ? node.parent : node;
  const { parent = member } = member;
  const at = parent.children?.indexOf(member) ?? 0;
  const [before, next] = [parent.children?.[at - 1], parent.children?.[at + 1]];
  if (next) return { from: member.offset, to: next.offset, text: '' };
  return { from: before ? endOf(before) : parent.offset + 1, to: before ? endOf(member) : endOf(parent) - 1, text: '' };
}

/** A new last member of an object or an array, laid out as the others are. */
function addition(text: string, parent: Node, key: string | number, value: unknown): Splice {
  const last = parent.children?.at(-1);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  const name = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
  const isInline = last && !text.slice(parent.offset, last.offset).includes('\n');
  if (isInline) return { from: endOf(last), to: endOf(last), text: `, ${name}${JSON.stringify(value)}` };
  const indent = last ? indentAt(last.offset) : indentAt(parent.offset) + step;
  const member = `\n${name}${JSON.stringify(value, null, step)}`.replaceAll('\n', lineEndOf(text) + indent);
  return last
    ? { from: endOf(last), to: endOf(last), text: `,${member}` }
    : { from: parent.offset + 1, to: endOf(parent) - 1, text: member + lineEndOf(text) + indentAt(parent.offset) };
}

/** JSON with a value set, or with `undefined` removed. An index that an array lacks adds to its end. */
export function withValue(source: string, path: JsonPath, value: unknown): string {
  const text = isBlank(withoutBom(source)) ? '{}\n' : withoutBom(source);
  const root = parseTree(text);
  const nodeAt = (depth: number): Node | undefined => root && findNodeAtLocation(root, path.slice(0, depth));
  const own = nodeAt(path.length);
  if (own) {
    const replacement = { from: own.offset, to: endOf(own), text: JSON.stringify(value) };
    return bomOf(source) + splice(text, [value === undefined ? removal(own) : replacement]);
  }
  const depth = path.findLastIndex((_, at) => nodeAt(at));
  const parent = nodeAt(depth);
  if (value === undefined || !parent) return source;
  const nested = path
    .slice(depth + 1)
    .reduceRight((inner: unknown, key) => (typeof key === 'string' ? { [key]: inner } : [inner]), value);
  return bomOf(source) + splice(text, [addition(text, parent, path[depth] ?? 0, nested)]);
}

function nodeIn(source: string, path: JsonPath): Node | undefined {
  // A space in place of the BOM keeps the offsets.
  const root = parseTree(' '.repeat(bomOf(source).length) + withoutBom(source));
  return root && findNodeAtLocation(root, [...path]);
}

/** A value as it is written. */
export function textAt(source: string, path: JsonPath): string | undefined {
  const node = nodeIn(source, path);
  return node && source.slice(node.offset, endOf(node));
}

/** JSON with a value that it has written another way. */
export function withTextAt(source: string, path: JsonPath, text: string): string {
  const node = nodeIn(source, path);
  return node ? splice(source, [{ from: node.offset, to: endOf(node), text }]) : source;
}
