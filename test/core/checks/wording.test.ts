// The checks that go by a memory's own words.
import { expect, test } from 'vitest';
import { takeSnapshot } from '../../../src/core/model/snapshot';
import { checkProject } from '../../../src/host/checks/check-project';
import { topic } from '../../support/world';
import { finds, leaves, note, project } from './support';

const work = (body, description = 'Some work') => topic('a', body, { type: 'project', description });

finds('expired', [
  [
    'an "until" date',
    note('- Keep\n- No merges until 2020-03-05.'),
    { says: /"until 2020-03-05", which was \d+ years ago/, after: { 'M/MEMORY.md': '- Keep\n' } },
  ],
  [
    'a deadline in words',
    { 'M/a.md': work('The deadline is Friday, March 6, 2020.') },
    { after: { 'M/a.md': undefined } },
  ],
  ['a freeze that is described in the passive', note('- The schema is frozen until 5 March 2020'), {}],
  ['a ban that has run out', note('- No deploys before 2020-04-01.'), {}],
  [
    'an index line, whose topic no single click takes',
    { ...note('- [A](a.md) — freeze until 2020-01-01'), 'M/a.md': 'Text' },
    { after: { 'M/MEMORY.md': '- [A](a.md)\n', 'M/a.md': 'Text' } },
  ],
  ['a quarter', note('- Ship it by Q1 2020'), {}],
  ['a date in Japanese', note('- 2020年3月5日までマージしない'), {}],
]);
leaves('expired', [
  ['a date to come', note('- No merges until 2099-03-05')],
  ['today', note(`- No merges until ${new Date().toISOString().slice(0, 10)}`)],
  ['a date that is no limit', note('- Decided on 2020-03-05 by the team')],
  ['the past', note('- It was broken until 2020-03-05\n- The job failed until 2020-03-05')],
  ['a range', note('- The data covers 2019-01-01 through 2020-12-31')],
  ['a date that was put off', note('- Due 2020-03-05, now until 2099-01-01')],
  ['code', note('```\ngit log --until 2020-03-05\n```')],
]);

test('expired leaves alone a count up to the day on which it was committed', async () => {
  const today = new Date().toISOString().slice(0, 10);
  const p = project({}, [{ '.claude/agent-memory/a/a.md': `Four cases by ${today}.\n\nFrozen until ${today}.\n` }]);
  const machine = { ...p.context.machine, now: () => Date.UTC(2099, 0) };
  const snapshot = takeSnapshot(machine, { folder: p.repo, folders: [] }, () => false);
  expect((await checkProject(snapshot, ['expired', 'stale-path'], p.checkOptions)).findings).toMatchObject([
    { line: 2 },
  ]);
});

finds('finished', [
  [
    'a resolved bug whose index line disagrees',
    { ...note('- [Bug](a.md) — checkout is still broken'), 'M/a.md': work('RESOLVED. Retries charged twice.') },
    {
      says: /It says "RESOLVED\.", while its index line still says "checkout is still broken"/,
      after: { 'M/a.md': undefined, 'M/MEMORY.md': '' },
    },
  ],
  ['a status line', { 'M/a.md': work('# Search\n\nA plan.\n\n**Status:** merged') }, { says: 'Status: merged' }],
  ['a description', { 'M/a.md': work('Steps.', 'Phase 1 plan, finished') }, { says: 'Phase 1 plan, finished' }],
  ['a plain sentence', { 'M/a.md': work('The migration is complete.') }, {}],
  ['a marker in Chinese', { 'M/a.md': work('状态：已完成') }, {}],
  ['a superseded lesson', { 'M/a.md': topic('a', 'Superseded by [[b]].') }, {}],
  ['an old dated recap', { 'M/recap-2020-03-05.md': 'We did things.\n' }, { says: 'recap note is dated 2020-03-05' }],
]);
leaves('finished', [
  ['the word in a sentence', { 'M/a.md': work('Tag the release once it is merged.') }],
  [
    'the word as a value',
    { 'M/a.md': work('Tickets marked CLOSED are read-only.'), 'M/b.md': 'Fixed on scroll, 64px tall.' },
  ],
  ['a decision that still holds', { 'M/a.md': work('Resolved: always round the total last.') }],
  ['finished work with advice', { 'M/a.md': work('RESOLVED.\n\n**How to apply:** send an idempotency key.') }],
  ['a denial', { 'M/a.md': work('NOT RESOLVED yet.') }],
  ['work that is partly done', { 'M/a.md': work('Phase 1 DONE, but phase 2 is pending.') }],
  ['a detail far down', { 'M/a.md': work('Prices are cents.\n\nMore.\n\nFIXED a typo.') }],
  ['a lesson', { 'M/a.md': topic('a', 'Say DONE only after the tests pass.') }],
  ['a recent plan', { [`M/plan-${new Date().toISOString().slice(0, 10)}.md`]: 'Steps.\n' }],
]);

