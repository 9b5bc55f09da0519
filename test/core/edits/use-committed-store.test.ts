import fs from 'node:fs';
import { expect, test } from 'vitest';
import { formatTokenEstimate, totalTokens } from '../../../src/core/base/words';
import { planAdoptStore, withStoreOpen } from '../../../src/core/edits/move/whole-store';
import { planUseCommittedStore } from '../../../src/core/edits/settings/use-committed-store';
import { autoMemoryOf } from '../../../src/core/model/snapshot';
import { readFiles } from '../../support/files';
import { topic } from '../../support/world';
import { inFolder, MEMORY } from '../checks/stores/support';
import { project } from '../checks/support';

const PASSWORD = 'kT9vQ2xLm84Zr1';
const PRIVATE = inFolder('M', {
  'MEMORY.md': [
    '- [Tax](tax.md) — my own hook',
    '- [Builds](builds.md) — slow on Mondays',
    '- [Role](role.md) — new to the team',
    '  - Dislikes meetings',
    '- [Staging](staging.md) — how to log in',
    '- [Pager](pager.md) — write to ann@example.org',
    '- [Lost](lost.md) — no file',
    '- The cache is cleared nightly',
    '',
    '<!-- an aside -->',
    '',
  ].join('\n'),
  'tax.md': MEMORY['tax.md'],
  'builds.md': topic('builds', 'Builds queue up. See [[role]] and [[tax]].'),
  'role.md': topic('role', 'Works on billing.', { type: 'user' }),
  'staging.md': topic('staging', `password: ${PASSWORD}`),
  'pager.md': topic('pager', 'Someone is on call.'),
});

const team = (files = PRIVATE, options = {}) => project(files, [inFolder('.claude/memory', MEMORY)], options);
const use = (p, names?: string[], yes = true, dir = '.claude/memory') =>
  p.apply((now) => planUseCommittedStore(now, p.at(dir), names?.map(p.at)), { yes });
const committed = (p) => readFiles(p.at('.claude/memory'));

