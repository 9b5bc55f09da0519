import { expect, test } from 'vitest';
import { inFolder, MEMORY } from '../core/checks/stores/support';
import { topic, world } from '../support/world';

const FILES = { ...inFolder('.claude/memory', MEMORY), 'M/builds.md': topic('builds', 'Builds queue up.') };
const jsonOf = (w, ...args: string[]) => JSON.parse(w.cli(...args, '--json').stdout);

test("list and context say that a committed store doesn't load", () => {
  const w = world(FILES);
  expect(w.cli('list').stdout).toMatch(/Committed store: \.claude\/memory\n {2}Claude Code doesn't load this folder/);
  expect(jsonOf(w, 'list').entries.map(({ storeKind }) => storeKind)).toEqual(['auto', 'committed']);
  expect(jsonOf(w, 'context')).toMatchObject({
    startup: [],
    notLoaded: [{ path: w.at('.claude/memory/MEMORY.md'), code: 'wrong-place' }],
  });
});

test('search finds an imported topic once, and follows no link out of the project', () => {
  const w = world(
    {
      ...FILES,
      'api/CLAUDE.md': '@.claude/memory/vat.md',
      'api/.claude/memory/vat.md': 'Round up.',
      'api/.claude/memory/diary.md': { link: '../../../../diary.md' },
      '~/diary.md': 'Round trip.',
    },
    { cwd: 'api' },
  );
  const paths = jsonOf(w, 'search', 'round').results.map(({ path }) => path);
  expect(paths.sort()).toEqual([w.at('.claude/memory/tax.md'), w.at('api/.claude/memory/vat.md')]);
});

test('fix makes it auto memory, but only with --yes', () => {
  const w = world(FILES);
  const before = w.files();
  const { id } = jsonOf(w, 'check').findings.find(({ rule }) => rule === 'committed-store');
  expect(w.cli('fix', id)).toMatchObject({ status: 1, stderr: expect.stringContaining('"builds"') });
  expect(w.files()).toEqual(before);
  expect(w.cli('fix', id, '--yes').status).toBe(0);
  const context = jsonOf(w, 'context');
  expect([context.startup[0].text, context.remarks]).toEqual([expect.stringMatching(/tax.md[^]*builds.md/), undefined]);
  expect(w.cli('undo').status).toBe(0);
  expect(w.files()).toEqual(before);
});

test('move takes one topic there', () => {
  const w = world(FILES);
  expect(w.cli('move', 'builds.md', '--to', 'committed').status).toBe(0);
  expect([w.read('M/builds.md'), w.read('.claude/memory/builds.md')]).toEqual([undefined, FILES['M/builds.md']]);
});
