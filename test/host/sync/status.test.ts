// When sync is on, and what its status says.
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hasUnsyncedChanges } from '../../../src/core/features/sync/unsynced';
import { SyncFailure } from '../../../src/host/sync/failure';
import { turnSyncOff } from '../../../src/host/sync/settings';
import { drawn } from '../../support/credentials';
import { readFiles } from '../../support/files';
import { emptyRemote, machine, storeWith, syncedPair } from '../../support/machines';
import { remoteInMemory } from '../../support/sync-machines';

const STORE = storeWith('deploys', 'style');

const refusingPush = (remote, kind) => async () => ({
  ...(await remote.fetch()),
  push: () => Promise.reject(new SyncFailure(kind, 'No.')),
});

test('a first set-up that fails leaves sync off, and no status', async () => {
  const remote = remoteInMemory();
  const a = machine(remote, STORE);
  await expect(a.sync({ fetch: refusingPush(remote, 'other') })).rejects.toThrow('No.');
  expect(fs.existsSync(a.at('/state/sync/projects'))).toBe(false);
});

test('a preview says what would change, and changes nothing', async () => {
  const { remote, a, b } = await syncedPair(STORE);
  await a.prune('M/style.md');
  await a.sync();
  b.write({ 'M/tax.md': 'Rates change in January.\n' });
  const before = [readFiles(b.root), remote.objects()];
  const { arrivals, sent } = await b.sync({ isPreview: true });
  expect([arrivals.length, [...sent.keys()].some((name) => name.endsWith('tax.md'))]).toEqual([1, true]);
  expect([readFiles(b.root), remote.objects()]).toEqual(before);
});

test('a sync that waited while sync was turned off does nothing', async () => {
  const { remote, a } = await syncedPair(STORE);
  a.write(storeWith('tax'));
  const both = [a.sync(), a.sync({ savesSettings: false })];
  turnSyncOff(a.context, a.look().setup);
  await Promise.all(both);
  expect(remote.history).toHaveLength(1);
  expect(Object.values(readFiles(a.at('/state/sync/projects')))).toEqual([null]);
});

test('a lock that stays busy is no alarm', async () => {
  const { a, b } = await syncedPair(STORE);
  a.write(storeWith('deploys', 'style', 'tax'));
  await a.sync();
  const before = b.status();
  b.write({ '/state/lock': null });
  // Each wait is over at once, and the lock's holder still seems to be alive.
  let ahead = 0;
  const now = vi.spyOn(Date, 'now').mockImplementation(() => {
    const time = performance.timeOrigin + performance.now() + (ahead += 4000);
    fs.utimesSync(b.at('/state/lock'), time / 1000, time / 1000);
    return time;
  });
  onTestFinished(() => now.mockRestore());
  await expect(b.sync()).rejects.toMatchObject({ kind: 'offline' });
  expect(b.status()).toEqual(before);
});

test('a push that keeps losing is given up, and the status has the failure beside what the merge found', async () => {
  const { remote, a } = await syncedPair(STORE);
  const { syncedAt } = a.status();
  a.write({ 'M/tax.md': 'Rates change in January.\n', 'M/aux.md': 'Held back.\n' });
  await expect(a.sync({ fetch: refusingPush(remote, 'behind') })).rejects.toThrow('No.');
  expect(a.status()).toMatchObject({ syncedAt, failure: { message: 'No.' }, heldBack: [{ path: a.at('M/aux.md') }] });
  expect(hasUnsyncedChanges(a.look(), a.settings)).toBe(true);
  await a.sync();
  expect(a.status().failure).toBeUndefined();
});

test('a change waits until it is synced, unless it is held back', async () => {
  const { a, b } = await syncedPair(STORE);
  const waits = (w) => hasUnsyncedChanges(w.look(), w.settings);
  expect([waits(a), waits(b)]).toEqual([false, false]);
  a.write({ ...storeWith('deploys', 'style', 'ci'), 'M/ci.md': `Use ghp_${drawn(36)}.\n` });
  expect(waits(a)).toBe(true);
  await a.sync();
  expect(waits(a)).toBe(false);
  a.write({ 'M/ci.md': 'Use [REDACTED].\n' });
  await b.prune('M/style.md');
  expect([waits(a), waits(b)]).toEqual([true, true]);
});

test('a preview of a fresh start says what that would do, and forgets nothing', async () => {
  const remote = emptyRemote();
  const a = machine(remote, STORE);
  await a.sync();
  a.write(storeWith('deploys', 'style', 'tax'));
  await a.sync();
  const head = remote.git('rev-parse', 'main').trim();
  remote.git('update-ref', 'refs/heads/main', 'main~');
  const preview = JSON.parse(a.cli('sync', `--remote=${remote.url}`, '--dry-run', '--json').stdout);
  expect([preview.changes, preview.sent]).toEqual([
    [],
    expect.arrayContaining([{ path: 'memory/tax.md', action: 'send' }]),
  ]);
  await expect(a.sync()).rejects.toThrow('rewritten');

  // Only a machine that still has its base knows that this is a deletion.
  remote.git('update-ref', 'refs/heads/main', head);
  await a.prune('M/style.md');
  await a.sync();
  expect(Object.keys(a.store())).not.toContain('style.md');
});

test('a clone that turns out to be damaged while merging is fetched again', async () => {
  const { remote, a } = await syncedPair(STORE);
  const b = machine(remote);
  const read = () => {
    throw new SyncFailure('behind', 'Damaged.');
  };
  await b.sync({ fetch: vi.fn(remote.fetch).mockResolvedValueOnce({ ...(await remote.fetch()), read }) });
  expect(b.store()).toEqual(a.store());
});

test("a project's name with a secret is refused", async () => {
  const a = machine(remoteInMemory(), STORE, { name: `ghp_${drawn(36)}` });
  await expect(a.sync()).rejects.toThrow("The project's name holds what looks like a GitHub token.");
});
