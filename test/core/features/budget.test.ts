import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { estimateTokens } from '../../../src/core/base/words';
import { planPrune } from '../../../src/core/edits/prune/prune';
import { budgetOf } from '../../../src/core/features/budget/budget';
import { forecastPrune } from '../../../src/core/features/budget/forecast';
import { nearlyFullIndexes } from '../../../src/core/features/budget/full-indexes';
import { startupText } from '../../../src/core/features/budget/startup-text';
import { explainLoadsOnRead } from '../../../src/core/loading/reading';
import { applyPlan } from '../../../src/host/writing/apply';
import { makeWorld, topic, world } from '../../support/world';

const lines = (amount, line = (n) => `- Note ${n}`) =>
  Array.from({ length: amount }, (_, n) => `${line(n + 1)}\n`).join('');
const linked = (length) => (n) => `- [T${n}](t${n}.md) — `.padEnd(length - 1, 'x');
const budget = (files, options?) => budgetOf(world(files, options).look(), new Map());
const index = (text) => budget({ 'M/MEMORY.md': text }).indexes[0];
const cutOff = ({ entries }) =>
  entries.filter(({ reach }) => reach !== 'loaded').map(({ title, reach }) => `${title}: ${reach}`);

describe('files', () => {
  test('stand in load order with their layer, and add up to the total', () => {
    const { startup, tokens, onDemand } = budget({
      '/managed/managed-settings.json': '{"claudeMd":"Policy"}',
      '~/.claude/CLAUDE.md': 'Mine',
      'CLAUDE.md': 'See @a.json',
      'a.json': '{\n"a": 1\n}',
      '.claude/rules/personal.local.md': 'Only me',
      '.claude/rules/sql.md': '---\npaths: "*.sql"\n---\nLater',
      'M/MEMORY.md': '- Note',
    });
    expect(startup.map(({ layer, name, lines }) => `${layer} ${name} ${lines}`)).toEqual([
      'managed claudeMd setting 1',
      'global CLAUDE.md 1',
      'project CLAUDE.md 1',
      'project @a.json 3',
      'local rules/personal.local.md 1',
      'auto MEMORY.md 1',
    ]);
    const texts = ['Policy', 'Mine', 'See @a.json', '{\n"a": 1\n}', 'Only me', '- Note'];
    expect(tokens).toBe(texts.reduce((sum, text) => sum + estimateTokens(text), 0));
    expect(onDemand).toMatchObject([{ name: 'rules/sql.md', why: 'when Claude reads *.sql' }]);
  });

  test('a section costs only what loads of it', () => {
    const [file, memory] = budget({
      'CLAUDE.md': `# Title\n\n## Quiet\n\n<!-- ${'word '.repeat(500)}-->\n\n## Loud\n\n${'word '.repeat(50)}\n\n## Short\n\nOne two three.\n`,
      'M/MEMORY.md': `## Early\n${lines(198)}## Late\n${lines(900)}## Lost\n- x\n`,
    }).startup;
    expect(file.sections.map(({ title }) => title)).toEqual(['Loud', 'Short', 'Quiet']);
    expect(memory.sections.map(({ title, tokens }) => [title, tokens < 10])).toEqual([
      ['Early', false],
      ['Late', true],
    ]);
  });

  test('a file that is one section shows the parts of that', () => {
    const [{ sections }] = budget({ 'CLAUDE.md': '## All\n\n- One\n\n### Inner\n\nOne two three four.\n' }).startup;
    expect(sections.map(({ title }) => title)).toEqual(['Inner', 'One']);
  });

  test("a managed file's sections can't be ticked", () => {
    const [{ sections }] = budget({ '/managed/CLAUDE.md': '- One\n- Two\n' }).startup;
    expect(sections.map(({ prunable }) => prunable)).toEqual([false, false]);
  });
});

