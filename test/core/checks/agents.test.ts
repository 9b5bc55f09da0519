// The checks on other agents: copies that have drifted, Codex's cut, and instructions that reach only Claude Code.
import { describe, expect, test } from 'vitest';
import { pruneCandidates } from '../../../src/core/checks/findings/candidates';
import { planFixEdit } from '../../../src/core/checks/shared/plan-fix';
import { describeQuestion } from '../../../src/core/plan/questions';
import { finds, leaves, project } from './support';

const SAME =
  '- Indent with tabs.\n- Keep functions short.\n- Return early.\n- Name files in kebab case.\n- Run the tests before a push.\n';
const LEDGER = '- Leave the ledger tables alone.\n';
const SQUASH = '- Squash before merging.\n';
const CODEX = { '.codex/config.toml': '' };
const pair = (claude: string, agents: string, folder = '') => ({
  [`${folder}CLAUDE.md`]: claude,
  [`${folder}AGENTS.md`]: agents,
});
const DRIFTED = pair(SAME + LEDGER, SAME + SQUASH);

/** What a fix of the only finding asks, and what the two files hold after it. */
async function afterFix(check, files, choice = 0) {
  const p = project(files);
  const [{ fixes }] = await p.findings(check);
  const { title, action } = fixes[choice];
  const questions = planFixEdit(await p.snapshot(), title, action).questions.map(describeQuestion);
  await p.fix(fixes[choice]);
  return { questions, claude: p.read('CLAUDE.md'), agents: p.read('AGENTS.md') };
}
const fixTitles = async (check, files, options = {}) =>
  (await project(files, [], options).findings(check))[0].fixes.map(({ title }) => title);

finds('agents-md-drifted', [
  [
    'copies that each have a rule of their own',
    DRIFTED,
    {
      severity: 'warning',
      subject: 'CLAUDE.md has drifted from AGENTS.md',
      line: 5,
      says: 'CLAUDE.md has 1 statement that AGENTS.md lacks: "Leave the ledger tables alone." AGENTS.md has 1 .*"Squash',
      after: pair(`@AGENTS.md\n\n${LEDGER}`, SAME + SQUASH),
    },
  ],
  [
    'a rule that only AGENTS.md has gained',
    pair(`# CLAUDE.md\n\n## Style\n\n${SAME}`, `# AGENTS.md\n\n## Style\n\n${SAME}${SQUASH}`),
    { says: 'CLAUDE.md has no statement', after: { 'CLAUDE.md': '# CLAUDE.md\n\n@AGENTS.md\n' } },
  ],
  [
    'a pair in a subfolder',
    pair(SAME + LEDGER, SAME, 'web/'),
    { subject: 'web/CLAUDE.md has drifted from AGENTS.md', after: { 'web/CLAUDE.md': `@AGENTS.md\n\n${LEDGER}` } },
  ],
  [
    'a copy in .claude',
    { '.claude/CLAUDE.md': SAME + LEDGER, 'AGENTS.md': SAME },
    { after: { '.claude/CLAUDE.md': `@../AGENTS.md\n\n${LEDGER}` } },
  ],
  [
    'a rule that the other file has under "Never"',
    pair(`${SAME}\n## Always\n\n- Mock the clock.\n`, `${SAME}\n## Never\n\n- Mock the clock.\n`),
    {
      severity: 'warning',
      says: '^CLAUDE.md and AGENTS.md began as copies and have drifted. "Mock the clock." stands under "Always" in CLAUDE.md, and under "Never" in AGENTS.md.$',
      after: { 'CLAUDE.md': '@AGENTS.md\n\n## Always\n\n- Mock the clock.\n' },
    },
  ],
  [
    'a rule that one file has for two parts, and the other for one',
    pair(`${SAME}\n## Web\n\n- Lint it.\n\n## Api\n\n- Lint it.\n`, `${SAME}\n## Api\n\n- Lint it.\n`),
    { after: { 'CLAUDE.md': '@AGENTS.md\n\n## Web\n\n- Lint it.\n' } },
  ],
  [
    'copies that say the same to each agent',
    pair(`${SAME}\n## Claude\n\n- Ask first.\n`, `${SAME}${SQUASH}\n## Codex\n\n- Ask first.\n`),
    { says: 'CLAUDE.md has no statement', after: { 'CLAUDE.md': '@AGENTS.md\n\n## Claude\n\n- Ask first.\n' } },
  ],
  [
    'a short extract, as a hint',
    pair(`${SAME}- ${'Explain each change to the schema in its migration, '.repeat(3)}always.\n`, SAME),
    { severity: 'hint' },
  ],
]);

