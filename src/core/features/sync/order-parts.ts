// Puts the parts that a merge keeps in order, with the blank lines between them.
import type { PartMatch, PartMatches } from './match-parts';
import { DEPTHS, type Part } from './parts';
import { changedValue, mapVersions, otherSide, type Side, type Versions } from './versions';

/** The parts of each version that stay, in that version's order. */
export type PartOrders = Versions<readonly PartMatch[]>;

const isOnBothSides = ({ local, remote }: PartMatch): boolean => local !== undefined && remote !== undefined;

function hasReordered(orders: PartOrders, side: Side): boolean {
  const isEverywhere = (match: PartMatch): boolean => match.base !== undefined && isOnBothSides(match);
  const before = orders.base.filter(isEverywhere);
  return orders[side].filter(isEverywhere).some((match, at) => match !== before[at]);
}

/** The parts that the two sides have under different headings, or between different neighbours. */
function movedParts(orders: PartOrders, matches: PartMatches): Set<PartMatch> {
  const { local, remote } = mapVersions(orders, (all) => all.filter(isOnBothSides));
  const places = new Map(remote.map((match, at) => [match, at]));
  const headingOf = (part: Part | undefined): PartMatch | undefined => part?.heading && matches.get(part.heading);
  return new Set(
    local.filter((match, at) => {
      const there = places.get(match) ?? 0;
      const headings = [headingOf(match.local), headingOf(match.remote)];
      if (headings[0] !== headings[1] && headings.every((one) => one && isOnBothSides(one))) return true;
      return match.local?.kind !== 'section' && [-1, 1].every((step) => local[at + step] !== remote[there + step]);
    }),
  );
}

/**
 * Takes the remote's order, unless only this machine has changed it. What only the other side has goes after the part
 * that it follows there. Where both add at one place the remote's comes first, and each stays under its own parent.
 */
export function orderParts(orders: PartOrders, matches: PartMatches): PartMatch[] {
  const leading: Side = hasReordered(orders, 'local') && !hasReordered(orders, 'remote') ? 'local' : 'remote';
  const side = otherSide(leading);
  const start: PartMatch = {};
  const next = new Map([start, ...orders[leading]].map((match, at) => [match, orders[leading][at]]));
  const moved = movedParts(orders, matches);
  function comesFirst(other: PartMatch | undefined, depth: number): other is PartMatch {
    const own = other && !other[side] ? other[leading] : undefined;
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
