// Several machines that sync one project through a remote in a temporary folder.
import { execFileSync } from 'node:child_process';
import { readSyncStatus } from '../../src/core/model/sync-state';
import { syncProject } from '../../src/host/sync/sync';
import { readFiles, type Files } from './files';
import { GIT_ENV, remoteInMemory } from './sync-machines';
import { topic, world } from './world';

/** An empty bare repository. `git` runs in it. */
export function emptyRemote(within = undefined) {
  const w = world({}, { env: GIT_ENV, within });
  const url = w.at('/remote.git');
  execFileSync('git', ['init', '--quiet', '--bare', '--initial-branch=main', url], { env: w.env });
  const git = (...args: string[]) => execFileSync('git', ['--git-dir', url, ...args], { env: w.env, encoding: 'utf8' });
  return { url, git };
}

/** A `world` whose project syncs with `remote`. `store` gives the files of its auto memory. */
export function machine(remote, files: Files = {}, choices = {}) {
  const w = world(files, { env: GIT_ENV });
  const settings = {
    root: w.repo,
    remote: remote.url,
    name: 'shop',
    withInstructions: false,
    withUserStores: false,
    ...choices,
  };
  return {
    ...w,
    settings,
    sync: (options = {}) =>
      syncProject(w.context, () => w.look(), settings, { savesSettings: true, fetch: remote.fetch, ...options }),
    status: () => readSyncStatus(w.look().setup),
    store: () => readFiles(w.at('M/')),
  };
}

/** An auto memory with a listed topic for each of these names. */
export function storeWith(...names: string[]): Files {
  const topics = names.map((name) => [
    `M/${name}.md`,
    topic(name, `All about ${name}: ask ${name}-owners in #${name}.`),
  ]);
  return { 'M/MEMORY.md': names.map(indexLine).join(''), ...Object.fromEntries(topics) };
}

export const indexLine = (name: string) => `- [On ${name}](${name}.md) — who knows ${name}\n`;

/** Two machines that have both synced `files`, which the first one had. `carry` syncs the first and then the second. */
export async function syncedPair(files: Files, { remote = remoteInMemory(), there = {}, choices = {} } = {}) {
  const [a, b] = [machine(remote, files, choices), machine(remote, there, choices)];
  const carry = () => a.sync().then(() => b.sync());
  await carry();
  return { remote, a, b, carry };
}
