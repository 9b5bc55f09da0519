// What counts as a deletion, and when a sync asks about deletions.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { turnSyncOff } from '../../../src/host/sync/settings';
import { indexLine, storeWith, syncedPair } from '../../support/machines';
import { topic } from '../../support/world';

const STORE = storeWith('deploys', 'style', 'plans/tax');

const remove = (w, ...names) => names.forEach((name) => fs.rmSync(w.at(name), { recursive: true }));

test.each<[string, (w) => unknown]>([
  ['a missing store', (w) => remove(w, 'M/')],
  ['a store with only its index', (w) => remove(w, 'M/deploys.md', 'M/style.md', 'M/plans')],
  ['a missing index', (w) => remove(w, 'M/MEMORY.md')],
  ['an emptied index', (w) => w.write({ 'M/MEMORY.md': '\n' })],
  ['an emptied topic', (w) => w.write({ 'M/style.md': '' })],
  ['a missing subfolder', (w) => remove(w, 'M/plans')],
  ['an emptied subfolder', (w) => remove(w, 'M/plans/tax.md')],
  ['a topic that went with the state folder', (w) => remove(w, '/state', 'M/style.md')],
])('%s is no deletion, and comes back', async (_, lose) => {
  const { a, b, carry } = await syncedPair(STORE);
  const before = a.store();
  lose(a);
  await carry();
  expect([a.store(), b.store()]).toEqual([before, before]);
});

test.each(['mail', 'style'])(
  'a wiped store comes back although Claude has written the topic %s since',
  async (name) => {
    const { a, b, carry } = await syncedPair(STORE);
    remove(a, 'M/');
    a.write({ 'M/MEMORY.md': indexLine(name), [`M/${name}.md`]: topic(name, 'Something else was learned today.') });
    await carry();
    expect(b.store()).toEqual(a.store());
    const all = Object.values(a.store()).join('');
    for (const text of ['deploys-owners', 'style-owners', 'tax-owners', 'learned today']) expect(all).toContain(text);
    for (const one of ['deploys', 'style', 'plans/tax', name]) expect(a.read('M/MEMORY.md')).toContain(indexLine(one));
  },
);

test.each(['M/', 'M/MEMORY.md', 'M/plans'])("%s is no deletion while it can't be read", async (name) => {
  const { a } = await syncedPair(STORE);
  const { disk } = a.context.machine;
  const denying = (call) => (path) =>
    path === a.at(name) ? { kind: 'failed', cause: 'permission is denied' } : call(path);
  Object.assign(a.context.machine, { disk: { ...disk, list: denying(disk.list), read: denying(disk.read) } });
  const { sent, status } = await a.sync();
  expect([sent.size, status.heldBack]).toEqual([0, [{ path: a.at(name), reason: 'permission is denied' }]]);
});

test('a store that has moved is filled from the remote', async () => {
  const { a } = await syncedPair(STORE);
  a.write({ '~/.claude/settings.json': JSON.stringify({ autoMemoryDirectory: '~/notes' }) });
  expect((await a.sync()).sent.size).toBe(0);
  expect(a.read('~/notes/style.md')).toBe(STORE['M/style.md']);
});

test('the last topic of a store can be pruned', async () => {
  const { a, b, carry } = await syncedPair(storeWith('style'));
  await a.prune('M/style.md');
  await carry();
  expect([a.store(), b.store()]).toEqual([{ 'MEMORY.md': '' }, { 'MEMORY.md': '' }]);
});

test('what both machines wrote while sync was off is merged when it is on again', async () => {
  const { a, b, carry } = await syncedPair(STORE);
  turnSyncOff(a.context, a.look().setup);
  a.write(storeWith('mail', 'deploys', 'style', 'plans/tax'));
  b.write(storeWith('deploys', 'style', 'plans/tax', 'cache'));
  await b.sync();
  await carry();
  expect(b.read('M/MEMORY.md')).toBe(['mail', 'deploys', 'style', 'plans/tax', 'cache'].map(indexLine).join(''));
  expect(a.store()).toEqual(b.store());
});

const NAMES = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight'];
const prune = (w, names) => w.prune(names.map((name) => `M/${name}.md`));

/** The first machine has pruned six topics, and the second has been asked. */
async function askedAboutSix() {
  const pair = await syncedPair(storeWith(...NAMES));
  pair.b.write({ 'M/aux.md': 'Its name is held back.\n' });
  await pair.b.sync();
  await prune(pair.a, NAMES.slice(0, 6));
  await pair.carry();
  return pair;
}

test('six deletions wait for an answer, and the status keeps what it knew of their store', async () => {
  const { a, b } = await askedAboutSix();
  expect([a.status().deletions.length, b.status().deletions.length, b.status().heldBack.length]).toEqual([0, 6, 1]);
  expect(b.read('M/one.md')).toBeDefined();
  await b.sync({ deletions: 'delete' });
  expect([b.read('M/one.md'), b.read('M/MEMORY.md'), b.status().deletions]).toEqual([
    undefined,
    a.read('M/MEMORY.md'),
    [],
  ]);
});

test('keeping brings back the topics that were shown, with their lines, and no other', async () => {
  const { a, b } = await askedAboutSix();
  await prune(a, ['seven']);
  await a.sync();
  await b.sync({ deletions: 'keep' });
  await a.sync();
  const kept = NAMES.filter((name) => name !== 'seven');
  expect(Object.keys(a.store()).sort()).toEqual(['MEMORY.md', ...kept.map((name) => `${name}.md`).sort()]);
  expect(a.read('M/MEMORY.md')).toBe(kept.map(indexLine).join(''));
});

test('agreeing covers no deletion that came after the question', async () => {
  const { a, b } = await askedAboutSix();
  await prune(a, ['seven']);
  await a.sync();
  expect((await b.sync({ deletions: 'delete' })).status.deletions).toHaveLength(7);
  expect(b.read('M/seven.md')).toBeDefined();
});

test('deletions are counted over all stores and both directions', async () => {
  const own = (name) => `.claude/agent-memory/ops/${name}.md`;
  const subagent = Object.fromEntries(NAMES.map((name) => [own(name), `Check ${name}.\n`]));
  const { a, b, carry } = await syncedPair({ ...storeWith(...NAMES), ...subagent });
  await prune(a, NAMES.slice(0, 3));
  remove(b, ...NAMES.slice(0, 3).map(own));
  const { status, arrivals, sent } = await carry();
  expect(status.deletions.map(({ isHere }) => isHere)).toEqual([true, true, true, false, false, false]);
  expect([arrivals.length, sent.size]).toEqual([0, 0]);
});
