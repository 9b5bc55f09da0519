// Where nodes start. It depends on their ids, types and links alone, so a store always gets the same picture.
import { hierarchy, packSiblings, tree } from 'd3-hierarchy';
import type { GraphEdge, GraphNode } from '../../core/features/graph/graph';

/** A position or a direction in two dimensions. */
export type Point = readonly [x: number, y: number];

/** Where a node stands when the layout starts. */
export interface InitialPosition {
  readonly start: Point;
  /** The point that it is drawn towards. `pull` says how strongly. */
  readonly home: Point;
  readonly pull: number;
}

/** The radius of the room that one node gets. */
const ROOM = 38;

/** One of two numbers from 0 to 1, taken from the digits of an id. An id is a hash, so they are evenly spread. */
export const pseudoRandomFromId = (id: string, which: 0 | 1): number =>
  parseInt(id.slice(which * 6, which * 6 + 6), 16) / 0x1000000;

const polar = (turn: number, distance: number, [x, y]: Point = [0, 0]): Point => [
  x + Math.sin(turn * 2 * Math.PI) * distance,
  y - Math.cos(turn * 2 * Math.PI) * distance,
];

interface Branch {
  readonly id: string;
  readonly children: Branch[];
}

/** Each set of linked nodes as a tree that grows from its most linked one. */
function clustersOf(ids: readonly string[], ties: readonly GraphEdge[]): Branch[] {
  const linked = new Map<string, string[]>(ids.map((id) => [id, []]));
  for (const { from, to } of ties) {
    linked.get(from)?.push(to);
    linked.get(to)?.push(from);
  }
  const degree = (id: string): number => linked.get(id)?.length ?? 0;
  const taken = new Set<string>();
  return ids
    .filter(degree)
    .sort((a, b) => degree(b) - degree(a))
    .flatMap((id) => {
      if (taken.has(id)) return [];
      const root: Branch = { id, children: [] };
      const queue = [root];
      taken.add(id);
      for (const branch of queue) {
        for (const next of linked.get(branch.id)?.sort() ?? []) {
          if (!taken.has(next)) branch.children.push({ id: next, children: [] });
          taken.add(next);
        }
        queue.push(...branch.children);
      }
      return [root];
    });
}

/** The index in the middle, clusters of linked topics around it, the others outside by type, and instructions aside. */
export function initialPositionsOf(
  nodes: readonly GraphNode[],
  ties: readonly GraphEdge[],
): Map<string, InitialPosition> {
  const seeds = new Map<string, InitialPosition>();
  const alone = (id: string, start: Point, pull: number): unknown => seeds.set(id, { start, home: start, pull });
  const topics = nodes.filter(({ standing }) => standing !== 'index' && standing !== 'instruction');
  const ids = topics.map(({ id }) => id).sort();
  const among = new Set(ids);

  const clusters = clustersOf(
    ids,
    ties.filter(({ from, to }) => among.has(from) && among.has(to)),
  )
    .map((branch) => tree<Branch>().size([1, 1])(hierarchy(branch)))
    .map((root) => ({ root, r: ROOM * Math.sqrt(root.descendants().length) }))
    .sort((a, b) => b.r - a.r);
  for (const { root, r, x, y } of packSiblings(clusters)) {
    for (const branch of root) {
      const start = polar(branch.x + pseudoRandomFromId(root.data.id, 1), r * Math.sqrt(branch.y), [x, y]);
      seeds.set(branch.data.id, { start, home: [x, y], pull: (0.11 * ROOM) / r });
    }
  }

  const inner = seeds.size + 4;
  const outer = ROOM * Math.sqrt(topics.length + 8);
  topics
    .filter(({ id }) => !seeds.has(id))
    .sort((a, b) => (`${a.type ?? ''} ${a.id}` < `${b.type ?? ''} ${b.id}` ? -1 : 1))
    .forEach(({ id }, order, all) => {
      alone(
        id,
        polar((order + 0.5) / all.length, ROOM * Math.sqrt(inner + (all.length + 2) * pseudoRandomFromId(id, 0))),
        0.14,
      );
    });

  const files = nodes.filter(({ standing }) => standing === 'instruction');
  const rows = Math.min(files.length, Math.max(10, Math.ceil(Math.sqrt(files.length * 3))));
  files.forEach(({ id }, order) => {
    alone(id, [-outer * 1.2 - 90 - Math.floor(order / rows) * 150, ((order % rows) - (rows - 1) / 2) * 64], 0.5);
  });
  for (const { id, standing } of nodes) if (standing === 'index') alone(id, [0, 0], 1);
  return seeds;
}
