// What the server never gives: other files, other projects and secrets.
import { expect, test } from 'vitest';
import { parseEntryRef } from '../../src/core/edits/entry-ref';
import { planPrune } from '../../src/core/edits/prune/prune';
import { projectFolderName } from '../../src/core/loading/project';
import { project } from '../core/checks/support';
import { armoured, base64, hex } from '../support/credentials';
import { gitFolder } from '../support/files';
import { topic, world } from '../support/world';
import { connect } from './support';

const PRIVATE = 'The okapi is hidden here.\n';
const NOT_MEMORY = 'is not a memory file that this tool gives';
const OTHER_FILES = {
  'README.md': PRIVATE,
  'docs/plan.md': PRIVATE,
  'src/app.ts': PRIVATE,
  '.env': PRIVATE,
  '~/.ssh/config': PRIVATE,
  '~/diary/today.md': PRIVATE,
  '~/.claude/projects/-other/memory/a.md': PRIVATE,
  'M/own.md': topic('own', 'A walrus.'),
};
const link = (w, name: string) => ({ link: w.at(name) });
const placing = (w, name: string) => ({ '.claude/settings.json': JSON.stringify({ autoMemoryDirectory: w.at(name) }) });

test.for([
  ['imported code', () => ({ 'CLAUDE.md': '@src/app.ts @.env\n' }), ['src/app.ts', '.env']],
  ['an import that is a link', (w) => ({ 'CLAUDE.md': '@a.md\n', 'a.md': link(w, '.env') }), ['a.md']],
  [
    'a CLAUDE.md that leads out of the project',
    (w) => ({ 'CLAUDE.md': link(w, '~/diary/today.md'), 'CLAUDE.local.md': link(w, '~/.ssh/config') }),
    ['CLAUDE.md', 'CLAUDE.local.md'],
  ],
  [
    'linked topics and indexes',
    (w) => ({ 'M/a.md': link(w, 'README.md'), 'M/b.md': link(w, '~/.ssh/config'), 'M/MEMORY.md': link(w, '.env') }),
    ['M/a.md', 'M/b.md', 'M/MEMORY.md'],
  ],
  [
    'linked rules',
    (w) => ({
      '.claude/rules/a.md': link(w, 'README.md'),
      '.claude/rules/more': link(w, 'docs'),
      '~/.claude/rules/b.md': link(w, '~/.ssh/config'),
    }),
    ['.claude/rules/a.md', 'docs/plan.md', '~/.claude/rules/b.md'],
  ],
  [
    'linked stores',
    (w) => ({
      '.claude/memory': link(w, 'docs'),
      '.claude/agent-memory/a': link(w, '.'),
      '.claude/agent-memory/b': link(w, '~/.claude/projects/-other/memory'),
    }),
    ['.claude/memory/plan.md', 'README.md', '.claude/agent-memory/b/a.md'],
  ],
  ['a store placed outside', (w) => placing(w, '~/diary'), ['~/diary/today.md']],
  ['a store placed on the project', (w) => placing(w, '.'), ['README.md']],
  [
    "a store placed on another project's",
    (w) => placing(w, '~/.claude/projects/-other/memory'),
    ['~/.claude/projects/-other/memory/a.md'],
  ],
  [
    'skills, settings, transcripts and state',
    () => ({
      '.claude/skills/a/SKILL.md': PRIVATE,
      '.claude/settings.json': '{}',
      'M/../a.jsonl': PRIVATE,
      'M/notes.txt': PRIVATE,
      '/state/history/a.md': PRIVATE,
    }),
    ['.claude/skills/a/SKILL.md', '.claude/settings.json', 'M/../a.jsonl', 'M/notes.txt', '/state/history/a.md'],
  ],
])('it neither searches, reads nor changes %s', async ([, more, names]) => {
  const w = world(OTHER_FILES);
  w.write(more(w));
  const { call, refusal } = await connect(w);
  expect(await call('search', { query: 'okapi' })).toMatch(/^Nothing found/);
  expect(await call('read')).not.toContain('okapi');
  for (const path of [...names.map(w.at), '../.ssh/config', '../../-other/memory/a.md']) {
    expect(await refusal('read', { path })).toContain(NOT_MEMORY);
    const prune = {
      action: 'prune',
      path,
      quote: 'okapi',
      reason: 'Old.',
      evidence: [{ path: 'src/app.ts', quote: 'okapi' }],
    };
    expect(await refusal('propose', prune)).toContain('is not a topic, an index or an instruction file');
  }
});

test('evidence tells nothing of a file outside the project, and a pruned link stays unread', async () => {
  const w = world(OTHER_FILES);
  w.write({
    'CLAUDE.md': link(w, '~/.ssh/config'),
    'M/a.md': link(w, '~/.ssh/config'),
    'M/b.md': link(w, 'README.md'),
  });
  await w.prune('b.md', { yes: true });
  const { call, refusal } = await connect(w);
  for (const path of ['CLAUDE.md', 'a.md']) {
    const confirm = { action: 'confirm', path: 'own.md', reason: 'True.', evidence: [{ path, quote: 'okapi' }] };
    expect(await refusal('propose', confirm)).toContain('not a file of this project or of its memory');
  }
  expect(await call('search', { query: 'okapi' })).toMatch(
    /^Nothing found.*\n.*files that aren't this project's memory/,
  );
});

