import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildGraph } from '../../src/core/features/graph/graph';
import { ARROW_KEY_DIRECTIONS, nearestNodeInDirection } from '../../src/webview/graph/arrow-keys';
import { filterGraph } from '../../src/webview/graph/filtered-graph';
import { placeLabels } from '../../src/webview/graph/labels';
import { startLayout, type LayoutNode } from '../../src/webview/graph/layout';
import { topic, world } from '../support/world';
import { growStore } from '../tools/grown-store';

function grown(size) {
  const w = world();
  growStore(w.at('M/'), size);
  return { w, graph: () => buildGraph(w.look(), { instructions: true }).graph };
}

function settle(graph, known = new Map(), slice = Infinity) {
  const layout = startLayout(graph, known);
  while (!layout.advance(slice));
  return layout.bodies;
}
const positions = (bodies) => new Map([...bodies].map(([id, { x, y }]) => [id, [x, y]]));
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

describe('the layout', () => {
  test('is the same however the graph is ordered and the work is sliced', () => {
    const graph = grown(40).graph();
    const reversed = { nodes: graph.nodes.toReversed(), edges: graph.edges.toReversed() };
    expect(positions(settle(reversed, new Map(), 0))).toEqual(positions(settle(graph)));
  });

  test.for([3, 40, 300])('of %i topics has no node on another', (size) => {
    const bodies = [...settle(grown(size).graph()).values()];
    expect(bodies.length).toBeGreaterThan(size);
    expect(bodies.filter((a) => bodies.some((b) => a !== b && !(distance(a, b) > a.radius + b.radius)))).toEqual([]);
  });

  test('keeps every position when the store changes, and puts a new topic near what it links to', () => {
    const { w, graph } = grown(40);
    const before = positions(settle(graph()));
    w.write({ 'M/new.md': topic('new', 'See [[no-emoji]]') });
    const after = settle(graph(), before);
    expect(new Map([...positions(after)].filter(([id]) => before.has(id)))).toEqual(before);
    const named = (label) => [...after.values()].find(({ node }) => node.label === label);
    expect(distance(named('new'), named('No emoji'))).toBeLessThan(130);
  });

  test('lets the arrow keys reach every node', () => {
    const points = fc.uniqueArray(fc.record({ x: fc.nat(400), y: fc.nat(400) }), {
      // A layout's positions are fractions, so no two lie on exactly one diagonal.
      comparator: (a, b) => Math.abs(a.x - b.x) === Math.abs(a.y - b.y),
      minLength: 2,
      maxLength: 40,
      size: 'max',
    });
    const property = fc.property(points, (plain) => {
      const bodies = plain as LayoutNode[];
      const reached = new Set([bodies[0]]);
      for (const body of reached) {
        for (const direction of Object.values(ARROW_KEY_DIRECTIONS)) {
          reached.add(nearestNodeInDirection(body, bodies, direction) ?? body);
        }
      }
      expect(reached.size).toBe(bodies.length);
    });
    fc.assert(property, { numRuns: 1000, seed: Number(process.env.SEED ?? 1) });
  });
});

test('labels never overlap each other, nor a node unless they are urgent, and the first always has a place', () => {
  const mark = fc.record({
    x: fc.nat(400),
    y: fc.nat(300),
    radius: fc.integer({ min: 3, max: 20 }),
    width: fc.integer({ min: 10, max: 150 }),
  });
  const overlap = (a, b) => a.minX < b.maxX && b.minX < a.maxX && a.minY < b.maxY && b.minY < a.maxY;
  const property = fc.property(fc.array(mark, { minLength: 1, maxLength: 60, size: 'max' }), (plain) => {
    const marks = plain.map((one, at) => ({ ...one, id: String(at), urgent: at === 0, links: [[1, 0]] }));
    const placed = placeLabels(marks);
    const nodes = marks.map(({ x, y, radius }) => ({
      minX: x - radius,
      maxX: x + radius,
      minY: y - radius,
      maxY: y + radius,
    }));
    expect(placed.has('0')).toBe(true);
    for (const [id, box] of placed) {
      const others = [...placed.values(), ...(id === '0' ? [] : nodes)].filter((other) => other !== box);
      expect(others.filter((other) => overlap(box, other))).toEqual([]);
    }
  });
  fc.assert(property, { numRuns: 60, seed: Number(process.env.SEED ?? 1) });
});

test('filters and the focus narrow a scene together, and a focus on a node that is gone is dropped', () => {
  const graph = grown(40).graph();
  const focus = graph.nodes.find(({ label }) => label === 'Checkout flow').id;
  const lit = (choices, matches = null) =>
    filterGraph(graph, { types: [], standings: [], ...choices }, matches)
      .lit.map(({ label }) => label)
      .sort();
  expect(lit({ focus })).toEqual([
    'Cart expiry',
    'Checkout flow',
    'Gift cards',
    'MEMORY.md',
    'Owns payments',
    'Payment retries',
    'Tax rules',
    'phase-1-plan',
  ]);
  expect(lit({ focus, types: ['user'] })).toEqual(['Owns payments']);
  expect(lit({ standings: ['dangling'] })).toEqual(['brand-colours', 'webhook-replay']);
  expect(lit({ types: ['project'] }, [focus])).toEqual(['Checkout flow']);
  expect(lit({ focus: 'gone' })).toHaveLength(graph.nodes.length);
});
