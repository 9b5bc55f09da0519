import { describe, expect, test } from 'vitest';
import { parseEntryRef } from '../../../../src/core/edits/entry-ref';
import { planFitToBudget } from '../../../../src/core/edits/fit/fit';
import { budgetOf } from '../../../../src/core/features/budget/budget';
import { committedStoreStatus } from '../../../../src/core/loading/committed-stores';
import { autoMemoryOf } from '../../../../src/core/model/snapshot';
import { manyLines } from '../../../support/full-stores';
import { topic, world } from '../../../support/world';
import { finds, leaves, project } from '../support';
import { inFolder, MEMORY } from './support';

const STORE = inFolder('.claude/memory', MEMORY);
const POINTED = { '.claude/settings.local.json': '{"autoMemoryDirectory":"~/shop/.claude/memory/"}' };
const kindsOf = (w) => w.look().stores.map(({ kind }) => kind);

describe('the snapshot', () => {
  test('has a committed store beside auto memory, at no cost', () => {
    const w = world(STORE);
    const snapshot = w.look();
    expect([kindsOf(w), autoMemoryOf(snapshot).dir]).toEqual([['auto', 'committed'], w.at('M/')]);
    expect(budgetOf(snapshot, new Map())).toMatchObject({
      tokens: 0,
      indexes: [{}, { name: '.claude/memory', remark: expect.stringContaining("doesn't load") }],
    });
  });

  test.for([
    ['a setting points at it', { ...STORE, ...POINTED }],
    ['it is a link to auto memory', { ...inFolder('M', MEMORY), '.claude/memory': { link: '../../notes' } }],
  ] as const)('lists it once where %s', ([, files]) => {
    const w = world({ '~/.claude/settings.json': '{"autoMemoryDirectory":"~/notes"}', '~/notes/a.md': 'A', ...files });
    expect([kindsOf(w), w.look().notLoaded]).toEqual([['auto'], []]);
  });

  test('lists it once where auto memory is a link to it', () => {
    const w = world(STORE);
    w.write({ [`~/${w.at('M/').slice(w.at('~/').length + 1)}`]: { link: w.at('.claude/memory') } });
    expect([kindsOf(w), w.look().notLoaded]).toEqual([['auto'], []]);
  });

  test('needs consent for a link out of the project', () => {
    const w = world({ ...inFolder('~/elsewhere', MEMORY), '.claude/memory': { link: '../../elsewhere' } });
    expect(w.look().stores[1]).toMatchObject({ kind: 'committed', outside: w.at('~/elsewhere'), store: undefined });
    expect(w.look(undefined, true).stores[1].store.topics.size).toBe(1);
  });

  test("has the repository's store from a subfolder, and not the one in the home folder", () => {
    expect(kindsOf(world(STORE, { cwd: 'api' }))).toEqual(['auto', 'committed']);
    expect(kindsOf(world(inFolder('~/.claude/memory', MEMORY), { cwd: '~/' }))).toEqual(['auto']);
  });

  test('takes a bare name for a topic of auto memory first', () => {
    const w = world({ ...STORE, '.claude/memory/own.md': 'A', ...inFolder('M', MEMORY) });
    expect(['tax.md', 'own.md'].map((name) => parseEntryRef(w.look(), name).path)).toEqual([
      w.at('M/tax.md'),
      w.at('.claude/memory/own.md'),
    ]);
  });
});

test.for([
  [{}, 'not loaded', /auto memory\.$/],
  [{ 'CLAUDE.md': '@.claude/memory/MEMORY.md' }, 'index imported', /^CLAUDE.md imports this index/],
  [{ 'CLAUDE.md': '@.claude/memory/tax.md' }, 'only 1 file loads', /as instructions\.$/],
  [{ 'CLAUDE.md': 'Read `.claude\\memory\\MEMORY.md` first.' }, 'not loaded', /CLAUDE.md names it/],
  [{ '.claude/CLAUDE.md': 'See [notes](memory/MEMORY.md).' }, 'not loaded', /CLAUDE.md names it/],
  [
    { '.claude/CLAUDE.md': 'Save memory. See ~/.claude/memory, .claude/memory-bank, src/memory/' },
    'not loaded',
    /auto memory\.$/,
  ],
  [{ 'api/CLAUDE.md': '@../.claude/memory/MEMORY.md' }, 'index on demand', /when Claude reads .*api/],
] as const)('says what Claude gets of a committed store with %j', async ([files, summary, reason]) => {
  const p = project({ ...STORE, ...files });
  expect(committedStoreStatus(await p.snapshot(), p.at('.claude/memory'))).toMatchObject({
    summary,
    reason: expect.stringMatching(reason),
  });
});

