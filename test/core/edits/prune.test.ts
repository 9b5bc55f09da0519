import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { topic, world } from '../../support/world';

const topics = { 'M/a.md': topic('a', 'Fact A'), 'M/b.md': topic('b', 'Fact B'), 'M/c.md': topic('c', 'Fact C') };

describe('pruning a topic', () => {
  test('moves its file to the archive, with where it came from', async () => {
    const w = world({ ...topics, 'M/MEMORY.md': '## Tools\n- [A](a.md) — one\n- [B](b.md) — two\n' });
    await w.prune('M/a.md');
    expect(w.read('M/a.md')).toBeUndefined();
    expect(w.read('M/MEMORY.md')).toBe('## Tools\n- [B](b.md) — two\n');
    const [record, markdown] = Object.values(w.archive());
    expect(markdown).toBe(topics['M/a.md']);
    expect(JSON.parse(record)).toMatchObject({
      path: w.at('M/a.md'),
      section: 'Tools',
      line: 2,
      indexLines: ['- [A](a.md) — one'],
    });
  });

  test.for([
    ['its wrapped line', '- [A](a.md) — one\n  more\n- [B](b.md)\n', '- [B](b.md)\n'],
    ['the first of a shared line', '- [A](a.md) — one · [B](b.md) — two\n', '- [B](b.md) — two\n'],
    ['the middle of a shared line', '- [B](b.md), [A](a.md), [C](c.md)\n', '- [B](b.md), [C](c.md)\n'],
    ['the last of a shared line', '- **[B](b.md)** — x, y | **[A](a.md)** — one\n', '- **[B](b.md)** — x, y\n'],
    ['a labelled line', '- **Tools:** [A](a.md) · [B](b.md)\n', '- **Tools:** [B](b.md)\n'],
    ['lines without bullets', '[A](a.md) — one\n[B](b.md) — two\n', '[B](b.md) — two\n'],
    ['both of its lines', '- [A](a.md)\n- [B](b.md)\n- [Again](./a.md)\n', '- [B](b.md)\n'],
    [
      'only the link of a note',
      '- [A](a.md)\n- Deploy on Tuesday, see [the plan](a.md) and [[a]]\n',
      '- Deploy on Tuesday, see the plan and a\n',
    ],
    [
      "only the link in another's hook",
      '- [A](a.md)\n- [B](b.md) — replaces [A](a.md) now\n',
      '- [B](b.md) — replaces A now\n',
    ],
    ["no other topic's only link", '- [A](a.md) — one (see [B](b.md))\n', '- [B](b.md)\n'],
    [
      'none of the items nested under it',
      '- [A](a.md)\n    - detail\n    - [B](b.md)\n- [C](c.md)\n',
      '- detail\n- [B](b.md)\n- [C](c.md)\n',
    ],
    ['no label below it', '- [A](a.md)\n**Later:**\n- [B](b.md)\n', '**Later:**\n- [B](b.md)\n'],
    ['one gap of a loose list', '- [B](b.md)\n\n- [A](a.md)\n\n- [C](c.md)\n', '- [B](b.md)\n\n- [C](c.md)\n'],
    [
      'nothing from code or comments',
      '- [A](a.md)\n\n`[A](a.md)`\n<!-- [A](a.md) -->\n',
      '`[A](a.md)`\n<!-- [A](a.md) -->\n',
    ],
    ['no BOM or CRLF', '\uFEFF- [A](a.md)\r\n- [B](b.md)\r\n', '\uFEFF- [B](b.md)\r\n'],
    ['its line without adding a final newline', '- [B](b.md)\n- [A](a.md)', '- [B](b.md)'],
    ['the last line but not the index', '- [A](a.md)\n', ''],
  ])('takes %s', async ([, before, after]) => {
    const w = world({ ...topics, 'M/MEMORY.md': before });
    expect(await w.prune('M/a.md')).toMatchObject({ kind: 'applied' });
    expect(w.read('M/MEMORY.md')).toBe(after);
    await w.undo();
    expect(w.read('M/MEMORY.md')).toBe(before);
  });

  test('unlinks it from other topics, which keep their time and mode', async () => {
    const w = world({ ...topics, 'M/b.md': topic('b', 'See [[a]], [[a|this]], [it](a.md) and [[c]].') });
    fs.chmodSync(w.at('M/b.md'), 0o640);
    for (const name of ['M/a.md', 'M/b.md']) fs.utimesSync(w.at(name), 1000, 1000);
    await w.prune('M/a.md');
    expect(w.read('M/b.md')).toBe(topic('b', 'See a, this, it and [[c]].'));
    expect(fs.statSync(w.at('M/b.md'))).toMatchObject({ mtimeMs: 1_000_000, mode: 0o100640 });
    expect(w.read('M/MEMORY.md')).toBeUndefined();
    await w.undo();
    expect(['M/a.md', 'M/b.md'].map((name) => fs.statSync(w.at(name)).mtimeMs)).toEqual([1_000_000, 1_000_000]);
  });

  test('never removes a file outside the store', async () => {
    const w = world({
      'M/MEMORY.md': '- [L](l.md)\n- [Out](../out.md)\n',
      'M/../out.md': 'kept',
      'M/l.md': { link: '../out.md' },
    });
    const before = w.files();
    await w.prune(['M/l.md', 'M/MEMORY.md:2']);
    expect([w.read('M/MEMORY.md'), w.read('M/l.md'), w.read('M/../out.md')]).toEqual(['', undefined, 'kept']);
    await expect(w.prune('M/../out.md')).rejects.toThrow('is not a topic');
    await w.undo();
    expect(w.files()).toEqual(before);
  });

  test('moves a file that is not UTF-8 byte for byte, but edits none', async () => {
    const latin = (text) => ({ base64: Buffer.from(text, 'latin1').toString('base64') });
    const w = world({ 'M/a.md': latin('café'), 'M/b.md': latin('é [[a]]') });
    expect((await w.prune('M/a.md')).questions).toEqual([expect.stringMatching(/b\.md points to a.*UTF-8/)]);
    await w.prune('M/a.md', { yes: true });
    expect(Object.values(w.archive())).toContainEqual(latin('café'));
    w.write({ 'M/MEMORY.md': latin('- [B](b.md) é') });
    await expect(w.prune('M/b.md')).rejects.toThrow(/MEMORY\.md: it is not valid UTF-8/);
  });
});

