import { describe, expect, test } from 'vitest';
import { listEntries } from '../../../src/core/model/stores/entries';
import { readStore } from '../../../src/core/model/stores/store';
import { memoryMachine } from '../../support/memory-machine';

const storeOf = (files) =>
  readStore(memoryMachine(Object.fromEntries(Object.entries(files).map(([name, text]) => [`/m/${name}`, text]))), '/m');
const entriesOf = (files) => listEntries(storeOf(files));
const topicOf = (text) => entriesOf({ 'a.md': text })[0];

describe('a topic', () => {
  const today =
    '---\nname: use-pnpm\ndescription: "Use pnpm: never npm"\nmetadata:\n  node_type: memory\n  type: feedback\n  modified: 2026-01-02T10:31:29.029Z\n---\n\nBody [[b]]\n';

  test.for([
    ['as Claude Code writes it', today],
    ['with CRLF', today.replaceAll('\n', '\r\n')],
    ['with CR alone', today.replaceAll('\n', '\r')],
    ['with a BOM', `\uFEFF${today}`],
    ['after a blank line', `\n${today}`],
    ['with trailing spaces', today.replaceAll('\n', ' \n')],
    ['indented by tabs', today.replaceAll('  ', '\t')],
    ['with an unquoted colon', today.replaceAll('"', '')],
    [
      'with metadata on one line',
      today.replace(/metadata:[^]*Z\n/, 'metadata: {type: feedback, modified: 2026-01-02T10:31:29.029Z}\n'),
    ],
  ])('reads the same %s', ([, text]) => {
    expect(topicOf(text)).toMatchObject({
      title: 'use-pnpm',
      description: 'Use pnpm: never npm',
      type: 'feedback',
      modified: '2026-01-02T10:31:29.029Z',
      links: [{ target: 'b', path: null }],
    });
  });

  test.for([
    ['Fixed in #34 for good', 'Fixed in #34 for good'],
    ['`pnpm` only', '`pnpm` only'],
    ['"Ship it" means deploy', '"Ship it" means deploy'],
    ["'It''s quoted'", "It's quoted"],
    ['>\n  Folded over\n  two lines', 'Folded over two lines'],
    ['Wrapped over\n  two: lines', 'Wrapped over two: lines'],
    ['[WIP] 日本語の説明', '[WIP] 日本語の説明'],
    ['a --- b', 'a --- b'],
    ['1.10', '1.10'],
  ])('keeps the whole description %j', ([written, description]) => {
    const text = `---\nname: An old: title\ndescription: ${written}\ntype: project\n---\nBody`;
    expect(topicOf(text)).toMatchObject({ title: 'An old: title', description, type: 'project' });
  });

  test('without frontmatter takes its heading or its file name', () => {
    expect(topicOf('# Deploy **notes**\n\nText')).toMatchObject({ title: 'Deploy notes', type: null });
    expect(topicOf('---\nnever closed [[b]]')).toMatchObject({ title: 'a', links: [{ target: 'b' }] });
  });

  test('never runs its frontmatter', () => {
    expect(topicOf('---js\n{ name: (globalThis.ran = "ran") }\n---\n').title).toBe('a');
    expect(globalThis).not.toHaveProperty('ran');
  });

  test('that is broken says why and is still listed', () => {
    const entries = entriesOf({
      'dead.md': { link: 'nowhere' },
      'huge.md': { repeat: 'x', times: 5_000_000 },
      'latin.md': { base64: Buffer.from('café', 'latin1').toString('base64') },
      'yaml.md': '---\nname: a: b\n---\n',
    });
    expect(entries.map(({ problem }) => problem)).toEqual(
      [/link/, /larger than 4 MiB/, /UTF-8/, /not valid YAML/].map((cause) => expect.stringMatching(cause)),
    );
  });
});

test('wiki links resolve by stem, by name and loosely, and not in code', () => {
  const [first] = entriesOf({
    'a.md':
      '[[feedback_use_pnpm]] [[pnpm-rule|alias]] [[Use-PNPM.md]] [[deep#part]] [[gone]] `[[code]]`\n\n```\n[[fenced]]\n```\n',
    'feedback_use_pnpm.md': '---\nname: pnpm-rule\n---\n',
    'sub/deep.md': 'x',
  });
  const pnpm = '/m/feedback_use_pnpm.md';
  expect(first.links.map(({ path }) => path)).toEqual([pnpm, pnpm, pnpm, '/m/sub/deep.md', null]);
});

describe('an index', () => {
  test.for([
    '- [Title](a%20b.md) — the hook',
    '- [Title](a b.md) — the hook',
    '* [Title](<./a b.md> "tip") -- the hook',
    '1. **[Title](a%20b.md#part)**: the hook',
    '- ⚠️ [Title](a%20b.md) – the\n  hook',
    '- **IMPORTANT:** [Title](a%20b.md) - the\nhook',
    '- [x] [Title](/m/a%20b.md) — the hook',
    '[Title](a%20b.md) — the hook',
    '- [[a b|Title]] — the hook',
    '\uFEFF- [Title](a%20b.md) — the hook\r\n',
  ])('lists a topic as %j', (line) => {
    expect(entriesOf({ 'MEMORY.md': line, 'a b.md': 'x' })).toMatchObject([
      { kind: 'topic', title: 'Title', description: 'the hook', indexed: true, indexLine: 1 },
    ]);
  });

  test('gives topics, notes and dead lines in order, and then unlisted topics', () => {
    const index = [
      '# Memory',
      '- [[WIP] A](a.md) — one · [B](sub/b.md) — two',
      '- **Deploys:** on Tuesdays, see [A](a.md)',
      '  - nested',
      '- [Gone](gone.md) — hook',
      '- [Outside](../x.md)',
      '- [Docs](https://example.com/x.md)',
      '',
      '| Port | Use |\n|---|---|\n| 80 | [C](c.md) |',
      '',
      '```sh\nmake [D](d.md)\n```',
      '<!-- - [D](d.md) -->',
    ].join('\n');
    const entries = entriesOf({
      'MEMORY.md': index,
      'a.md': '',
      'sub/b.md': '',
      'c.md': '',
      'd.md': '',
      '.git/e.md': '',
    });
    expect(entries.map(({ kind, title, indexLine, missing }) => [kind, title, indexLine, missing])).toEqual([
      ['topic', '[WIP] A', 2, null],
      ['topic', 'B', 2, null],
      ['note', 'Deploys', 3, null],
      ['note', 'nested', 4, null],
      ['note', 'Gone', 5, '/m/gone.md'],
      ['note', 'Outside', 6, '/x.md'],
      ['note', 'Docs', 7, null],
      ['note', 'Port · Use', 9, null],
      ['topic', 'C', 11, null],
      ['note', 'make [D](d.md)', 13, null],
      ['topic', 'd', null, null],
    ]);
  });

  test('places the cut by what loads, so frontmatter and comments push it down the file', () => {
    const notes = Array.from({ length: 203 }, (_, at) => `- note ${at + 1}\n`);
    notes.splice(100, 0, '<!--\naside\n-->\n');
    const past = entriesOf({ 'MEMORY.md': `---\na: 1\n---\n\n${notes.join('')}` }).filter(({ pastCut }) => pastCut);
    expect(past.map(({ title, line }) => [title, line])).toEqual([201, 202, 203].map((n) => [`note ${n}`, n + 7]));
  });
});