describe('an index', () => {
  test('of a subagent comes before the subagents that have none', () => {
    const { indexes } = budget({ '.claude/agent-memory/a/x.md': 'x', '.claude/agent-memory/b/MEMORY.md': '- x' });
    expect(indexes.map(({ name }) => name)).toEqual(['Auto memory', 'b', 'a']);
  });

  test.for([
    ['short lines', lines(150, linked(50)), { binds: 'lines', room: 50, isCut: false }],
    ['long lines', lines(100, linked(200)), { binds: 'characters', room: 25, isCut: false }],
    ['many short notes and long index lines', lines(140) + lines(20, linked(600)), { binds: 'characters', room: 19 }],
    ['nothing to go by', '', { binds: 'characters', room: 166 }],
    ['only short notes', lines(46), { binds: 'lines', room: 154 }],
    ['exactly 200 lines', lines(200), { binds: 'lines', room: 0, isCut: false }],
    ['201 lines', lines(201), { binds: 'lines', room: 0, isCut: true }],
    [
      'far more lines, but characters run out first',
      lines(100, linked(300)) + lines(400),
      { binds: 'characters', isCut: true },
    ],
  ])('with %s says which limit binds and what fits', ([, text, expected]) => {
    expect(index(text)).toMatchObject(expected);
  });

  test('names what lies past the cut, and what the cut runs through', () => {
    expect(cutOff(index(lines(202)))).toEqual(['Note 201: cut', 'Note 202: cut']);
    expect(cutOff(index(`${lines(199)}- Wrapped\n  line\n`))).toEqual(['Wrapped line: partly']);
    expect(cutOff(index(`- **Huge** ${'x '.repeat(13_000)}\n- Next\n`))).toEqual(['Huge: partly', 'Next: cut']);
  });

  test('gives the same entries with a BOM and CRLF, whose CRs count as Claude Code counts them', () => {
    const [clean, saved] = [lines(203), `\uFEFF${lines(203).replaceAll('\n', '\r\n')}`].map(index);
    expect(cutOff(saved)).toEqual(cutOff(clean));
    expect([saved.lines, saved.characters]).toEqual([203, clean.characters + 202]);
  });

  test('has one entry for a topic that is listed twice, and one for each of two equal notes', () => {
    const { entries } = index('- [A](a.md)\n- Same\n- [A](a.md)\n- Same\n');
    expect(entries.map(({ title, lines }) => `${title} ${lines}`)).toEqual(['A 2', 'Same 1', 'Same 1']);
    expect(new Set(entries.map(({ id }) => id)).size).toBe(3);
  });

  const agent = { '.claude/agents/qa.md': '---\nname: qa\nmemory: project\n---\n' };
  test.for([
    ['179 lines', { 'M/MEMORY.md': lines(179) }, []],
    ['180 lines', { 'M/MEMORY.md': lines(180) }, ['Auto memory']],
    ['22,499 characters', { 'M/MEMORY.md': 'x'.repeat(22_499) }, []],
    ['22,500 characters', { 'M/MEMORY.md': 'x'.repeat(22_500) }, ['Auto memory']],
    ["a subagent's", { ...agent, '.claude/agent-memory/qa/MEMORY.md': lines(190) }, ['qa']],
    ['one that no subagent claims', { '.claude/agent-memory/qa/MEMORY.md': lines(190) }, []],
    [
      'one that is turned off',
      { 'M/MEMORY.md': lines(300), '.claude/settings.json': '{"autoMemoryEnabled":false}' },
      [],
    ],
  ])('is nearly full or not: %s', ([, files, names]) => {
    expect(nearlyFullIndexes(world(files).look()).map(({ name }) => name)).toEqual(names);
  });
});

describe('the forecast', () => {
  function tick(w, titles) {
    const [snapshot, handles] = [w.look(), new Map()];
    const before = budgetOf(snapshot, handles);
    const all = [
      ...before.indexes.flatMap(({ entries }) => entries),
      ...before.startup.flatMap(({ sections }) => sections),
    ];
    const ids = all.filter(({ title }) => titles.includes(title)).map(({ id }) => id);
    const forecast = forecastPrune(snapshot, ids, handles);
    const back = all.filter(({ id }) => forecast.indexes?.[0]?.returning.includes(id)).map(({ title }) => title);
    return { before, forecast, back, refs: ids.map((id) => handles.get(id).prune) };
  }

  test('names what comes back, also a note whose link the prune turns into text, and writes nothing', () => {
    const w = world({
      'M/MEMORY.md': `- [A](a.md)\n${lines(199)}- See [A](a.md) first\n- Last\n`,
      'M/a.md': topic('a', 'x'),
    });
    const files = w.files();
    expect(tick(w, ['A'])).toMatchObject({
      back: ['See A first'],
      forecast: { indexes: [{ lines: 201, stillCut: 1 }] },
    });
    expect(w.files()).toEqual(files);
  });

  test('counts a file that the prune would switch on, and says what will be asked', () => {
    const w = world({ 'CLAUDE.md': '- One\n- Two\n', 'AGENTS.md': 'word '.repeat(100) });
    expect(tick(w, ['One', 'Two']).forecast).toMatchObject({
      tokens: estimateTokens('word '.repeat(100).trim()),
      questions: ['AGENTS.md would start to load at start.'],
    });
  });

  test('gives the reason where the prune would be refused', () => {
    const w = world({ 'M/MEMORY.md': { base64: Buffer.from('- Café\n- Tea\n', 'latin1').toString('base64') } });
    expect(tick(w, ['Tea']).forecast).toEqual({ kind: 'refused', message: expect.stringContaining('not valid UTF-8') });
  });

  test('is what the prune then does', async () => {
    const shape = fc.constantFrom(
      (n) => `- Note ${n}`,
      (n) => `- Wrapped ${n}\n  over two lines`,
      (n) => `- [T${n}](t${n}.md) — a · [U${n}](u${n}.md) — b`,
      (n) => `\n## Group ${n}\n`,
      linked(400),
    );
    const property = fc.asyncProperty(
      fc.array(shape, { minLength: 130, maxLength: 190 }),
      fc.uniqueArray(fc.nat(129), { minLength: 1, maxLength: 12 }),
      fc.constantFrom('\n', '\r\n'),
      async (shapes, picks, end) => {
        const w = makeWorld({
          'M/MEMORY.md': shapes
            .map((line, n) => `${line(n)}\n`)
            .join('')
            .replaceAll('\n', end),
        });
        try {
          const titles = picks.flatMap((n) => [`Note ${n}`, `T${n}`, `Wrapped ${n} over two lines`]);
          const { before, forecast, back, refs } = tick(w, titles);
          fc.pre(refs.length > 0);
          await applyPlan(
            w.context,
            w.repo,
            () => planPrune(w.look(), refs),
            () => true,
          );
          const after = budgetOf(w.look(), new Map());
          const { lines, characters, entries } = after.indexes[0];
          const wasCut = before.indexes[0].entries.filter(({ reach }) => reach !== 'loaded').map(({ title }) => title);
          expect(forecast).toMatchObject({
            tokens: after.tokens,
            indexes: [{ lines, characters, stillCut: cutOff({ entries }).length }],
          });
          expect(back).toEqual(
            entries
              .filter(({ reach, title }) => reach === 'loaded' && wasCut.includes(title))
              .map(({ title }) => title),
          );
        } finally {
          w.remove();
        }
      },
    );
    await fc.assert(property, { numRuns: 20, seed: Number(process.env.SEED ?? 1) });
  });
});

