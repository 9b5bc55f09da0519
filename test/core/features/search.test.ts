import { expect, test } from 'vitest';
import { listAllStores } from '../../../src/core/features/projects/catalog';
import { search } from '../../../src/core/features/search/search';
import { cachedSearchItems, fillSearchCache, gapsInSearch } from '../../../src/core/features/search/search-cache';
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

test.for([
  ['redis', 'Sessions live in Redis.', '# Redirects\n\nRedirects never loop.'],
  ['R', 'Statistics are really rarely run, but then in R.', '# Rings\n\nRed.'],
  ['log', 'Login, logic, logo and login again are in the log.', '# Login\n\nLogin first.'],
  ['str', 'Wrap it in str().', '# String\n\nString.'],
  ['cache', 'Fonts are cached.', '# Cachet\n\nCachet.'],
  ['port proxy', 'The proxy is slow, whatever its port.', '# Port proxyman\n\nPort proxyman.'],
  ['кот', 'Здесь живёт кот.', '# Котлета\n\nКотлета.'],
  ['설정', '먼저 설정을 읽는다.', '# 설정값\n\n재설정 뒤의 설정값.'],
])('%j ranks the whole word above a longer one in a title', async ([text, whole, longer]) => {
  const { w, find } = await library();
  w.write({ 'M/longer.md': longer, 'M/whole.md': `Intro.\n\n${whole}` });
  const found = find(text, 50).results.filter(({ path }) => /(longer|whole)\.md$/.test(path));
  expect(found).toMatchObject([{ path: w.at('M/whole.md'), line: 2 }, { path: w.at('M/longer.md') }]);
});

test.for([
  ['"backup job"', 'Never stop the backup\njob.', true],
  ['"backup job"', '- Never stop the backup  \r\n  job.', true],
  ['"backup job"', '> Never stop the **backup**\n> _job_.', true],
  ['"backup job"', 'Never stop the [backup](docs/backup.md) job.', true],
  ['"make lint, then"', 'Run `make lint`, then push.', true],
  ['"**/*.ts files"', 'All `**/*.ts` files.', true],
  ['"로그를 먼저"', '**로그**를\n먼저 본다.', true],
  ['"本番環境"', 'これは本番\n環境です。', true],
  ['"backup job"', 'Check the backup\n\nJob done.', false],
  ['"backup job"', '* The backup\n* Job done.', false],
  ['"backup job"', 'The backupjob, and the backup of a job.', false],
])('%s in %j is found: %s', async ([text, body, isFound]) => {
  const { w, find } = await library();
  w.write({ 'M/x.md': body });
  expect(find(text).results.map(({ path }) => path)).toEqual(isFound ? [w.at('M/x.md')] : []);
});

test('the snippet of a phrase that wraps has all of it', async () => {
  const { w, find } = await library();
  w.write({ 'M/x.md': 'A backup.\nNever stop the backup\njob at night.\nThe end.' });
  expect(find('"backup job"').results).toMatchObject([{ line: 1, snippet: 'Never stop the backup job at night.' }]);
});

test.for([
  ['Wrocław', 'wroclaw'],
  ['Đà Nẵng', '"da nang"'],
  ['Tromsø', 'tromso'],
  ['IŞIK', 'ışık'],
  ['İzmir', 'izmir'],
  ['Maße', 'MASSE'],
  ['Cœur', 'coeur'],
  ['ΟΔΟΣ', 'οδοσ'],
  ['Ver\u00adtrag', 'vertrag'],
])('%s is found by %s', async ([written, text]) => {
  const { w, find } = await library();
  w.write({ 'M/x.md': written });
  expect(find(text)).toMatchObject({ results: [{ path: w.at('M/x.md') }], isPartial: false });
});

test("skills, commands and subagents' definitions are found at their line", async () => {
  const { w, find } = await library();
  w.write({
    '.claude/skills/feed/SKILL.md': '---\ndescription: Mealtimes\n---\n\nFirst the okapi.',
    '.claude/skills/feed/hay.md': 'Hay.\nAn okapi eats leaves.',
    '.claude/agents/keeper.md': '---\nname: keeper\n---\nGuard the okapi.',
    '~/.claude/commands/zoo/count.md': 'Count each okapi.',
  });
  const found = find('okapi').results.map(({ kind, title, project, line }) => `${kind} ${title} ${project} ${line}`);
  expect(found.sort()).toEqual([
    'command zoo/count Global 0',
    'skill feed shop 4',
    'skill feed/hay shop 1',
    'subagent keeper shop 3',
  ]);
  expect([find('okapi type:skill').total, find('mealtimes').total]).toEqual([2, 1]);
});

test("what can't be read is named for as long as that lasts, and so is a query that is cut", async () => {
  const { w, find, searchCache } = await library();
  const broken = ['M/loop.md', '.claude/skills/a/SKILL.md', '~/.claude/projects/-gone/memory'];
  w.write(Object.fromEntries(broken.map((name) => [name, { link: 'nowhere' }])));
  expect([find('a').isCut, find('a '.repeat(17)).isCut]).toEqual([false, true]);
  expect(new Set(gapsInSearch(searchCache).map(({ path }) => path))).toEqual(new Set(broken.map(w.at)));
  w.write({ '.claude/skills/a/nowhere': 'x' });
  find('a');
  expect(gapsInSearch(searchCache).map(({ path }) => path)).not.toContain(w.at(broken[1]));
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
