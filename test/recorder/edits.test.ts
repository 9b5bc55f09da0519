// The packaged command line and the real Claude Code, one after the other in the same sandbox.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { planFitToBudget } from '../../src/core/edits/fit/fit';
import { planMoveToSkill } from '../../src/core/edits/move/move-instruction';
import { planAdoptStore } from '../../src/core/edits/move/whole-store';
import { planToggleAutoMemory } from '../../src/core/edits/settings/auto-memory';
import { planExcludeFile } from '../../src/core/edits/settings/exclude';
import { listAllStores } from '../../src/core/features/projects/catalog';
import { projectFolderName } from '../../src/core/loading/project';
import { createDiskCache } from '../../src/host/state/cache';
import { readTranscripts } from '../../src/host/transcripts/transcripts';
import { comparable } from '../support/cases';
import { gitFolder, readFiles } from '../support/files';
import { longLines, manyLines, placedAt, sentencesOf } from '../support/full-stores';
import { CLI, topic, world } from '../support/world';
import { converse, observe } from './observe';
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
  expect(await readTranscripts(setup, [], { cache: createDiskCache(copy.context) })).toMatchObject([
    { cwd, isSubagent: false, since: expect.any(Number), files: { [machine.read]: { opened: expect.any(Number) } } },
  ]);
});

test.for([
  ['260 lines', manyLines()],
  ['90 lines of 28,000 characters', longLines()],
])('after Fit to Budget, Claude Code loads an index of %s whole', async ([, files]) => {
  const w = world(placedAt('M', files));
  const loaded = () => {
    const machine = { cwd, files: { ...gitFolder(cwd), ...placedAt(memory, readFiles(w.at('M/'))) } };
    return withRoot(machine, (root) => observe(installClaude(), root, machine)).startup;
  };
  expect(loaded()).toMatchObject([{ truncated: true }]);
  await w.apply((now) => planFitToBudget(now, now.stores[0].dir));
  expect(loaded()).toEqual([{ path: `${memory}/MEMORY.md`, layer: 'auto', text: w.read('M/MEMORY.md').trim() }]);
  const all = Object.values(readFiles(w.at('M/'))).join('\n');
  expect(sentencesOf(files).filter((sentence) => !all.includes(sentence))).toEqual([]);
});

test('Claude Code lists a skill that was made from an instruction, and runs and fills in nothing of it', async () => {
  const w = world({
    'CLAUDE.md': '- Stay\n\n## Deploy\nNever !`echo ran-$((1+1))`\n\n```!\necho fenced-$((1+1)) $1 $ARGUMENTS\n```\n',
  });
  await w.edit('CLAUDE.md:3', (now, refs) =>
    planMoveToSkill(now, refs, { name: 'deploy', description: 'Use when: shipping' }),
  );
  const machine = { cwd, files: placedAt(cwd, readFiles(w.repo)) };
  const toolCalls = [{ name: 'Skill', input: { skill: 'deploy', args: 'first second' } }];
  const [start, used] = withRoot(machine, (root) => converse(installClaude(), root, { cwd, toolCalls })).map((one) =>
    JSON.stringify(one),
  );
  expect(start).toContain('deploy: Use when: shipping');
  expect(start).not.toContain('echo ran-');
  expect(used).toContain('echo ran-$((1+1))');
  expect(used).toContain('echo fenced-$((1+1)) $1 $ARGUMENTS');
});

test('Claude Code follows the settings that turn auto memory off and exclude a file', async () => {
  const w = world({ 'CLAUDE.md': 'Stays', '.claude/rules/[a] (b).md': 'Goes' });
  await w.apply((now) => planToggleAutoMemory(now, false, 'local'));
  await w.apply((now) => planExcludeFile(now, w.at('.claude/rules/[a] (b).md'), 'project'));
  const machine = { cwd, files: { ...store, ...placedAt(cwd, readFiles(w.repo)) } };
  expect(withRoot(machine, (root) => observe(installClaude(), root, machine))).toMatchObject({
    memoryDir: null,
    startup: [{ text: 'Stays' }],
  });
});

test('after a folder is renamed and its store adopted, Claude Code loads that memory at the new path', async () => {
  const w = world({}, { within: '/var/tmp' });
  const old = `~/.claude/projects/${projectFolderName(w.at('~/old'))}/memory`;
  w.write({ [`${old}/MEMORY.md`]: store[`${memory}/MEMORY.md`], [`${old}/pnpm.md`]: 'x' });
  await w.apply(() =>
    planAdoptStore(w.look({ folder: w.repo, folders: [], externalStores: listAllStores(w.look().setup) }), w.at(old)),
  );
  // The sandbox has the same paths as the world, so Claude Code finds the store by itself.
  const machine = { cwd: w.repo, env: { HOME: w.at('~/') }, files: placedAt(w.root, w.files()) };
  expect(withRoot(machine, (root) => observe(installClaude(), root, machine)).startup).toEqual([
    { path: w.at('M/MEMORY.md'), layer: 'auto', text: store[`${memory}/MEMORY.md`].trim() },
  ]);
});
