// Which text a promotion takes by default, and what it does about voice and about the index line.
import { describe, expect, test } from 'vitest';
import { findPersonalWording } from '../../../src/core/edits/personal-data';
import { planPromoteAll } from '../../../src/core/edits/promote/promote-all';
import { promotionTextsOf } from '../../../src/core/edits/promote/topic-texts';
import { isRule } from '../../../src/core/edits/promote/wording';
import { topic, world } from '../../support/world';

const WHY = '\n\n**Why:** It broke a release once.';
const STORY = 'On 2026-03-02 I rounded a price twice.';

describe('the default text', () => {
  test.for([
    ['the opening, not a label', 'How to convert prices', `Keep prices in cents.${WHY}`, 'Keep prices in cents.'],
    ['the opening without a reason on its line', 'Prices', 'Keep cents. **Why:** floats drift.', 'Keep cents.'],
    [
      'the text under a title',
      'Prices',
      `# Prices\n\n**In Europe:**\n\nKeep cents.${WHY}`,
      '**In Europe:**\n\nKeep cents.',
    ],
    [
      'every rule of the opening',
      'Git',
      `**1:** Squash it.\n\n**2:** No tags.${WHY}\n- It is slow.`,
      '**1:** Squash it.\n\n**2:** No tags.',
    ],
    [
      'a rule with the conditions in its advice',
      'Keys',
      `Don't rewrite history.${WHY}\n**How to apply:**\n1. Private repositories only.\n2. Rotate the key.`,
      "Don't rewrite history.\n\n1. Private repositories only.\n2. Rotate the key.",
    ],
    [
      'a label that sets a limit',
      'Paths',
      `Use slashes.${WHY}\n\n**How to apply on Windows:** quote them.`,
      'Use slashes. **How to apply on Windows:** quote them.',
    ],
    [
      'a second rule after the reason',
      'Prices',
      `Keep cents.${WHY}\n\nTax is added last.${WHY}`,
      'Keep cents. Tax is added last.',
    ],
    ['a ban among the reasons', 'Prices', `Keep cents.${WHY} Never round twice.`, 'Keep cents. Never round twice.'],
    [
      'a ban after a story',
      'Prices',
      `Keep cents. ${STORY} It is a pity. Never use floats.${WHY}`,
      'Keep cents. Never use floats.',
    ],
    [
      'a rule without its remarks',
      'Prices',
      `Keep cents (agreed 2026-03-02) — floats caused a refund.${WHY}`,
      'Keep cents.',
    ],
    ['a rule after its date', 'Prices', `Sovittu 2026-03-02: hinnat ovat senttejä.${WHY}`, 'Hinnat ovat senttejä.'],
    [
      'a condition in the past tense',
      'Prices',
      `Keep cents. A price is void if it was rounded.${WHY}`,
      'Keep cents. A price is void if it was rounded.',
    ],
    ['a date that is a limit', 'Prices', `Keep cents (until 2030-01-01).${WHY}`, 'Keep cents (until 2030-01-01).'],
    [
      'general advice without its one case',
      'Tax',
      'In `cart.ts` tax is rounded twice.' + `${WHY}\n\n**How to apply:** every total must be rounded once.`,
      'Every total must be rounded once.',
    ],
    [
      'an opening with its list',
      'Checks',
      `Before a push:\n\n- lint\n- test${WHY}`,
      'Before a push:\n\n- lint\n- test',
    ],
    ['an opening up to its story', 'Prices', `Round once. ${STORY}${WHY}`, 'Round once.'],
    [
      'a rule that goes on after its story',
      'Prices',
      `Round once. ${STORY} Tax comes last.${WHY}`,
      'Round once. Tax comes last.',
    ],
    ['an opening without its pointers', 'Prices', `Keep cents. Related: [[tax]].${WHY}`, 'Keep cents.'],
    ['the description after a story', 'Never round twice', STORY + WHY, 'Never round twice'],
    ['the description after a wish', 'Keep replies short', `The user wants short replies.${WHY}`, 'Keep replies short'],
    [
      'the advice after a story',
      'Notes on prices',
      `${STORY}\n\n**How to apply:** round the total.`,
      'Round the total.',
    ],
    [
      'a problem with its advice',
      'Cache pitfalls',
      `The cache outlives a test.${WHY}\n\n**How to apply:** clear it first.`,
      'The cache outlives a test. Clear it first.',
    ],
    ['a rule in Chinese', '价格的说明', `价格必须以分为单位。${WHY}`, '价格必须以分为单位。'],
    ['a rule in a language that is not listed', 'Hinnat', `Hinnat ovat senttejä.${WHY}`, 'Hinnat ovat senttejä.'],
    ['a whole short body', 'Prices', 'Keep cents.\n\nRound once.', 'Keep cents.\n\nRound once.'],
  ])('is %s, also with a BOM and CRLF', ([, description, body, expected]) => {
    const text = topic('a', body, { description });
    const w = world({ 'M/a.md': text, 'M/b.md': `\uFEFF${text.replaceAll('\n', '\r\n')}` });
    const topics = [...w.look().stores[0].store.topics.values()];
    expect(topics.map((one) => promotionTextsOf(one)[0].text)).toEqual([expected, expected]);
  });

  test.for([
    ['Squash the commits.', true],
    ['When it fails, retry the job.', true],
    ['Revisar los cambios antes.', true],
    ['Test data is kept in S3.', false],
    ['The user is tired.', false],
    ['After the merge it runs `never run`.', false],
  ])('knows whether %j is a rule', ([text, expected]) => expect(isRule(text)).toBe(expected));
});

