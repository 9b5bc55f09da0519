// The command line on a disk that is really full. It mounts a tmpfs, so run it as `unshare -rm npx tsx FILE`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { readFiles } from '../support/files';
import { CLI, makeProject, promote, prune, undoOf } from './abuse';

/** The folder of a project that is mounted. */
const DISKS = { 'the store and the project': 'home', 'the state folder': 'state', both: '.' };

/** Each uses up all but `free` of what it is named for. */
const FILLERS = {
  blocks(folder, free) {
    const { bavail, bsize } = fs.statfsSync(folder);
    fs.writeFileSync(path.join(folder, 'all'), Buffer.alloc((bavail - free) * bsize));
  },
  inodes(folder, free) {
    for (let n = 0; fs.statfsSync(folder).ffree > free; n++) fs.writeFileSync(path.join(folder, String(n)), '');
  },
};

const run = ({ options }, args) =>
  spawnSync(process.execPath, [CLI, ...args], { ...options, encoding: 'utf8', timeout: 60_000 });

const afterChange = (args) => (project) => {
  assert.equal(run(project, ['snapshot']).status, 0);
  fs.appendFileSync(project.topic, 'More\n');
  return args;
};

const COMMANDS = [
  prune,
  promote,
  undoOf(promote),
  () => ['snapshot'],
  afterChange(['snapshot']),
  afterChange(['restore', 'a.md']),
  () => ['check', '--disable', 'unlisted-topic'],
  () => ['context'],
];

/** Gives whether the command was refused. Either way it must leave things whole. */
function tryOnce(project, disk, command, fill, where) {
  const args = command(project);
  const filler = path.join(disk, 'filler');
  const tree = () => Object.entries(readFiles(project.root)).filter(([name]) => !name.includes('filler'));
  const own = () => tree().filter(([name, text]) => text !== null && /^home|^state\/(?:archive|journal)/.test(name));
  const before = own();
  fs.mkdirSync(filler);
  fill(filler);
  const { status, stderr } = run(project, args);
  const what = `${args[0]} with ${where}: ${stderr}`;

  assert.deepEqual(project.lostMarks(), [], what);
  assert.doesNotMatch(
    tree()
      .map(([name]) => name)
      .join('\n'),
    /\.memory-lens-|(?:\.tmp|\/lock|pending\.json)$/m,
    what,
  );
  if (status !== 0) {
    assert.match(stderr, /^Can't (?:write|lock) \S+: the disk is full\.\n$/, what);
    assert.deepEqual(own(), before, what);
  }
  fs.rmSync(filler, { recursive: true });
  if (status !== 0) assert.equal(run(project, args).status, 0, `The next try failed after ${what}`);
  if (command === prune || command === promote) {
    assert.equal(run(project, ['undo']).status, 0, what);
    const inHome = (files) => files.filter(([name]) => name.startsWith('home'));
    assert.deepEqual(inHome(own()), inHome(before), `Undo didn't give back every byte after ${what}`);
  }
  return status !== 0;
}

const system = (program, ...args) => assert.equal(spawnSync(program, args, { stdio: 'inherit' }).status, 0);

function onDisk(name, work) {
  let disk = '';
  const project = makeProject((root) => {
    disk = path.join(root, name);
    fs.mkdirSync(disk, { recursive: true });
    system('mount', '-t', 'tmpfs', '-o', 'size=512k,nr_inodes=200', 'none', disk);
  });
  try {
    return work(project, disk);
  } finally {
    system('umount', disk);
    project.remove();
  }
}

for (const [holds, name] of Object.entries(DISKS)) {
  let [runs, refused] = [0, 0];
  for (const [unit, fill] of Object.entries(FILLERS)) {
    for (const command of COMMANDS) {
      for (let free = 0; ; free++) {
        const where = `${free} ${unit} free for ${holds}`;
        runs++;
        if (!onDisk(name, (project, disk) => tryOnce(project, disk, command, (at) => fill(at, free), where))) break;
        refused++;
      }
    }
  }
  console.log(`${runs} commands on a full disk that holds ${holds}: ${refused} were refused, and changed nothing.`);
}
