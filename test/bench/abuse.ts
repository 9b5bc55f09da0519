// Edits under bad luck, on the real disk: a process that is killed, another that writes the same index, and no room.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseEntryRef } from '../../src/core/edits/entry-ref';
import { planPrune } from '../../src/core/edits/prune/prune';
import { projectFolderName } from '../../src/core/loading/project';
import { takeSnapshot } from '../../src/core/model/snapshot';
import { Refusal } from '../../src/core/plan/plan';
import { createRealMachine } from '../../src/host/machine/machine';
import { createWriteContext } from '../../src/host/state/write-context';
import { applyPlan, planJournalUndo } from '../../src/host/writing/apply';
import { findUndoableRecord } from '../../src/host/writing/journal';
import { recoverPendingPlanWithLock } from '../../src/host/writing/recover';
import { gitFolder, readFiles, writeFiles } from '../support/files';
import { seeded } from '../support/seeded';

const ROUNDS = 200;
export const CLI = path.join(__dirname, '../../dist/cli.js');

/** Each line has a word that stands nowhere else, since an edit may reword the rest of it. */
const MARK = /mark\d+x/g;
const STORE = {
  'MEMORY.md': '- [A](a.md) — mark1x\n- [B](b.md) — mark2x\n- A note, mark3x\n',
  'a.md': '---\nname: a\ndescription: mark4x\nmetadata:\n  type: feedback\n---\n\nFact mark5x\n',
  'b.md': '---\nname: b\ndescription: mark6x\n---\n\nSee [[a]], mark7x\r\nand mark8x',
};
const INSTRUCTIONS = '# Shop mark9x\n';

/** `prepare` gets its folder while that is still empty. */
export function makeProject(prepare = (root: string): unknown => root) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'memory-lens-')));
  prepare(root);
  const [home, state] = [path.join(root, 'home'), path.join(root, 'state')];
  const repo = path.join(home, 'shop');
  const store = path.join(home, '.claude/projects', projectFolderName(repo), 'memory');
  writeFiles(repo, { ...gitFolder('.'), 'CLAUDE.md': INSTRUCTIONS });
  writeFiles(store, STORE);
  const env = {
    HOME: home,
    USERPROFILE: home,
    MEMORY_LENS_HOME: state,
    MEMORY_LENS_MANAGED_DIR: path.join(root, 'managed'),
  };
  const notices = [];
  const context = createWriteContext(createRealMachine(env, home), (message) => notices.push(message));
  return {
    root,
    repo,
    context,
    notices,
    options: { cwd: repo, env },
    topic: path.join(store, 'a.md'),
    index: path.join(store, 'MEMORY.md'),
    lock: path.join(state, 'lock'),
    pending: path.join(state, 'journal/pending.json'),
    files: () => Object.fromEntries(Object.entries(readFiles(home)).filter(([, text]) => text !== null)),
    /** The marks that are in none of the store, the instruction files and the archive. */
    lostMarks() {
      const kept = Object.entries(readFiles(root)).filter(
        ([name]) => /^(?:home|state\/archive)\//.test(name) && !name.includes('.memory-lens-'),
      );
      const text = JSON.stringify(kept);
      return JSON.stringify([STORE, INSTRUCTIONS])
        .match(MARK)
        .filter((mark) => !text.includes(mark));
    },
    apply: (plan) => applyPlan(context, repo, plan, () => true),
    remove: () => fs.rmSync(root, { recursive: true, force: true }),
  };
}

async function inProject(work) {
  const project = makeProject();
  try {
    return await work(project);
  } finally {
    project.remove();
  }
}

export const prune = ({ topic }) => ['prune', topic, '--yes'];
export const promote = ({ topic }) => ['promote', topic, '--to', 'project', '--archive', '--yes'];
export const undoOf = (edit) => (project) => {
  assert.equal(spawnSync(process.execPath, [CLI, ...edit(project)], project.options).status, 0);
  return ['undo', '--yes'];
};
const COMMANDS = [prune, promote, undoOf(prune), prune, promote, undoOf(promote)];

/** Timers are too coarse to land between two writes. */
const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

function waitUntil(isSo, what) {
  const deadline = performance.now() + 30_000;
  for (; !isSo(); sleep(0.1)) assert.ok(performance.now() < deadline, `Waited in vain for ${what}.`);
}

/** Starts an edit, and calls `then` as soon as its `sign` is on the disk. Gives the signal that ended it, if any. */
async function during(project, command, sign, then) {
  const child = spawn(process.execPath, [CLI, ...command(project)], { ...project.options, stdio: 'ignore' });
  const ended = once(child, 'exit');
  const filed = () => findUndoableRecord(project.context.machine, project.repo)?.id;
  const before = filed();
  waitUntil(() => fs.existsSync(project[sign]) || filed() !== before, `the ${sign} file`);
  then(child);
  return (await ended)[1];
}

/** How many milliseconds an edit that is left alone keeps its `sign`. */
const lifeOf = (sign) =>
  inProject(async (project) => {
    let life = 0;
    await during(project, promote, sign, () => {
      const start = performance.now();
      waitUntil(() => !fs.existsSync(project[sign]), 'the end of the edit');
      life = performance.now() - start;
    });
    return life;
  });

