import { expect, test } from 'vitest';
import { setJsonValue } from '../../../src/core/base/json';
import { planToggleAutoMemory } from '../../../src/core/edits/settings/auto-memory';
import { planExcludeFile, planStopExcludingFile } from '../../../src/core/edits/settings/exclude';
import { world } from '../../support/world';

test.for([
  ['', ['a', 0], 1, '{\n  "a": [\n    1\n  ]\n}\n'],
  [
    '\uFEFF{\r\n\t"x": [1,2]\r\n}',
    ['a', 'b'],
    true,
    '\uFEFF{\r\n\t"x": [1,2],\r\n\t"a": {\r\n\t\t"b": true\r\n\t}\r\n}',
  ],
  ['{"x":[1,2] }', ['x', Infinity], 3, '{"x":[1,2, 3] }'],
  ['{ "x" : true }', ['x'], false, '{ "x" : false }'],
  ['{\n  "x": 1,\n  "y": 2\n}', ['y'], undefined, '{\n  "x": 1\n}'],
  ['{\n  "x": 1,\n  "y": 2\n}', ['x'], undefined, '{\n  "y": 2\n}'],
  ['{"x": [\n  1\n]}', ['x', 0], undefined, '{"x": []}'],
])('in %j, setting %j to %j changes no other byte', ([before, key, value, after]) => {
  expect(setJsonValue(before, key, value)).toBe(after);
});

const turn = (w, on, scope, options = {}) => w.apply((now) => planToggleAutoMemory(now, on, scope), options);

test.for([
  ['local', '.claude/settings.local.json'],
  ['project', '.claude/settings.json'],
  ['user', '~/.claude/settings.json'],
])('auto memory is turned off and on in the %s settings', async ([scope, file]) => {
  const w = world({ 'M/MEMORY.md': '- x' });
  await turn(w, false, scope);
  expect([w.read(file), w.look().startup]).toEqual(['{\n  "autoMemoryEnabled": false\n}\n', []]);
  expect(w.read('.git/info/exclude')).toBe(scope === 'local' ? '/.claude/settings.local.json\n' : undefined);
  await turn(w, true, scope);
  expect(w.look().startup).toHaveLength(1);
});

test.for([
  [
    true,
    { '.claude/settings.local.json': '{"autoMemoryEnabled":false}' },
    {},
    'autoMemoryEnabled in .claude/settings.local.json',
  ],
  [false, { '/managed/managed-settings.json': '{"autoMemoryEnabled":true}' }, {}, 'managed-settings.json'],
  [true, {}, { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' }, 'the environment variable CLAUDE_CODE_DISABLE_AUTO_MEMORY'],
  [
    false,
    { '.claude/settings.json': '{"env":{"CLAUDE_CODE_DISABLE_AUTO_MEMORY":"0"}}' },
    {},
    'CLAUDE_CODE_DISABLE_AUTO_MEMORY in .claude/settings.json',
  ],
])('what overrides turning it %s is named', async ([on, files, env, name]) => {
  expect((await turn(world(files, { env }), on, 'user')).questions).toEqual([
    expect.stringContaining(`${name} overrides this`),
  ]);
});

test('a settings file that Claude Code ignores is not edited', async () => {
  await expect(turn(world({ '~/.claude/settings.json': '{"a":1,}' }), false, 'user')).rejects.toThrow('not valid JSON');
});

test.for(['local', 'project', 'user'])('one file is excluded in the %s settings, and included again', async (scope) => {
  const rule = '.claude/rules/[a] (b).md';
  const w = world({ 'CLAUDE.md': 'top', 'pkg/CLAUDE.md': 'nested', [rule]: 'rule', '~/.claude/CLAUDE.md': 'global' });
  const texts = () => w.look().startup.map(({ text }) => text);
  for (const [name, left] of [
    [rule, ['global', 'top']],
    ['CLAUDE.md', ['global', 'rule']],
  ]) {
    expect((await w.apply((now) => planExcludeFile(now, w.at(name), scope))).kind).toBe('applied');
    expect(texts()).toEqual(left);
    expect(w.read('.claude/settings.json') ?? '').not.toContain(w.root);
    await w.apply((now) => planStopExcludingFile(now, w.at(name)));
    expect(texts()).toEqual(['global', 'top', 'rule']);
  }
});

test('excluding asks about AGENTS.md, and including about what else the pattern held', async () => {
  const w = world({
    'CLAUDE.md': 'x',
    'AGENTS.md': 'y',
    '.claude/rules/a.md': 'a',
    '.claude/rules/b.md': 'b',
    '.claude/settings.json': '{"claudeMdExcludes":["**/rules/**"]}',
  });
  expect((await w.apply((now) => planExcludeFile(now, w.at('CLAUDE.md'), 'local'))).questions).toEqual([
    'AGENTS.md would start to load at start.',
  ]);
  expect((await w.apply((now) => planStopExcludingFile(now, w.at('.claude/rules/a.md')))).questions).toEqual([
    '.claude/rules/b.md would start to load at start.',
  ]);
});

test("the team's exclude of .claude/CLAUDE.md spares the global file", async () => {
  const w = world({ '.claude/CLAUDE.md': 'x', '~/.claude/CLAUDE.md': 'global' });
  await w.apply((now) => planExcludeFile(now, w.at('.claude/CLAUDE.md'), 'project'));
  expect(w.look().startup.map(({ text }) => text)).toEqual(['global']);
});

test("an organisation's exclude is named", async () => {
  const w = world({ 'CLAUDE.md': 'x', '/managed/managed-settings.json': '{"claudeMdExcludes":["**/CLAUDE.md"]}' });
  await expect(w.apply((now) => planStopExcludingFile(now, w.at('CLAUDE.md')))).rejects.toThrow(
    'Your organisation excludes CLAUDE.md',
  );
});
