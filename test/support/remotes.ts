// One machine's view of a remote, without the merge.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { remoteFolder } from '../../src/core/features/sync/stored-files';
import { fetchRemote } from '../../src/host/sync/remote';
import type { Files } from './files';
import { world } from './world';

const GIT_ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };

export const changesOf = (files: Record<string, string | undefined>) =>
  new Map(Object.entries(files).map(([name, text]) => [name, text === undefined ? undefined : Buffer.from(text)]));

/** A `world` that fetches from `url`. `send` fetches, commits and pushes, and `texts` fetches and reads. */
export function client(url: string, files: Files = {}, env = {}) {
  const w = world(files, { env: { ...GIT_ENV, ...env } });
  const settings = { root: w.repo, remote: url, name: 'shop', withInstructions: false, withUserStores: false };
  const fetch = (options = {}) => fetchRemote(w.context, settings, options);
  async function send(changes: Record<string, string | undefined>, options = {}) {
    const remote = await fetch(options);
    const commit = await remote.commit(changesOf(changes));
    await remote.push(commit);
    return commit;
  }
  async function texts() {
    const { hashes, read } = await fetch();
    const bytes = read([...hashes.values()]);
    return Object.fromEntries([...hashes].map(([name, hash]) => [name, Buffer.from(bytes.get(hash)).toString()]));
  }
  const own = (name: string) => path.join(remoteFolder(w.context.machine, settings), name);
  return { ...w, fetch, send, texts, own };
}

/** Makes a branch of a bare repository one new commit. A file's value is its text, or its mode and its text. */
export function replaceBranch(url: string, files: Record<string, string | [string, string]>, branch = 'main') {
  const entries = Object.entries(files).map(([name, file]) => {
    const [mode, text] = typeof file === 'string' ? ['100644', file] : file;
    return mode === '160000'
      ? `M ${mode} ${text} ${name}\n`
      : `M ${mode} inline ${name}\ndata ${text.length}\n${text}\n`;
  });
  const input = `commit refs/heads/${branch}\ncommitter Host <host@example.invalid> 1 +0000\ndata 0\n${entries.join('')}`;
  execFileSync('git', ['--git-dir', url, 'fast-import', '--quiet', '--force'], { env: GIT_ENV, input });
}

/** The error that a step rejects with. */
export const failureOf = (step: Promise<unknown>) =>
  step.then(
    () => Promise.reject(new Error('It did not fail')),
    (error) => error,
  );
