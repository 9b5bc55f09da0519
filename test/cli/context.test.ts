import { expect, test } from 'vitest';
import { estimateTokens } from '../../src/core/base/tokens';
import { definition } from '../support/extras';
import { world } from '../support/world';

const STYLE = 'Answer in one line, and explain more only when you are asked to.';

test('context gives the extras, the costliest first, apart from the total at start', () => {
  const w = world({
    'CLAUDE.md': 'Use pnpm.',
    '.claude/skills/ship/SKILL.md': definition('description: Ships it'),
    '.claude/output-styles/brief.md': STYLE,
    '.claude/settings.json': '{"outputStyle":"brief"}',
  });
  const [memory, style, skill] = ['Use pnpm.', STYLE, '- ship: Ships it'].map(estimateTokens);
  const { startup, extras } = JSON.parse(w.cli('context', '--json').stdout);
  expect(startup).toMatchObject([{ tokens: memory }]);
  expect(extras).toEqual([
    { kind: 'output-style', name: 'brief', path: w.at('.claude/output-styles/brief.md'), tokens: style },
    { kind: 'skill', name: 'ship', path: w.at('.claude/skills/ship/SKILL.md'), tokens: skill },
  ]);
  const { stdout } = w.cli('context');
  expect(stdout).toContain(`At start: ≈${memory} tokens\n`);
  expect(stdout).toContain(`Also at every start: ≈${style + skill} tokens more`);
  expect(stdout).toMatch(/output style +brief +≈\d+ +\.claude\/output-styles\/brief\.md/);
});
