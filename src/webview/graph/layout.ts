import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Graph, GraphNode } from '../../core/graph/graph';

export type Point = readonly [x: number, y: number];

export interface Body {
  readonly node: GraphNode;
  readonly radius: number;
  x: number;
  y: number;
}

export interface Layout {
  readonly bodies: ReadonlyMap<string, Body>;
  /** Works for about this long, and gives whether it has settled. The result doesn't depend on how it is sliced. */
  advance(milliseconds: number): boolean;
}

const TICKS = 90;

/** Labels are wider than they are high, and so is the layout. */
const STRETCH = 1.35;

/** A node's area grows with its cost, within what stays easy to see and to hit. */
export const radiusOf = ({ standing, tokens }: GraphNode): number =>
  standing === 'dangling' ? 6 : Math.min(22, Math.max(standing === 'index' ? 12 : 5, 4.5 + 0.24 * Math.sqrt(tokens)));

/** One of two numbers from 0 to 1 that an id, being a hash, gives for free. */
const chance = (id: string, which: 0 | 1): number => parseInt(id.slice(which * 6, which * 6 + 6), 16) / 0x1000000;

/** Where each node belongs if nothing links to it: the index in the middle, each type in a sector, instructions aside. */
function homesOf(nodes: readonly GraphNode[]): Map<string, Point> {
  const topics = nodes.filter(({ type }) => type !== undefined);
  const reach = 110 + 24 * Math.sqrt(topics.length);
  const homes = new Map<string, Point>();
  const at = (turn: number, distance: number): Point => [
    Math.sin(turn * 2 * Math.PI) * distance,
    -Math.cos(turn * 2 * Math.PI) * distance,
  ];
  topics
    .toSorted((a, b) => (`${a.type ?? ''} ${a.id}` < `${b.type ?? ''} ${b.id}` ? -1 : 1))
    .forEach(({ id, standing }, order) => {
      const depth = standing === 'listed' ? 0.15 + 0.7 * chance(id, 0) : 0.75 + 0.35 * chance(id, 0);
      homes.set(id, at((order + 0.5) / topics.length, reach * Math.sqrt(depth)));
    });
  const files = nodes.filter(({ standing }) => standing === 'instruction');
  const rows = Math.max(8, Math.ceil(Math.sqrt(files.length * 3)));
  files.forEach(({ id }, order) => {
    const [column, row] = [Math.floor(order / rows), (order % rows) - (Math.min(rows, files.length) - 1) / 2];
    homes.set(id, [-reach - 110 - column * 110, row * 50]);
  });
  for (const { id, standing } of nodes) {
    if (!homes.has(id)) homes.set(id, standing === 'index' ? [0, 0] : at(chance(id, 1), reach));
  }
  return homes;
}

/** Nodes with a `known` position stay there. The others start from their ids, and settle around them. */
export function startLayout(
  { nodes, edges }: Pick<Graph, 'nodes' | 'edges'>,
  known: ReadonlyMap<string, Point>,
): Layout {
  const homes = homesOf(nodes);
  const ties = edges.filter(({ kind }) => kind !== 'index');
  const partners = new Map(ties.flatMap(({ from, to }) => [[from, to] as const, [to, from] as const]));
  const fixedAt = (id: string): Point | undefined => {
    const point = known.get(id);
    return point && [point[0] / STRETCH, point[1]];
  };

  const particles = nodes
    .toSorted((a, b) => (a.id < b.id ? -1 : 1))
    .map((node) => {
      const { id, standing } = node;
      const home = homes.get(id) ?? [0, 0];
      const fixed = fixedAt(id) ?? (standing === 'index' ? home : undefined);
      const partner = partners.get(id) ?? '';
      const near = fixedAt(partner) ?? (standing === 'dangling' ? homes.get(partner) : undefined);
      const [x, y] = fixed ?? (near ? [near[0] + 60 * chance(id, 0) - 30, near[1] + 60 * chance(id, 1) - 30] : home);
      const pull = standing === 'instruction' ? 0.3 : partners.has(id) ? 0.04 : 0.12;
      const body: Body = { node, radius: radiusOf(node), x: known.get(id)?.[0] ?? x * STRETCH, y };
      return {
        id,
        body,
        x,
        y,
        fx: fixed?.[0],
        fy: fixed?.[1],
        pull,
        home: standing === 'dangling' && near ? near : home,
      };
    });
  type Particle = (typeof particles)[number];
  const moving = particles.filter(({ fx }) => fx === undefined);
  const links = ties.map(({ from, to }) => ({ source: from, target: to }));
  const simulation = forceSimulation(particles)
    .stop()
    .alphaDecay(1 - 0.005 ** (1 / TICKS))
    .force(
      'links',
      forceLink<Particle, (typeof links)[number]>(links)
        .id(({ id }) => id)
        .distance(62),
    )
    .force('apart', forceManyBody().strength(-70).distanceMax(170).theta(1.1))
    .force(
      'room',
      forceCollide<Particle>(({ body }) => body.radius + (body.node.standing === 'index' ? 36 : 13)),
    )
    .force(
      'x',
      forceX<Particle>(({ home }) => home[0]).strength(({ pull }) => pull),
    )
    .force(
      'y',
      forceY<Particle>(({ home }) => home[1]).strength(({ pull }) => pull),
    );

  let left = moving.length > 0 ? TICKS : 0;
  return {
    bodies: new Map(particles.map(({ id, body }) => [id, body])),
    advance(milliseconds) {
      if (left === 0) return true;
      const end = performance.now() + milliseconds;
      do simulation.tick();
      while (--left > 0 && performance.now() < end);
      for (const { body, x, y } of moving) Object.assign(body, { x: x * STRETCH, y });
      return left === 0;
    },
  };
}
