import type { BBox } from 'rbush';
import { truncateToLine } from '../../core/base/words';
import type { FilteredGraph } from './filtered-graph';
import type { Point } from './initial-positions';
import { placeLabels, type ScreenNode } from './labels';
import type { LayoutNode } from './layout';

const LABEL_WIDTH = 170;
export const LABEL_PADDING = 2;

/** The graph at one scale. Panning only moves it, so labels never jump. */
export interface ScaledGraph {
  readonly scene: FilteredGraph;
  readonly scale: number;
  readonly marks: ReadonlyMap<string, ScreenNode>;
  readonly labels: readonly { readonly id: string; readonly text: string; readonly box: BBox }[];
  readonly lit: ReadonlySet<string>;
  /** The nodes whose edges stand out. */
  readonly active: readonly string[];
}

/** Nodes grow more slowly than the space between them, so zooming in makes room for labels. */
export const screenRadius = ({ radius }: LayoutNode, scale: number): number =>
  Math.max(2.5, radius * Math.min(scale ** 0.8, scale ** 0.4));

interface View {
  readonly scale: number;
  readonly selected: string | undefined;
  readonly hovered: string | undefined;
  /** Where no label may go. */
  readonly taken: readonly BBox[];
  readonly measure: (text: string) => number;
}

function linkDirections({ graph }: FilteredGraph, bodies: ReadonlyMap<string, LayoutNode>): Map<string, Point[]> {
  const directions = new Map<string, Point[]>(graph.nodes.map(({ id }) => [id, []]));
  for (const { from, to, kind } of graph.edges) {
    const a = bodies.get(from);
    const b = bodies.get(to);
    if (!a || !b || kind === 'index') continue;
    const length = Math.hypot(b.x - a.x, b.y - a.y);
    directions.get(from)?.push([(b.x - a.x) / length, (b.y - a.y) / length]);
    directions.get(to)?.push([(a.x - b.x) / length, (a.y - b.y) / length]);
  }
  return directions;
}

/**
 * Works out where each node and label stands at one scale. The selected node, the index and the most linked nodes get
 * their labels first.
 */
export function scaleGraph(scene: FilteredGraph, bodies: ReadonlyMap<string, LayoutNode>, view: View): ScaledGraph {
  const { scale, selected = '', hovered, taken, measure } = view;
  const lit = new Set(scene.lit.map(({ id }) => id));
  const isHub = scene.byId.get(selected)?.standing === 'index';
  const near = [...((isHub ? undefined : scene.neighbours.get(selected)) ?? [])].filter((id) => lit.has(id));
  const hubs = scene.lit.filter(({ standing }) => standing === 'index').map(({ id }) => id);
  const links = linkDirections(scene, bodies);
  // While nothing is selected, the most linked topics are named even where it is crowded.
  const landmarks = scene.byId.has(selected)
    ? []
    : scene.lit.slice(0, 4).flatMap(({ id }) => ((links.get(id)?.length ?? 0) > 4 ? id : []));
  const urgent = new Set([
    selected,
    ...hubs,
    ...landmarks,
    ...(near.length <= 6 ? near : []),
    ...(lit.size <= 12 ? lit : []),
  ]);
  function textOf(id: string): string {
    const label = scene.byId.get(id)?.label ?? '';
    const room = (id === selected ? 2 : 1) * LABEL_WIDTH;
    return truncateToLine(label, Math.floor((label.length * room) / Math.max(room, measure(label))));
  }

  const markOf = (id: string): ScreenNode[] => {
    const body = scene.shown.has(id) ? bodies.get(id) : undefined;
    if (!body) return [];
    const radius = screenRadius(body, scale) + (id === selected ? 4 : 0);
    const width = lit.has(id) || id === selected ? measure(textOf(id)) + 2 * LABEL_PADDING : 0;
    return [
      { id, radius, width, x: body.x * scale, y: body.y * scale, urgent: urgent.has(id), links: links.get(id) ?? [] },
    ];
  };
  const marks = [...new Set([...urgent, ...near, ...lit, ...scene.shown])].flatMap(markOf);
  // A faint node is not worth giving up a label for.
  const placed = placeLabels(
    marks.filter(({ width }) => width > 0),
    taken,
  );
  return {
    scene,
    scale,
    lit,
    marks: new Map(marks.map((mark) => [mark.id, mark.id === selected ? { ...mark, radius: mark.radius - 4 } : mark])),
    labels: [...placed].map(([id, box]) => ({ id, box, text: textOf(id) })),
    active: [selected, hovered ?? ''],
  };
}
