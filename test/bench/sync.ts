// Sync: the simulation of three machines, real kills, and the time of a sync with nothing to do.
// `RUNS` sets how many simulations or kills there are.
import assert from 'node:assert/strict';
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { prepareKills } from '../support/sync-kills';
import { gitRemote, newRoot } from '../support/sync-machines';
import { print, timed } from './figures';
import { benchMachine } from './machine';

const CLI = path.join(__dirname, '../../dist/cli.js');

async function inNewFolder(work: (root: string) => Promise<void>) {
  const root = newRoot();
  await work(root).finally(() => fs.rmSync(root, { recursive: true, force: true }));
}

export async function benchSyncSimulation() {
  const [runs, first] = [Number(process.env.RUNS ?? 1000), Number(process.env.SEED ?? 1)];
  const seeds = Array.from({ length: runs }, (_, at) => first + at);
  const [cores, start, ends] = [os.availableParallelism(), performance.now(), []];
  const processes = Array.from({ length: cores }, (_, core) => {
    const own = seeds.slice(Math.floor((core * runs) / cores), Math.floor(((core + 1) * runs) / cores));
    return fork(path.join(__dirname, 'sync-simulations.ts'), own.map(String)).on('message', (end) => ends.push(end));
  });
  await Promise.all(processes.map((child) => once(child, 'close')));
  const failures = ends.flatMap(({ failure }) => failure ?? []);
  const sum = (key: string) => ends.reduce((total, end) => total + Number(end[key] ?? 0), 0);
  for (const failure of failures) console.log(failure === failures[0] ? failure : failure.split('\n')[0]);
  console.log(
    `${ends.length} simulations in ${Math.round((performance.now() - start) / 1000)} s, ${sum('withGit')} of them with real git and the rest with a remote in memory: ${failures.length} failed.`,
    `They ended with ${sum('statements')} statements and ${sum('conflicts')} open conflicts, and wrote ${sum('secrets')} secrets.`,
  );
  assert.deepEqual([ends.length, failures.length], [runs, 0]);
}

/** Half of the kills follow a step, such as a file's rename. The others come by the clock, also while git runs. */
export const benchSyncKills = () =>
  inNewFolder(async (root) => {
    const runs = Number(process.env.RUNS ?? 100);
    const { steps, time, kill } = await prepareKills(root);
    for (let run = 0; run < runs; run++) {
      const share = (run + 1) / (runs + 1);
      if (run % 2 === 0) assert.ok(await kill({ step: Math.ceil(share * steps) }), 'The sync ended before its kill.');
      else for (let delay = share * time; !(await kill({ delay }));) delay *= 0.8;
    }
    console.log(
      `${runs} kills in a sync of ${steps} steps and ${Math.round(time)} ms: each next sync ended as if there had been none.`,
    );
  });

export const benchSyncSpeed = () =>
  inNewFolder(async (root) => {
    const { repo, env } = benchMachine(1);
    const { url } = gitRemote(root);
    const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: repo, env, stdio: 'pipe' });
    const clone = path.join(root, 'clone.git');
    run(process.execPath, CLI, 'sync', '--remote', url, '--name', 'main');
    run('git', 'clone', '--bare', url, clone);
    const topics = String(run('git', '--git-dir', clone, 'ls-tree', '-r', 'main')).match(/\.md$/gm);
    assert.ok(topics.length > 200, 'The remote lacks some topics.');
    const commands: [string, ...string[]][] = [
      [process.execPath, CLI, 'context'],
      ['git', '--git-dir', clone, 'fetch', url, 'main:main'],
      [process.execPath, CLI, 'sync'],
    ];
    // They take turns, so that a busy moment slows all three.
    const [context, fetch, sync] = commands.map((): number[] => []);
    for (let round = 0; round < 11; round++) {
      for (const [at, samples] of [context, fetch, sync].entries()) {
        samples.push(...(await timed(1, () => run(...commands[at]))));
      }
    }
    const allowed = 2 * print('usual: context', context) + print('git fetch', fetch);
    print('usual: sync, with nothing to do', sync, 'ms', { 'twice context plus git fetch': allowed });
    run(process.execPath, CLI, 'sync', '--off');
  });
