import { describe, expect, test } from 'vitest';
import { stableId } from '../../../src/core/base/ids';
import { graphNodeDetails } from '../../../src/core/features/graph/detail';
import { nodeIdsMatching } from '../../../src/core/features/graph/filter';
import { buildGraph, findGraphNode } from '../../../src/core/features/graph/graph';
import { topic, world } from '../../support/world';

function draw(files, { instructions = false, store = undefined } = {}) {
  const w = world(files);
  const snapshot = w.look();
  const drawing = buildGraph(snapshot, { instructions, store: store && stableId(w.at(store)) });
  const { nodes, edges } = drawing.graph;
  const label = (id) => nodes.find((node) => node.id === id)?.label;
  const handles = new Map();
  return {
    w,
    snapshot,
    drawing,
    handles,
    label,
    nodes: nodes.map(({ label, standing }) => `${label}: ${standing}`),
    edges: edges.map(({ from, to, kind }) => `${label(from)} → ${label(to)}: ${kind}`),
    detail: (name) => graphNodeDetails(snapshot, drawing, nodes.find((node) => node.label === name).id, handles),
  };
}

const store = {
  'M/MEMORY.md': `- [A](a.md)\n- [Gone](gone.md)\n- Also [[idea]]\n${'- Note\n'.repeat(197)}- [B](b.md)\n`,
  'M/a.md': topic(
    'a',
    'See [[B]], [it again](b.md), [[a]], [[No Such]] and `[[code]]`. [Source](src/x.ts) [web](https://example.com)',
  ),
  'M/b.md': topic('b', 'Back to [[no_such]]. 日本語 ＡＢＣ', { type: 'user' }),
  'M/deep/c.md': 'No frontmatter, but [A](../a.md)',
  'src/x.ts': 'x',
};