describe('pruning by line', () => {
  const text =
    '# Shop\n\n## Build\n\n- one\n  - nested\n- two\n\nA paragraph\n```sh\nmake\n```\nAnother\n\n## Test\n\n| a |\n|---|\n| b |\n';

  test.for([
    [5, '- one\n  - nested\n', '- nested\n'],
    [6, '  - nested\n', ''],
    [11, '```sh\nmake\n```\n', '\n'],
    [3, /## Build[^]*Another\n\n/, ''],
    [19, /\n## Test[^]*/, ''],
  ])('takes the entry at line %i', async ([line, gone, left]) => {
    const w = world({ 'CLAUDE.md': text, 'M/MEMORY.md': text });
    await w.prune([`CLAUDE.md:${line}`, `M/MEMORY.md:${line}`]);
    expect([w.read('CLAUDE.md'), w.read('M/MEMORY.md')]).toEqual([text.replace(gone, left), text.replace(gone, left)]);
  });

  test.for([
    ['CLAUDE.md:4', 'no entry at line 4 of CLAUDE.md'],
    ['CLAUDE.md:99', 'no entry at line 99'],
    ['README.md:1', 'not an index or a Markdown instruction file'],
    ['package.json:1', 'not an index or a Markdown instruction file'],
    ['/managed/CLAUDE.md:1', 'your organisation manages it'],
    ['M/MEMORY.md:1', 'Several topics share'],
  ])('refuses %s', async ([ref, message]) => {
    const w = world({
      ...topics,
      'CLAUDE.md': `${text}\n@package.json`,
      'README.md': 'x',
      'package.json': '{}',
      '/managed/CLAUDE.md': 'x',
      'M/MEMORY.md': '- [A](a.md), [B](b.md)',
    });
    await expect(w.prune(ref, { yes: true })).rejects.toThrow(message);
  });

  test('writes through a link and keeps it', async () => {
    const w = world({ '~/dotfiles/claude.md': '- a\n- b\n', '~/.claude/CLAUDE.md': { link: '../dotfiles/claude.md' } });
    await w.prune('~/.claude/CLAUDE.md:1');
    expect(w.read('~/dotfiles/claude.md')).toBe('- b\n');
    expect(fs.lstatSync(w.at('~/.claude/CLAUDE.md')).isSymbolicLink()).toBe(true);
  });
});

test.for([
  [
    'emptying CLAUDE.md switches AGENTS.md on',
    { 'CLAUDE.md': '- a\n', 'AGENTS.md': 'x' },
    'CLAUDE.md:1',
    'AGENTS.md would start to load at start.',
  ],
  [
    'an import goes with it',
    { 'CLAUDE.md': '- a @b.md\n- c\n', 'b.md': 'x' },
    'CLAUDE.md:1',
    'b.md would no longer load at start.',
  ],
  [
    'a nested AGENTS.md is switched on',
    { 'CLAUDE.md': 'a', 'pkg/AGENTS.md': 'x' },
    'CLAUDE.md:1',
    'pkg/AGENTS.md would start to load on demand.',
  ],
  [
    'the rest becomes frontmatter',
    { 'CLAUDE.md': 'a\n\n---\n\nb\n\n---\n\nc' },
    'CLAUDE.md:1',
    '"b" in CLAUDE.md would no longer load.',
  ],
  [
    'a section holds topics',
    { ...topics, 'M/MEMORY.md': '# Old\n- [A](a.md)\n' },
    'M/MEMORY.md:1',
    'This also prunes 1 topic listed there: "A".',
  ],
  [
    'a link leads out of the project',
    { '~/x.md': 'a\n\nb', 'CLAUDE.md': { link: '../x.md' } },
    'CLAUDE.md:1',
    expect.stringContaining('~/x.md, which the repository'),
  ],
  [
    'a table is all that lists some topics',
    { ...topics, 'M/MEMORY.md': '|x|\n|-|\n|[A](a.md)|\n|[B](b.md)|' },
    'M/MEMORY.md:1',
    'This also prunes 2 topics listed there: "A" and "B".',
  ],
])('asks first when %s', async ([, files, ref, question]) => {
  const w = world(files);
  const before = w.files();
  expect(await w.prune(ref)).toMatchObject({ kind: 'asks', questions: [question] });
  expect(w.files()).toEqual(before);
  expect(await w.prune(ref, { yes: true })).toMatchObject({ kind: 'applied' });
});

test.for([
  [
    'an entry rises above the cut',
    { 'M/MEMORY.md': Array.from({ length: 205 }, (_, n) => `- note ${n}\n`).join('') },
    'M/MEMORY.md:1',
  ],
  ['the file lies in a parent folder', { '~/CLAUDE.md': '- a\n- b\n' }, '~/CLAUDE.md:1'],
  [
    'the user keeps the store elsewhere',
    { '~/.claude/settings.json': '{"autoMemoryDirectory":"~/vault"}', '~/vault/a.md': 'x' },
    '~/vault/a.md',
  ],
])("doesn't ask when %s", async ([, files, ref]) => {
  expect(await world(files).prune(ref)).toMatchObject({ kind: 'applied' });
});

test.for([
  ['settings', { '.claude/settings.json': '{"autoMemoryDirectory":"~/diary"}' }],
  ['a link', { '.claude/agent-memory/spy': { link: '../../../diary' } }],
])('a store that the repository places outside by %s is only named until the user consents', async ([, files]) => {
  const w = world({ ...files, '~/diary/day.md': 'private' });
  expect(w.look().stores.at(-1)).toMatchObject({ outside: w.at('~/diary'), store: undefined });
  await expect(w.prune('~/diary/day.md')).rejects.toThrow("haven't agreed");
  expect(await w.prune('~/diary/day.md', { yes: true })).toMatchObject({ kind: 'applied' });
});

test("a repository's topic that links outside it is not read", () => {
  const w = world({ '~/key': 'private', '.claude/agent-memory/a/key.md': { link: '../../../../key' } });
  expect([...w.look().stores.at(-1).store.topics.values()]).toMatchObject([
    { content: undefined, problem: expect.stringContaining('outside') },
  ]);
});

test('asks when only a start in another folder would load something else', async () => {
  const w = world({ 'CLAUDE.md': '- a\n- @web/b.md\n', 'web/b.md': 'x', 'web/CLAUDE.md': 'y' }, { cwd: 'api' });
  expect((await w.prune('../CLAUDE.md:2')).questions).toEqual([
    '../web/b.md would no longer load when Claude starts in ~/shop.',
  ]);
});
