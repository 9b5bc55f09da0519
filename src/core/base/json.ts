// Edits to a JSON file that leave all its other bytes alone. jsonc-parser's own would lay out the neighbours anew.
import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import { applySplices, bomOf, isBlank, lineEndOf, withoutBom, type Splice } from './text';

/** The keys and array indexes that lead to a value, such as `['permissions', 'allow', 0]`. */
export type JsonPath = readonly (string | number)[];

const endOf = ({ offset, length }: Node): number => offset + length;

/** The splice that removes a member of an object or an array, together with one comma beside it. */
function removalSplice(node: Node): Splice {
  const member = node.parent?.type === 'property' ? node.parent : node;
  const { parent = member } = member;
  const at = parent.children?.indexOf(member) ?? 0;
  const previous = parent.children?.[at - 1];
  const next = parent.children?.[at + 1];
  if (next) return { from: member.offset, to: next.offset, text: '' };
  if (previous) return { from: endOf(previous), to: endOf(member), text: '' };
  return { from: parent.offset + 1, to: endOf(parent) - 1, text: '' };
}

/** The indent before the first indented key, which is the file's unit of indentation. */
const FIRST_INDENT = /^[ \t]+(?=")/m;

/** The splice that adds a last member to an object or an array, laid out as the other members are. */
function additionSplice(text: string, parent: Node, key: string | number, value: unknown): Splice {
  const last = parent.children?.at(-1);
  const indentUnit = FIRST_INDENT.exec(text)?.[0] ?? '  ';
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  const name = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
  const isInline = last && !text.slice(parent.offset, last.offset).includes('\n');
  if (isInline) return { from: endOf(last), to: endOf(last), text: `, ${name}${JSON.stringify(value)}` };
  const indent = last ? indentAt(last.offset) : indentAt(parent.offset) + indentUnit;
  const member = `\n${name}${JSON.stringify(value, null, indentUnit)}`.replaceAll('\n', lineEndOf(text) + indent);
  if (last) return { from: endOf(last), to: endOf(last), text: `,${member}` };
  return { from: parent.offset + 1, to: endOf(parent) - 1, text: member + lineEndOf(text) + indentAt(parent.offset) };
}

/** Sets a value in JSON text, or removes it if `value` is `undefined`. An index that an array lacks adds to its end. */
export function setJsonValue(source: string, path: JsonPath, value: unknown): string {
  const text = isBlank(withoutBom(source)) ? '{}\n' : withoutBom(source);
  const root = parseTree(text);
  const nodeAt = (depth: number): Node | undefined => root && findNodeAtLocation(root, path.slice(0, depth));
  const existing = nodeAt(path.length);
  if (existing) {
    const replacement = { from: existing.offset, to: endOf(existing), text: JSON.stringify(value) };
    return bomOf(source) + applySplices(text, [value === undefined ? removalSplice(existing) : replacement]);
  }
  const depth = path.findLastIndex((_, at) => nodeAt(at));
  const parent = nodeAt(depth);
  if (value === undefined || !parent) return source;
  const nested = path
    .slice(depth + 1)
    .reduceRight((inner: unknown, key) => (typeof key === 'string' ? { [key]: inner } : [inner]), value);
  return bomOf(source) + applySplices(text, [additionSplice(text, parent, path[depth] ?? 0, nested)]);
}

function nodeIn(source: string, path: JsonPath): Node | undefined {
  // A space in place of the BOM keeps the offsets.
  const root = parseTree(' '.repeat(bomOf(source).length) + withoutBom(source));
  return root && findNodeAtLocation(root, [...path]);
}

/** The source text of a value, exactly as the file spells it. */
export function rawJsonAt(source: string, path: JsonPath): string | undefined {
  const node = nodeIn(source, path);
  return node && source.slice(node.offset, endOf(node));
}

/** Replaces the source text of a value. If there is no value at `path`, the JSON stays as it is. */
export function replaceRawJsonAt(source: string, path: JsonPath, text: string): string {
  const node = nodeIn(source, path);
  return node ? applySplices(source, [{ from: node.offset, to: endOf(node), text }]) : source;
}
