import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readSyncSettings } from '../../src/core/model/sync-state';
import { armoured, base64, drawn } from '../support/credentials';
import { emptyRemote, machine } from '../support/machines';
import { topic } from '../support/world';

const storeOf = (...names: string[]) => ({
  'M/MEMORY.md': names.map((name) => `- [${name}](${name}.md) — about ${name}\n`).join(''),
  ...Object.fromEntries(names.map((name) => [`M/${name}.md`, topic(name, `Mind the ${name}.`)])),
});

const originAt = (url: string) => ({ '.git/config': `[remote "origin"]\n\turl = ${url}\n` });
const filesOn = (remote) => remote.git('log', '--all', '--name-only', '--format=');
const settingsOf = (w) => readSyncSettings(w.look().setup);

/** Two machines that have synced a store. */
async function twoMachines(files, choices = {}) {
  const remote = emptyRemote();
  const [a, b] = [machine(remote, files, choices), machine(remote, {}, choices)];
  await a.sync();
  await b.sync();
  return { remote, a, b };
}

test('--remote says what leaves and syncs, after a dry run that neither sends nor turns it on', () => {
  const remote = emptyRemote();
  const a = machine(remote, { ...storeOf('deploys'), ...originAt('git@example.com:acme/shop.git') });
  const preview = a.cli('sync', `--remote=${remote.url}`, '--with-instructions', '--dry-run');
  expect(preview.stdout).toMatch(/your global CLAUDE\.md and rules[^]*would change 2 files on the remote/);
  expect(preview.stdout).toContain('send  memory/deploys.md');
  expect([filesOn(remote), settingsOf(a)]).toEqual(['', undefined]);
  expect(a.cli('sync')).toMatchObject({ status: 1, stderr: expect.stringContaining('memory-lens sync --remote URL') });

  const { status, stdout } = a.cli('sync', `--remote=${remote.url}`);
  expect(status).toBe(0);
  expect(stdout).toMatch(/example\.com\/acme\/shop[^]*must be private[^]*changed 2 files on the remote/);
  expect(stdout).not.toContain('CLAUDE.md');

  const b = machine(remote, originAt('https://example.com/acme/shop'));
  expect(JSON.parse(b.cli('sync', `--remote=${remote.url}`, '--json').stdout)).toMatchObject({
    applied: true,
    changes: [{ action: 'create' }, { action: 'create' }],
    sent: [],
  });
  expect(b.store()).toEqual(a.store());
  expect(b.cli('sync', '--off').status).toBe(0);
  expect([settingsOf(b), b.store()]).toEqual([undefined, a.store()]);
});

