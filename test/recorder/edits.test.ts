// The packaged command line and the real Claude Code, one after the other in the same sandbox.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readTranscripts } from '../../src/host/evidence/transcripts';
import { cacheOn } from '../../src/host/writing/cache';
import { comparable } from '../support/cases';
import { gitFolder } from '../support/files';
import { CLI, topic, world } from '../support/world';
import { observe } from './observe';
import { installClaude, runNode, withRoot } from './sandbox';

const cwd = '/home/dev/shop';
const memory = '/home/dev/.claude/projects/-home-dev-shop/memory';
const store = {
  ...gitFolder(cwd),
  [`${cwd}/.env`]: 'KEY=never-sent\n',
  [`${cwd}/src/x.ts`]: 'x\n',
  [`${memory}/MEMORY.md`]: '- [Use pnpm](pnpm.md) — hook\n- [Old plan](plan.md) — finished work\n- A note that stays\n',
  [`${memory}/pnpm.md`]: topic('pnpm', 'Always use pnpm, and never read @.env\n\n- or `cat @.env` it'),
  [`${memory}/plan.md`]: topic('plan', 'Done.'),
};

test.for([
  [['project'], 'CLAUDE.md'],
  [['project'], 'AGENTS.md'],
  [['local'], 'CLAUDE.md'],
  [['local'], 'AGENTS.md'],
  [['global'], 'AGENTS.md'],
  [['rule:tools'], 'AGENTS.md'],
  [['rule:tools', '--paths', 'src/**'], 'CLAUDE.md'],
])('Claude Code loads text promoted to %j beside %s, and not the pruned entry', ([to, existing]) => {
  const machine = {
    cwd,
    read: `${cwd}/src/x.ts`,
    files: { ...store, [`${cwd}/${existing}`]: 'Existing instructions\n' },
  };
  const program = installClaude();
  withRoot(machine, (root) => {
    const cli = (...args) => runNode(root, ['/opt/cli.js', ...args], { cwd, mounts: { '/opt/cli.js': CLI } });
    const before = observe(program, root, machine);
    cli('promote', `${memory}/pnpm.md`, '--to', ...to);
    cli('prune', `${memory}/plan.md`);

    const after = observe(program, root, machine);
    const sent = JSON.stringify(after);
    for (const text of ['Always use pnpm', 'Existing instructions', 'A note that stays']) expect(sent).toContain(text);
    for (const text of ['finished work', 'pnpm.md', 'never-sent']) expect(sent).not.toContain(text);
    expect(comparable(JSON.parse(cli('context', '--json', '--read', machine.read)))).toEqual(comparable(after));

    cli('undo');
    cli('undo');
    expect(observe(program, root, machine)).toEqual(before);
  });
});

test('the transcript that Claude Code writes tells which topic it opened, and in which conversation', async () => {
  const machine = { cwd, read: `${memory}/pnpm.md`, files: store };
  const copy = world();
  withRoot(machine, (root) => {
    observe(installClaude(), root, machine);
    fs.cpSync(`${root}/home/dev/.claude`, copy.at('~/.claude'), { recursive: true });
  });
  const setup = { ...copy.look().setup, project: { cwd, root: cwd } };
  expect(await readTranscripts(setup, [], { cache: cacheOn(copy.site) })).toMatchObject([
    { cwd, isSubagent: false, since: expect.any(Number), files: { [machine.read]: { opened: expect.any(Number) } } },
  ]);
});
