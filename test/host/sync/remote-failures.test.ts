import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readFiles } from '../../support/files';
import { gitServer, silentServer } from '../../support/git-server';
import { emptyRemote, machine } from '../../support/machines';
import { client, failureOf } from '../../support/remotes';
import { topic, world } from '../../support/world';

const failure = (kind: string, text: string) => ({ kind, message: expect.stringContaining(text) });

function writeProgram(path: string, script: string) {
  fs.writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

describe('a git server', () => {
  test("carries a store, with credentials from the URL or from the user's helper and insteadOf", async () => {
    const server = await gitServer(emptyRemote().url);
    const a = machine(server, {
      'M/MEMORY.md': '- [Style](style.md) — how\n',
      'M/style.md': topic('style', 'Be brief.'),
    });
    const b = machine(
      { url: `${server.plainUrl}-alias` },
      {
        '~/.gitconfig': `[credential]\nhelper=store\n[url "${server.plainUrl}"]\ninsteadOf=${server.plainUrl}-alias\n`,
        '~/.git-credentials': `${server.url}\n`,
      },
    );
    await a.sync();
    await b.sync();
    expect(b.store()).toEqual(a.store());
  });

  test('wrong credentials are named, and not shown', async () => {
    const server = await gitServer(emptyRemote().url);
    const error = await failureOf(client(`http://robin:wrong-word@${server.host}/remote.git`).fetch());
    expect(error).toMatchObject(failure('other', `Git has no credentials that ${server.plainUrl} accepts`));
  });

  test('a program asks for the password only if the sync may prompt', async () => {
    const server = await gitServer(emptyRemote().url, { user: 'same', password: 'same' });
    const w = world();
    const ask = writeProgram(w.at('/ask'), `echo asked > ${w.at('/asked')}; echo same`);
    const a = client(
      server.plainUrl,
      { '~/.gitconfig': `[core]\naskPass=${ask}\n` },
      { GIT_ASKPASS: ask, SSH_ASKPASS: ask },
    );
    expect(await failureOf(a.fetch())).toMatchObject(failure('other', 'no credentials'));
    expect(w.read('/asked')).toBeUndefined();
    expect((await a.fetch({ mayPrompt: true })).hashes.size).toBe(0);
  });

  test('a missing repository, missing rights, an outage and being offline are told apart', async () => {
    const server = await gitServer(emptyRemote().url);
    expect(await failureOf(client(`${server.url}x`).fetch())).toMatchObject(
      failure('other', 'There is no git repository'),
    );
    const a = client(server.url);
    await a.send({ 'a.md': 'A' });
    server.access.mayPush = false;
    expect(await failureOf(a.send({ 'b.md': 'B' }))).toMatchObject(failure('other', 'lacks the rights'));
    server.access.status = 503;
    expect(await failureOf(a.fetch())).toMatchObject({ kind: 'offline' });
    await server.close();
    expect(await failureOf(a.fetch())).toMatchObject(failure('offline', `${server.plainUrl} can't be reached`));
    expect(JSON.stringify(readFiles(a.at('/state')))).not.toContain('sesame');
  });

  test("a hook's refusal is quoted as plain text, without the credentials", async () => {
    const remote = emptyRemote();
    const server = await gitServer(remote.url);
    const words = String.raw`\033[31mNo open-sesame\033[0m, timed out, see [this](command:x)`;
    writeProgram(`${remote.url}/hooks/pre-receive`, `printf '${words}\\n'; exit 1`);
    const error = await failureOf(client(server.url).send({ 'a.md': 'A' }));
    expect(error).toMatchObject(failure('other', 'A hook or a branch protection'));
    expect(error.message).toContain('remote: No … , timed out, see [this] (command:x)');
  });
});

test('a sync that is cancelled while git works on this machine fails with the reason', async () => {
  const signal = AbortSignal.abort(new Error('Cancelled.'));
  expect(await failureOf(client(emptyRemote().url).fetch({ signal }))).toBe(signal.reason);
});

describe('a host that never answers', () => {
  test('counts as offline', async () => {
    const server = await silentServer();
    expect(await failureOf(client(server.url).fetch({ silenceMs: 200 }))).toMatchObject({ kind: 'offline' });
  });

  test('is left when the sync is cancelled', async () => {
    const server = await silentServer();
    const controller = new AbortController();
    const fetching = failureOf(client(server.url).fetch({ signal: controller.signal }));
    await server.connected;
    controller.abort();
    expect(await fetching).toBe(controller.signal.reason);
    await server.hungUp;
  });
});

test.each([
  ['Host key verification failed.', 'other', "doesn't know the host key"],
  ['git@127.0.0.1: Permission denied (publickey).', 'other', "didn't accept your SSH credentials"],
  ['ERROR: Repository not found.', 'other', 'There is no git repository'],
  ['ssh: connect to host 127.0.0.1 port 22: Network is unreachable', 'offline', "can't be reached"],
  ['Something new', 'other', 'Something new'],
])("the user's SSH command is run, and its %j is explained", async (line, kind, text) => {
  const ssh = writeProgram(world().at('/ssh'), `echo '${line}' >&2; exit 255`);
  const a = client('git@127.0.0.1:memory.git', { '~/.gitconfig': `[core]\nsshCommand=${ssh}\n` });
  expect(await failureOf(a.fetch())).toMatchObject(failure(kind, text));
});

describe('a folder', () => {
  test('one that is gone is like being offline only if it has worked before', async () => {
    const remote = emptyRemote();
    const a = client(remote.url);
    await a.send({ 'a.md': 'A' });
    fs.renameSync(remote.url, `${remote.url}-away`);
    expect(await failureOf(a.fetch())).toMatchObject(failure('offline', 'until its drive is connected'));
    expect(await failureOf(client(remote.url).fetch())).toMatchObject(failure('other', 'git init --bare'));
  });

  test.each([
    ['a checkout', [], 'is a checkout'],
    ['one with SHA-256', ['--bare', '--object-format=sha256'], 'SHA-256'],
  ])('%s is refused', async (_, options, text) => {
    const folder = world().at('/remote');
    const a = client(folder);
    execFileSync('git', ['init', '--quiet', ...options, folder], { env: a.env });
    expect(await failureOf(a.send({ 'a.md': 'A' }))).toMatchObject(failure('other', text));
  });
});

test('a missing git and an old one are named', async () => {
  const w = world();
  expect(await failureOf(client(w.at('/remote'), {}, { PATH: w.root }).fetch())).toMatchObject(
    failure('other', 'Install git'),
  );
  const old = writeProgram(w.at('/old-git'), 'echo git version 2.17.1');
  expect(await failureOf(client(w.at('/remote'), {}, { MEMORY_LENS_GIT: old }).fetch())).toMatchObject(
    failure('other', 'this is 2.17'),
  );
});

test('a command in the settings, or behind insteadOf, is never run', async () => {
  const w = world();
  const program = writeProgram(w.at('/program'), `echo ran > ${w.at('/ran')}`);
  await expect(client(`--upload-pack=${program}`).fetch()).rejects.toThrow("isn't the address");
  const config = `[protocol]\nallow=always\n[url "ext::${program} "]\ninsteadOf=file://\n`;
  await expect(client(`file://${w.root}`, { '~/.gitconfig': config }).fetch()).rejects.toThrow('not allowed');
  expect(w.read('/ran')).toBeUndefined();
});
