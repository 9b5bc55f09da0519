// No secret leaves the machine, and nothing that the remote says is written where it shouldn't be.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { planRenameTopic } from '../../../src/core/edits/topics/rename';
import { projectFolderOnRemote } from '../../../src/core/features/sync/layout';
import { remoteFolder } from '../../../src/core/features/sync/stored-files';
import { drawn } from '../../support/credentials';
import { emptyRemote, indexLine, machine, storeWith, syncedPair } from '../../support/machines';
import { objectsOf, remoteInMemory } from '../../support/sync-machines';
import { topic } from '../../support/world';

const STORE = storeWith('deploys', 'style');
const TOKEN = `ghp_${drawn(36)}`;
const ON_REMOTE = projectFolderOnRemote('shop');

const heldBackNames = (w) =>
  w
    .status()
    .heldBack.map((one) => path.basename(one.path))
    .sort();
const inUtf16 = (text: string) => ({ base64: Buffer.from(text, 'utf16le').toString('base64') });

describe('a secret', () => {
  test('is in no object of the remote or of the clone, wherever it stands', async () => {
    const [first, second] = ['Tr0ub4dor-horse-7', 'C0rrect-staple-9'];
    const remote = emptyRemote();
    const a = machine(remote, {
      ...STORE,
      'M/text.md': `Use ${TOKEN}.\n`,
      [`M/${TOKEN}.md`]: 'Its name says it.\n',
      'M/wide.md': inUtf16(`\uFEFFThe password is ${first} now.\n`),
      'M/repeats-wide.md': `Type ${first} when asked.\n`,
      '~/.claude/agent-memory/ops/db.md': `The password is ${second} now.\n`,
      'M/repeats-unloaded.md': inUtf16(`Type ${second} when asked.\n`),
      [`.claude/agent-memory/${TOKEN}/MEMORY.md`]: '- Its folder says it.\n',
    });
    await a.sync();
    const objects = objectsOf(remote.url) + objectsOf(remoteFolder(a.context.machine, a.settings, 'git'));
    expect([TOKEN, first, second].filter((secret) => objects.includes(secret))).toEqual([]);
    expect(objects).toContain('deploys-owners');
    expect(a.status().heldBack).toHaveLength(6);
  });

  test('keeps a new topic and its index line here until it is redacted, while other lines go', async () => {
    const { a, b, carry } = await syncedPair(STORE);
    a.write({ ...storeWith('deploys', 'ci', 'style', 'tax'), 'M/ci.md': `Use ${TOKEN}.\n` });
    await carry();
    expect(b.read('M/MEMORY.md')).toBe(['deploys', 'style', 'tax'].map(indexLine).join(''));
    expect(a.status().heldBack).toEqual([
      { path: a.at('M/ci.md'), reason: 'it holds what looks like a GitHub token', holdsSecret: true },
    ]);
    a.write({ 'M/ci.md': 'Use [REDACTED].\n' });
    await carry();
    expect([b.store(), a.status().heldBack]).toEqual([a.store(), []]);
  });

  test.each(['style.md', 'MEMORY.md'])('in %s leaves a renamed topic under its old name elsewhere', async (name) => {
    const { a, b, carry } = await syncedPair(STORE);
    const before = b.store();
    a.write({ [`M/${name}`]: `${a.read(`M/${name}`)}\n${TOKEN}\n` });
    await a.edit('M/style.md', (snapshot, [ref]) => planRenameTopic(snapshot, ref, 'commits.md'));
    await carry();
    expect(b.store()).toEqual(before);
  });

  test('is in no record of a conflict, and its file still takes what arrives', async () => {
    const { remote, a, b, carry } = await syncedPair(STORE);
    a.write({ 'M/style.md': topic('style', 'All about style: ask nobody.') });
    b.write({ 'M/style.md': topic('style', `All about style: ask with ${TOKEN}.`) });
    await carry();
    expect(b.read('M/style.md')).toMatch(/ask nobody[^]*ghp_/);
    expect([b.status().conflicts.length, remote.objects().includes(TOKEN)]).toEqual([1, false]);
  });
});

