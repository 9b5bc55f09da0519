import { expect, test } from 'vitest';
import { finds, leaves, note, project } from '../support';
import { expectFixed } from './support';

const NOTE = note('- Round each line.');
const OFF = '{"env":{"CLAUDE_CODE_DISABLE_AUTO_MEMORY":"1","A":"b"}}';

finds('memory-off', [
  [
    'an env block',
    { ...NOTE, '~/.claude/settings.json': OFF },
    {
      severity: 'warning',
      says: 'in the env block of ~/.claude/settings.json',
      after: { '~/.claude/settings.json': '{"env":{"A":"b"}}' },
    },
  ],
  ['an env block where there is no memory yet', { '.claude/settings.local.json': OFF }, { severity: 'hint' }],
  ['managed settings', { ...NOTE, '/managed/managed-settings.json': OFF }, { severity: 'hint', fixes: [{}] }],
  ['the setting', { ...NOTE, '.claude/settings.json': '{"autoMemoryEnabled":false}' }, { severity: 'hint' }],
  [
    'an env block that turns every file off',
    { 'CLAUDE.md': 'Use pnpm.\n', '.claude/settings.json': '{"env":{"CLAUDE_CODE_DISABLE_CLAUDE_MDS":"true"}}' },
    { severity: 'warning', subject: 'All memory is turned off' },
  ],
]);

leaves('memory-off', [
  ['the setting where there is no memory', { '.claude/settings.json': '{"autoMemoryEnabled":false}' }],
  [
    'a variable that stronger settings take back',
    { ...NOTE, '~/.claude/settings.json': OFF, '.claude/settings.json': OFF.replace('"1"', '"0"') },
  ],
]);

test('removing the variable asks nothing, and the index loads again', async () => {
  const p = project({ ...NOTE, '~/.claude/settings.json': OFF });
  const [finding] = await p.findings('memory-off');
  await expectFixed(p, finding, () => expect(p.look().startup).toMatchObject([{ layer: 'auto' }]));
});

test("a variable of the process's own environment is a hint", async () => {
  const p = project(NOTE, [], { env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' } });
  expect(await p.findings('memory-off')).toMatchObject([{ severity: 'hint', path: p.at('M/MEMORY.md') }]);
});
