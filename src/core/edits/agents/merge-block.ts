// Adding the items, rows and sentences that a block has in one instruction file, and lacks in the other.
import { withLf, type Splice } from '../../base/text';
import { LIST_MARKER } from '../../markdown/outline';
import { indexOfSpanEndingAfter } from '../../markdown/spans';
import type { MarkdownNode, Statement, StatementTree } from '../../model/statements';
import { isContent, statementsIn, type InstructionComparison } from '../comparing/compare';

/** The two files, and the statement of `theirs` that stands for one of `ours`. */
export interface Merge extends Pick<InstructionComparison, 'ours' | 'theirs'> {
  readonly partnerOf: (statement: Statement) => Statement | undefined;
}

export const insertion = (at: number, text: string): Splice => ({ from: at, to: at, text });

export const partnersIn = ({ partnerOf }: Merge, node: MarkdownNode): Statement[] =>
  statementsIn(node)
    .filter(isContent)
    .flatMap((one) => partnerOf(one) ?? []);

/** What stands before an offset on its line. */
export function lineBefore({ source }: StatementTree, offset: number): string {
  return source.slice(source.lastIndexOf('\n', offset - 1) + 1, offset).replace('\uFEFF', '');
}

/** The indent and the marks of quotes with which another line continues the one at an offset. */
const marginAt = (tree: StatementTree, offset: number): string => lineBefore(tree, offset).replace(/[^\s>]/g, ' ');

/** The innermost block of a kind that holds a statement. */
function nodeAround(nodes: readonly MarkdownNode[], statement: Statement, kind: string): MarkdownNode | undefined {
  const node = nodes[indexOfSpanEndingAfter(nodes, statement.from)];
  if (!node || node.from > statement.from) return undefined;
  const inner = nodeAround(node.children, statement, kind);
  return inner ?? (node.kind === kind ? node : undefined);
}

/** An item or a row as it must be written to stand beside one of `theirs`, without the margin of its first line. */
function writtenLike({ ours, theirs }: Merge, node: MarkdownNode, other: MarkdownNode): string {
  const markerOf = ({ source }: StatementTree, { from, to }: MarkdownNode): string =>
    LIST_MARKER.exec(source.slice(from, to))?.[0] ?? '';
  const [oldMarker, marker] = [markerOf(ours, node), markerOf(theirs, other)];
  const oldMargin = marginAt(ours, node.from) + ' '.repeat(oldMarker.length);
  const margin = marginAt(theirs, other.from) + ' '.repeat(marker.length);
  const lines = withLf(ours.source.slice(node.from + oldMarker.length, node.to)).split('\n');
  const moved = lines.map((line, at) =>
    at > 0 && line.startsWith(oldMargin) ? margin + line.slice(oldMargin.length) : line,
  );
  return marker + moved.join('\n');
}

/** Gives each of some siblings that `theirs` lacks with the nearest one that it has: before it, or else after it. */
function besideSiblings<T, Other>(siblings: readonly T[], otherOf: (one: T) => Other | undefined) {
  const others = siblings.map(otherOf);
  const first = others.find((other) => other !== undefined);
  let previous: Other | undefined;
  return siblings.flatMap((one, at) => {
    previous = others[at] ?? previous;
    const other = previous ?? first;
    return others[at] || !other ? [] : [{ one, other, isAfter: previous !== undefined }];
  });
}

/** Adds the sentences of a paragraph, or the lines of some code, beside those that both files have. */
function statementSplices(merge: Merge, node: MarkdownNode): Splice[] {
  const { ours, theirs, partnerOf } = merge;
  return besideSiblings(node.statements, partnerOf).flatMap(({ one, other, isAfter }) => {
    if (other.kind !== one.kind) return [];
    const text = withLf(ours.source.slice(one.from, one.to));
    if (node.kind !== 'paragraph') {
      const line = lineBefore(ours, one.from) + text;
      const start = other.from - lineBefore(theirs, other.from).length;
      return isAfter ? insertion(other.to, `\n${line}`) : insertion(start, `${line}\n`);
    }
    const margin = marginAt(theirs, nodeAround(theirs.nodes, other, 'paragraph')?.from ?? other.from);
    const startsLine = one.from !== node.from && !/[^\s>]/.test(lineBefore(ours, one.from));
    const endsLine = /[\r\n]/.test(ours.source.charAt(one.to));
    const gap = (isAfter ? startsLine : endsLine) ? `\n${margin}` : ' ';
    return isAfter ? insertion(other.to, gap + text) : insertion(other.from, text + gap);
  });
}

const depthOf = ({ parents }: Statement): number => parents.filter(({ kind }) => kind === 'item').length;

/** Adds the items of a list, or the rows of a table, beside those that both files have. */
function childSplices(merge: Merge, { children }: MarkdownNode): Splice[] {
  const { theirs, partnerOf } = merge;
  function otherOf(child: MarkdownNode): MarkdownNode | undefined {
    const own = child.kind === 'row' ? child.statements : (child.children[0]?.statements ?? []);
    // Beside an item of another depth, ours would come to stand under something else.
    const partner = own.map(partnerOf).find((other) => other && depthOf(other) === depthOf(own[0] ?? other));
    return partner && nodeAround(theirs.nodes, partner, child.kind);
  }
  const added = besideSiblings(children, otherOf).flatMap(({ one, other, isAfter }) => {
    if (partnersIn(merge, one).length > 0) return [];
    const [text, gap] = [writtenLike(merge, one, other), `\n${marginAt(theirs, other.from)}`];
    return isAfter ? insertion(other.to, gap + text) : insertion(other.from, text + gap);
  });
  // What ends an item comes before the item that follows it.
  return [...children.flatMap((child) => splicesWithin(merge, child)), ...added];
}

/** Adds the lists and the code that only our version of an item has, at the end of theirs. */
function itemSplices(merge: Merge, { children }: MarkdownNode): Splice[] {
  const { ours, theirs, partnerOf } = merge;
  const [partner] = (children[0]?.statements ?? []).flatMap((one) => partnerOf(one) ?? []);
  const other = partner && nodeAround(theirs.nodes, partner, 'item');
  return children.flatMap((child) => {
    if (partnersIn(merge, child).length > 0) return splicesWithin(merge, child);
    if (!other || child.kind === 'comment') return [];
    const oldMargin = marginAt(ours, child.from);
    const margin = marginAt(theirs, other.children[0]?.from ?? other.from);
    const text = withLf(ours.source.slice(child.from, child.to)).replaceAll(`\n${oldMargin}`, `\n${margin}`);
    return insertion(other.to, `${child.kind === 'list' ? '' : '\n'}\n${margin}${text}`);
  });
}

/** Adds what is missing of a block that `theirs` has in part. */
export function splicesWithin(merge: Merge, node: MarkdownNode): Splice[] {
  if (partnersIn(merge, node).length === 0) return [];
  if (node.kind === 'list' || node.kind === 'table') return childSplices(merge, node);
  if (node.kind === 'item') return itemSplices(merge, node);
  return [...statementSplices(merge, node), ...node.children.flatMap((child) => splicesWithin(merge, child))];
}