async function killOnce(project, command, sign, delay) {
  const { context, repo, lock } = project;
  const where = `a kill ${delay.toFixed(1)} ms after the ${sign} file appeared`;
  const before = project.files();
  const signal = await during(project, command, sign, (child) => {
    sleep(delay);
    child.kill('SIGKILL');
  });
  const wasInside = signal === 'SIGKILL' && fs.existsSync(lock);
  const wasPending = fs.existsSync(project.pending);
  assert.deepEqual(project.lostMarks(), [], `Lines were lost by ${where}.`);

  if (fs.existsSync(lock)) fs.utimesSync(lock, 1, 1);
  await recoverPendingPlanWithLock(context);
  assert.deepEqual(project.lostMarks(), [], `Lines were lost in recovering from ${where}.`);
  assert.ok(!fs.existsSync(project.pending), `A plan stayed pending after ${where}.`);
  const look = () => takeSnapshot(context.machine, { folder: repo, folders: [] }, () => false);
  if (findUndoableRecord(context.machine, repo)) await project.apply(() => planJournalUndo(look(), repo, {}));
  assert.deepEqual(project.files(), before, `Undo didn't give back every byte after ${where}.`);
  return { wasInside, wasPending, wasTakenBack: project.notices.some((notice) => notice.includes('taken back')) };
}

async function kills(say, random) {
  const lives = { lock: await lifeOf('lock'), pending: await lifeOf('pending') };
  const ends = [];
  for (let round = 0; ends.length < ROUNDS; round++) {
    assert.ok(round < 3 * ROUNDS, 'Too few kills landed inside an edit.');
    const sign = random() < 0.25 ? 'lock' : 'pending';
    // A pending plan does its writing first, and then mostly waits.
    const delay = lives[sign] * random() ** (sign === 'pending' ? 3 : 1);
    const end = await inProject((project) => killOnce(project, COMMANDS[round % COMMANDS.length], sign, delay));
    if (end.wasInside) ends.push(end);
  }
  const count = (key) => ends.filter((end) => end[key]).length;
  say(
    `${ends.length} kills inside an edit: ${count('wasPending')} left a plan pending, of which ` +
      `${count('wasTakenBack')} were taken back. No line was lost, and undo gave back every byte.`,
  );
}

/** From one message to the next it reads the index, adds a line and writes it. Then it says how many it added. */
const WRITER = `
  const fs = require('node:fs');
  let job;
  process.on('message', async (message) => {
    job = message;
    if (!job.index) return;
    let lines = 0;
    process.send('started');
    for (; job.index; await new Promise((go) => (job.pause ? setTimeout(go, job.pause) : setImmediate(go)))) {
      const text = fs.readFileSync(job.index, 'utf8') + '- theirs ' + lines++ + '\\n';
      fs.writeFileSync(job.renames ? job.index + '.tmp' : job.index, text);
      if (job.renames) fs.renameSync(job.index + '.tmp', job.index);
    }
    process.send(lines);
  });`;

async function raceOnce(project, writer, job, delay) {
  const { context, repo, index, topic } = project;
  const ask = async (message) => {
    writer.send(message);
    return (await once(writer, 'message'))[0];
  };
  const look = () => takeSnapshot(context.machine, { folder: repo, folders: [] }, () => true);
  const ref = parseEntryRef(look(), topic);
  await ask({ ...job, index });
  await setTimeout(delay);
  let refused = 0;
  try {
    await project.apply(() => planPrune(look(), [ref]));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refused = 1;
  }
  const written = await ask({});
  const text = fs.readFileSync(index, 'utf8');
  const kept = new Set(text.match(/^- theirs \d+$/gm)).size;
  const stillListed = Number(!refused && text.includes('(a.md)'));
  return { written, lost: written - kept, lostOld: project.lostMarks().length, refused, stillListed };
}

async function race(say, random, job) {
  const writer = spawn(process.execPath, ['-e', WRITER], { env: {}, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  const rounds = [];
  try {
    while (rounds.length < ROUNDS) {
      rounds.push(await inProject((project) => raceOnce(project, writer, job, random() * job.pause)));
    }
  } finally {
    writer.kill();
  }
  const sum = (key) => rounds.reduce((total, round) => total + round[key], 0);
  const name = `a writer that ${job.renames ? 'renames' : 'writes in place'} with ${job.pause} ms pauses`;
  say(
    `${rounds.length} edits against ${name}: ${sum('lost')} of its ${sum('written')} lines and ${sum('lostOld')} ` +
      `older lines lost, ${sum('refused')} edits refused, ${sum('stillListed')} left their index line.`,
  );
  assert.equal(sum('lostOld'), 0, `Older lines were lost against ${name}.`);
  assert.equal(sum('stillListed'), 0, `A prune left its index line against ${name}.`);
  if (job.pause > 0) assert.equal(sum('lost'), 0, `Lines were lost of ${name}.`);
}

/** Mounting takes a namespace of its own, which only Linux has and not every Linux allows. */
function fullDisk(say) {
  const inNamespace = (...args) => spawnSync('unshare', ['-rm', ...args], { stdio: 'inherit' });
  if (inNamespace('true').status !== 0) return say('No full disk was tried, since `unshare -rm` fails here.');
  const script = require.resolve('./full-disk.ts');
  assert.equal(inNamespace(process.execPath, ...process.execArgv, script).status, 0);
}

export async function benchAbuse(say: (line: string) => void) {
  const random = seeded();
  await kills(say, random);
  for (const pause of [50, 0]) {
    for (const renames of [false, true]) await race(say, random, { pause, renames });
  }
  fullDisk(say);
}
