// Replays the last 200 commits of each repository through `check --since`, and prints each finding that fails one:
//   npx tsx test/bench/replay.ts FOLDER…
// It works in a temporary clone, and follows first parents, so that a merged pull request is one change.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CHECK_NAMES } from '../../src/core/checks/checks';
import { checkRepository } from '../../src/host/checks/check-repository';
import { createRealMachine } from '../../src/host/machine/machine';
import { createDiskCache } from '../../src/host/state/cache';
import { createWriteContext } from '../../src/host/state/write-context';
import { newFolderIn } from '../support/files';

const COMMITS = 200;

async function replay(source: string, home: string) {
  const env = { PATH: process.env.PATH, HOME: home, MEMORY_LENS_MANAGED_DIR: path.join(home, 'managed') };
  const repo = path.join(home, 'clone');
  const git = (...args) => execFileSync('git', ['-C', repo, ...args], { env, encoding: 'utf8' }).trim();
  execFileSync('git', ['clone', '--quiet', '--shared', '--no-checkout', source, repo], { env });
  git('fetch', '--quiet', 'origin', 'refs/replace/*:refs/replace/*');
  const machine = createRealMachine(env, home);
  const cache = createDiskCache(createWriteContext(machine, console.error));
  async function failuresAt(commit, scope) {
    git('update-ref', '--no-deref', 'HEAD', commit);
    const options = { cache, signal: undefined, mayRunGit: true, progress: () => {} };
    const { findings } = await checkRepository(machine, repo, scope, CHECK_NAMES, options);
    return findings.filter(({ severity }) => severity !== 'hint');
  }

  const commits = git('rev-list', '--first-parent', '--min-parents=1', `-${COMMITS}`, 'HEAD').split('\n').reverse();
  const counts = { commits: commits.length, failed: 0, findings: 0, parentHad: 0 };
  for (const commit of commits) {
    const failures = await failuresAt(commit, { kind: 'since', ref: `${commit}^` });
    if (failures.length === 0) continue;
    counts.failed++;
    const old = new Set((await failuresAt(`${commit}^`, { kind: 'repo' })).map(({ id }) => id));
    for (const { id, check, path: file, line, message, text } of failures) {
      counts.findings++;
      if (old.has(id)) counts.parentHad++;
      const place = `${path.relative(repo, file)}:${line + 1}`;
      console.log(JSON.stringify({ commit: commit.slice(0, 10), check, place, message, text, parentHad: old.has(id) }));
    }
  }
  console.log(JSON.stringify({ repository: path.basename(source), ...counts }));
}

async function main() {
  for (const source of process.argv.slice(2)) {
    const home = newFolderIn(os.tmpdir());
    await replay(path.resolve(source), home).finally(() => fs.rmSync(home, { recursive: true }));
  }
}

void main();