const LONG = 'Every handler checks its input with the shared schema before it calls Stripe or writes to the database.';
const TOOL_BLOCK = `<!-- BEGIN tracker -->\n\n${SAME}\n<!-- END tracker -->\n`;
const NO_DRIFT: [string, Record<string, unknown>][] = [
  ['an exact copy', pair(SAME, SAME)],
  ['a link', { 'CLAUDE.md': SAME, 'AGENTS.md': { link: 'CLAUDE.md' } }],
  ['an import', pair(`@AGENTS.md\n\n${SAME}${LEDGER}`, SAME + SQUASH)],
  ['CRLF, other bullets and another order', pair(SAME, SAME.replaceAll('-', '*').split('\n').reverse().join('\r\n'))],
  ['other wrapping', pair(`${LONG}\n`, `${LONG.replace(' shared', '\nshared').replace(' Stripe', '\nStripe')}\n`)],
  [
    "each agent's title and name",
    pair(
      `# CLAUDE.md\n\nThis guides Claude Code (claude.ai/code) here.\n\n${SAME}- Claude asks before it deletes.\n`,
      `# Guidelines\n\nThis guides AI coding agents here.\n\n${SAME}- Codex asks before it deletes.\n`,
    ),
  ],
  [
    'what each says of its own agent, and imports',
    pair(`${SAME}\n@docs/a.md\n\n## Claude Code\n\n- Think first.\n`, `${SAME}\n## Codex\n\n- Stay offline.\n`),
  ],
];
leaves('agents-md-hidden', [...NO_DRIFT, ['a copy that has drifted', pair(SAME, SAME + SQUASH + LEDGER)]]);
leaves('agents-md-drifted', [
  ...NO_DRIFT,
  ['unrelated files', pair(SAME, SQUASH + LEDGER)],
  ['files that only share what a tool writes', pair(`${LEDGER}\n${TOOL_BLOCK}`, `${SQUASH}\n${TOOL_BLOCK}`)],
  ['a copy that sends its reader to the other', pair(SAME + LEDGER, `Read CLAUDE.md too.\n\n${SAME}`)],
  ["other people's copies", pair(SAME + LEDGER, SAME + SQUASH, 'vendor/lib/')],
]);

