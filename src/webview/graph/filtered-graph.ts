import type { Graph, GraphNode, GraphNodeStatus } from '../../core/features/graph/graph';

/** What the user has chosen in the Graph panel. It outlasts a reload of the window. */
export interface GraphViewState {
  readonly store: string | undefined;
  readonly instructions: boolean;
  readonly selected: string | undefined;
  readonly text: string;
  /** With none chosen, every type passes. Likewise for standings. */
  readonly types: readonly string[];
  readonly standings: readonly GraphNodeStatus[];
  readonly onlyFlagged: boolean;
  /** The node whose neighbours alone are shown. */
  readonly focus: string | undefined;
  readonly asList: boolean;
}

/** The graph with the user's filters and focus applied. */
export interface FilteredGraph {
  readonly graph: Graph;
  readonly byId: ReadonlyMap<string, GraphNode>;
  readonly neighbours: ReadonlyMap<string, ReadonlySet<string>>;
  /** The ids of the nodes that are drawn: all of them, or the focused one and its neighbours. */
  readonly shown: ReadonlySet<string>;
  /** The drawn nodes that pass the filters, the most linked first. The others are drawn faintly. */
  readonly lit: readonly GraphNode[];
  readonly isFiltered: boolean;
  readonly focus: string | undefined;
}

/** Applies the filters and the focus to a graph. `matches` are the ids of the nodes that have the typed text. */
export function filterGraph(
  graph: Graph,
  {
    types,
    standings,
    onlyFlagged,
    focus: wanted,
  }: Pick<GraphViewState, 'types' | 'standings' | 'onlyFlagged' | 'focus'>,
  matches: readonly string[] | null | undefined,
): FilteredGraph {
  const neighbours = new Map(graph.nodes.map(({ id }) => [id, new Set<string>()]));
  for (const { from, to } of graph.edges) {
    neighbours.get(from)?.add(to);
    neighbours.get(to)?.add(from);
  }
  const focus = wanted !== undefined && neighbours.has(wanted) ? wanted : undefined;
  const shown = new Set(focus === undefined ? neighbours.keys() : [focus, ...(neighbours.get(focus) ?? [])]);
  const found = matches && new Set(matches);
  const passes = ({ id, type, standing, isFlagged = false }: GraphNode): boolean =>
    (isFlagged || !onlyFlagged) &&
    (found?.has(id) ?? true) &&
    (types.length === 0 || (type !== undefined && types.includes(type))) &&
    (standings.length === 0 || standings.includes(standing));
  const degree = ({ id }: GraphNode): number => neighbours.get(id)?.size ?? 0;
  return {
    graph,
    neighbours,
    shown,
    focus,
    byId: new Map(graph.nodes.map((node) => [node.id, node])),
    lit: graph.nodes
      .filter((node) => shown.has(node.id) && passes(node))
      .sort((a, b) => degree(b) - degree(a) || b.tokens - a.tokens),
    isFiltered: Boolean(found) || onlyFlagged || types.length + standings.length > 0,
  };
}

/** A node with that very title, or else with those words in its title, or else in its text. */
export function bestMatchingNode({ lit, isFiltered }: FilteredGraph, text: string): GraphNode | undefined {
  const simplified = (words: string): string =>
    words
      .toLowerCase()
      .replace(/[\s_-]+/g, ' ')
      .trim();
  const wanted = simplified(text);
  return (
    lit.find(({ label }) => simplified(label) === wanted) ??
    lit.find(({ label }) => simplified(label).includes(wanted)) ??
    (isFiltered ? lit[0] : undefined)
  );
}
