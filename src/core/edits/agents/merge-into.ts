// Adding to one instruction file what only another has, each block at its place.
import { applySplices, lineEndOf, lineOffsets, withLf, type Splice } from '../../base/text';
import { indexOfSpanEndingAfter } from '../../markdown/spans';
import { listRenumberingSplices } from '../../model/numbers';
import type { MarkdownNode, Statement, StatementTree } from '../../model/statements';
import { closeOpenBlock } from '../promoted-text';
import {
  allNodes,
  parseInstructions,
  statementsIn,
  titleNodeOf,
  type InstructionComparison,
} from '../comparing/compare';
import { insertion, lineBefore, partnersIn, splicesWithin, type Merge } from './merge-block';
import { introducesNext, isNumberedList } from './own-lines';

/** Where the blocks end that follow the one at an index, up to a heading of `level` or higher. */
function lastIndexUnder({ nodes }: StatementTree, index: number, level: number): number {
  let last = index;
  while (last + 1 < nodes.length && (nodes[last + 1]?.level || Infinity) > level) last++;
  return last;
}

const ANY_LEVEL = 6;

/** The index of the heading of `theirs` that stands for ours: the same one, or the one above the same text. */
function otherHeadingIndex(merge: Merge, index: number): number | undefined {
  const { ours, theirs, partnerOf } = merge;
  const [heading, ...content] = ours.nodes.slice(index, lastIndexUnder(ours, index, ANY_LEVEL) + 1);
  const same = heading?.statements[0] && partnerOf(heading.statements[0]);
  if (same?.kind === 'heading') return indexOfSpanEndingAfter(theirs.nodes, same.from);
  const partners = content.flatMap((node) => partnersIn(merge, node));
  const isMostlyShared = partners.length * 2 >= content.flatMap(statementsIn).length;
  const above = isMostlyShared ? partners[0]?.parents.findLast(({ kind }) => kind === 'heading') : undefined;
  return above?.spans[0] && indexOfSpanEndingAfter(theirs.nodes, above.spans[0].from);
}

/** Adds each top-level block after the one that it follows in `ours`, under its headings where `theirs` lacks those. */
function blockSplices(merge: Merge): Splice[] {
  const { ours, theirs } = merge;
  const title = titleNodeOf(ours);
  const theirTitle = titleNodeOf(theirs);
  const splices: Splice[] = [];
  /** The index of their block after which the next one goes, and that of the last one of their section. */
  let place = -1;
  let sectionEnd = -1;
  let unwritten: MarkdownNode[] = [];
  // Where the files share no text, theirs comes first.
  const sharesText = ours.nodes.some((node) => partnersIn(merge, node).length > 0);

  function enterSection(heading: number): void {
    sectionEnd = lastIndexUnder(theirs, heading, ANY_LEVEL);
    place = sharesText ? heading : sectionEnd;
    unwritten = [];
  }

  function add(node: MarkdownNode): void {
    if (place < sectionEnd && introducesNext(theirs, theirs.nodes[place])) place++;
    const texts = [...unwritten, node].map(({ from, to }) => lineBefore(ours, from) + ours.source.slice(from, to));
    const text = texts.map((one) => closeOpenBlock(withLf(one))).join('\n\n');
    const after = theirs.nodes[place];
    const start = lineOffsets(theirs.source)[theirs.bodyLine] ?? 0;
    splices.push(after ? insertion(after.to, `\n\n${text}`) : insertion(start, `${text}\n\n`));
    unwritten = [];
  }

  enterSection(theirTitle ? theirs.nodes.indexOf(theirTitle) : -1);
  for (const [index, node] of ours.nodes.entries()) {
    if (node === title || node.kind === 'comment' || node.kind === 'divider') continue;
    const other = node.kind === 'heading' ? otherHeadingIndex(merge, index) : undefined;
    const last = partnersIn(merge, node).at(-1);
    const next = ours.nodes[index + 1];
    // A new lead-in would change what their list means.
    const introducesTheirs = introducesNext(ours, node) && next !== undefined && partnersIn(merge, next).length > 0;
    if (other !== undefined) enterSection(other);
    else if (node.kind === 'heading') {
      place = sectionEnd =
        sharesText || node.level > 2 ? lastIndexUnder(theirs, place, node.level) : theirs.nodes.length - 1;
      unwritten = [...unwritten.filter(({ level }) => level < node.level), node];
    } else if (last) {
      splices.push(...splicesWithin(merge, node));
      const there = indexOfSpanEndingAfter(theirs.nodes, last.from);
      if (there > place && there <= sectionEnd) place = there;
    } else if (!introducesTheirs) add(node);
  }
  return splices;
}

/** Numbers anew the lists that have gained a step. One that gives every step the same number is left alone. */
function withStepsRenumbered(text: string, old: StatementTree): string {
  const tree = parseInstructions(text);
  const listsOf = (one: StatementTree): MarkdownNode[] =>
    allNodes(one.nodes).filter((node) => isNumberedList(one, node));
  const numbersOf = ({ source }: StatementTree, { children }: MarkdownNode): number[] =>
    children.map(({ from, to }) => parseInt(source.slice(from, to)));
  const oldLists = listsOf(old).map((list) => numbersOf(old, list));
  const oldNumbers = new Set(oldLists.map((numbers) => numbers.join()));
  const hasUncounted = oldLists.some(([first, second]) => first === second);
  const changed = listsOf(tree).filter((list) => {
    const numbers = numbersOf(tree, list);
    return !oldNumbers.has(numbers.join()) && (!hasUncounted || new Set(numbers).size > 1);
  });
  const starts = new Set(changed.flatMap(({ children }) => children.map(({ from }) => from)));
  return applySplices(
    text,
    listRenumberingSplices(tree).filter(({ from }) => starts.has(from)),
  );
}

/**
 * The text of `theirs` with the statements that only `ours` has. One that has no clear place there is left out, so the
 * caller compares again before it removes anything from `ours`.
 */
export function withMissingStatements({ ours, theirs, same, renamed }: InstructionComparison): string {
  const partnerOf = (one: Statement): Statement | undefined => same.get(one) ?? renamed.get(one);
  const lineEnd = lineEndOf(theirs.source || ours.source);
  const splices = blockSplices({ ours, theirs, partnerOf }).map((one) => ({
    ...one,
    text: one.text.replaceAll('\n', lineEnd),
  }));
  const text = applySplices(theirs.source, splices);
  return theirs.nodes.length > 0 ? withStepsRenumbered(text, theirs) : text.trimEnd() + lineEnd;
}
