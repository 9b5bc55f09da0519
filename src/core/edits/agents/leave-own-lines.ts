// Taking out of CLAUDE.md what AGENTS.md says too.
import type { Span } from '../../base/text';
import { findLinkDefinitions, findReferenceStyleLinks, normalizeLinkLabel } from '../../markdown/links';
import { isSpanCovered, mergeOverlappingSpans } from '../../markdown/spans';
import type { Statement, StatementParent } from '../../model/statements';
import { allNodes, isContent, type InstructionComparison } from '../comparing/compare';
import { importTest, overlapTest, withWhatBelongsTo } from './own-lines';

/** Where `ours` has a link such as `[text][label]` whose label `theirs` lacks, or gives another address. */
function linksOnlyOursDefines({ ours, theirs }: InstructionComparison): Span[] {
  const known = new Map(
    findLinkDefinitions(theirs.source)
      .toReversed()
      .map(({ label, target }) => [normalizeLinkLabel(label), target]),
  );
  const own = findLinkDefinitions(ours.source).filter(
    ({ label, target }) => known.get(normalizeLinkLabel(label)) !== target,
  );
  return findReferenceStyleLinks(ours.source, ours.bodyLine, own);
}

/**
 * The statements of `ours` that can go because `theirs` has them. An import stays, and so does a statement that another
 * which stays needs for its meaning, such as the item above it or the rest of its code.
 */
export function repeatedStatements(comparison: InstructionComparison): Statement[] {
  const { ours, same } = comparison;
  const isImport = importTest(ours);
  const hasOwnLink = overlapTest(linksOnlyOursDefines(comparison));
  const isOwn = (one: Statement): boolean =>
    one.kind !== 'heading' && (!same.has(one) || isImport(one) || hasOwnLink(one));
  const staying = withWhatBelongsTo(ours, isOwn);

  const content = ours.statements.filter(isContent);
  const parents = new Set<StatementParent>(
    content.filter((one) => isSpanCovered(one, staying)).flatMap((one) => one.parents),
  );
  // An item goes whole, and would take a comment in it along.
  const commented = allNodes(ours.nodes).filter(
    ({ kind, children }) => kind === 'item' && children.some((child) => child.kind === 'comment'),
  );
  const needed = mergeOverlappingSpans([...staying, ...commented, ...[...parents].flatMap(({ spans }) => spans)]);
  return content.filter((one) => !isSpanCovered(one, needed));
}
