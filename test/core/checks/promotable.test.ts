import { expect, test } from 'vitest';
import { planKeepUnpromoted } from '../../../src/core/features/history/keep';
import { topic } from '../../support/world';
import { project } from './support';

const old = (body, options = {}) => topic('a', body, options).replace('metadata:\n', '$&  modified: 2020-01-01\n');
const RULE = 'Always keep prices in whole cents.';
const listed = (text) => ({ 'M/MEMORY.md': '- [A](a.md)\n', 'M/a.md': text });
const promotable = async (p) => (await p.check()).promotable;

test('old feedback that states a rule is suggested with its default text, the shortest first', async () => {
  const p = project({
    'M/MEMORY.md': '- [A](a.md)\n- [B](b.md)\n',
    'M/a.md': old('Never interrupt a migration that is still running.'),
    'M/b.md': old(`${RULE}\n\n**Why:** floats drift.`),
  });
  expect(await promotable(p)).toEqual([
    { id: expect.any(String), path: p.at('M/b.md'), title: 'B', text: RULE },
    expect.objectContaining({ title: 'A' }),
  ]);
});

test.for([
  ['is new', listed(topic('a', RULE))],
  ['is no feedback', listed(old(RULE, { type: 'project' }))],
  ['states no rule', listed(old('The cache was slow.'))],
  ['is personal', listed(old('Never interrupt my work.'))],
  ['starts with a story', listed(old(`Both builds were red.\n\n**How to apply:** ${RULE}`))],
  [
    'has a shorter order in an instruction',
    {
      ...listed(old('Always announce planned downtime to customers, partners and support staff.')),
      'CLAUDE.md': '- Always announce planned downtime. The status page is in the wiki.\n',
    },
  ],
  ['is temporary', listed(old('Skip the slow tests for now.'))],
  ['has a finding', listed(old('Always start from `src/gone.ts`.'))],
  ['is said already', { ...listed(old(RULE)), 'CLAUDE.md': '- Money: a price is whole cents, and never a float.\n' }],
  [
    "is a subagent's",
    {
      '.claude/agents/r.md': '---\nname: r\nmemory: project\n---\n',
      '.claude/agent-memory/r/MEMORY.md': '- [A](a.md)\n',
      '.claude/agent-memory/r/a.md': old(RULE),
    },
  ],
])('a topic that %s is not suggested', async ([, files]) => {
  expect(
    await promotable(project(files, [{ 'src/gone.ts': 'x', 'src/b.ts': 'y' }, { 'src/gone.ts': undefined }])),
  ).toEqual([]);
});

test('a kept suggestion comes back once its rule changes, and goes when it is promoted', async () => {
  const p = project(listed(old(RULE)));
  const suggestions = await promotable(p);
  await p.apply((now) => planKeepUnpromoted(now, suggestions));
  p.write({ 'M/a.md': old(`${RULE}\n\n**Why:** floats drift.`) });
  expect(await promotable(p)).toEqual([]);
  p.write({ 'M/a.md': old('Never use floats.\n\n**Why:** they drift.') });
  expect(await promotable(p)).toHaveLength(1);
  await p.promote('M/a.md', { text: 'Integers only.' });
  expect(await promotable(p)).toEqual([]);
});
