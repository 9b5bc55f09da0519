// One click on a finding changes its own statement, and no other.
import { expect, test } from 'vitest';
import { planFixEdit } from '../../../src/core/checks/shared/plan-fix';
import { project } from './support';

const CODE = 'export const total = 1;\n'.repeat(20);
const withDeleted = (files) =>
  project(files, [{ 'src/total.ts': CODE, 'src/tax.ts': 'x' }, { 'src/total.ts': undefined }]);

test.for([
  ['an item with others under it', '- Sums are in `src/total.ts`\n  - Round last\n', '- Round last\n'],
  [
    'the first sentence after a label',
    '**How to apply:** Edit `src/total.ts`. Round last.\n',
    '**How to apply:** Round last.\n',
  ],
  ['a sentence before one in lower case', 'Sums are in `src/total.ts`. npm runs the tests.\n', 'npm runs the tests.\n'],
  [
    'one of three lines',
    'Tax: `src/tax.ts`\nSums: `src/total.ts`\nOwner: billing\n',
    'Tax: `src/tax.ts`\nOwner: billing\n',
  ],
  ['a hook', '- [A](a.md) — Sums are in `src/total.ts`. Round last.\n', '- [A](a.md) — Round last.\n'],
  ['the end of a hook', '- [A](a.md) — Round last. See `src/total.ts`.\n', '- [A](a.md) — Round last.\n'],
  ["a row's hook", '|T|About|\n|-|-|\n| [A](a.md) | `src/total.ts` |\n', '|T|About|\n|-|-|\n| [A](a.md) |  |\n'],
])('a stale path in %s goes alone, with no question', async ([, before, after]) => {
  const p = withDeleted({ 'M/MEMORY.md': before, 'M/a.md': 'x' });
  const [finding] = await p.findings('stale-path');
  const { plan } = await p.fix(finding.fixes[0]);
  expect([p.read('M/MEMORY.md'), p.read('M/a.md'), plan.questions]).toEqual([after, 'x', []]);
});

test('a renamed path follows wherever its paragraph has it', async () => {
  const text = (path) => `Sums are in \`${path}\`. Test \`${path}\` first.\n`;
  const p = project({ 'M/MEMORY.md': text('src/total.ts') }, [
    { 'src/total.ts': CODE },
    { 'src/total.ts': undefined, 'src/sum.ts': CODE },
  ]);
  await p.fix((await p.findings('stale-path'))[0].fixes[0]);
  expect(p.read('M/MEMORY.md')).toBe(text('src/sum.ts'));
});

test('archiving the topics that a cut index lacks asks first', async () => {
  const index = Array.from({ length: 205 }, (_, n) => `- note ${n}\n`).join('');
  const p = project({ 'M/MEMORY.md': index, 'M/a.md': 'x', 'M/b.md': 'y' });
  const [{ title, action }] = (await p.findings('unlisted-topic'))[0].fixes;
  expect(planFixEdit(await p.snapshot(), title, action).questions).toEqual([
    { kind: 'archives-topics', titles: ['a', 'b'] },
  ]);
});
