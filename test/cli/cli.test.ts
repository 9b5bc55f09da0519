import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { estimateTokens } from '../../src/core/base/tokens';
import { CLI, topic, world } from '../support/world';

const files = {
  'CLAUDE.md': '# Shop\n',
  'AGENTS.md': 'Hidden',
  'src/CLAUDE.md': 'Nested',
  'M/MEMORY.md': '- [A](a.md) — hook\n- A note\n',
  'M/a.md': topic('a', 'Fact A, see [[b]] and [[gone]]'),
  '.claude/agents/reviewer.md': '---\nname: reviewer\nmemory: project\n---\n',
  '.claude/agent-memory/reviewer/c.md': 'Fact C',
  'M/b.md': 'Fact B',
};
const json = ({ stdout }) => JSON.parse(stdout);

test('context gives what loads, what a read adds and what is left out', () => {
  const w = world(files);
  expect(json(w.cli('context', '--json', '--read', 'src/x.ts'))).toEqual({
    memoryDir: w.at('M/'),
    startup: [
      { path: w.at('CLAUDE.md'), layer: 'project', text: '# Shop', tokens: estimateTokens('# Shop') },
      { path: w.at('M/MEMORY.md'), layer: 'auto', text: files['M/MEMORY.md'].trim(), tokens: expect.any(Number) },
    ],
    extras: [],
    onRead: [{ path: w.at('src/CLAUDE.md'), text: 'Nested' }],
    notLoaded: [{ path: w.at('AGENTS.md'), code: 'agents-hidden', reason: expect.stringContaining('CLAUDE.md') }],
  });
  expect(w.cli('context').stdout).toMatch(
    /At start: ≈\d+ tokens\n {2}1 {2}project {2}CLAUDE\.md[^]*src\/CLAUDE\.md +when Claude reads a file in src\//,
  );
  expect(fs.existsSync(w.at('/state'))).toBe(false);
});

test('context honours CLAUDE_CONFIG_DIR and the managed folder', () => {
  const w = world({ 'config/CLAUDE.md': 'g', '/managed/CLAUDE.md': 'm' }, { env: { CLAUDE_CONFIG_DIR: 'config' } });
  expect(json(w.cli('context', '--json')).startup.map(({ layer, text }) => layer + text)).toEqual([
    'managedm',
    'globalg',
  ]);
});

test('context names links that are dead or loop, and never opens a pipe', () => {
  const w = world({ 'CLAUDE.md': '@pipe', 'CLAUDE.local.md': { link: 'gone' }, '.claude/rules': { link: 'rules' } });
  spawnSync('mkfifo', [w.at('pipe')]);
  expect(json(w.cli('context', '--json')).notLoaded.map(({ reason }) => reason)).toEqual([
    "It can't be read: it is not a regular file.",
    "It can't be read: its symbolic links form a loop.",
    "It can't be read: it links to gone, which doesn't exist.",
  ]);
});

test("list gives the project's and the subagents' entries", () => {
  const w = world(files);
  const links = [
    { target: 'b', path: w.at('M/b.md') },
    { target: 'gone', path: null },
  ];
  expect(json(w.cli('list', '--json')).entries).toMatchObject([
    {
      kind: 'topic',
      path: w.at('M/a.md'),
      line: 1,
      title: 'A',
      description: 'About a',
      type: 'feedback',
      indexed: true,
      links,
    },
    { kind: 'note', path: w.at('M/MEMORY.md'), line: 2, title: 'A note' },
    { kind: 'topic', path: w.at('M/b.md'), indexed: false },
    { kind: 'topic', title: 'c', subagent: 'reviewer' },
  ]);
  expect(w.cli('list').stdout).toMatch(/MEMORY\.md:2 +note +A note\n {2}b\.md +topic +b +not in the index/);
});

test('control characters in memory never reach the terminal', () => {
  const w = world({ 'M/MEMORY.md': '- a \u001b[2J b\n' });
  expect(w.cli('list').stdout + w.cli('prune', 'M/MEMORY.md:1', '--dry-run').stdout).not.toContain('\u001b');
});

test('--dry-run prints the diff and writes nothing', () => {
  const w = world(files);
  const before = w.files();
  const { stdout, status } = w.cli('promote', 'M/a.md', '--to', 'project', '--section', 'Tools', '--dry-run');
  expect([status, stdout]).toEqual([0, expect.stringContaining('+## Tools\n+\n+- Fact A, see b and [[gone]]\n')]);
  expect([w.files(), fs.existsSync(w.at('/state'))]).toEqual([before, false]);
});

test('each process can undo what an earlier one did', () => {
  const w = world(files);
  const before = w.files();
  expect(json(w.cli('prune', 'M/b.md', 'M/MEMORY.md:2', '--json'))).toMatchObject({
    applied: true,
    changes: [
      { path: w.at('M/MEMORY.md'), action: 'edit' },
      { path: w.at('M/a.md') },
      { path: w.at('M/b.md'), action: 'remove' },
    ],
  });
  expect(w.cli('promote', 'M/a.md', '--to', 'rule:js', '--paths', '*.ts', '--text', 'Reworded').stdout).toContain(
    'Promoted "A" to .claude/rules/js.md.',
  );
  expect([w.cli('undo').status, w.cli('undo').status, w.cli('undo').status]).toEqual([0, 0, 1]);
  expect(w.files()).toEqual(before);
});

test('where the editor would ask, it refuses without --yes', () => {
  const w = world(files);
  expect(w.cli('prune', 'CLAUDE.md:1')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/AGENTS\.md would start to load[^]*--yes/),
  });
  expect(w.read('CLAUDE.md')).toBe('# Shop\n');
  expect(w.cli('prune', 'CLAUDE.md:1', '--yes').status).toBe(0);
});

test('an undo that overlaps shows both sides', () => {
  const w = world(files);
  w.cli('prune', 'M/b.md');
  w.write({ 'M/b.md': 'Newer' });
  expect(w.cli('undo', '--yes')).toMatchObject({ status: 1, stderr: expect.stringMatching(/-Newer[^]*\+Fact B/) });
});

test.for([
  [],
  ['nonsense'],
  ['prune'],
  ['list', '--nope'],
  ['promote', 'a.md'],
  ['promote', 'a.md', '--to', 'team'],
  ['promote', 'a.md', '--to', 'local', '--paths', 'x'],
])('wrong usage exits with 2: %j', (args) => {
  expect(world().cli(...args)).toMatchObject({ status: 2, stdout: '' });
});

test('processes that edit at once take turns', async () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const w = world({
    'M/MEMORY.md': names.map((name) => `- [${name}](${name}.md)\n`).join(''),
    ...Object.fromEntries(names.map((name) => [`M/${name}.md`, name])),
  });
  const before = w.files();
  const run = (...args) => promisify(execFile)(process.execPath, [CLI, ...args], { cwd: w.repo, env: w.env });
  await Promise.all(names.map((name) => run('prune', w.at(`M/${name}.md`))));
  expect(w.read('M/MEMORY.md')).toBe('');
  await Promise.all(names.map(() => run('undo')));
  expect(w.files()).toEqual(before);
});

test('output that cannot be written is a failure', () => {
  const w = world({ 'out.txt': '' });
  const readOnly = fs.openSync(w.at('out.txt'), 'r');
  const { status, stderr } = spawnSync(process.execPath, [CLI, 'context'], {
    cwd: w.repo,
    env: w.env,
    encoding: 'utf8',
    stdio: ['ignore', readOnly, 'pipe'],
  });
  fs.closeSync(readOnly);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/^Can't write the output: .*\n$/) });
});