const FACT = 'Run the database migrations before the integration tests.';
finds('duplicate', [
  [
    'a topic that repeats an instruction',
    { 'CLAUDE.md': `- ${FACT}\n`, 'M/a.md': topic('a', FACT) },
    { says: 'the same as line 1 of CLAUDE.md', isCertain: true, after: { 'M/a.md': undefined } },
  ],
  [
    'a note in other words',
    { 'CLAUDE.md': `- ${FACT}\n`, ...note('- Always run database migrations before integration tests') },
    { says: 'nearly', isCertain: false },
  ],
  ['a short one', { 'CLAUDE.md': '- Always use pnpm, never npm.\n', ...note('- Use pnpm, never npm') }, {}],
  [
    'one line under two headings, as a hint',
    note(
      `## A\n- ${FACT} Then seed the tables with sample orders.\n## B\n- ${FACT} Then seed the tables with sample orders.`,
    ),
    { severity: 'hint', isCertain: false },
  ],
  ['two topics', { 'M/a.md': topic('a', FACT), 'M/b.md': topic('b', FACT) }, { says: 'the topic "a"' }],
  [
    'a topic that says more, without being certain',
    { 'CLAUDE.md': `${FACT}\n`, 'M/a.md': topic('a', `${FACT}\n\n**Why:** a stale schema once hid a bug for weeks.`) },
    { isCertain: false },
  ],
  [
    'two layers, without being certain',
    { '~/.claude/CLAUDE.md': `${FACT}\n`, 'CLAUDE.md': `${FACT}\n` },
    { isCertain: false },
  ],
  [
    'Japanese',
    note('- 結合テストの前に必ずマイグレーションを実行する。\n- 結合テストの前に必ずマイグレーションを実行すること'),
    {},
  ],
  [
    'Russian',
    note('- Запускайте миграции перед интеграционными тестами\n- запускайте миграции перед интеграционными тестами!'),
    {},
  ],
]);
leaves('duplicate', [
  [
    'like sentences that link to other files',
    {
      'CLAUDE.md': ['open-bugs', 'roadmap']
        .map(
          (name) => `## ${name}\n\nRead [this](docs/${name}.md) when you need the history of a change or its reason.\n`,
        )
        .join('\n'),
    },
  ],
  [
    'twins about two things',
    note(
      '- The tests of the `api` package live beside its source files today\n- The tests of the `web` package live beside its source files today',
    ),
  ],
  [
    'the same names in another order',
    note('- `db` must never import from `core`\n- `core` must never import from `db`'),
  ],
  ['opposites', note('- Commit the generated client\n- Never commit the generated client')],
  [
    'a short line under two headings',
    { 'CLAUDE.md': '## API\n\n- Run the unit tests\n\n## Web\n\n- Run the unit tests\n' },
  ],
  ['a step that two procedures share', { 'CLAUDE.md': `1. ${FACT}\n`, '.claude/rules/a.md': `1. ${FACT}\n` }],
  [
    'a date stamp',
    { 'CLAUDE.md': 'Last generated: April 13, 2026', '.claude/rules/a.md': 'Last generated: April 13, 2026' },
  ],
  ['files that never load together', { 'a/CLAUDE.md': FACT, 'b/CLAUDE.md': FACT }],
  ["two subagents' stores", { '.claude/agent-memory/a/MEMORY.md': FACT, '.claude/agent-memory/b/MEMORY.md': FACT }],
  ['a topic and its own index line', { ...note(`- [A](a.md) — ${FACT}`), 'M/a.md': topic('a', FACT) }],
]);

test('duplicate leaves alone a topic that promote kept as the detail', async () => {
  const p = project({ 'M/a.md': topic('a', `${FACT}\n\n**Why:** it once hid a bug.`) });
  await p.promote('M/a.md', { text: FACT });
  expect([p.read('CLAUDE.md'), await p.findings('duplicate')]).toEqual([expect.stringContaining(FACT), []]);
});

test('of three copies, one is never offered', async () => {
  const findings = await project(note(`- ${FACT}\n- ${FACT}\n- ${FACT}`)).findings('duplicate');
  expect(findings.map(({ line, other }) => [line, other.line])).toEqual([
    [1, 0],
    [2, 0],
  ]);
  expect(new Set(findings.map(({ id }) => id)).size).toBe(2);
});

finds('conflict', [
  [
    'a negation',
    { 'CLAUDE.md': '- Commit the generated client\n', ...note("- Don't commit the generated client") },
    { says: 'a negation from line 1 of CLAUDE.md', severity: 'hint' },
  ],
  ['a number', note('- Keep components under 150 lines\n- Keep components under 300 lines'), { says: 'a number' }],
  [
    'a tool',
    { 'CLAUDE.md': 'Install dependencies with pnpm.\n', 'M/a.md': topic('a', 'Install dependencies with yarn.') },
    { says: 'the tool' },
  ],
  ['a version', note('- Use Node 20.\n- Use Node 22.'), {}],
  [
    'a negation in Japanese',
    note('- 本番環境ではデバッグログを出力する。\n- 本番環境ではデバッグログを出力しない。'),
    {},
  ],
  ['tools in the other order', note('- Use pnpm, never npm\n- Use npm, never pnpm'), {}],
  ['a negation in Chinese', note('- 提交生成的客户端代码到仓库\n- 不要提交生成的客户端代码到仓库'), {}],
]);
leaves('conflict', [
  ['numbered things', note('- Phase 1 needs a design review\n- Phase 2 needs a design review')],
  ['a list of three', note('- Test at a width of 320\n- Test at a width of 768\n- Test at a width of 1280')],
  ['different subjects', note('- The API listens on port 3000\n- The site listens on port 8080')],
  ['a condition', note('- Commit the generated client\n- Never commit the generated client on Fridays')],
]);
