// Puts the parts that a merge keeps in order, with the blank lines between them.
import { diffHunks } from '../../../plan/merge-lines';
import type { PartMatch, PartMatches } from './match-parts';
import { DEPTHS, type Part } from './parts';
import { changedValue, mapVersions, otherSide, type Side, type Versions } from './versions';

/** The parts of each version that stay, in that version's order. */
export type PartOrders = Versions<readonly PartMatch[]>;

/** Looking for more moves than this takes too long. */
const MAX_MOVES = 500;

const isOnBothSides = ({ local, remote }: PartMatch): boolean => local !== undefined && remote !== undefined;

function hasReordered(orders: PartOrders, side: Side): boolean {
  const isEverywhere = (match: PartMatch): boolean => match.base !== undefined && isOnBothSides(match);
  const before = orders.base.filter(isEverywhere);
  return orders[side].filter(isEverywhere).some((match, at) => match !== before[at]);
}

/** The fewest parts that must move to turn one side's order into the other's. */
function movedParts(orders: PartOrders): Set<PartMatch> {
  const { local, remote } = mapVersions(orders, (all) => all.filter(isOnBothSides));
  const numbers = new Map(local.map((match, at) => [match, String(at)]));
  const numbered = (all: PartMatch[]): string[] => all.map((match) => numbers.get(match) ?? '');
  const hunks = diffHunks(numbered(local), numbered(remote), MAX_MOVES) ?? [];
  return new Set(hunks.flatMap(({ start, end }) => local.slice(start, end)));
}

const parentOf = (part: Part | undefined, matches: PartMatches): PartMatch | undefined =>
  part?.parent && matches.get(part.parent);

/** The side that has put a part under another parent, or made a row of an item. Of two such sides it is the remote. */
function sideThatMoved({ base, local, remote }: PartMatch, matches: PartMatches): Side | undefined {
  if (!local || !remote) return undefined;
  const parts = { base, local, remote };
  if (local.kind !== remote.kind) return remote.kind === base?.kind ? 'local' : 'remote';
  const parents = mapVersions(parts, (part) => parentOf(part, matches));
  if (parents.local === parents.remote) return undefined;
  // If the remote has both its own and this machine's wording of the parent, an earlier merge has placed the part.
  const isPlaced =
    parents.local?.remote !== undefined && !parents.local.base && remote.parent?.text !== base?.parent?.text;
  return base && parents.remote === parents.base && !isPlaced ? 'local' : 'remote';
}

/**
 * Leaves each part that a side has moved to that side alone, so that it gets its place there. One with parts under it
 * stays with those.
 */
export function followMoves(kept: Iterable<PartMatch>, matches: PartMatches): void {
  const parents = new Set([...matches.keys()].map(({ parent }) => parent));
  const hasChildren = (part: Part | undefined): boolean => part !== undefined && parents.has(part);
  for (const match of kept) {
    const side = sideThatMoved(match, matches);
    const isReshaped = match.local?.kind !== match.remote?.kind;
    if (!isReshaped && [match.local, match.remote].some(hasChildren)) continue;
    if (side) match[otherSide(side)] = undefined;
    // A part that both sides have moved alike says nothing of which side has changed the order.
    else if (parentOf(match.remote, matches) !== parentOf(match.base, matches) && !isReshaped) match.base = undefined;
  }
}

/**
 * Takes the remote's order, unless only this machine has changed it. What only the other side has goes after the part
 * that it follows there. Where both add at one place the remote's comes first, and each stays under its own parent.
 */
export function orderParts(orders: PartOrders): PartMatch[] {
  const leading: Side = hasReordered(orders, 'local') && !hasReordered(orders, 'remote') ? 'local' : 'remote';
  const side = otherSide(leading);
  const start: PartMatch = {};
  const next = new Map([start, ...orders[leading]].map((match, at) => [match, orders[leading][at]]));
  const moved = movedParts(orders);
  function comesFirst(other: PartMatch | undefined, depth: number): other is PartMatch {
    const own = other && (!other[side] || moved.has(other)) ? other[leading] : undefined;
    return own !== undefined && (own.depth > depth || (own.depth === depth && leading === 'remote'));
  }

  let previous = start;
  let unmoved = start;
  for (const match of orders[side]) {
    if (!match[leading]) {
      const depth = match[side]?.depth ?? 0;
      const isNested = depth > DEPTHS.item;
      let after = isNested ? previous : unmoved;
      for (let other = next.get(after); comesFirst(other, depth); other = next.get(after)) after = other;
      next.set(match, next.get(after)).set(after, match);
      if (isNested && moved.has(previous)) moved.add(match);
    }
    previous = match;
    if (!moved.has(match)) unmoved = match;
  }
  const ordered: PartMatch[] = [];
  for (let match = next.get(start); match; match = next.get(match)) ordered.push(match);
  return ordered;
}

/** What stands between two parts that no side has next to each other. */
function newGap(above: Part | undefined, part: Part | undefined): string {
  if (!above) return '';
  const isOneList = above.kind === 'item' && part?.kind === 'item';
  const isOneTable = (above.kind === 'row' || above.kind === 'table') && part?.kind === 'row';
  return isOneList || isOneTable ? '\n' : '\n\n';
}

/** The line breaks before each of the ordered parts. */
export function gapsBefore(ordered: readonly PartMatch[], parts: Versions<readonly Part[]>): string[] {
  const partAbove = mapVersions(parts, (all) => new Map(all.map((part, at) => [part, all[at - 1]])));
  return ordered.map((match, at) => {
    const above = ordered[at - 1];
    const gaps = mapVersions(partAbove, (all, version) => {
      const part = match[version];
      const isAdjacent = part && all.get(part) === above?.[version] && (!above || above[version]);
      return isAdjacent ? part.gap : undefined;
    });
    const known = changedValue(gaps) ?? gaps.remote ?? gaps.local;
    return known ?? newGap(above?.remote ?? above?.local, match.remote ?? match.local);
  });
}
