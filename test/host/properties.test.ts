import fc from 'fast-check';
import { expect, test } from 'vitest';
import { merged } from '../../src/core/edits/merge';
import { Refusal, textContent } from '../../src/core/edits/plan';
import { instructionFilesOf } from '../../src/core/loading/context';
import { listEntries } from '../../src/core/stores/entries';
import { findStart } from '../../src/host/start';
import { makeWorld } from '../support/world';

const pick = fc.constantFrom;
const NAMES = ['a', 'b', '記録', 'sub/d'];

/** Joins pieces into a file as people save them. Each `§` becomes a word that stands nowhere else. */
const fileOf = (tag, piece, head = fc.constant('')) =>
  fc
    .tuple(
      head,
      fc.array(fc.tuple(piece, pick('\n', '\n\n')), { minLength: 1, maxLength: 6 }),
      pick('\n', '\n', '\r\n'),
      pick('', '', '\uFEFF'),
      fc.boolean(),
    )
    .map(([first, pieces, lineEnd, bom, ended]) => {
      let words = 0;
      const text = (first + pieces.flat().join('')).replaceAll('§', () => `w${tag}${words++}w`);
      return bom + (ended ? text : text.trimEnd()).replaceAll('\n', lineEnd);
    });

const PROSE = [
  '§ 日本語',
  '- §\n  - §',
  '1. §',
  '## §',
  '§\n===',
  '```\n§\n```',
  '| § |\n|---|\n| x |',
  '> §',
  '---',
  '<!-- aside -->',
];
const RISKY = [
  '§ @.env',
  '- `§ @.env`',
  '- **@docs/x.md** §',
  '§ [[a]] [[記録]]',
  '§ [b](b.md)',
  '```\n§',
  '<!-- §',
  '<pre>§',
  '    §',
];
const name = pick(...NAMES);
const indexLine = fc.oneof(
  name.map((one) => `- [§](${one}.md) — §`),
  name.map((one) => `- 🔥 **[§](./${one}.md)** -- §\n  §`),
  fc.tuple(name, name).map(([one, two]) => `- [§](${one}.md) — § · [§](${two}.md) — §`),
  pick(...PROSE, ...RISKY, '- [§](gone.md) — §'),
);
const frontmatter = pick(
  '',
  '---\nname: n\ndescription: "§"\nmetadata:\n  type: user\n---\n',
  '---\ndescription: §: not YAML #1\n---\n',
);
const instructions = (tag) => fileOf(tag, pick(...PROSE, '- §', '@docs/x.md', '```\n§'));

const machines = fc.record(
  {
    'M/MEMORY.md': fileOf('i', indexLine),
    ...Object.fromEntries(
      NAMES.map((one, at) => [`M/${one}.md`, fileOf(`t${at}x`, pick(...PROSE, ...RISKY), frontmatter)]),
    ),
    '.env': fc.constant('KEY=1'),
    'docs/x.md': fc.constant('Imported'),
    'CLAUDE.md': instructions('c'),
    'AGENTS.md': instructions('g'),
    'CLAUDE.local.md': instructions('l'),
    'pkg/AGENTS.md': fc.constant('Nested'),
    '.claude/rules/r.md': instructions('r'),
    '~/.claude/CLAUDE.md': instructions('h'),
  },
  { requiredKeys: ['M/MEMORY.md', 'M/a.md', 'M/b.md', '.env', 'docs/x.md'] },
);

const words = (text) => text.match(/w[a-z]\d[\dx]*w/g) ?? [];
const entriesOf = (w) => listEntries(w.look().stores[0].store);
const refsOf = (w) =>
  entriesOf(w).map(({ kind, path, line }) => (kind === 'topic' ? path : `${path}:${line}`).slice(w.root.length));