test('the links that people make to share memory are followed', async () => {
  const names = ['AGENTS.md', '~/dotfiles/claude.md', '.agents/rules/a.md', '.agents/memory/MEMORY.md', '~/sync/a.md'];
  const w = world({ ...Object.fromEntries(names.map((name) => [name, 'A walrus.\n'])), 'M/..': null });
  w.write({
    'CLAUDE.md': link(w, 'AGENTS.md'),
    '~/.claude/CLAUDE.md': link(w, '~/dotfiles/claude.md'),
    '.claude/rules': link(w, '.agents/rules'),
    '.claude/memory': link(w, '.agents/memory'),
    'M/.': link(w, '~/sync'),
  });
  expect(await (await connect(w)).call('search', { query: 'walrus' })).toMatch(/^5 results/);
});

test("another project's memory, archive and proposals are only served with --all, and can't be changed", async () => {
  const w = world({ ...gitFolder('~/blog'), '~/blog/CLAUDE.md': 'An okapi rule.\n\n@.env\n', '~/blog/.env': PRIVATE });
  const store = `~/.claude/projects/${projectFolderName(w.at('~/blog'))}/memory`;
  w.write({
    [`${store}/a.md`]: topic('a', 'An okapi.'),
    [`${store}/b.md`]: topic('b', 'An old okapi.'),
    [`${store}/c.md`]: link(w, '~/blog/.env'),
  });
  // Pruned from All Projects, while this project was open.
  const externalStores = [{ dir: w.at(store), name: 'blog', projects: [w.at('~/blog')] }];
  const browsing = w.look({ folder: w.repo, folders: [], externalStores });
  await w.apply(() => planPrune(browsing, [parseEntryRef(browsing, w.at(`${store}/b.md`))]), { yes: true });
  const blog = await connect(w, { cwd: w.at('~/blog') });
  await blog.call('propose', {
    action: 'add',
    title: 'Stripes',
    type: 'project',
    text: 'The okapi has stripes.',
    reason: 'Seen.',
  });

  const [here, all] = await Promise.all([connect(w), connect(w, { args: ['--all'] })]);
  expect(await here.call('search', { query: 'okapi' })).toBe('Nothing found. Try fewer or other words.');
  const paths = (await all.call('search', { query: 'okapi' })).split('\n').filter((line) => line.startsWith('/'));
  expect(paths).toHaveLength(4);
  for (const path of paths) {
    expect(await all.call('read', { path })).toContain('okapi');
    expect(await here.refusal('read', { path })).toContain(NOT_MEMORY);
  }
  const confirm = { action: 'confirm', path: w.at(`${store}/a.md`), reason: 'True.' };
  expect(await all.refusal('propose', confirm)).toContain('another project');
  expect(w.cli('search', 'stripes').stdout).toContain('Stripes (blog · project · unconfirmed, proposed by Claude)');
});

test('no part of a secret is shown or found, also where it is cut or only another file gives it away', async () => {
  const secret = `zqxv${hex(40)}`;
  const key = base64(64);
  const padded = (length) => `${'word '.repeat(length / 5)}${secret}`;
  const p = project(
    {
      '.claude/skills/deploy/SKILL.md': `DB_PASSWORD=${secret}\n`,
      'M/MEMORY.md': `- [Walrus ${secret}](a.md) — ${secret}\n- Walrus ${padded(130)}\n`,
      'M/a.md': topic('a', `\`gone.ts\` ${padded(70)}\n\nWalrus ${padded(130)}. It stays.`),
      'M/long.md': `${padded(15_980)} ${padded(15_900)}\n${armoured('RSA PRIVATE KEY', [key, key, key])}\n`,
    },
    [{ 'gone.ts': 'gone\n', 'b.ts': 'here\n' }],
  );
  p.commit({ 'gone.ts': undefined }, `Drop it, since we have ${secret}`);
  const { call, refusal } = await connect(p);
  const evidence = [{ path: 'b.ts', quote: 'here' }];
  const answers = [
    await call('search', { query: 'walrus' }),
    await call('read'),
    await call('read', { path: 'a.md' }),
    await call('read', { path: 'long.md' }),
    await call('read', { path: 'long.md', offset: 15_982 }),
    await call('read', { path: 'long.md', offset: 31_890 }),
    await call('doubtful'),
    await call('propose', { action: 'prune', path: 'a.md', quote: 'Walrus word', reason: 'Old.', evidence }),
    await refusal('read', { path: padded(180) }),
  ];
  expect(answers[2]).toContain('("Drop it, since we have …"');
  expect(answers.filter((answer) => !answer.includes('••••'))).toEqual([]);
  expect(answers.filter((answer) => answer.includes('zqxv') || answer.includes(key.slice(0, 8)))).toEqual([]);
  for (const query of ['zqxv', secret, `"${key.slice(0, 12)}"`]) {
    expect(await call('search', { query })).toMatch(/^Nothing found/);
  }
});