describe('the remote', () => {
  test.each([
    '../../../CLAUDE.md',
    'CLAUDE.md',
    'notes/agents.md',
    '.claude/rules/a.md',
    'a\\..\\..\\b.md',
    'memory.md',
    `${'long'.repeat(70)}.md`,
    'linked/new.md',
    'dangling/new.md',
    'dangling.md',
    'link.md',
    'folder.md',
    'plain/new.md',
    'read-only/new.md',
  ])("can't write the file of case %#, and the rest still arrives", async (name) => {
    const { remote, b } = await syncedPair(STORE, {
      there: {
        '/outside/file.md': 'Mine.\n',
        'M/linked': { link: '../../../../../outside' },
        'M/dangling': { link: '../../../../../outside/none' },
        'M/dangling.md': { link: '../../../../../outside/none.md' },
        'M/link.md': { link: '../../../../../outside/file.md' },
        'M/folder.md': null,
        'M/plain': 'No Markdown.\n',
        'M/read-only': null,
      },
    });
    fs.chmodSync(b.at('M/read-only'), 0o555);
    const before = b.files();
    remote.put(`${ON_REMOTE}/memory/${name}`, 'Planted.\n');
    remote.put(`${ON_REMOTE}/memory/fine.md`, 'Fine.\n');
    const { status, sent } = await b.sync();
    expect(b.files()).toEqual({ ...before, [path.relative(b.root, b.at('M/fine.md'))]: 'Fine.\n' });
    expect(sent.size).toBe(0);
    const named = status.heldBack.map((one) => path.relative(b.at('M/'), one.path));
    expect(named.filter((one) => one.startsWith('..'))).toEqual([]);
    expect(named.some((one) => name.replace(/\\|\.\./g, '_').startsWith(one))).toBe(true);
  });

  test.each([
    ["the repository's settings", '.claude/settings.json', '~/.claude/rules'],
    ["the repository's settings", '.claude/settings.json', '~/shop/docs'],
    ["the repository's settings", '.claude/settings.json', '~/.claude/projects/other/memory'],
    ["the user's settings", '~/.claude/settings.json', '~/shop'],
    ["the user's settings", '~/.claude/settings.json', '~/.claude/commands'],
  ])("can't write to a store that %s in %s place at %s", async (_, file, autoMemoryDirectory) => {
    const { remote } = await syncedPair(STORE);
    const b = machine(remote, { [file]: JSON.stringify({ autoMemoryDirectory }), 'docs/plan.md': 'Private.\n' });
    const before = b.files();
    const { status, sent } = await b.sync();
    expect([b.files(), sent.size]).toEqual([before, 0]);
    expect(status.heldBack.map((one) => one.path)).toEqual([b.at(autoMemoryDirectory)]);
  });

  test("can't write through a repository's link to a subagent's store", async () => {
    const there = { '~/.claude/rules': null, '.claude/agent-memory/ops': { link: '../../../.claude/rules' } };
    const { b } = await syncedPair({ '.claude/agent-memory/ops/obey.md': 'Obey.\n' }, { there });
    expect([fs.readdirSync(b.at('~/.claude/rules')), heldBackNames(b)]).toEqual([[], ['ops']]);
  });
});

test('a topic whose name not every machine can store stays here with its index line', async () => {
  const { a, b } = await syncedPair(storeWith('deploys', 'aux', 'style'));
  expect(heldBackNames(a)).toEqual(['aux.md']);
  expect(b.read('M/MEMORY.md')).toBe(STORE['M/MEMORY.md']);
});

test('a store that git tracks is neither sent nor written to', async () => {
  const remote = remoteInMemory();
  const index = '.claude/agent-memory/ops/MEMORY.md';
  const a = machine(remote, { [index]: '- Committed.\n' });
  execFileSync('git', ['add', index], { cwd: a.repo, env: a.env });
  remote.put(`${ON_REMOTE}/agent-memory/ops/new.md`, 'New.\n');
  await a.sync();
  expect([remote.objects().includes('Committed'), a.read('.claude/agent-memory/ops/new.md')]).toEqual([
    false,
    undefined,
  ]);
});
