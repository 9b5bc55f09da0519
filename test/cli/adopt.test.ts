import { expect, test } from 'vitest';
import { inFolder, MEMORY, storeOf } from '../core/checks/stores/support';
import { world } from '../support/world';

test('context and list point to the old store, and adopt takes it by its old folder', () => {
  const w = world({ '~/old/x': '' });
  const old = storeOf(w, '~/old/shop');
  for (const command of ['context', 'list']) expect(w.cli(command).stdout).toContain(`left behind in ${old}.`);
  const before = w.files();
  const preview = JSON.parse(w.cli('adopt', '~/old/shop', '--dry-run', '--json').stdout);
  expect([preview.applied, preview.changes.length, w.files()]).toEqual([false, 4, before]);

  expect(w.cli('adopt', '~/old/shop').stdout).toContain('Adopted the store of shop, with 1 topic.');
  expect([w.read('M/tax.md'), JSON.parse(w.cli('list', '--json').stdout).remarks]).toEqual([
    MEMORY['tax.md'],
    undefined,
  ]);
  expect([w.cli('undo').stderr, w.files()]).toEqual(['', before]);
});

test.for([
  ["the store's folder", (w) => storeOf(w, '~/gone')],
  ['an old folder that nothing records', (w) => (storeOf(w, '~/gone', MEMORY, { isRecorded: false }), '~/gone')],
  ['a store outside the config folder', (w) => (w.write(inFolder('~/notes', MEMORY)), '~/notes')],
] as const)('adopt takes %s, and undo gives it back', ([, prepare]) => {
  const w = world();
  const folder = prepare(w);
  const before = w.files();
  expect([w.cli('adopt', folder).stderr, w.read('M/tax.md')]).toEqual(['', MEMORY['tax.md']]);
  expect([w.cli('undo').stderr, w.files()]).toEqual(['', before]);
});

test('adopt asks before it takes a store that is in use', () => {
  const w = world({ '~/blog/x': '' });
  storeOf(w, '~/blog');
  expect(w.cli('adopt', '~/blog')).toMatchObject({ status: 1, stderr: expect.stringContaining('still uses') });
  expect([w.cli('adopt', '~/blog', '--yes').status, w.read('M/tax.md')]).toEqual([0, MEMORY['tax.md']]);
});

test('adopt refuses a folder that is no store', () => {
  const w = world({ 'docs/a.md': 'x', '~/.claude/MEMORY.md': '- x', '~/app/.claude/x': '', '~/app/MEMORY.md': '- x' });
  const before = w.files();
  for (const folder of ['docs', '~/.claude', '~/app']) expect(w.cli('adopt', folder).stderr).toContain('no store');
  expect(w.files()).toEqual(before);
});

test('context and list name the settings file whose env block turns auto memory off', () => {
  const w = world({ '.claude/settings.json': '{"env":{"CLAUDE_CODE_DISABLE_AUTO_MEMORY":"1"}}' });
  for (const command of ['context', 'list']) {
    expect(w.cli(command).stdout).toContain('turned off by CLAUDE_CODE_DISABLE_AUTO_MEMORY in .claude/settings.json.');
  }
});

test("in a subfolder, list --all knows the subagent that the repository's top defines", () => {
  const agent = { '.claude/agents/tester.md': '---\nname: tester\nmemory: project\n---\n' };
  const w = world({ ...agent, ...inFolder('api/.claude/agent-memory/tester', MEMORY) }, { cwd: 'api' });
  expect(JSON.parse(w.cli('list', '--all', '--json').stdout).stores).toMatchObject([
    { kind: 'subagent', remark: null },
  ]);
});
