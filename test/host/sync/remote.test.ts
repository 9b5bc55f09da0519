import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { blobHashOf } from '../../../src/core/features/sync/stored-files';
import { emptyRemote } from '../../support/machines';
import { changesOf, client, failureOf, replaceBranch } from '../../support/remotes';

const FORMAT = { 'memory-lens.json': '{"format":1}' };

describe('what is stored', () => {
  test("the first commit goes to the remote's default branch, and a plain clone has the same bytes", async () => {
    const remote = emptyRemote();
    remote.git('symbolic-ref', 'HEAD', 'refs/heads/trunk');
    const a = client(remote.url);
    await a.send({ 'lf.md': 'One\nTwo\n', 'crlf.md': 'One\r\nTwo\r\n' });
    execFileSync('git', ['-c', 'core.autocrlf=true', 'clone', '--quiet', remote.url, a.at('/copy')], { env: a.env });
    expect([a.read('/copy/lf.md'), a.read('/copy/crlf.md')]).toEqual(['One\nTwo\n', 'One\r\nTwo\r\n']);
    expect(JSON.parse(a.read('/copy/memory-lens.json'))).toEqual({ format: 1 });
    expect(a.read('/copy/README.md')).toContain('private');
  });

  test('the files that a host starts a repository with stay', async () => {
    const remote = emptyRemote();
    const starters = { 'Readme.rst': 'Mine', LICENSE: 'Free', '.gitignore': '*.md' };
    replaceBranch(remote.url, { ...starters, '.gitattributes': '* text=auto' });
    const a = client(remote.url);
    await a.send({ 'a.md': 'A' });
    expect(await a.texts()).toEqual({
      ...starters,
      '.gitattributes': '* text=auto\n* -text\n',
      'a.md': 'A',
      'memory-lens.json': expect.any(String),
    });
  });

  test('the branch that is ours is found, also after it is renamed', async () => {
    const remote = emptyRemote();
    replaceBranch(remote.url, { 'README.md': 'Mine' });
    replaceBranch(remote.url, FORMAT, 'memory');
    const a = client(remote.url);
    await a.send({ 'a.md': 'A' });
    remote.git('branch', '-m', 'memory', 'notes');
    await a.send({ 'b.md': 'B' });
    expect(remote.git('ls-tree', '--name-only', 'notes')).toBe('a.md\nb.md\nmemory-lens.json\n');
  });

  test('paths with quotes, spaces and other scripts are written and removed', async () => {
    const a = client(emptyRemote().url);
    const names = ['"quoted".md', 'a b/ c.md', '記憶/заметка.md', 'back\\slash.md', 'line\nD README.md'];
    await a.send(Object.fromEntries(names.map((name) => [name, name])));
    expect(await a.texts()).toMatchObject(Object.fromEntries(names.map((name) => [name, name])));
    await a.send(Object.fromEntries(names.map((name) => [name, undefined])));
    expect(Object.keys(await a.texts())).toEqual(['.gitattributes', 'README.md', 'memory-lens.json']);
  });

  test("the user's configuration and variables change nothing, and run no program", async () => {
    const remote = emptyRemote();
    const variables = {
      GIT_DIR: '/missing',
      GIT_OBJECT_DIRECTORY: '/missing',
      GIT_NAMESPACE: 'other',
      GIT_DEFAULT_HASH: 'sha256',
      GIT_AUTHOR_NAME: 'Robin',
    };
    const a = client(remote.url, { '~/attributes': '* text eol=crlf filter=mine\n' }, variables);
    const program = a.at('~/hooks/pre-push');
    for (const name of ['pre-push', 'reference-transaction', 'pre-receive', 'post-update', 'post-checkout']) {
      a.write({ [`~/hooks/${name}`]: `#!/bin/sh\necho ${name} >> ${a.at('/ran')}\nexit 1\n` });
      fs.chmodSync(a.at(`~/hooks/${name}`), 0o755);
    }
    a.write({
      '~/.gitconfig': `[core]\nhooksPath=~/hooks\nautocrlf=true\nattributesFile=~/attributes\nfsmonitor=${program}
        [init]\ntemplateDir=~/\ndefaultObjectFormat=sha256\ndefaultRefFormat=reftable
        [commit]\ngpgSign=true\n[gpg]\nprogram=${program}\n[filter "mine"]\nclean=${program}\nrequired=true
        [push]\ngpgSign=true\npushOption=mine\nfollowTags=true\nrecurseSubmodules=only\nnegotiate=true
        [fetch]\nprune=true\npruneTags=true\n[safe]\nbareRepository=explicit\n[user]\nuseConfigOnly=true\n`,
    });
    await a.send({ 'a.md': 'One\r\nTwo\n' });
    await a.send({ 'b.md': 'B' });
    expect(remote.git('show', 'main:a.md')).toBe('One\r\nTwo\n');
    expect(remote.git('log', '-1', '--format=%an %ae, %cn %ce, %G? %s')).toBe(
      'Memory Lens sync@memory-lens.invalid, Memory Lens sync@memory-lens.invalid, N Sync memory\n',
    );
    expect(a.read('/ran')).toBeUndefined();
  });
});