finds('committed-store', [
  ['a store with an index', STORE, { severity: 'hint', says: "doesn't load" }],
  ['a store without one', { '.claude/memory/a.md': 'A fact.\n' }, { subject: ".claude/memory doesn't load" }],
  ['a store beside private memory', { ...STORE, 'M/a.md': topic('a', 'A fact.') }, {}],
]);
leaves('committed-store', [
  ['a store that is auto memory', { ...STORE, ...POINTED }],
  ['an imported index', { ...STORE, 'CLAUDE.md': '@.claude/memory/MEMORY.md' }],
  ['topics that are all imported', { '.claude/memory/a.md': 'A', 'CLAUDE.md': '@.claude/memory/a.md' }],
  ["another tool's folder", { '.claude/memory/graph.json': '{}' }],
]);

describe('the other checks', () => {
  const checksOf = async (p) => (await p.findings()).map(({ check }) => check);

  test('say nothing of the cut, of unlisted topics or of copies in auto memory', async () => {
    const lines = Array.from({ length: 250 }, (_, at) => `- Zone ${at}\n`).join('');
    const both = { ...MEMORY, 'tax.md': topic('tax', 'Round each line of an invoice before adding the tax.') };
    const p = project({
      ...inFolder('M', both),
      ...inFolder('.claude/memory', {
        ...both,
        'MEMORY.md': lines + MEMORY['MEMORY.md'],
        'more.md': topic('more', 'B'),
      }),
    });
    expect(await checksOf(p)).toEqual(['committed-store']);
    expect((await p.prune('.claude/memory/MEMORY.md:1')).kind).toBe('applied');
  });

  test('find a stale path in it, whose prune saves nothing at start', async () => {
    const index = { '.claude/memory/MEMORY.md': '- Rates are in `src/rates.ts`.\n- [Gone](gone.md) — lost\n' };
    const p = project({}, [{ ...index, 'src/rates.ts': 'x' }, { 'src/rates.ts': undefined }]);
    const warnings = (await p.findings()).filter(({ severity }) => severity === 'warning');
    expect(warnings.map(({ check, saves }) => [check, saves])).toEqual([
      ['index-dead-link', 0],
      ['stale-path', 0],
    ]);
  });

  test('take an imported topic for an instruction file, and report what an imported index leaves out', async () => {
    const log = Array.from({ length: 60 }, (_, at) => `## 2026-01-1${at % 10}\n\n- Fixed zone ${at}, and its tests.\n`);
    const p = project({
      ...STORE,
      '.claude/memory/changelog.md': `# Changes\n\n${log.join('\n')}`,
      '.claude/memory/more.md': topic('more', 'B'),
      'CLAUDE.md': '- @.claude/memory/MEMORY.md\n- @.claude/memory/changelog.md\n',
    });
    expect(await p.findings('unlisted-topic')).toMatchObject([{ subject: '1 topic not in the index' }]);
    const [finding] = await p.findings('imported-reference');
    expect((await p.fix(finding.fixes[0])).plan.questions).toEqual([]);
  });
});

test('a committed index can be fitted to the budget before it is used', async () => {
  const w = world(inFolder('.claude/memory', manyLines()));
  const { plan } = await w.apply((now) => planFitToBudget(now, w.at('.claude/memory')));
  expect(plan.report.after.stores[1].store.index.cut.lines).toBeLessThanOrEqual(200);
});
