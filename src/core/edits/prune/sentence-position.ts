// A sentence that is pruned from a paragraph returns to that paragraph, which is known by hashes of its other sentences.
import { lineEndOf, quickHash, withLf, type Span, type Splice } from '../../base/text';
import { isSpanCovered } from '../../markdown/spans';
import type { ArchiveOrigin } from '../../model/archived-entries';
import { labelCoversNextSentence, startsWithLabel } from '../../model/removal';
import type { MarkdownNode, Statement, StatementTree } from '../../model/statements';
import { wholeLinesAround } from '../excerpt';

/** How many sentences on each side are recorded. Some of them may be pruned too. */
const NEIGHBOURS = 8;

type Sentences = NonNullable<ArchiveOrigin['sentences']>;

const hashOfSentence = (source: string, { labelEnd, to }: Statement): number =>
  quickHash(source.slice(labelEnd, to).replace(/\s+/g, ' '));

/** The blocks that hold a span, the outermost first. */
function nodesAround(nodes: readonly MarkdownNode[], span: Span): MarkdownNode[] {
  const node = nodes.find(({ from, to }) => from <= span.from && span.to <= to);
  return node ? [node, ...nodesAround(node.children, span)] : [];
}

/**
 * The span that the archive keeps for some picked sentences, with any label, list marker or quote marker that goes with
 * them. `sentences` says where in their paragraph they stood. It is missing if they start a paragraph that goes whole,
 * with the other `picks`.
 */
export function sentencesToArchive(
  { source, nodes }: StatementTree,
  span: Span,
  picks: readonly Span[],
): { span: Span; sentences?: Sentences } {
  const [paragraph, holder] = nodesAround(nodes, span).reverse();
  const all = paragraph?.kind === 'paragraph' ? paragraph.statements : [];
  const picked = all.filter(({ labelEnd, to }) => span.from <= labelEnd && to <= span.to);
  const first = picked[0];
  const last = picked.at(-1);
  if (!first || !last) return { span };

  const before = all.slice(0, all.indexOf(first)).reverse();
  const after = all.slice(all.indexOf(last) + 1);
  const [previous] = before;
  const [next] = after;
  const isPicked = ({ labelEnd, to }: Statement): boolean => isSpanCovered({ from: labelEnd, to }, picks);
  if (!previous && after.every(isPicked)) {
    const startsHolder = holder?.children[0] === paragraph;
    return { span: { from: startsHolder ? wholeLinesAround(source, first).from : first.from, to: last.to } };
  }
  const nextKept = after.find((one) => !isPicked(one) || startsWithLabel(one));
  const lastGone = nextKept && all[all.indexOf(nextKept) - 1];
  const followsLabel =
    span.from > first.from && !!nextKept && !!lastGone && labelCoversNextSentence(source, first, lastGone, nextKept);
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

const paragraphsIn = (nodes: readonly MarkdownNode[]): MarkdownNode[] =>
  nodes.flatMap((node) => (node.kind === 'paragraph' ? node : paragraphsIn(node.children)));

/** Puts text back beside the nearest sentence that it stood with. Gives nothing if none of those is left. */
export function sentenceRestoreSplice(
  { source, nodes }: StatementTree,
  { sentences, line = 1 }: ArchiveOrigin,
  text: string,
): Splice | undefined {
  if (!sentences) return undefined;
  const { before, after, spaceBefore = ' ', spaceAfter = ' ', followsLabel } = sentences;
  const nearest = (paragraph: MarkdownNode, hashes: readonly number[]): Statement | undefined =>
    hashes.flatMap((hash) => paragraph.statements.find((one) => hashOfSentence(source, one) === hash) ?? [])[0];
  const paragraph = paragraphsIn(nodes)
    .toSorted((a, b) => Math.abs(a.start - line + 1) - Math.abs(b.start - line + 1))
    .find((one) => nearest(one, [...before, ...after]));
  if (!paragraph) return undefined;

  const { statements } = paragraph;
  const previous = nearest(paragraph, before);
  const next = previous ? statements[statements.indexOf(previous) + 1] : nearest(paragraph, after);
  const put = (from: number, to: number, added: string): Splice => ({
    from,
    to,
    text: withLf(added).replaceAll('\n', lineEndOf(source)),
  });
  if (!next) return previous && put(previous.to, previous.to, spaceBefore + text);
  if (followsLabel && startsWithLabel(next)) return put(next.labelEnd, next.labelEnd, text + spaceAfter);

  const spaceAtStart = startsWithLabel(next) ? '\n' : ' ';
  const spaceNow = previous ? source.slice(previous.to, next.from) : spaceAtStart;
  const ended = text + (hashOfSentence(source, next) === after[0] ? spaceAfter : spaceNow);
  return previous ? put(previous.to, next.from, spaceBefore + ended) : put(next.from, next.from, ended);
}
