// Kills `memory-lens sync` while it both takes and sends changes. The next sync must end as if nothing had happened.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { gitRemote, machineIn } from './sync-machines';

const CLI = path.join(__dirname, '../../dist/cli.js');

/**
 * Runs before the command. It counts the steps, which are the renames and links of files and the starts of git, and
 * kills the process after step `STEP`. It says when the first step is made, and at the end how many there were.
 */
const COUNT_STEPS = `let steps = 0;
for (const [from, name] of [['fs', 'renameSync'], ['fs', 'linkSync'], ['child_process', 'spawn'], ['child_process', 'spawnSync']]) {
  const real = require(from)[name];
  require(from)[name] = (...args) => {
    const result = real(...args);
    if (++steps === 1) require('fs').writeSync(2, 'started');
    if (steps === Number(process.env.STEP)) process.kill(process.pid, 'SIGKILL');
    return result;
  };
}
process.on('exit', () => require('fs').writeSync(2, ' steps: ' + steps));`;

/** Changes on two machines, of which the first has pushed its own. They have reworded one sentence in two ways. */
async function divergedMachines(root: string) {
  const remote = gitRemote(root);
  const [a, b] = ['a', 'b'].map((name) => machineIn(root, name, remote));
  for (const stem of ['cart', 'mail', 'queue', 'build', 'report', 'cache']) {
    a.add(
      stem,
      `Only the ${stem} team changes the ${stem}.\n\n- The ${stem} runs on Mondays.\n`,
      `who owns the ${stem}`,
    );
  }
  await a.sync();
  await b.sync();
  for (const [machine, day] of [[a, 'Tuesdays'] as const, [b, 'Fridays'] as const]) {
    machine.change('cart.md', (text) => text.replace('Mondays', day));
    machine.change('mail.md', (text) => `${text}- Nothing is sent late on ${day}.\n`);
  }
  a.add('tax', 'Rates come from the finance sheet.\n', 'where rates are');
  await a.rename('queue.md', 'jobs.md');
  await a.prune('build.md');
  await a.sync();
  b.add('search', 'Rebuild after each import of products.\n', 'when to rebuild');
  b.change('queue.md', (text) => `${text}- A job is tried three times.\n`);
  await b.prune('report.md');
  await b.rename('cache.md', 'caching.md');
  return { a, b };
}

/** A dead process's lock expires after five seconds, which would be most of the time. */
function expireLocks(stateDir: string) {
  for (const name of fs.readdirSync(stateDir, { recursive: true, encoding: 'utf8' })) {
    if (path.basename(name) === 'lock') fs.utimesSync(path.join(stateDir, name), 1, 1);
  }
}

const sentencesOf = (store: Record<string, string>) =>
  Object.entries(store).flatMap(([name, text]) => (name.endsWith('.md') ? (text.match(/^[-A-Z].+\.$/gm) ?? []) : []));

/**
 * Prepares the machines in `root`, and runs the sync once to its end. `kill` then starts from the same state each time,
 * and kills after a step or some milliseconds after the first. It gives whether the process was still running.
 */
export async function prepareKills(root: string) {
  const [live, saved, script] = ['live', 'saved', 'count-steps.cjs'].map((name) => path.join(root, name));
  fs.mkdirSync(live);
  fs.writeFileSync(script, COUNT_STEPS);
  const { a, b } = await divergedMachines(live);
  fs.cpSync(live, saved, { recursive: true, preserveTimestamps: true });
  const before = sentencesOf(b.store());

  async function run({ step = 0, delay = undefined }) {
    const env = { ...b.env, STEP: String(step) };
    const child = spawn(process.execPath, ['-r', script, CLI, 'sync'], {
      cwd: b.repo,
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let [said, started, timer] = ['', 0, undefined];
    child.stderr.on('data', (text) => (said += text));
    child.stderr.once('data', () => {
      started = performance.now();
      if (delay !== undefined) timer = setTimeout(() => child.kill('SIGKILL'), delay);
    });
    const [code, signal] = await once(child, 'close');
    clearTimeout(timer);
    assert.ok(code === 0 || signal === 'SIGKILL', said);
    return { isKilled: code !== 0, time: performance.now() - started, steps: Number(/steps: (\d+)/.exec(said)?.[1]) };
  }
  async function finish() {
    const { status } = await b.sync();
    await a.sync();
    return { here: b.store(), there: a.store(), conflicts: status.conflicts };
  }

  const { steps, time } = await run({});
  const whole = await finish();
  assert.deepEqual([whole.there, whole.conflicts.length], [whole.here, 1]);
  const lasting = before.filter((sentence) => sentencesOf(whole.here).includes(sentence));

  async function kill(moment: { step?: number; delay?: number }) {
    fs.rmSync(live, { recursive: true, maxRetries: 5 });
    fs.cpSync(saved, live, { recursive: true, preserveTimestamps: true });
    const { isKilled } = await run(moment);
    const left = sentencesOf(b.store());
    const lost = lasting.filter((sentence) => !left.includes(sentence));
    assert.deepEqual(lost, [], `Text was lost by a kill at ${JSON.stringify(moment)}: ${lost.join(' ')}`);
    expireLocks(b.stateDir);
    await finish()
      .then((ended) => assert.deepEqual(ended, whole))
      .catch((error) => assert.fail(`After a kill at ${JSON.stringify(moment)}: ${error.message}`));
    return isKilled;
  }
  return { steps, time, kill };
}