/** Checks a property over seeded machines. Runs that the product refuses are counted, so that it can't pass by refusing. */
async function forAllMachines(choices, check) {
  const runs = 120;
  let refused = 0;
  const property = fc.asyncProperty(machines, choices, async (files, choice) => {
    const w = makeWorld(files);
    const before = w.files();
    try {
      await check(w, choice);
      await w.undo();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refused++;
    }
    try {
      expect(w.files()).toEqual(before);
    } finally {
      w.remove();
    }
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: runs, endOnFailure: true });
  expect(refused).toBeLessThan(runs / 3);
}

test('prune loses no word and kills no link, and undo restores every byte', async () => {
  await forAllMachines(fc.array(fc.nat(), { minLength: 1, maxLength: 3 }), async (w, picks) => {
    const refs = [...refsOf(w), ...(w.read('CLAUDE.md') ? ['CLAUDE.md:1'] : []), 'M/MEMORY.md:1'];
    const broken = () =>
      entriesOf(w).flatMap(({ missing, links }) =>
        [missing ?? [], links.filter(({ path }) => !path).map(({ target }) => target)].flat(),
      );
    const [before, brokenBefore] = [words(JSON.stringify(w.files())), broken()];
    await w.prune(
      picks.map((at) => refs[at % refs.length]),
      { yes: true },
    );
    expect(words(JSON.stringify([w.files(), w.archive()]))).toEqual(expect.arrayContaining(before));
    expect(brokenBefore).toEqual(expect.arrayContaining(broken()));
  });
});

test('promoted text loads, nothing else starts or stops loading, and undo restores every byte', async () => {
  const target = pick(
    'project',
    'project',
    'local',
    'global',
    { kind: 'rule', name: 'r' },
    { kind: 'rule', name: 'new' },
  );
  await forAllMachines(fc.tuple(fc.nat(), target), async (w, [at, to]) => {
    const loads = async () => instructionFilesOf(w.look(await findStart(w.site.machine, w.repo)));
    const refs = [...refsOf(w), ...refsOf(w), 'M/MEMORY.md:1'];
    const [before, wordsBefore] = [await loads(), words(JSON.stringify(w.files()))];
    const { kind, plan, questions } = await w.promote(refs[at % refs.length], { to });
    if (kind === 'asks') throw new Refusal(questions.join());

    const after = await loads();
    const others = (files) =>
      files.filter(({ path }) => path !== plan.destination.path).map(({ path, text }) => [path, text]);
    const destination = (files) => words(files.find(({ path }) => path === plan.destination.path)?.text ?? '');
    expect(others(after)).toEqual(others(before));
    expect(destination(after)).toEqual(
      expect.arrayContaining([...destination(before), ...words(plan.added.replace(/<!--[^]*?-->/g, ''))]),
    );
    expect(words(JSON.stringify([w.files(), w.archive()]))).toEqual(expect.arrayContaining(wordsBefore));
  });
});

test('a merge keeps every line that either side added, and none that either removed', () => {
  const side = (tag) =>
    fc
      .array(pick('keep', 'keep', 'keep', 'drop', 'add', 'swap'), { minLength: 6, maxLength: 6 })
      .map((steps) =>
        steps.flatMap(
          (step, at) =>
            ({ keep: [`base${at}`], drop: [], add: [`base${at}`, `${tag}${at}`], swap: [`${tag}${at}`] })[step],
        ),
      );
  const base = [0, 1, 2, 3, 4, 5].map((at) => `base${at}`);
  const content = (list) => textContent(list.map((line) => `${line}\n`).join(''));
  let clean = 0;
  const property = fc.property(side('ours'), side('theirs'), (ours, theirs) => {
    const result = merged('source', content(base), content(ours), content(theirs));
    if (!result) return;
    clean++;
    const wanted = [...new Set([...ours, ...theirs])].filter(
      (line) => !base.includes(line) || (ours.includes(line) && theirs.includes(line)),
    );
    const got = Buffer.from(result.bytes).toString().split('\n').filter(Boolean);
    expect(got.toSorted()).toEqual(wanted.sort());
    for (const one of [ours, theirs]) {
      expect(got.filter((line) => one.includes(line))).toEqual(one.filter((line) => got.includes(line)));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
  expect(clean).toBeGreaterThan(500);
});
