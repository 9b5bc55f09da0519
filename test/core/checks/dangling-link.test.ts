import { expect, test } from 'vitest';
import { topic } from '../../support/world';
import { leaves, project } from './support';

const REVIEWER = '.claude/agent-memory/reviewer';
const TESTER = '.claude/agent-memory/tester';
const linking = topic('a', 'See [[rounding]].');

leaves('dangling-link', [
  ["a link into another subagent's store", { [`${REVIEWER}/a.md`]: linking, [`${TESTER}/rounding.md`]: 'x' }],
  ["a subagent's link into auto memory", { [`${REVIEWER}/a.md`]: linking, 'M/project_rounding.md': 'x' }],
  [
    'a link to a topic that the subagents share',
    { [`${REVIEWER}/a.md`]: linking, '.claude/agent-memory/rounding.md': 'x' },
  ],
  ["a link into a subagent's store", { 'M/a.md': linking, [`${TESTER}/b.md`]: topic('rounding', 'x') }],
]);

test('a link dangles once its topic has left the other store', async () => {
  const p = project({ 'M/a.md': linking, [`${TESTER}/rounding.md`]: 'x', [`${TESTER}/other.md`]: 'x' });
  expect(await p.findings('dangling-link')).toEqual([]);
  p.delete(`${TESTER}/rounding.md`);
  expect(await p.findings('dangling-link')).toMatchObject([{ subject: '[[rounding]]' }]);
});