describe('the graph', () => {
  test('has the index, its topics and what dangles, with each link once', () => {
    const { nodes, edges } = draw(store);
    expect(nodes).toEqual([
      'MEMORY.md: index',
      'A: listed',
      'B: cut',
      'c: unlisted',
      'Gone: dangling',
      'idea: dangling',
      'No Such: dangling',
    ]);
    expect(edges).toEqual([
      'MEMORY.md → A: index',
      'MEMORY.md → Gone: index',
      'MEMORY.md → B: index',
      'MEMORY.md → idea: index',
      'A → B: link',
      'A → No Such: link',
      'B → No Such: link',
      'c → A: link',
    ]);
  });

  test('is the same for files with a BOM and CRLF', () => {
    const saved = Object.entries(store).map(([name, text]) => [name, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
    const { nodes, edges } = draw(store);
    expect(draw(Object.fromEntries(saved))).toMatchObject({ nodes, edges });
  });

  test('holds no path', () => {
    const { w, drawing } = draw({ ...store, 'CLAUDE.md': 'x' }, { instructions: true });
    expect(JSON.stringify(drawing.graph)).not.toContain(w.root);
  });

  test('adds instruction files and their imports on request', () => {
    const files = { '~/.claude/CLAUDE.md': 'Mine', 'CLAUDE.md': '@a.md', 'a.md': '@b.md', 'b.md': 'End' };
    expect(draw(files).nodes).toEqual([]);
    expect(draw(files, { instructions: true })).toMatchObject({
      nodes: ['CLAUDE.md (global)', 'CLAUDE.md', '@a.md', '@b.md'].map((name) => `${name}: instruction`),
      edges: ['CLAUDE.md → @a.md: import', '@a.md → @b.md: import'],
    });
  });

  test('shows the store that is asked for, or else the first with topics', () => {
    const files = { '.claude/agent-memory/one/x.md': 'x', '.claude/agent-memory/two/y.md': 'y' };
    expect(draw(files).nodes).toEqual(['x: unlisted']);
    const two = draw(files, { store: '.claude/agent-memory/two' });
    expect(two.nodes).toEqual(['y: unlisted']);
    expect(two.drawing.graph.remark).toContain('never loads');
  });

  test('shows nothing of a store that waits for consent', () => {
    const { nodes, drawing } = draw({
      '.claude/settings.json': '{"autoMemoryDirectory":"~/diary"}',
      '~/diary/a.md': 'Private',
    });
    expect([nodes, drawing.graph.remark]).toEqual([[], expect.stringContaining('outside the project')]);
  });

  test('finds the node for a file, also through a link', () => {
    const { w, snapshot, label } = draw({ ...store, 'CLAUDE.md': 'x' }, { instructions: true });
    w.write({ '~/alias': { link: w.at('M/') } });
    const found = ['M/deep/c.md', '~/alias/a.md', 'M/MEMORY.md', 'M/gone.md', 'CLAUDE.md', 'src/x.ts'].map((name) =>
      label(findGraphNode(snapshot, w.at(name))?.node),
    );
    expect(found).toEqual(['c', 'A', 'MEMORY.md', 'Gone', 'CLAUDE.md', undefined]);
  });

  test.for([
    ['back TO', ['B']],
    ['日本', ['B']],
    ['abc', ['B']],
    ['deep', ['c']],
    ['back absent', []],
  ])('filters by the words %j', ([text, expected]) => {
    const { drawing, label } = draw(store);
    expect(nodeIdsMatching(drawing, text).map(label)).toEqual(expected);
  });
});

describe('the detail', () => {
  test('links to topics, to what dangles, to files of the project and to the web', () => {
    const { w, detail, label, handles } = draw(store);
    const links = [...detail('A').html.matchAll(/<a href="(?:#" data-id=")?([^"]+)"[^>]*>([^<]*)/g)];
    expect(links.map(([, to, text]) => [text, label(to) ?? handles.get(to)?.place.path ?? to])).toEqual([
      ['B', 'B'],
      ['it again', 'B'],
      ['a', 'A'],
      ['No Such', 'No Such'],
      ['Source', w.at('src/x.ts')],
      ['web', 'https://example.com'],
    ]);
    expect(detail('A').html).toContain('<code>[[code]]</code>');
  });

  test('says where a topic stands, and offers only what applies', () => {
    const { detail } = draw(store);
    expect(detail('B')).toMatchObject({
      facts: ['changed today', expect.stringMatching(/^≈\d+ tokens when opened$/)],
      warnings: [expect.stringContaining('past the cut')],
      actions: ['open', 'promote', 'prune'],
    });
    expect(['Gone', 'idea', 'MEMORY.md'].map((name) => detail(name).actions)).toEqual([
      ['open', 'prune'],
      [],
      ['open'],
    ]);
  });

  test('keeps markup, images, other schemes and files outside the project as text', () => {
    const body = [
      '<script>alert(1)</script> <img src=x onerror=alert(1)> ![p](https://example.com/p.png)',
      '[a](command:x) [b](javascript:alert(1)) [c](vscode://x) [d](file:///etc/passwd) <command:y> [e](~/.ssh/key) [f](../.ssh/key)',
      '[[x"><script>|<b>y</b>]] [g][ref] [h](https://example.com/"onclick="x)',
      '[ref]: command:z',
      '| l | r |\n|:-|-:|\n| 1 | 2 |',
      '```" onload="x\ncode\n```',
    ].join('\n\n');
    const { detail, handles } = draw({ 'M/a.md': topic('a', body), '~/.ssh/key': 'x' });
    const tags = detail('a').html.match(/<[^>]+>/g);
    const allowed =
      /^<\/?(?:p|a|table|thead|tbody|tr|t[hd]|pre|code)(?: class="[^"<>]*"| href="https:[^"<>]*"| href="#" data-id="\w{16}")*>$/;
    expect(tags.filter((tag) => !allowed.test(tag))).toEqual([]);
    expect(tags).toContain('<td class="right">');
    expect(handles.size).toBe(0);
  });
});
