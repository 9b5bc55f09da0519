// Which parts of an instruction file are for one agent, and which are for all.
import type { Span } from '../../base/text';
import { importSpans } from '../../markdown/imports';
import { outlineOf, spanOfBlock } from '../../markdown/outline';
import { indexOfSpanEndingAfter, isSpanCovered, mergeOverlappingSpans } from '../../markdown/spans';
import { listItemNumber } from '../../model/numbers';
import { isLeadIn, type MarkdownNode, type Statement, type StatementTree } from '../../model/statements';
import { normalizedTextOf } from '../../plan/compare-text';
import { generatedRanges } from '../sections';
import { speaksOfClaude } from '../comparing/agent-names';
import { statementsIn, subjectTest, type InstructionComparison } from '../comparing/compare';

type StatementTest = (statement: Statement) => boolean;

/** Gives a function that tells whether a statement overlaps one of some spans, which must be in order. */
export const overlapTest =
  (spans: readonly Span[]): StatementTest =>
  ({ from, to }) =>
    (spans[indexOfSpanEndingAfter(spans, from)]?.from ?? Infinity) < to;

/** The end of a file's name, such as `.md`. An `@word` without one is mostly a package or a decorator. */
const EXTENSION = /\.[a-z]{1,8}$/i;

/** Gives a function that tells whether a statement imports a file. */
export function importTest({ source }: StatementTree): StatementTest {
  const imports = importSpans(source).filter(({ target }) => EXTENSION.test(target));
  return overlapTest(imports);
}

/** Gives a function that tells whether a statement lies in a part that a tool writes. */
export function generatedTest({ source }: StatementTree): StatementTest {
  const outline = outlineOf(source);
  const spans = mergeOverlappingSpans(generatedRanges(outline).map((range) => spanOfBlock(outline, range)));
  return (statement) => isSpanCovered(statement, spans);
}

export const isNumberedList = ({ source }: StatementTree, { kind, children: [first] }: MarkdownNode): boolean =>
  kind === 'list' && first !== undefined && listItemNumber(source, first) !== '';

/** Whether a paragraph ends in words such as "Run these:", which belong with the block after it. */
export function introducesNext(tree: StatementTree, node: MarkdownNode | undefined): boolean {
  const last = node?.kind === 'paragraph' ? node.statements.at(-1) : undefined;
  return last !== undefined && isLeadIn(normalizedTextOf(tree, last));
}

/** Whether a paragraph is a list without bullets: each of its statements has a line to itself. */
function hasLineForEach({ source }: StatementTree, { kind, statements }: MarkdownNode): boolean {
  const endsLine = ({ to }: Span): boolean => /^[ \t]*[\r\n]/.test(source.slice(to, to + 4));
  return kind === 'paragraph' && statements.length > 1 && statements.slice(0, -1).every(endsLine);
}

/**
 * The statements that `isPicked` accepts, with all that can't do without them: the rest of their paragraph, item, code
 * or numbered list, and the block that they introduce.
 */
export function withWhatBelongsTo(tree: StatementTree, isPicked: StatementTest): Span[] {
  function spansIn(nodes: readonly MarkdownNode[], isInItem = false): Span[] {
    return nodes.flatMap((node, at): Span[] => {
      const previous = nodes[at - 1];
      const isIntroduced = introducesNext(tree, previous) && previous?.statements.some(isPicked);
      if (isIntroduced && node.kind !== 'heading') return [node];
      if (!statementsIn(node).some(isPicked)) return [];
      if (hasLineForEach(tree, node) && !isInItem) return node.statements.filter(isPicked);
      if (node.kind === 'item') {
        const own = node.children.filter(({ kind }) => kind !== 'list').flatMap(statementsIn);
        return own.some(isPicked) ? [node] : spansIn(node.children, true);
      }
      const hasParts = node.kind === 'list' ? !isNumberedList(tree, node) : node.kind === 'table';
      return hasParts && !node.statements.some(isPicked) ? spansIn(node.children) : [node];
    });
  }
  return mergeOverlappingSpans(spansIn(tree.nodes));
}

/**
 * The statements that only Claude's file, `ours`, has and that other agents could use. What is about Claude, an import, a
 * tool's text and another version of one of their statements are left out, with what belongs to them.
 */
export function statementsToShare({ ours, onlyOurs, versions }: InstructionComparison): Statement[] {
  const tests: StatementTest[] = [subjectTest(ours, speaksOfClaude), importTest(ours), generatedTest(ours)];
  const own = withWhatBelongsTo(ours, (one) => versions.has(one) || tests.some((test) => test(one)));
  return onlyOurs.filter((one) => !isSpanCovered(one, own));
}
