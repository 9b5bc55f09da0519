// Machines and remotes for the sync's simulation and kills. The benchmark runs them too, so they don't use Vitest.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseEntryRef } from '../../src/core/edits/entry-ref';
import { planPrune } from '../../src/core/edits/prune/prune';
import { planRenameTopic } from '../../src/core/edits/topics/rename';
import { blobHashOf } from '../../src/core/features/sync/stored-files';
import { projectFolderName } from '../../src/core/loading/project';
import { takeSnapshot } from '../../src/core/model/snapshot';
import { createRealMachine } from '../../src/host/machine/machine';
import { createWriteContext } from '../../src/host/state/write-context';
import { SyncFailure } from '../../src/host/sync/failure';
import { fetchRemote } from '../../src/host/sync/remote';
import { syncProject } from '../../src/host/sync/sync';
import { applyPlan } from '../../src/host/writing/apply';
import { gitFolder, newFolderIn, readFiles, writeFiles } from './files';

export const GIT_ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };

export const newRoot = () => newFolderIn(fs.existsSync('/dev/shm') ? '/dev/shm' : os.tmpdir());

/** Every object of a repository as text, whether a commit leads to it or not. NULs are left out. */
export const objectsOf = (gitDir: string) =>
  execFileSync('git', ['--git-dir', gitDir, 'cat-file', '--batch-all-objects', '--batch'], { env: GIT_ENV })
    .toString()
    .replaceAll('\0', '');

export function gitRemote(root: string) {
  const url = path.join(root, 'remote.git');
  execFileSync('git', ['init', '--quiet', '--bare', '--initial-branch=main', url], { env: GIT_ENV });
  return { url, fetch: fetchRemote, objects: () => objectsOf(url) };
}

/** Does what a git remote does for a sync, without starting a process. `put` changes it as another program could. */
export function remoteInMemory() {
  const blobs = new Map<string, Uint8Array>();
  const commits = new Map<string, ReadonlyMap<string, string>>();
  const history: string[] = [];
  const headFiles = () => commits.get(history.at(-1)) ?? new Map<string, string>();
  function commitOn(parent, changes) {
    const files = new Map<string, string>(parent);
    for (const [name, bytes] of changes) {
      if (bytes) blobs.set(blobHashOf(bytes), bytes);
      if (bytes) files.set(name, blobHashOf(bytes));
      else files.delete(name);
    }
    commits.set(String(commits.size), files);
    return String(commits.size - 1);
  }
  async function fetch() {
    const [known, hashes] = [[...history], headFiles()];
    return {
      hashes,
      unusable: new Set<string>(),
      read: (wanted) => new Map<string, Uint8Array>(wanted.map((hash) => [hash, blobs.get(hash)])),
      hasCommit: (commit) => known.includes(commit),
      commit: async (changes) => commitOn(hashes, changes),
      async push(commit) {
        if (history.length > known.length) throw new SyncFailure('behind', 'Another machine has pushed.');
        history.push(commit);
      },
    };
  }
  const names = () => [...commits.values()].flatMap((files) => [...files.keys()]);
  return {
    url: 'https://remote.invalid/memory.git',
    fetch,
    history,
    objects: () =>
      [...names(), ...[...blobs.values()].map((bytes) => Buffer.from(bytes))].join('\n').replaceAll('\0', ''),
    put: (name: string, text: string) => history.push(commitOn(headFiles(), [[name, Buffer.from(text)]])),
  };
}

/** A home in `root` with one project. Its clock is `daysAhead`. It edits as Claude does, or by the product's plans. */
export function machineIn(root: string, name: string, remote, daysAhead = 0) {
  const home = path.join(root, name);
  const repo = path.join(home, 'shop');
  const memory = path.join(home, '.claude/projects', projectFolderName(repo), 'memory');
  writeFiles(home, gitFolder('shop'));
  const env = { ...GIT_ENV, HOME: home, USERPROFILE: home, MEMORY_LENS_MANAGED_DIR: path.join(home, 'managed') };
  const now = () => Date.now() + daysAhead * 86_400_000;
  const context = createWriteContext({ ...createRealMachine(env, home), now }, () => {});
  const look = () => takeSnapshot(context.machine, { folder: repo, folders: [] }, () => false);
  const settings = { root: repo, remote: remote.url, name: 'shop', withInstructions: false, withUserStores: false };
  const store = () => (fs.existsSync(memory) ? readFiles(memory) : {}) as Record<string, string>;
  const write = (file: string, text: string) => writeFiles(memory, { [file]: text });
  function edit(file: string, plan) {
    const makePlan = () => {
      const snapshot = look();
      return plan(snapshot, parseEntryRef(snapshot, path.join(memory, file)));
    };
    return applyPlan(context, repo, makePlan, () => true);
  }
  return {
    repo,
    env,
    stateDir: context.machine.stateDir,
    store,
    write,
    change: (file: string, change: (text: string) => string) => write(file, change(store()[file])),
    add(stem: string, body: string, indexText: string) {
      write(`${stem}.md`, `---\nname: ${stem}\ndescription: About ${stem}\nmetadata:\n  type: project\n---\n\n${body}`);
      write('MEMORY.md', `${store()['MEMORY.md'] ?? ''}- [Title of ${stem}](${stem}.md) — ${indexText}\n`);
    },
    prune: (file: string) => edit(file, (snapshot, ref) => planPrune(snapshot, [ref])),
    rename: (file: string, to: string) => edit(file, (snapshot, ref) => planRenameTopic(snapshot, ref, to)),
    sync: (options = {}) =>
      syncProject(context, look, settings, { savesSettings: true, fetch: remote.fetch, ...options }),
  };
}
