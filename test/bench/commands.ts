// The command line as whole processes, beside an empty `node` and two other checkers of the same files.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cacheDir } from '../support/cache';
import { atBothSizes, timed } from './figures';
import { benchMachine } from './machine';

const CLI = path.join(__dirname, '../../dist/cli.js');
const PEERS = [
  { name: '@yawlabs/ctxlint', version: '0.14.1', script: 'dist/index.js', args: ['--session'] },
  { name: 'claude-code-lint', version: '0.5.0', script: 'bin/claudelint', args: [] },
];

/** They run with no network, which only Linux can arrange. */
function peerCommands() {
  if (spawnSync('unshare', ['-rn', 'true']).status !== 0) {
    console.log('The other checkers are left out, since `unshare` cannot take the network from them here.');
    return [];
  }
  const prefix = path.join(cacheDir, 'peers');
  return PEERS.map(({ name, version, script, args }) => {
    const file = path.join(prefix, 'node_modules', name, script);
    if (!fs.existsSync(file)) execFileSync('npm', ['i', '--ignore-scripts', '--prefix', prefix, `${name}@${version}`]);
    return { name, command: ['unshare', '-rn', process.execPath, file, ...args] };
  });
}

export const benchCommands = () =>
  atBothSizes(async (scale, show) => {
    const { repo, memory, env } = benchMachine(scale);
    const run = (runs, [program, ...args]: string[]) =>
      timed(runs, () => {
        // A checker that finds something ends with 1 or 2.
        const { status, stdout, stderr } = spawnSync(program, args, { cwd: repo, env, maxBuffer: 1e9 });
        if (status > 2 || (args[0] !== '-e' && stdout.length === 0)) throw new Error(`${args.join(' ')}: ${stderr}`);
      });
    const own = (runs, ...args) => run(runs, [process.execPath, CLI, ...args]);
    const runs = scale === 1 ? 11 : 3;

    const node = show('empty node', await run(runs, [process.execPath, '-e', '']));
    await own(1, 'context');
    show('context', await own(runs, 'context'), 'ms', { node });
    const peers = {};
    for (const { name, command } of scale === 1 ? peerCommands() : []) {
      peers[name] = show(name, (await run(runs + 1, command)).slice(1));
    }
    show('check, no caches', await own(1, 'check'));
    show('check, caches warm', await own(runs, 'check'), 'ms', peers);
    const topic = path.join(memory, fs.readdirSync(memory).at(-1));
    const changed = [];
    while (changed.length < runs) {
      fs.writeFileSync(topic, fs.readFileSync(topic));
      changed.push(...(await own(1, 'check')));
    }
    show('check, after one topic is saved', changed, 'ms', peers);
    show('list', await own(runs, 'list'));
    show('list --all', await own(runs, 'list', '--all'));
    show('search', await own(runs, 'search', 'handleUnit42'));
  });