describe('copies that have drifted', () => {
  test.for([
    ['hint', 'Update the list when the test moves.', 'Update the list when the slow test moves.'],
    ['hint', 'Never edit the ledger tables.', "Don't edit any ledger table."],
    ['hint', '금액은 정수로 저장.', '금액은 정수로 저장한다.'],
    ['warning', 'Store all prices of the shop in cents.', 'Store all prices of the shop in euros.'],
    ['warning', 'Mock the clock in unit tests.', 'Never mock the clock in unit tests.'],
    ['warning', 'Deploy the shop on weekdays.', 'Deploy the shop only on weekdays.'],
    ['warning', 'Wrap comments at 80 columns.', 'Wrap comments at 80 or 100 columns.'],
    ['warning', 'Clean the checkout with `git clean`.', 'Clean the checkout with `git clean -x`.'],
    ['warning', 'Review each migration before merging.', 'Review each migration and its rollback plan before merging.'],
  ])('are a %s if they differ in "%s" and "%s"', async ([severity, one, other]) => {
    const findings = await project(pair(`${SAME}- ${one}\n`, `${SAME}- ${other}\n`)).findings('agents-md-drifted');
    expect(findings).toMatchObject([{ severity, message: expect.stringContaining(`"${other.replaceAll('`', '')}"`) }]);
  });

  test('say which files each fix has changed', async () => {
    const p = project(DRIFTED);
    const [{ fixes }] = await p.findings('agents-md-drifted');
    const snapshot = await p.snapshot();
    expect(fixes.slice(0, 2).map(({ title, action }) => planFixEdit(snapshot, title, action).summary)).toEqual([
      expect.stringMatching(/^CLAUDE.md now imports AGENTS.md/),
      expect.stringMatching(/^Moved 1 statement to AGENTS.md. CLAUDE.md now imports/),
    ]);
  });

  test('name the headings in the question, if only those differ', async () => {
    const under = (heading) => `${SAME}\n## ${heading}\n\n- Mock the clock.\n`;
    const { questions } = await afterFix('agents-md-drifted', pair(under('Always'), under('Never')));
    expect(questions).toEqual([expect.stringMatching(/under "Always" in CLAUDE.md, .* under "Never" in AGENTS.md/)]);
  });

  test('stay the same finding while they drift further', async () => {
    const p = project(DRIFTED);
    const [{ id, subject }] = await p.findings('agents-md-drifted');
    p.write(pair(`- Log in JSON.\n${SAME}`, SAME + SQUASH + LEDGER));
    expect(await p.findings('agents-md-drifted')).toMatchObject([{ id, subject }]);
  });

  test('are one row, also where Codex is used', async () => {
    const findings = await project({ ...DRIFTED, ...CODEX }).findings();
    expect(findings.map(({ check }) => check)).toEqual(['agents-md-drifted']);
    expect(findings[0].fixes.at(-1).action).toMatchObject({ kind: 'compare', other: { line: 5 } });
  });

  test('keep in CLAUDE.md what its own lines need for their meaning', async () => {
    const text = (own: (line: string) => string) =>
      `## Style\n\n${SAME}- Money\n  - Use cents.\n${own('  - Round last.\n')}\n## Release\n\nIn this order:\n\n1. Tag it.\n${own('2. Sign it.\n')}\n` +
      `\`\`\`sh\ncd web\n${own('make\n')}\`\`\`\n\n| Name | Port |\n|---|---|\n| web | 80 |\n${own('| api | 81 |\n')}`;
    const files = pair(
      text(String),
      text(() => ''),
    );
    expect(await afterFix('agents-md-drifted', files)).toMatchObject({
      questions: [],
      claude: `@AGENTS.md\n\n${text(String).replace(SAME, '').replace('  - Use cents.\n', '').replace('| web | 80 |\n', '')}`,
    });
    expect(await afterFix('agents-md-drifted', files, 1)).toEqual({
      questions: [],
      claude: '@AGENTS.md\n',
      agents: text(String),
    });
  });

  test("share all but Claude's own lines with the second fix, each at its place", async () => {
    const claude =
      `# Shop\n\n@docs/a.md\n\n## Setup\n\nSee [the wiki][w].\n\n## Style\n\n${LEDGER}${SAME}- Use plan mode for migrations.\n\n` +
      `## Steps\n\n1. Build it.\n2. Sign it.\n3. Ship it.\n\n[w]: https://example.com\n`;
    const agents = `# Shop\n\n## Style\n\n${SAME.replaceAll('-', '*')}\n## Steps\n\n1. Build it.\n2. Ship it.\n`;
    expect(await afterFix('agents-md-drifted', { ...pair(claude, agents), 'docs/a.md': 'A\n' }, 1)).toEqual({
      questions: [],
      claude: '# Shop\n\n@AGENTS.md\n\n@docs/a.md\n\n## Style\n\n- Use plan mode for migrations.\n',
      agents:
        `# Shop\n\n## Setup\n\nSee [the wiki][w].\n\n## Style\n\n${(LEDGER + SAME).replaceAll('-', '*')}\n` +
        `## Steps\n\n1. Build it.\n2. Sign it.\n3. Ship it.\n\n[w]: https://example.com\n`,
    });
  });

  test('ask before Claude gets two versions, and leave both where they are', async () => {
    const files = pair(`${SAME}- Install with pnpm.\n${LEDGER}`, `${SAME}- Install with yarn.\n`);
    expect(await afterFix('agents-md-drifted', files, 1)).toEqual({
      questions: [
        expect.stringMatching(/"Install with pnpm." in CLAUDE.md, and "Install with yarn." in AGENTS.md.*Compare/),
      ],
      claude: '@AGENTS.md\n\n- Install with pnpm.\n',
      agents: `${SAME}${LEDGER}- Install with yarn.\n`,
    });
  });

  test('share an item at its own depth, also after one that has two versions', async () => {
    const build = (tool) => `${SAME}- Build with ${tool}\n  - Clean first.\n`;
    const { agents } = await afterFix('agents-md-drifted', pair(build('pnpm') + LEDGER, build('yarn')), 1);
    expect(agents).toBe(build('yarn').replace(SAME, SAME + LEDGER));
  });

  test('ask before a name in AGENTS.md becomes an import', async () => {
    const files = { ...pair(SAME, `${SAME}- Tell @OWNERS first.\n`), OWNERS: 'Everyone\n' };
    expect((await afterFix('agents-md-drifted', files)).questions).toEqual(['OWNERS would start to load at start.']);
  });

  test("are only compared where the import wouldn't load, or git ignores AGENTS.md", async () => {
    expect(await fixTitles('agents-md-drifted', DRIFTED, { cwd: 'web' })).toEqual(['Compare']);
    expect(await fixTitles('agents-md-drifted', { ...DRIFTED, '.gitignore': 'AGENTS.md\n' })).toEqual(['Compare']);
    expect(await fixTitles('agents-md-drifted', { ...DRIFTED, '.gitignore': 'CLAUDE.md\n' })).toHaveLength(2);
  });
});

finds('duplicate', [
  [
    'the copy in CLAUDE.md, which fewer agents read',
    pair(`@AGENTS.md\n\n${LEDGER}`, SAME + LEDGER),
    { severity: 'warning', says: 'line 6 of AGENTS.md', after: pair('@AGENTS.md\n', SAME + LEDGER) },
  ],
  [
    'all that CLAUDE.md repeats of the AGENTS.md that it imports, as one row',
    pair(`@AGENTS.md\n\n${SAME}${LEDGER}`, SAME + SQUASH),
    { says: 'gets 5 statements twice', after: pair(`@AGENTS.md\n\n${LEDGER}`, SAME + SQUASH) },
  ],
]);

describe('text that other agents read', () => {
  const LOSES = [expect.stringMatching(/^Other agents read .* so they would no longer get this text/)];

  test('is only pruned as the other copy after a question', async () => {
    expect((await afterFix('duplicate', pair(`@AGENTS.md\n\n${LEDGER}`, SAME + LEDGER), 2)).questions).toEqual(LOSES);
  });

  test.for([
    ['your global file', { '~/.claude/CLAUDE.md': LEDGER, 'AGENTS.md': SAME + LEDGER }],
    ['the file above it', { 'CLAUDE.md': LEDGER, ...pair('@AGENTS.md\n', SAME + LEDGER, 'web/') }],
    [
      'your global file, where AGENTS.md is a link',
      { '~/.claude/CLAUDE.md': LEDGER, 'CLAUDE.md': SAME + LEDGER, 'AGENTS.md': { link: 'CLAUDE.md' } },
    ],
    [
      "the team's file, where git ignores AGENTS.md",
      { ...pair(`@AGENTS.md\n\n${LEDGER}`, SAME + LEDGER), '.gitignore': 'AGENTS.md\n' },
    ],
  ] as const)('is a hint whose prune asks, if it repeats %s', async ([, files]) => {
    const findings = await project(files).findings('duplicate');
    expect(findings).toMatchObject([{ severity: 'hint', isCertain: false, saves: 0, line: 5 }]);
    expect(findings[0].fixes[0].title).toBe('Show both');
    expect(pruneCandidates(findings)).toEqual([]);
    expect((await afterFix('duplicate', files, 1)).questions).toEqual(LOSES);
  });

  const RELEASE = `## Release\n\n${Array.from({ length: 14 }, (_, at) => `${at + 1}. Weigh the crates of barn ${at} with \`scale\`, and note the sum in the book\n`).join('')}`;
  test.for([
    [
      'AGENTS.md, though a skill has it',
      { 'AGENTS.md': RELEASE, '.claude/skills/a/SKILL.md': `---\nname: a\ndescription: A\n---\n\n${RELEASE}` },
    ],
    ['a file that AGENTS.md links to', { 'CLAUDE.md': RELEASE, 'AGENTS.md': { link: 'CLAUDE.md' } }],
    [
      'a file with a fallback name',
      { 'CLAUDE.md': RELEASE, '~/.codex/config.toml': 'project_doc_fallback_filenames = ["CLAUDE.md"]\n' },
    ],
  ] as const)('only moves to a linked file from %s', async ([, files]) => {
    const offers = (await project(files).findings()).filter(({ saves }) => saves > 0);
    expect(offers.map(({ fixes }) => fixes[0].title)).toEqual(['Move it to a linked file']);
  });
});

test('the import of a hidden AGENTS.md asks before Claude gets two versions', async () => {
  const { questions } = await afterFix(
    'agents-md-hidden',
    pair('- Install with pnpm.\n', `${SAME}- Install with yarn.\n`),
  );
  expect(questions).toEqual([expect.stringContaining('"Install with yarn." in AGENTS.md')]);
});

/** Lines of 100 bytes each. */
const lines = (amount: number) => `${'x'.repeat(99)}\n`.repeat(amount);

describe("Codex's cut", () => {
  test('is reported at the first lost line, once', async () => {
    const findings = await project({ ...CODEX, 'AGENTS.md': lines(330), 'web/AGENTS.md': 'Web\n' }).findings(
      'codex-cut',
    );
    expect(findings).toMatchObject([
      {
        severity: 'warning',
        line: 327,
        message: 'Codex reads only 32,768 bytes, and silently misses the last 3 lines (232 bytes), from line 328 on.',
      },
    ]);
  });

  test("is a hint where the repository raises the limit, and Codex doesn't trust it yet", async () => {
    const p = project({ '.codex/config.toml': 'project_doc_max_bytes = 65536\n', 'AGENTS.md': lines(330) });
    expect(await p.findings('codex-cut')).toMatchObject([{ severity: 'hint' }]);
  });

  test('is a hint where only a start in a subfolder passes it', async () => {
    const p = project({ ...CODEX, 'AGENTS.md': lines(300), 'web/AGENTS.md': lines(30) });
    expect(await p.findings('codex-cut')).toMatchObject([
      {
        path: p.at('web/AGENTS.md'),
        severity: 'hint',
        line: 27,
        message: expect.stringMatching(/starts in web, .* AGENTS.md together/),
      },
    ]);
  });
});
leaves('codex-cut', [
  ['a project without Codex', { 'AGENTS.md': lines(330) }],
  ['a file that just fits', { ...CODEX, 'AGENTS.md': 'x'.repeat(32_768) }],
  ['a raised limit', { '~/.codex/config.toml': 'project_doc_max_bytes = 65536\n', 'AGENTS.md': lines(330) }],
]);

const RULE = { '.claude/rules/money.md': '- Count money in cents.\n' };
finds('claude-only', [
  [
    'a project without AGENTS.md',
    { ...CODEX, 'CLAUDE.md': `# CLAUDE.md\n\n## Style\n\n${SAME}\n## Claude Code\n\n- Think first.\n` },
    {
      severity: 'warning',
      says: 'finds no AGENTS.md here, so it misses 5 statements in CLAUDE.md',
      after: pair('# CLAUDE.md\n\n@AGENTS.md\n\n## Claude Code\n\n- Think first.\n', `## Style\n\n${SAME}`),
    },
  ],
  ['the same where only the user has Codex', { '~/.codex/config.toml': '', 'CLAUDE.md': SAME }, { severity: 'hint' }],
  [
    'lines after the import',
    { ...CODEX, ...pair(`@AGENTS.md\n\n## Data\n\n${LEDGER}`, `## Style\n\n${SAME}`) },
    { severity: 'hint', after: pair('@AGENTS.md\n', `## Style\n\n${SAME}\n## Data\n\n${LEDGER}`) },
  ],
  [
    'rules, as one row',
    { ...CODEX, ...RULE, '.claude/rules/git.md': SQUASH, 'AGENTS.md': SAME },
    { says: '2 statements in .claude/rules/git.md and .claude/rules/money.md' },
  ],
  [
    'what AGENTS.md imports',
    { ...CODEX, 'AGENTS.md': `${SAME}\nSee @docs/data.md\n`, 'docs/data.md': LEDGER },
    { says: 'follows no import, so it misses 1 statement in docs/data.md' },
  ],
]);
leaves('claude-only', [
  ['a project without Codex', { 'CLAUDE.md': SAME }],
  ['lines about Claude', { ...CODEX, ...pair('@AGENTS.md\n\n- Use a subagent for reviews.\n', SAME) }],
  ['a copy', { ...CODEX, ...pair(SAME, SAME) }],
  ['a link', { ...CODEX, 'CLAUDE.md': SAME, 'AGENTS.md': { link: 'CLAUDE.md' } }],
  [
    'files that Codex is told to read',
    { ...CODEX, ...RULE, ...pair(LEDGER, `${SAME}\nFirst read:\n\n- \`CLAUDE.md\`\n- \`.claude/rules/\`\n`) },
  ],
  [
    'a fallback name',
    { '~/.codex/config.toml': 'project_doc_fallback_filenames = ["CLAUDE.md"]\n', 'CLAUDE.md': SAME },
  ],
  ['rules that AGENTS.md lists', { ...CODEX, ...RULE, 'AGENTS.md': `${SAME}- .claude/rules/money.md: prices\n` }],
  ['a rule for some paths', { ...CODEX, '.claude/rules/web.md': `---\npaths: web/**\n---\n${LEDGER}` }],
  [
    'private files',
    { ...CODEX, 'CLAUDE.local.md': SAME, '~/.claude/CLAUDE.md': SAME, 'CLAUDE.md': SAME, '.gitignore': 'CLAUDE.md\n' },
  ],
]);

test("text isn't moved to an AGENTS.md that Codex passes over, or that says some of it in other words", async () => {
  const overridden = { ...CODEX, 'CLAUDE.md': SAME, 'AGENTS.override.md': SQUASH };
  expect(await fixTitles('claude-only', overridden)).toEqual(['Compare']);
  expect(await fixTitles('claude-only', { ...CODEX, ...pair(SAME, '- Indent with spaces.\n') })).toEqual(['Compare']);
});
