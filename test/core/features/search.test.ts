import { expect, test } from 'vitest';
import { listAllStores } from '../../../src/core/features/projects/catalog';
import { search } from '../../../src/core/features/search/search';
import { cachedSearchItems, fillSearchCache } from '../../../src/core/features/search/search-cache';
import { projectFolderName } from '../../../src/core/loading/project';
import { topic, world } from '../../support/world';

async function library() {
  const w = world({
    'M/MEMORY.md': '## Ops\n- [Deploys](deploys.md) — on Tuesdays\n- Staging resets nightly\n- [Old](old.md)\n',
    'M/deploys.md': topic('deploys', 'Ship early.\n\nRun the migration first.', {
      type: 'project',
      description: 'When to ship',
    }),
    'M/aside.md': `\uFEFF${topic('aside', 'Intro.\n\nWe redeploy, and deploy `getUserName()` from src/a.ts. Café.').replaceAll('\n', '\r\n')}`,
    'M/old.md': 'An archived walrus',
    'M/ja.md': topic('ja', '設計の相談には日本語で答える。ＡＰＩキーは使わない。'),
    'M/zh.md': topic('zh', '数据库迁移必须可以回滚'),
    'M/key.md': topic('key', 'The vault password: hT7qLm29xKd4'),
    'CLAUDE.md': '## Style\n- Use tabs\n',
    '~/.claude/CLAUDE.md': '- Be brief\n',
    '.claude/agent-memory/bot/b.md': 'Subagent ferret',
    '~/blog/CLAUDE.md': '- Posts need a slug\n',
  });
  w.write({
    [`~/.claude/projects/${projectFolderName(w.at('~/blog'))}/memory/p.md`]: topic(
      'p',
      'Call get_user_name before a deploy',
    ),
  });
  await w.prune('M/old.md');
  const searchCache = new Map();
  const find = (text, limit = 10) => {
    const snapshot = w.look();
    Array.from(fillSearchCache(snapshot, listAllStores(snapshot.setup), searchCache));
    return search(w.context.machine, cachedSearchItems(searchCache), text, limit);
  };
  return { w, find, searchCache };
}

test.for([
  ['deploy', ['Deploys', 'aside', 'p']],
  ['deploy type:project', ['Deploys']],
  ['project:blog deploy', ['p']],
  ['type:archived', ['Old']],
  ['walrus', ['Old']],
  ['ferret', ['b']],
  ['tabs', ['Use tabs']],
  ['brief', ['Be brief']],
  ['slug', ['Posts need a slug']],
  ['nightly', ['Staging resets nightly']],
  ['tuesdays', ['Deploys']],
  ['migrations', ['Deploys']],
  ['getUserName', ['aside', 'p']],
  ['`GET_USER_NAME`', ['p', 'aside']],
  ['user name', ['p', 'aside']],
  ['src/a.ts', ['aside']],
  ['cafe', ['aside']],
  ['"ship early"', ['Deploys']],
  ['日本語', ['ja']],
  ['apiキー', ['ja']],
  ['日本語の設計', ['ja']],
  ['回滚数据库', ['zh']],
  ['when do we run the migration?', ['Deploys']],
  ['metadata', []],
  ['(((', []],
  ['', []],
])('%j finds %j', async ([text, titles]) => {
  expect((await library()).find(text).results.map(({ title }) => title)).toEqual(titles);
});

test('words that stand together lift a text over shorter ones, whatever the limit', async () => {
  const { w, find } = await library();
  w.write({ 'M/x.md': 'heron, egret', 'M/y.md': 'heron and an egret', 'M/z.md': 'An egret heron is a kind of bird.' });
  for (const limit of [1, 2, 3, 4]) {
    const { results, total } = find('egret heron', limit);
    expect([total, results.map(({ title }) => title)]).toEqual([3, ['z', 'x', 'y'].slice(0, limit)]);
  }
});

test('a result has its line and a snippet without secrets', async () => {
  const { find } = await library();
  expect(find('café').results).toMatchObject([
    { line: 9, snippet: expect.stringMatching(/a\.ts\. Café\.$/), project: 'shop', archived: false },
  ]);
  expect(find('vault').results[0].snippet).toBe('The vault password: ••••••••');
});

test('a result masks a secret that only another file names', async () => {
  const { w, find } = await library();
  w.write({ 'M/x.md': 'The password is Xk7mQ2vL9pR4.', 'M/y.md': 'The okapi box takes Xk7mQ2vL9pR4 too.' });
  expect(find('okapi').results[0].snippet).toBe('The okapi box takes •••••••• too.');
});

test('only what changed is read again', async () => {
  const { w, find, searchCache } = await library();
  find('x');
  const before = new Map(searchCache);
  w.write({ 'M/new.md': 'okapi' });
  expect(find('okapi').total).toBe(1);
  expect([...searchCache].filter(([key, shelf]) => shelf !== before.get(key)).map(([key]) => key)).toEqual([
    w.at('M/'),
  ]);
});
