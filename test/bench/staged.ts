// `check --staged` beside `context`, in a clone of the usual repository that commits its rules and its 200 topics.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { newFolderIn } from '../support/files';
import { print, timed } from './figures';
import { benchMachine } from './machine';

const CLI = path.join(__dirname, '../../dist/cli.js');
const RUNS = 11;

async function measure(home: string) {
  const usual = benchMachine(1);
  const repo = path.join(home, 'main');
  const env = { ...usual.env, HOME: home, USERPROFILE: home };
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: repo, env, encoding: 'utf8' });
  const store = path.join(repo, '.claude/memory');
  fs.cpSync(usual.repo, repo, { recursive: true });
  fs.cpSync(usual.memory, store, { recursive: true });
  git('add', '--all');
  git('commit', '--message', 'Commit the memory');

  const run = (expected, ...args) =>
    timed(1, () => {
      const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { cwd: repo, env });
      if (status !== expected || stdout.length === 0) throw new Error(`${args.join(' ')}: ${stdout}${stderr}`);
    });
  const topics = fs.readdirSync(store).filter((name) => name !== 'MEMORY.md');
  const sources = git('ls-files', 'src').trim().split('\n');
  const text = topics.map((name) => fs.readFileSync(path.join(store, name), 'utf8')).join('');
  const cited = sources.filter((name) => text.includes(name));
  const changes = {
    'an edited source file': [0, (at) => fs.appendFileSync(path.join(repo, sources[at]), '// More\n')],
    'an edited topic': [0, (at) => fs.appendFileSync(path.join(store, topics[at]), '\nThat is all.\n')],
    'a deleted file that a topic cites': [1, (at) => fs.rmSync(path.join(repo, cited[at]))],
  };

  git('rm', cited.pop());
  print('check --staged, a deleted file, no caches', await run(1, 'check', '--staged'));
  git('commit', '--message', 'Delete a file');
  for (const [name, [status, change]] of Object.entries(changes)) {
    const [contexts, checks] = [[], []];
    // Each run is that of a new commit, as a hook's is.
    for (let at = 0; at < RUNS; at++) {
      change(at);
      git('add', '--all');
      contexts.push(...(await run(0, 'context')));
      checks.push(...(await run(status, 'check', '--staged')));
      git('commit', '--message', name);
    }
    print(`check --staged, ${name}`, checks, 'ms', { context: print('context', contexts) });
  }
  print('check --repo', await run(1, 'check', '--repo'));
}

export async function benchStaged() {
  const home = newFolderIn(os.tmpdir());
  await measure(home).finally(() => fs.rmSync(home, { recursive: true }));
}
