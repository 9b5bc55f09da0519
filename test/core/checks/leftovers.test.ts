// A prune is only the first fix of a stale finding if the text that it leaves reads well.
import { expect, test } from 'vitest';
import { project } from './support';

const CODE = { 'src/total.ts': 'export const total = 1;\n'.repeat(20), 'src/tax.ts': 'x', 'src/fee.ts': 'y' };

async function findingIn(text: string) {
  const p = project({ 'CLAUDE.md': `- Use tabs.\n\n## Code\n\n${text}\n` }, [CODE, { 'src/total.ts': undefined }]);
  const [finding] = await p.findings('stale-path');
  return { p, finding };
}

test.for([
  ['a sentence that starts with a pronoun', 'Sums are in `src/total.ts`. It rounds last.'],
  ['a sentence that starts with "but"', '**Why:** we round in `src/total.ts`. But the till rounds too.'],
  ['the same in Chinese', '合计在 `src/total.ts`。它最后取整。'],
  ['the same in Russian', 'Суммы считает `src/total.ts`. Он округляет в конце.'],
  ['a sentence without its subject', '- `src/total.ts` — the sums. Rounds last.'],
  ['a label before another label', 'Note: all sums are in `src/total.ts`. Related: billing.'],
  ['a list without its lead-in', 'Sums in `src/total.ts` take these steps:\n\n- Add\n- Round'],
  ['code without the line that introduces it', '- From `src/total.ts`\n  ```ts\n  round(sum);\n  ```'],
  ['an item that starts with "or"', '1. Run `src/total.ts`\n2. Or add them by hand'],
  ['a lead-in with the wrong count', 'A bill has two parts:\n\n- Sums from `src/total.ts`\n- The address'],
  ['lines without the one that they are under', '```\nsrc/total.ts\n  └─ rounds last\n```'],
  ['a comment without its command', '```sh\n# Add it up\nnode src/total.ts\n```'],
  ['a list without its "or"', 'Start from `src/tax.ts`, `src/fee.ts` or `src/total.ts`.'],
  ['"both" before one name', 'Test both `src/tax.ts` and `src/total.ts`.'],
])('editing comes before a prune that would leave %s', async ([, text]) => {
  const { finding } = await findingIn(text);
  expect(finding).toMatchObject({ severity: 'warning', isCertain: false });
  expect(finding.fixes.map(({ action }) => action.kind)).toEqual(['open', 'prune']);
});

test.for([
  ['Sums are in `src/total.ts`. Items round last.', 'Items round last.'],
  ['- `src/total.ts` — the sums\n- `src/tax.ts` — the tax', '- `src/tax.ts` — the tax'],
  ['See `src/tax.ts` and `src/total.ts`.', 'See `src/tax.ts`.'],
  ['See `src/tax.ts`, `src/total.ts` or `src/fee.ts`.', 'See `src/tax.ts` or `src/fee.ts`.'],
  ['See `src/tax.ts`, `src/total.ts`, and `src/fee.ts`.', 'See `src/tax.ts` and `src/fee.ts`.'],
])('one click prunes the stale part of %s', async ([before, after]) => {
  const { p, finding } = await findingIn(before);
  await p.fix(finding.fixes[0]);
  expect(p.read('CLAUDE.md')).toBe(`- Use tabs.\n\n## Code\n\n${after}\n`);
});