describe('the start-up text', () => {
  test('holds each file as it loads, and leads every line back to its source', () => {
    const w = world({
      'CLAUDE.md': '\uFEFF---\r\na: b\r\n---\r\n\r\nFirst\r\n\r\n<!-- gone\r\nagain -->\r\n\r\nSecond @b.md\r\n',
      'b.md': '\n\n```\nopen fence',
      'M/MEMORY.md': lines(201),
    });
    const snapshot = w.look();
    const { text, passages, marks } = startupText(snapshot);
    const shown = text.split('\n');
    expect(passages.map(({ start, end }) => shown.slice(start + 1, end).join('\n'))).toEqual(
      snapshot.startup.map((file) => file.text),
    );
    expect(passages.map(({ start, column, title }) => shown[start].substr(column, title.length))).toEqual([
      'CLAUDE.md',
      'b.md',
      expect.stringMatching(/MEMORY\.md$/),
    ]);
    expect(shown[marks.at(-1)]).toContain('Cut here, at 201 / 200 lines');
    for (const { start, end, sourceOf } of passages) {
      for (let line = start + 1; line < end; line++) {
        const { path, line: own } = sourceOf(line);
        if (shown[line]) expect(w.read(path.slice(w.root.length)).split(/\r?\n/)[own]).toBe(shown[line]);
      }
    }
  });
});

describe('reading a file', () => {
  const rule = (...patterns) => `---\npaths: ${JSON.stringify(patterns)}\n---\nRule`;
  const files = {
    '.claude/rules/code.md': rule('docs/**', 'src/**/*.{ts,tsx}', '!**/*.test.ts'),
    '.claude/rules/sql.md': rule('*.sql'),
    'src/CLAUDE.md': 'Nested',
    'web/.claude/rules/all.md': rule('*.ts'),
    '~/link': { link: 'shop' },
  };
  function verdicts(name) {
    const w = world(files);
    const snapshot = w.look({ folder: w.repo, folders: [w.at('src'), w.at('web')] });
    const { adds, misses, outside } = explainLoadsOnRead(snapshot, w.at(name));
    const words = (list) => list.map(({ file, why }) => `${snapshot.setup.label(file.path)}: ${why}`);
    return { adds: words(adds), misses: words(misses), outside };
  }

  test('adds nested files and rules, with the pattern as written, and says why the other rules stay out', () => {
    expect(verdicts('src/a/b.tsx')).toEqual({
      adds: ['src/CLAUDE.md: the file is in src/', '.claude/rules/code.md: matches src/**/*.{ts,tsx}'],
      misses: ['web/.claude/rules/all.md: only for files in web/', ".claude/rules/sql.md: doesn't match *.sql"],
      outside: false,
    });
    expect(verdicts('src/b.test.ts').misses).toContain('.claude/rules/code.md: left out by !**/*.test.ts');
  });

  test('is the same through a link to the project, and adds nothing outside it', () => {
    expect(verdicts('~/link/src/b.ts')).toEqual(verdicts('src/b.ts'));
    expect(verdicts('~/x.sql')).toEqual({ adds: [], misses: [], outside: true });
  });
});