describe("one person's wording", () => {
  test.for([
    ['The user wants short replies.', ['The user wants']],
    ['User strongly prefers tabs.', ['User strongly prefers']],
    ['I prefer tabs on my laptop, so ask me.', ['I prefer', 'my laptop', 'ask me']],
    ['用户希望回复简短。', ['用户希望']],
    ['El usuario prefiere tabs.', ['El usuario prefiere']],
    ['If the user wants a diff, show it. Stop unless the user explicitly asked.', []],
    ['A user expects a receipt. Phase I uses async I/O in `my app`, and prints "I am up".', []],
  ])('in %j is %j', ([text, found]) => expect(findPersonalWording(text)).toEqual(found));

  test("is pointed out before it goes into a team's file, and into no other", async () => {
    const w = world({ 'M/a.md': topic('a', 'The user wants tabs.'), 'M/b.md': topic('b', 'I like tea.') });
    expect((await w.promote('M/a.md')).questions).toEqual([expect.stringContaining('says "The user wants", but')]);
    expect(await w.promote('M/a.md', { text: 'Indent with tabs.' })).toMatchObject({ kind: 'applied' });
    expect(await w.promote('M/a.md', { to: 'local' })).toMatchObject({ kind: 'applied' });
    expect(await w.promote('M/b.md', { to: 'global' })).toMatchObject({ kind: 'applied' });
  });
});

describe('the index line of a topic that stays', () => {
  const rule = topic('a', `Keep every price in whole cents.${WHY}`);

  test.for([
    ['- [A](a.md) — prices are cents\n', '- [A](a.md)\n'],
    ['\uFEFF- **[A](a.md)**: prices are cents\r\n', '\uFEFF- **[A](a.md)**\r\n'],
    ['- [A](a.md) — prices are cents; tax comes last\n', '- [A](a.md) — tax comes last\n'],
    ['- [A](a.md) — tax comes last; prices are cents\n', '- [A](a.md) — tax comes last\n'],
    ['- [A](a.md) — prices are cents · [B](b.md) — more\n', '- [A](a.md) · [B](b.md) — more\n'],
    ['| T | S |\n|---|---|\n| [A](a.md) | prices are cents |\n', '| T | S |\n|---|---|\n| [A](a.md) |  |\n'],
  ])('loses what it would repeat, to the archive: %j', async ([before, after]) => {
    const w = world({ 'M/MEMORY.md': before, 'M/a.md': rule, 'M/b.md': 'B' });
    const files = w.files();
    expect(await w.promote('M/a.md')).toMatchObject({ kind: 'applied' });
    expect([w.read('M/MEMORY.md'), w.read('M/a.md')]).toEqual([after, rule]);
    expect(Object.values(w.archive()).join()).toContain('prices are cents');
    await w.undo();
    expect(w.files()).toEqual(files);
  });

  test.for(['tax comes last', 'prices are cents only in Europe', 'prices in whole cents, as [B](b.md) has'])(
    'keeps %j',
    async (text) => {
      const w = world({ 'M/MEMORY.md': `- [A](a.md) — ${text}\n`, 'M/a.md': rule, 'M/b.md': 'B' });
      expect(await w.promote('M/a.md')).toMatchObject({ kind: 'applied' });
      expect(w.read('M/MEMORY.md')).toBe(`- [A](a.md) — ${text}\n`);
    },
  );
});

test('several entries are promoted once each, with their own texts, and undone as one', async () => {
  const w = world({
    'M/MEMORY.md': '- [A](a.md) — keep cents\n- [B](b.md) — round once\n- Ports:\n  - 80\n',
    'M/a.md': topic('a', `Keep cents.${WHY}`),
    'M/b.md': topic('b', `Round once.${WHY}`),
  });
  const files = w.files();
  const { plan } = await w.edit(['M/a.md', 'M/MEMORY.md:1', 'M/MEMORY.md:3', 'M/MEMORY.md:4', 'M/b.md'], (now, refs) =>
    planPromoteAll(now, refs.with(-1, { ref: refs.at(-1), text: 'Round just once.' }), { to: { kind: 'project' } }, []),
  );
  expect([plan.summary, ...plan.remarks]).toEqual([
    'Promoted 3 entries to CLAUDE.md.',
    '2 topics stay in memory, for Claude to look up.',
  ]);
  expect(w.read('CLAUDE.md')).toBe('## Notes from memory\n\n- Ports:\n  - 80\n- Keep cents.\n- Round just once.\n');
  expect(w.read('M/MEMORY.md')).toBe('- [A](a.md)\n- [B](b.md)\n');
  await w.undo();
  expect(w.files()).toEqual(files);
});
