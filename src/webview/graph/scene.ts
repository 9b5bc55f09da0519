import type { Graph, GraphNode, Standing } from '../../core/features/graph/graph';

export interface Choices {
  readonly store: string | undefined;
  readonly instructions: boolean;
  readonly selected: string | undefined;
  readonly text: string;
  /** With none chosen, every type passes. Likewise for standings. */
  readonly types: readonly string[];
  readonly standings: readonly Standing[];
  readonly onlyFlagged: boolean;
  /** The node whose neighbours alone are shown. */
  readonly focus: string | undefined;
  readonly asList: boolean;
}

/** The graph as the user's choices leave it. */
export interface Scene {
  readonly graph: Graph;
  readonly byId: ReadonlyMap<string, GraphNode>;
  readonly neighbours: ReadonlyMap<string, ReadonlySet<string>>;
  /** What is drawn at all. */
  readonly shown: ReadonlySet<string>;
  /** What of that passes the filter, the most linked first. The rest is faint. */
  readonly lit: readonly GraphNode[];
  readonly isFiltered: boolean;
  readonly focus: string | undefined;
}

export function sceneOf(
  graph: Graph,
  { types, standings, onlyFlagged, focus: wanted }: Pick<Choices, 'types' | 'standings' | 'onlyFlagged' | 'focus'>,
  matches: readonly string[] | null | undefined,
): Scene {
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
export function bestMatch({ lit, isFiltered }: Scene, text: string): GraphNode | undefined {
  const fold = (words: string): string =>
    words
      .toLowerCase()
      .replace(/[\s_-]+/g, ' ')
      .trim();
  const wanted = fold(text);
  return (
    lit.find(({ label }) => fold(label) === wanted) ??
    lit.find(({ label }) => fold(label).includes(wanted)) ??
    (isFiltered ? lit[0] : undefined)
  );
}
