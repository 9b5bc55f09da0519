import fs from 'node:fs';
import { expect, test } from 'vitest';
import { planFitToBudget } from '../../../src/core/edits/fit/fit';
import { planExtractToTopic } from '../../../src/core/edits/topics/extract';
import { readFiles } from '../../support/files';
import { longLines, manyLines, placedAt, sentencesOf } from '../../support/full-stores';
import { topic, world } from '../../support/world';

const storeOf = (w) => w.look().stores[0].store;
const fit = async (w, chosen = undefined) =>
  (await w.apply((now) => planFitToBudget(now, storeOf(w).dir, chosen))).plan;
const lost = (w, files) => {
  const all = Object.values(readFiles(w.at('M/'))).join('\n');
  return sentencesOf(files).filter((sentence) => !all.includes(sentence));
};

test('260 lines lose their notebook and then their oldest facts to linked topics, and guidance stays', async () => {
  const w = world(placedAt('M', manyLines()));
  expect(storeOf(w).index.cut.lines).toBe(260);
  fs.utimesSync(w.at('M/bug-9.md'), 1, 1);
  const { size, steps } = await fit(w);
  expect(steps.map(({ title, about }) => `${title}: ${about}`)).toEqual([
    'Extract 1 long note into 1 new topic: "Schedule"',
    expect.stringMatching(/^Gather 82 related lines into 2 new topics, linked from the index: "More on Bugs" and /),
  ]);
  expect(size).toMatchObject({ lines: 160 });
  expect(storeOf(w).index.cut).toMatchObject(size);
  expect(w.read('M/MEMORY.md').match(/\(style-/g)).toHaveLength(57);
  expect(w.read('M/MEMORY.md')).toContain(
    '## Bugs\n- [More on Bugs](more-on-bugs.md) — bug 1, bug 2, bug 3, bug 4, bug 5 and 52 more\n',
  );
  expect([lost(w, manyLines()), w.archive()]).toEqual([[], {}]);
});

test('28,000 characters lose the detail of as few lines as will do, and topics keep their age', async () => {
  const w = world(placedAt('M', longLines()));
  expect(storeOf(w).index.cut).toMatchObject({ lines: 90, characters: 27_999 });
  fs.utimesSync(w.at('M/case-1.md'), 1000, 1000);
  const { size, steps } = await fit(w);
  expect(steps.map(({ step }) => step)).toEqual(['detail']);
  expect(size.lines).toBe(90);
  expect(size.characters).toBeLessThanOrEqual(20_000);
  expect(size.characters).toBeGreaterThan(19_750);
  expect(w.read('M/MEMORY.md')).toMatch(
    /^- \[Case 1\]\(case-1.md\) — Case 1 failed in the nightly run\. The cause of case 1 was a retry in `pay\(1\. x\)`\n/,
  );
  expect(w.read('M/case-1.md')).toMatch(/is here\.\n\n\*\*From the index:\*\* Case 1 failed.*\.\n$/);
  expect(fs.statSync(w.at('M/case-1.md')).mtimeMs).toBe(1_000_000);
  expect(lost(w, longLines())).toEqual([]);
});

test('the archive is offered only when the chosen steps fall short, and used only when chosen', async () => {
  const w = world(placedAt('M', manyLines()));
  const offer = planFitToBudget(w.look(), storeOf(w).dir, ['detail', 'extract']);
  expect(offer.steps.map(({ step, isChosen }) => [step, isChosen])).toEqual([
    ['extract', true],
    ['gather', false],
    ['archive', false],
  ]);
  expect([offer.size.lines, offer.changes.some(({ role }) => role === 'archive')]).toEqual([240, false]);
  const before = w.files();
  expect((await fit(w, ['extract', 'archive'])).size.lines).toBe(160);
  expect(Object.keys(w.archive())).toHaveLength(156);
  await w.undo();
  expect(w.files()).toEqual(before);
});

test('an index within its budget is left alone', async () => {
  await expect(fit(world({ 'M/MEMORY.md': '- x\n'.repeat(160) }))).rejects.toThrow('within 80% of both limits');
});

test.for([
  [
    'a note',
    2,
    '## A\n- [Deploy](deploy.md) — on Tuesdays, see B\n- [B](b.md)\n\nText [r]\n\n[r]: https://example.com\n',
    '- **Deploy:** on Tuesdays, see [B](b.md)\n  - first',
  ],
  [
    'the notes of a section',
    1,
    '## A\n- [A](a.md) — Deploy and Text [r]\n- [B](b.md)\n\n[r]: https://example.com\n',
    '- **Deploy:** on Tuesdays, see [B](b.md)\n  - first\n\nText [r]\n\n[r]: https://example.com',
  ],
])('extracting %s leaves one line', async ([, line, index, body]) => {
  const w = world({
    'M/MEMORY.md':
      '## A\n- **Deploy:** on Tuesdays, see [B](b.md)\n  - first\n- [B](b.md)\n\nText [r]\n\n[r]: https://example.com\n',
    'M/b.md': topic('b', 'x'),
  });
  const { plan } = await w.edit(`M/MEMORY.md:${line}`, (now, [ref]) => planExtractToTopic(now, ref));
  expect(w.read('M/MEMORY.md')).toBe(index);
  expect(storeOf(w).topics.get(plan.path).content.body.trim()).toBe(body);
});

test('an extracted step keeps its number, and its hook starts after its title', async () => {
  const w = world({
    'M/MEMORY.md':
      '1. one\n2. ⚠ **Committing is not publishing, as ten unpushed commits once showed us all.** Push after each one.\n3. three\n',
  });
  await w.edit('M/MEMORY.md:2', (now, [ref]) => planExtractToTopic(now, ref));
  expect(w.read('M/MEMORY.md')).toBe(
    '1. one\n2. [Committing is not publishing](committing-is-not-publishing.md) — Push after each one.\n3. three\n',
  );
});