test('asks first, and says who sees what', async () => {
  const p = team();
  const before = p.files();
  const { questions } = await use(p, undefined, false);
  expect(questions).toEqual([
    expect.stringMatching(/learns from now on to \.claude\/memory.*everyone who can read the repository/),
    expect.stringMatching(/copied to \.claude\/memory.*: "Builds" and "\d notes in the index"\.$/),
    expect.stringMatching(
      /stays private.*"Pager" \(names ann@example.org\), "Role" \(is about you\) and "Staging" \(holds/,
    ),
  ]);
  expect(p.files()).toEqual(before);
});

test('says what a start will cost', async () => {
  const p = team();
  const cost = async () => formatTokenEstimate(totalTokens((await p.snapshot()).startup));
  const now = await cost();
  const { questions } = await use(p, [], false);
  await use(p, []);
  expect(await cost()).not.toBe(now);
  expect(questions[0]).toContain(`A start will cost ${await cost()} tokens, and costs ${now} now.`);
});

test('copies what has no warning, keeps the private store without a finding, and is one step to undo', async () => {
  const p = team();
  const before = p.files();
  await use(p);
  expect(committed(p)).toEqual({
    'MEMORY.md': expect.stringContaining(
      '- [Tax](tax.md) — rates\n- [Builds](builds.md) — slow on Mondays\n- The cache is cleared nightly\n',
    ),
    'tax.md': MEMORY['tax.md'],
    'builds.md': topic('builds', 'Builds queue up. See role and [[tax]].'),
  });
  expect(committed(p)['MEMORY.md']).not.toMatch(/meetings|Role|Staging|Pager|Lost/);
  expect(Object.keys(PRIVATE).map(p.read)).toEqual(Object.values(PRIVATE));
  expect(JSON.parse(p.read('.claude/settings.local.json'))).toEqual({ autoMemoryDirectory: '~/shop/.claude/memory' });
  expect(p.git('status', '--short')).not.toContain('settings');
  expect(await p.findings()).toEqual([]);

  expect(await p.undo()).toMatchObject({ kind: 'applied' });
  expect(p.files()).toEqual(before);
  p.write({ '.claude/settings.local.json': '{"autoMemoryDirectory":"~/shop/.claude/memory"}' });
  expect(await p.findings('stranded-store')).toHaveLength(1);
});

test('copies a personal topic that is picked, but no secret and no note', async () => {
  const p = team();
  await use(p, ['M/role.md', 'M/staging.md']);
  expect(Object.keys(committed(p)).sort()).toEqual(['MEMORY.md', 'role.md', 'tax.md']);
  expect(committed(p)['MEMORY.md']).toBe(`${MEMORY['MEMORY.md']}- [Role](role.md) — new to the team\n`);
});

test('a store without an index gets one with nothing that was left out', async () => {
  const p = project(PRIVATE, [{ '.claude/memory/ports.md': topic('ports', 'The API is on 8080.') }]);
  await use(p, ['M/builds.md']);
  expect(committed(p)['MEMORY.md']).toBe(
    '- [Builds](builds.md) — slow on Mondays\n- [ports](ports.md) — About ports\n',
  );
});

test('leaves out a topic and notes that repeat the secret of another', async () => {
  const p = team({
    ...PRIVATE,
    'M/builds.md': topic('builds', `Use ${PASSWORD}.`),
    'M/MEMORY.md': `- Try ${PASSWORD}\n`,
  });
  const { plan } = await use(p);
  expect(Object.keys(committed(p)).sort()).toEqual(['MEMORY.md', 'pager.md', 'tax.md']);
  expect(JSON.stringify([committed(p), plan.questions])).not.toContain(PASSWORD);
});

test('can share nothing, and has git ignore a settings file that was there', async () => {
  const p = team({ ...PRIVATE, '.claude/settings.local.json': '{\n  "model": "opus"\n}\n' });
  await use(p, []);
  expect([p.git('status', '--short'), await p.findings()]).toEqual(['', []]);
  expect(JSON.parse(p.read('.claude/settings.local.json')).model).toBe('opus');
});

test("in a worktree, points at the main checkout's copy", async () => {
  const p = team(PRIVATE, { cwd: '~/feature' });
  p.git('worktree', 'add', p.at('~/feature'));
  const before = p.files();
  await use(p, undefined, true, '~/feature/.claude/memory');
  expect([autoMemoryOf(p.look()).dir, await p.findings()]).toEqual([p.at('.claude/memory'), []]);
  expect(Object.keys(committed(p))).toContain('builds.md');
  expect(p.look().notLoaded).toMatchObject([{ reason: expect.stringContaining("main checkout's copy") }]);
  expect(await p.undo()).toMatchObject({ kind: 'applied' });
  expect(p.files()).toEqual(before);

  fs.rmSync(p.at('.claude/memory'), { recursive: true });
  await expect(use(p, [], true, '~/feature/.claude/memory')).rejects.toThrow('the main checkout has no');
});

test.for([
  [{ '~/.claude/settings.json': '{"autoMemoryEnabled":false}' }, 'turned off'],
  [{ '/managed/managed-settings.json': '{"autoMemoryDirectory":"~/notes"}' }, 'organisation'],
  [{ '.claude/settings.local.json': '{,}' }, 'Repair it first'],
] as const)('refuses where the setting would have no effect: %j', async ([files, message]) => {
  await expect(use(team(files))).rejects.toThrow(message);
});

test('Adopt takes no secret into the repository afterwards', async () => {
  const p = team();
  await use(p, []);
  const old = { dir: p.at('M/'), name: 'shop', remark: 'Unused.', projects: [] };
  await expect(p.apply((now) => planAdoptStore(withStoreOpen(now, old), old.dir))).rejects.toThrow(
    /Can't share "staging.md"/,
  );
});
