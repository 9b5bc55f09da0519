// Several machines that sync one project through a remote in a temporary folder.
import { execFileSync } from 'node:child_process';
import { syncProject } from '../../src/host/sync/sync';
import { readFiles, type Files } from './files';
import { world } from './world';

const GIT_ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };

/** An empty bare repository. `git` runs in it. */
export function emptyRemote() {
  const w = world({}, { env: GIT_ENV });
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
    sync: (options = {}) => syncProject(w.context, () => w.look(), settings, { savesSettings: true, ...options }),
    store: () => readFiles(w.at('M/')),
  };
}