test("a project without an origin needs a name, and the remote's names can't forge output", async () => {
  const remote = emptyRemote();
  await machine(remote, storeOf('deploys'), { name: 'shop\u001B[2J' }).sync();
  const w = machine(remote);
  const { status, stderr } = w.cli('sync', `--remote=${remote.url}`);
  expect([status, settingsOf(w)]).toEqual([1, undefined]);
  expect(stderr).toMatch(/Add --name NAME.* The remote has shop\uFFFD\[2J\.\n$/);
});

test('giving the remote again recovers from a rewritten history, and keeps the earlier choices', async () => {
  const { remote, a } = await twoMachines(storeOf('deploys'), { withUserStores: true });
  const identity = ['-c', 'user.name=x', '-c', 'user.email=x@example.com'];
  remote.git('update-ref', 'refs/heads/main', remote.git(...identity, 'commit-tree', '-mNew', 'main^{tree}').trim());
  expect(a.cli('sync')).toMatchObject({ status: 1, stderr: expect.stringContaining('--remote') });
  expect(a.cli('sync', `--remote=${remote.url}`).status).toBe(0);
  expect(settingsOf(a)).toEqual(a.settings);
});

test.for([
  ['--yes', 2],
  ['--keep', 8],
])('more than five deletions are listed, and wait for %s', async ([answer, filesLeft]) => {
  const gone = ['ant', 'bee', 'cat', 'dog', 'eel', 'fox'];
  const { a, b } = await twoMachines(storeOf('deploys', ...gone));
  for (const name of gone) fs.rmSync(a.at(`M/${name}.md`));
  await a.sync({ deletions: 'delete' });
  const { status, stderr } = b.cli('sync');
  expect([status, Object.keys(b.store()).length]).toEqual([1, 8]);
  expect(stderr).toMatch(/would delete 6 topics[^]*on this machine .*fox\.md[^]*--yes/);
  expect(b.cli('sync', answer).status).toBe(0);
  expect(Object.keys(b.store())).toHaveLength(filesLeft);
});

test('what is held back, in conflict or waiting is named with the next step', async () => {
  const { a, b } = await twoMachines(storeOf('deploys'), { withInstructions: true });
  a.write({ 'M/deploys.md': topic('deploys', 'Deploy on Monday.'), '~/.claude/CLAUDE.md': 'Be brief.\n' });
  await a.sync();
  const key = base64(64);
  b.write({ 'M/deploys.md': topic('deploys', 'Deploy on Friday.'), 'M/key.md': armoured('PRIVATE KEY', [key, key]) });
  const { status, stdout, stderr } = b.cli('sync', '--json');
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      heldBack: [{ path: b.at('M/key.md') }],
      conflicts: [{ path: b.at('M/deploys.md') }],
      waiting: [b.at('~/.claude/CLAUDE.md')],
    },
  ]);
  expect(stderr).toMatch(/key\.md is held back[^]*deploys\.md was changed[^]*CLAUDE\.md waits[^]*memory-lens check/);
  expect(stdout + stderr).not.toContain(key);
});

test('a store that the repository places outside the project is named, and not sent even with --yes', () => {
  const remote = emptyRemote();
  const w = machine(remote, {
    '~/diary/day.md': 'Mine.',
    '.claude/settings.json': '{"autoMemoryDirectory":"~/diary"}',
  });
  expect(w.cli('sync', `--remote=${remote.url}`, '--name=shop', '--yes').stderr).toMatch(
    /~\/diary is held back.*repository's settings/,
  );
  expect(filesOn(remote)).not.toContain('day.md');
});

/** Stands in for ssh. It runs git's command on this machine, unless a file says that the network is down. */
const SSH = `#!/bin/sh
[ -e "$HOME/offline" ] && echo 'ssh: Could not resolve hostname sync.invalid: Temporary failure in name resolution' >&2 && exit 255
for last; do :; done
exec sh -c "$last"
`;

test('offline, changes wait, and no output has the credentials of the URL', () => {
  const remote = emptyRemote();
  const w = machine(remote, { ...storeOf('deploys'), '/bin/ssh': SSH, '~/offline': '' });
  fs.chmodSync(w.at('/bin/ssh'), 0o755);
  Object.assign(w.env, { PATH: `${w.at('/bin')}${path.delimiter}${process.env.PATH}` });
  const token = drawn(8);
  const url = `ssh://${token}@sync.invalid${remote.url}`;
  const tooEarly = w.cli('sync', '--remote', url, '--name=shop');
  fs.rmSync(w.at('~/offline'));
  const online = w.cli('sync', '--remote', url, '--name=shop', '--json');
  w.write({ '~/offline': '' });
  const runs = [tooEarly, online, w.cli('sync'), w.cli('sync', `--remot=${url}`)];
  expect(runs).toMatchObject([
    { status: 1, stderr: expect.stringContaining('Sync was not turned on') },
    { status: 0, stdout: expect.stringContaining('ssh://sync.invalid/') },
    { status: 1, stderr: expect.stringMatching(/changes wait/) },
    { status: 2, stderr: expect.stringContaining('ssh://sync.invalid/') },
  ]);
  expect(runs.map(({ stdout, stderr }) => stdout + stderr).join('')).not.toContain(token);
});

test.for([['--name=shop'], ['--remote=x', '--name= '], ['--off', '--remote=x'], ['--keep', '--yes']])(
  'sync %s is wrong usage',
  (args) => {
    expect(machine({ url: '' }).cli('sync', ...args).status).toBe(2);
  },
);
