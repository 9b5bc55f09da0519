import { expect, test } from 'vitest';
import { firstFixesOf, planFixes } from '../../../src/core/checks/findings/plan-fixes';
import { describeRewording } from '../../../src/core/checks/proposals/describe-rewording';
import { propose } from '../../support/proposals';
import { topic } from '../../support/world';
import { project } from './support';

const evidence = [{ path: 'src/upload.ts', quote: 'RETRIES = 5' }];
const reword = (quote, text) => ({ action: 'reword', path: 'M/uploads.md', quote, text, evidence });
const FIVE = reword('three times', 'five times');
const STYLE = { action: 'reword', path: 'M/style.md', quote: 'tabs', text: 'spaces', evidence };

async function shopWith(requests, uploads = 'An upload retries three times. Each try waits a second.') {
  const files = {
    'M/MEMORY.md': '- [Uploads](uploads.md) — how uploads work\n- [Style](style.md) — how to write\n',
    'M/uploads.md': topic('uploads', uploads, { type: 'project' }),
    'M/style.md': topic('style', 'Indent with tabs.'),
  };
  const p = project(files, [{ 'src/upload.ts': 'export const RETRIES = 5;\n' }]);
  for (const request of requests) await propose(p, request);
  const fixes = firstFixesOf(await p.findings('proposal'));
  return { ...p, acceptAll: () => p.apply((now) => planFixes(now, 'Accept', fixes)) };
}

test('several proposals are accepted as one step, also in one file', async () => {
  const zones = ['north', 'south', 'east', 'west', 'inner', 'outer'];
  const p = await shopWith(
    [
      ...zones.map((zone) => reword(`${zone} zone is closed`, `${zone} zone is open`)),
      { action: 'prune', path: 'M/style.md', quote: 'name: style', evidence },
      { action: 'add', title: 'Deploys', type: 'feedback', text: 'Deploy only from Monday to Thursday.' },
      { action: 'add', title: 'Invoices', type: 'project', text: 'An invoice is rounded once, at its total.' },
    ],
    zones.map((zone) => `- The ${zone} zone is closed.`).join('\n'),
  );
  const before = p.files();
  expect((await p.acceptAll()).plan.summary).toBe('Accepted 9 proposals.');
  expect(p.read('M/uploads.md').match(/is open/g)).toHaveLength(6);
  expect(p.read('M/MEMORY.md').match(/\[\w+\]/g)).toEqual(['[Uploads]', '[Deploys]', '[Invoices]']);
  expect(await p.findings('proposal')).toEqual([]);
  await p.undo();
  expect(p.files()).toEqual(before);
  expect(await p.findings('proposal')).toHaveLength(9);
});

test.for([
  ['another correction of the sentence', [FIVE, reword('An upload', 'A download')]],
  ['a prune of the topic', [{ action: 'prune', path: 'M/uploads.md', quote: 'name: uploads', evidence }, FIVE]],
  ['a confirmation of the topic', [{ action: 'confirm', path: 'M/uploads.md', evidence }, FIVE]],
])('a correction is applied with the rest, and %s is left', async ([, requests]) => {
  const p = await shopWith([...requests, STYLE]);
  expect((await p.acceptAll()).plan.summary).toBe('Accepted 2 proposals. Left 1 that no longer fits.');
  expect(p.read('M/uploads.md')).toContain('An upload retries five times.');
  expect(p.read('M/style.md')).toContain('spaces');
  expect(await p.findings('proposal')).toMatchObject([{ proposal: { problem: expect.stringContaining('changed') } }]);
});

test('nothing is changed if none of them fits', async () => {
  const p = await shopWith([FIVE, STYLE]);
  p.write({ 'src/upload.ts': 'export const RETRIES = 6;\n' });
  await expect(p.acceptAll()).rejects.toThrow('None of these proposals can be accepted');
});

test.for([
  ['An upload retries three times.', 'An upload retries five times.', 'three → five'],
  ['It runs on Node 18.2.', 'It runs on Node 20.1.', '18.2 → 20.1'],
  ['The cart is in `lib/cart.ts`.', 'The cart is\nin `src/cart.ts`.', 'lib/cart.ts → src/cart.ts'],
  ['The test is flaky.', 'The test is not flaky.', 'Insert "not"'],
  ['It is very very slow.', 'It is very slow.', 'Remove "very"'],
  ['See [it](old.md) first.', 'See [it](new.md) first.', '[it](old.md) → [it](new.md)'],
  ['上传会重试三次。', '上传会重试五次。', '三 → 五'],
  ['The login test fails on every other run', 'Fixed by waiting', 'The login test… → Fixed by waiting'],
])('a correction of "%s" is told by the words that change', ([quote, text, expected]) => {
  expect(describeRewording(quote, text)).toBe(expected);
});
