// A sentence that is pruned from a paragraph returns to that paragraph, which is known by hashes of its other sentences.
import type { Span } from '../markdown/links';
import { sharesLabel } from '../model/removal';
import type { Node, Statement, Structure } from '../model/statements';
import { countBreaks, lineEndOf, numberOf, withLf, type Splice } from '../text';
import type { Origin } from './entries';

/** How many sentences on each side are recorded. Some of them may be pruned too. */
const NEIGHBOURS = 8;

type Sentences = NonNullable<Origin['sentences']>;

const hashOfSentence = (source: string, { labelEnd, to }: Statement): number =>
  numberOf(source.slice(labelEnd, to).replace(/\s+/g, ' '));

/** The blocks that hold a span, the outermost first. */
function nodesAround(nodes: readonly Node[], span: Span): Node[] {
  const node = nodes.find(({ from, to }) => from <= span.from && span.to <= to);
  return node ? [node, ...nodesAround(node.children, span)] : [];
}

/**
 * What the archive keeps of some picked sentences. They take along a label or a list marker that goes with them.
 * Where others of their paragraph stay, `sentences` says where among those they stood.
 */
export function pickedSentences({ source, nodes }: Structure, span: Span): { span: Span; sentences?: Sentences } {
  const [paragraph, holder] = nodesAround(nodes, span).reverse();
  const all = paragraph?.kind === 'paragraph' ? paragraph.statements : [];
  const picked = all.filter(({ labelEnd, to }) => span.from <= labelEnd && to <= span.to);
  const [first, last] = [picked[0], picked.at(-1)];
  if (!first || !last) return { span };

  const [before, after] = [all.slice(0, all.indexOf(first)).reverse(), all.slice(all.indexOf(last) + 1)];
  const [[previous], [next]] = [before, after];
  if (!previous && !next) {
    const isWholeItem = holder?.kind === 'item' && holder.children[0] === paragraph;
    const indent = isWholeItem ? /[ \t]{0,80}$/.exec(source.slice(Math.max(0, holder.from - 80), holder.from)) : null;
    return { span: { from: isWholeItem ? holder.from - (indent?.[0].length ?? 0) : first.from, to: last.to } };
  }
  const followsLabel = span.from > first.from && next !== undefined && sharesLabel(source, first, last, next);
  const hashes = (some: readonly Statement[]): number[] =>
    some.slice(0, NEIGHBOURS).map((one) => hashOfSentence(source, one));
  const sentences = {
    before: hashes(before),
    after: hashes(after),
    spaceBefore: previous && withLf(source.slice(previous.to, first.from)),
    spaceAfter: next && withLf(source.slice(last.to, next.from)),
    followsLabel,
  };
  return { span: { from: followsLabel ? first.labelEnd : first.from, to: last.to }, sentences };
}

const paragraphsIn = (nodes: readonly Node[]): Node[] =>
  nodes.flatMap((node) => (node.kind === 'paragraph' ? node : paragraphsIn(node.children)));

/** Puts text back beside the nearest sentence that it stood with. Gives nothing if none of those is left. */
export function amongSentences(
  { source, nodes }: Structure,
  { sentences, line = 1 }: Origin,
  text: string,
): Splice | undefined {
  if (!sentences) return undefined;
  const { before, after, spaceBefore = ' ', spaceAfter = ' ', followsLabel } = sentences;
  const nearest = (paragraph: Node, hashes: readonly number[]): Statement | undefined =>
    hashes.flatMap((hash) => paragraph.statements.find((one) => hashOfSentence(source, one) === hash) ?? [])[0];
  const paragraph = paragraphsIn(nodes)
    .toSorted((a, b) => Math.abs(a.start - line + 1) - Math.abs(b.start - line + 1))
    .find((one) => nearest(one, [...before, ...after]));
  if (!paragraph) return undefined;

  const [previous, next] = [nearest(paragraph, before), nearest(paragraph, after)];
  const insert = (at: number, added: string): Splice => ({
    from: at,
    to: at,
    text: added.replaceAll('\n', lineEndOf(source)),
  });
  if (next && followsLabel) return insert(next.labelEnd, text + spaceAfter);
  // Of the spaces on its two sides, pruning kept the one with a line break.
  const keptSpaceBefore = countBreaks(spaceBefore) > 0 && countBreaks(spaceAfter) === 0;
  if (next && (!previous || keptSpaceBefore)) return insert(next.from, text + spaceAfter);
  return previous && insert(previous.to, spaceBefore + text);
}
