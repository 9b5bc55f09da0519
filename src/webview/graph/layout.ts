import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Graph, GraphNode } from '../../core/features/graph/graph';
import { initialPositionsOf, pseudoRandomFromId, type Point } from './initial-positions';

/** A node with its position and its size in the layout, before any zoom. */
export interface LayoutNode {
  readonly node: GraphNode;
  readonly radius: number;
  x: number;
  y: number;
  /** Where it is held while others settle. */
  fx?: number | undefined;
  fy?: number | undefined;
}

/** A force simulation that positions the nodes, run a little at a time. */
export interface ForceLayout {
  readonly bodies: ReadonlyMap<string, LayoutNode>;
  /** Works for about this long, and gives whether it has settled. The result doesn't depend on how it is sliced. */
  advance(milliseconds: number): boolean;
}

/** A tick costs more the more nodes there are, and a small graph shows every crossing. */
const ticksFor = (size: number): number => (size > 100 ? 90 : 220);

/** A node's area grows with its cost, within what stays easy to see and to hit. */
function radiusOf({ standing, tokens }: GraphNode): number {
  if (standing === 'dangling') return 6;
  const smallest = standing === 'index' ? 12 : 5;
  return Math.min(22, Math.max(smallest, 4.5 + 0.24 * Math.sqrt(tokens)));
}

/** Nodes with a `known` position stay there. The others start from their ids, and settle around them. */
export function startLayout(
  { nodes, edges }: Pick<Graph, 'nodes' | 'edges'>,
  known: ReadonlyMap<string, Point>,
): ForceLayout {
  const ties = edges.filter(({ kind }) => kind !== 'index').sort((a, b) => (a.from + a.to < b.from + b.to ? -1 : 1));
  const seeds = initialPositionsOf(nodes, ties);
  const partners = new Map(ties.flatMap(({ from, to }) => [[from, to] as const, [to, from] as const]));
  const particles = nodes
    .toSorted((a, b) => (a.id < b.id ? -1 : 1))
    .map((node) => {
      const { id, standing } = node;
      const { start = [0, 0], home = start, pull = 0 } = seeds.get(id) ?? {};
      const fixed = known.get(id) ?? (standing === 'index' ? home : undefined);
      const near = known.get(partners.get(id) ?? '');
      const [x, y] =
        fixed ??
        (near ? [near[0] + 60 * pseudoRandomFromId(id, 0) - 30, near[1] + 60 * pseudoRandomFromId(id, 1) - 30] : start);
      return { id, node, radius: radiusOf(node), x, y, fx: fixed?.[0], fy: fixed?.[1], pull, home: near ?? home };
    });
  type Particle = (typeof particles)[number];
  const links = ties.map(({ from, to }) => ({ source: from, target: to }));
  const simulation = forceSimulation(particles)
    .stop()
    .alphaDecay(1 - 0.005 ** (1 / ticksFor(nodes.length)))
    .force(
      'links',
      forceLink<Particle, (typeof links)[number]>(links)
        .id(({ id }) => id)
        .distance(66),
    )
    .force('apart', forceManyBody().strength(-150).distanceMax(200).theta(1.1))
    .force(
      'room',
      forceCollide<Particle>(({ radius, node }) => radius + (node.standing === 'index' ? 40 : 14)),
    )
    .force(
      'x',
      forceX<Particle>(({ home }) => home[0]).strength(({ pull }) => pull),
    )
    .force(
      'y',
      forceY<Particle>(({ home }) => home[1]).strength(({ pull }) => pull),
    );

  let ticksLeft = particles.some(({ fx }) => fx === undefined) ? ticksFor(nodes.length) : 0;
  return {
    bodies: new Map(particles.map((body) => [body.id, body])),
    advance(milliseconds) {
      if (ticksLeft === 0) return true;
      const end = performance.now() + milliseconds;
      do {
        simulation.tick();
        ticksLeft--;
      } while (ticksLeft > 0 && performance.now() < end);
      return ticksLeft === 0;
    },
  };
}
