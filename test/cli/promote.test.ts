import { expect, test } from 'vitest';
import { project } from '../core/checks/support';
import { topic } from '../support/world';

const history = [{ 'src/old.js': 'x', 'src/new.js': 'y' }, { 'src/old.js': undefined }];
const files = {
  'M/MEMORY.md': '\uFEFF- Tests load `src/old.js` first.\r\n- Keep cents.\r\n- [A](a.md)\r\n- [B](b.md)\r\n',
  'M/a.md': topic('a', 'Start from `src/old.js`.'),
  'M/b.md': topic('b', 'Round once.\n\n**Why:** see `src/old.js`.'),
};
const TO = ['--to', 'project'];

test('promote asks about a finding in the text that it takes, and about no other', () => {
  const p = project(files, history);
  const questions = (...args) => JSON.parse(p.cli('promote', ...args, ...TO, '--dry-run', '--json').stdout).questions;
  const stale = expect.stringMatching(/has a finding.*src\/old\.js was deleted/);
  expect(questions('a.md', 'b.md', 'MEMORY.md:1', 'MEMORY.md:2')).toEqual([stale, stale]);
  expect(questions('a.md', '--text', 'Start from `src/old.json`.')).toEqual([]);
});

test('promote refuses several entries for one finding, and with --yes promotes them as one step', () => {
  const p = project(files, history);
  const before = p.files();
  expect(p.cli('promote', 'a.md', 'b.md', ...TO).status).toBe(1);
  expect(p.cli('promote', 'a.md', 'b.md', ...TO, '--text', 'One').status).toBe(2);
  expect(p.files()).toEqual(before);
  expect(p.cli('promote', 'a.md', 'b.md', ...TO, '--yes').stdout).toContain('Promoted 2 entries to CLAUDE.md.');
  p.cli('undo');
  expect(p.files()).toEqual(before);
});

test('promote does not ask about a finding that the user keeps', async () => {
  const p = project(files, history);
  await p.keep((await p.findings('stale-path')).find(({ path }) => path === p.at('M/a.md')));
  expect(p.cli('promote', 'a.md', ...TO).status).toBe(0);
});