describe('an untrusted remote', () => {
  test('links, submodules and large files are unusable', async () => {
    const remote = emptyRemote();
    replaceBranch(remote.url, {
      ...FORMAT,
      'link.md': ['120000', '../x'],
      module: ['160000', 'a'.repeat(40)],
      'large.md': 'x'.repeat(4 * 1024 * 1024 + 1),
    });
    const { hashes, unusable } = await client(remote.url).fetch();
    expect([[...hashes.keys()], [...unusable]]).toEqual([['memory-lens.json'], ['large.md', 'link.md', 'module']]);
  });

  test.each([
    [
      'code',
      { 'README.md': '', 'src/main.c': '' },
      'main',
      'holds something else than synced memory, such as "src/main.c"',
    ],
    ['code on another branch', { 'main.c': '' }, 'work', 'holds something else'],
    ['a newer format', { 'memory-lens.json': '{"format":2}' }, 'main', 'Update Memory Lens'],
    ['a damaged format', { 'memory-lens.json': '{"form' }, 'main', 'has a damaged memory-lens.json'],
  ])('one with %s is refused, and no copy of it is kept', async (_, files, branch, message) => {
    const remote = emptyRemote();
    replaceBranch(remote.url, files, branch);
    const a = client(remote.url);
    expect(await failureOf(a.fetch())).toMatchObject({ kind: 'other', message: expect.stringContaining(message) });
    expect(fs.readdirSync(a.own('.'))).toEqual([]);
  });
});

describe('history', () => {
  test('the later of two pushes is behind, at the first commit too', async () => {
    const remote = emptyRemote();
    const [a, b] = [client(remote.url), client(remote.url)];
    for (const text of ['First', 'Second']) {
      const fetched = await b.fetch();
      const winner = await a.send({ 'a.md': text });
      const loser = await fetched.commit(changesOf({ 'b.md': text }));
      expect(await failureOf(fetched.push(loser))).toMatchObject({ kind: 'behind' });
      expect([winner, loser].map((await b.fetch()).hasCommit)).toEqual([true, false]);
    }
  });

  test('a locked branch is behind, and the lock file is named', async () => {
    const remote = emptyRemote();
    fs.writeFileSync(`${remote.url}/refs/heads/main.lock`, '');
    expect(await failureOf(client(remote.url).send({ 'a.md': 'A' }))).toMatchObject({
      kind: 'behind',
      message: expect.stringContaining('main.lock'),
    });
  });

  test.each([
    ['rewritten', (remote) => replaceBranch(remote.url, FORMAT)],
    ['emptied', (remote) => remote.git('update-ref', '-d', 'refs/heads/main')],
  ])('a remote that was %s stays refused until the sync starts afresh', async (word, change) => {
    const remote = emptyRemote();
    const a = client(remote.url);
    await a.send({ 'a.md': 'A' });
    fs.mkdirSync(a.own('bases'));
    await a.fetch({ startsAfresh: true });
    change(remote);
    const refusal = { kind: 'rewritten', message: expect.stringContaining(word) };
    expect(await failureOf(a.fetch())).toMatchObject(refusal);
    fs.writeFileSync(a.own('git/config'), '');
    expect(await failureOf(a.fetch())).toMatchObject(refusal);
    expect(fs.existsSync(a.own('bases'))).toBe(true);

    const hash = blobHashOf(Buffer.from('A'));
    expect((await a.fetch({ startsAfresh: true })).read([hash]).size).toBe(0);
    expect(fs.existsSync(a.own('bases'))).toBe(false);
    await a.send({ 'b.md': 'B' });
  });
});

describe('the clone', () => {
  const packsOf = (a) =>
    fs
      .readdirSync(a.own('git/objects/pack'))
      .filter((name) => name.endsWith('.pack'))
      .map((name) => a.own(`git/objects/pack/${name}`));

  test('what a kill leaves is cleared, without cloning again', async () => {
    const a = client(emptyRemote().url);
    await a.send({ 'a.md': 'A' });
    const leftovers = [
      'git/refs/heads/main.lock',
      'git/refs/outgoing.lock',
      'git/packed-refs.lock',
      'git/objects/pack/tmp_pack_1',
      'new-1',
    ];
    for (const name of [...leftovers, 'git/mark']) fs.writeFileSync(a.own(name), '');
    await a.send({ 'b.md': 'B' });
    expect([...leftovers, 'git/mark'].filter((name) => fs.existsSync(a.own(name)))).toEqual(['git/mark']);
  });

  test.each([
    ['an empty HEAD', (a) => fs.writeFileSync(a.own('git/HEAD'), '')],
    ['a broken ref', (a) => fs.writeFileSync(a.own('git/refs/heads/main'), 'x')],
    ['no packs', (a) => packsOf(a).forEach((pack) => fs.rmSync(pack))],
  ])('one with %s is made again, and the bases stay', async (_, damage) => {
    const a = client(emptyRemote().url);
    await a.send({ 'a.md': 'A' });
    await a.fetch();
    fs.mkdirSync(a.own('bases'));
    damage(a);
    expect(await a.texts()).toMatchObject({ 'a.md': 'A' });
    expect(fs.existsSync(a.own('bases'))).toBe(true);
  });

  test('an old version that is missing is left out, but a file of the newest commit never is', async () => {
    const a = client(emptyRemote().url);
    await a.send({ 'a.md': 'A' });
    const { hashes, read } = await a.fetch();
    expect(read(['0'.repeat(40), 'HEAD']).size).toBe(0);
    for (const pack of packsOf(a)) fs.rmSync(pack);
    expect(() => read([hashes.get('a.md')])).toThrow('Sync again');
    expect(await a.texts()).toMatchObject({ 'a.md': 'A' });
  });

  test('its packs are joined, and old versions stay', async () => {
    const a = client(emptyRemote().url);
    await a.send({ 'a.md': 'Old' });
    await a.send({ 'a.md': 'New' });
    const fetched = await a.fetch();
    for (let n = 0; n < 20; n++) await fetched.commit(changesOf({ 'a.md': `Unsent ${n}` }));
    const { read } = await a.fetch();
    expect(packsOf(a)).toHaveLength(1);
    expect(read([blobHashOf(Buffer.from('Old'))]).size).toBe(1);
  });
});
