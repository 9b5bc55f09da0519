// The checks on what silently doesn't do what its author meant.
import { expect, test } from 'vitest';
import { finds, leaves, project } from './support';

const claude = (text) => ({ 'CLAUDE.md': `${text}\n` });

finds('import-not-loaded', [
  [
    'a missing file',
    claude('See @docs/gone.md'),
    { says: "docs/gone.md doesn't exist", severity: 'warning', after: claude('See docs/gone.md') },
  ],
  [
    'a path from the wrong folder',
    { '.claude/CLAUDE.md': '@docs/a.md\n', 'docs/a.md': 'A' },
    { after: { '.claude/CLAUDE.md': '@../docs/a.md\n' } },
  ],
  [
    'a full stop that joins the path',
    { ...claude('See @package.json.'), 'package.json': '{}' },
    { says: 'a space on each side', after: claude('See @package.json .') },
  ],
  ['one inside a tag', { ...claude('<project_memory>\n@a.md\n</project_memory>'), 'a.md': 'A' }, { says: 'HTML tag' }],
  ['one in brackets', { ...claude('The guide (@a.md).'), 'a.md': 'A' }, { after: claude('The guide ( @a.md ).') }],
  [
    'one in Japanese text',
    { ...claude('詳細は@a.mdを参照。'), 'a.md': 'A' },
    { after: claude('詳細は @a.md を参照。') },
  ],
  ['a space in the path', { ...claude('@my guide.md'), 'my guide.md': 'A' }, { after: claude('@my\\ guide.md') }],
  ['a file outside the project', { ...claude('@~/notes.md'), '~/notes.md': 'x' }, { says: 'not approved' }],
  ['a type that never loads', { ...claude('@a.mdc'), 'a.mdc': 'x' }, { says: 'text extension' }],
  ["each person's own file, as a hint", claude('@~/.claude/mine.md'), { severity: 'hint' }],
]);
leaves('import-not-loaded', [
  ['packages, people and code', claude('Use @types/node and @module. Ask @team.\n\nNot `@docs/a.md`, nor a@b.md.')],
  ['an import that loads', { ...claude('See @docs/a.md.'), 'docs/a.md': 'A' }],
  [
    'one that is excluded on purpose',
    { ...claude('@a.md'), 'a.md': 'A', '.claude/settings.json': '{"claudeMdExcludes":["**/a.md"]}' },
  ],
]);

const rule = (head) => ({ '.claude/rules/a.md': `---\n${head}\n---\n\nRule\n`, 'web/src/a.ts': 'x' });
finds('rule-never-matches', [
  ['a leading ./', rule('paths: ./web/**'), { says: 'never loads', after: rule('paths:\n  - "web/**"') }],
  [
    'a pattern from the wrong folder',
    rule('paths:\n  - "src/**/*.ts"'),
    { line: 2, after: rule('paths:\n  - "**/src/**/*.ts"') },
  ],
  ['a pattern that nothing matches', rule('paths: "*.rs"'), { severity: 'warning' }],
  [
    'one idle pattern of two, as a hint',
    rule('paths: ["*.ts", "*.rs"]'),
    { severity: 'hint', after: rule('paths:\n  - "*.ts"') },
  ],
]);
leaves('rule-never-matches', [
  ['braces of which one matches', rule('paths: "*.{ts,rs}"')],
  ['an ignored folder', { ...rule('paths: "dist/**"'), '.gitignore': 'dist\n', 'dist/a.js': 'x' }],
  ['a global rule', { '~/.claude/rules/a.md': '---\npaths: "*.rs"\n---\nRule\n', ...claude('x') }],
]);

const scoped = rule('paths:\n  - "*.ts"\n  - "web/**"');
finds('rule-always-loads', [
  ['globs', rule('globs: *.ts, web/**'), { says: 'not "globs"', after: scoped }],
  ['a list under applyTo', rule("applyTo: ['*.ts', 'web/**']"), { after: scoped }],
  ['YAML that cannot be repaired', rule('paths:\n  - *.ts\n  - web/**'), { says: "can't parse", after: scoped }],
  [
    'a blank line before the frontmatter',
    { '.claude/rules/a.md': `\n${scoped['.claude/rules/a.md']}` },
    { says: 'first line', after: { '.claude/rules/a.md': scoped['.claude/rules/a.md'] } },
  ],
]);
leaves('rule-always-loads', [
  ['a rule that works', scoped],
  ['a rule for everything', rule('paths: "**"')],
  ['one that is meant always to apply', rule('globs: "*.ts"\nalwaysApply: true')],
  ['a rule with other frontmatter', rule('description: Style')],
]);

finds('agents-md-hidden', [
  [
    'one beside CLAUDE.md',
    { ...claude('Mine'), 'AGENTS.md': 'Lint first.\n' },
    { says: 'hidden by CLAUDE.md', after: claude('Mine\n\n@AGENTS.md') },
  ],
  [
    'one that a local file hides',
    { 'CLAUDE.local.md': 'Mine\n', 'AGENTS.md': 'Lint first.\n' },
    { after: claude('@AGENTS.md') },
  ],
  [
    'a nested one',
    { ...claude('Mine'), 'web/AGENTS.md': 'Lint first.\n' },
    { after: { 'web/CLAUDE.md': '@AGENTS.md\n' } },
  ],
]);
leaves('agents-md-hidden', [
  [
    'one that Claude is told to read',
    { 'CLAUDE.md': 'Read the nearest `AGENTS.md` first.\n', 'AGENTS.md': 'Use tabs.\n' },
  ],
  ['an imported one', { ...claude('@AGENTS.md'), 'AGENTS.md': 'x' }],
  ["another tool's", { ...claude('Mine'), '.cursor/skills/x/AGENTS.md': 'Theirs' }],
  ['a pointer', { ...claude('Mine'), 'AGENTS.md': 'Read CLAUDE.md.' }],
  ['a copy', { ...claude('# Claude\n\nLint first.'), 'AGENTS.md': '# Agents\n\nLint first.' }],
  ['a link', { ...claude('Mine'), 'AGENTS.md': { link: 'CLAUDE.md' } }],
]);

const settings = (text) => ({ '.claude/settings.json': text });
const onlyOpens = [{ action: { kind: 'open' } }];
const forWindows = { says: 'a path for Windows', severity: 'hint', fixes: onlyOpens };
finds('setting-ignored', [
  [
    'comments and a trailing comma',
    settings('{\n  // Why\n  "model": "a//b",\n}\n'),
    { line: 1, after: settings('{\n  "model": "a//b"\n}\n') },
  ],
  [
    'a quoted boolean',
    settings('{ "autoMemoryEnabled": "false" }'),
    { after: settings('{ "autoMemoryEnabled": false }') },
  ],
  [
    'a text for a list',
    settings('{ "claudeMdExcludes": "**/a.md" }'),
    { after: settings('{ "claudeMdExcludes": ["**/a.md"] }') },
  ],
  ['a misspelt key', settings('{ "autoMemory": false }'), { after: settings('{ "autoMemoryEnabled": false }') }],
  ['a wrong first key', settings('{\n  "model": 1,\n  "a": 2\n}'), { after: settings('{\n  "a": 2\n}') }],
  ['JSON past repair', settings('{ "a": '), { fixes: [{ action: { kind: 'open' } }] }],
  [
    'a relative exclude',
    settings('{ "claudeMdExcludes": ["vendor/**"] }'),
    { after: settings('{ "claudeMdExcludes": ["**/vendor/**"] }') },
  ],
  [
    'a relative memory folder',
    settings('{ "autoMemoryDirectory": ".claude/memory" }'),
    { says: 'neither absolute', fixes: onlyOpens },
  ],
  [
    'a relative memory folder of one user',
    { '.claude/settings.local.json': '{ "autoMemoryDirectory": "memory" }' },
    { fixes: [{ title: 'Remove it' }, {}] },
  ],
  ["a teammate's memory folder", settings('{ "autoMemoryDirectory": "E:/shop/memory" }'), forWindows],
  [
    'a memory folder on a Windows share',
    settings(JSON.stringify({ autoMemoryDirectory: '\\\\nas\\memory' })),
    forWindows,
  ],
  ["a teammate's exclude", settings('{ "claudeMdExcludes": ["E:/shop/vendor/**"] }'), forWindows],
  ['an exclude in the home folder', settings('{ "claudeMdExcludes": ["~/a.md"] }'), { fixes: onlyOpens }],
  ['claudeMd outside managed settings', settings('{ "claudeMd": "Be brief" }'), { says: 'only from managed' }],
]);
leaves('setting-ignored', [
  ['settings that work', settings('\uFEFF{ "claudeMdExcludes": ["**/a.md", "/a/b"], "unknown": 1 }')],
]);

test("a teammate's memory folder is no finding for a user who has set their own", async () => {
  const p = project(settings('{ "autoMemoryDirectory": "E:/shop/memory" }'));
  p.write({ '.claude/settings.local.json': '{ "autoMemoryDirectory": "~/memory" }' });
  expect(await p.findings('setting-ignored')).toEqual([]);
});

test('repairing a settings file says that all of it will then apply', async () => {
  const p = project(settings('{ "hooks": {}, }'));
  const { plan } = await p.fix((await p.findings('setting-ignored'))[0].fixes[0]);
  expect(plan.questions).toEqual([{ kind: 'enables-settings', file: '.claude/settings.json' }]);
});

finds('local-not-ignored', [
  [
    'a local file',
    { 'CLAUDE.local.md': 'Mine\n' },
    { after: { '.git/info/exclude': expect.stringMatching(/\n\/CLAUDE\.local\.md\n$/) } },
  ],
  [
    "a subagent's local store",
    { '.claude/agent-memory-local/qa/MEMORY.md': '- Note\n' },
    { subject: '.claude/agent-memory-local/qa' },
  ],
]);
finds(
  'local-not-ignored',
  [['a tracked one', {}, { fixes: [{ action: { text: 'git rm -r --cached -- CLAUDE.local.md' } }] }]],
  [{ 'CLAUDE.local.md': 'Mine' }],
);
leaves('local-not-ignored', [
  ['an ignored one', { 'CLAUDE.local.md': 'Mine', '.gitignore': '*.local.md' }],
  ['one that the global ignore file names', { 'CLAUDE.local.md': 'Mine', '~/.config/git/ignore': 'CLAUDE.local.md' }],
]);

finds('long-instructions', [['201 lines', claude('Line\n'.repeat(201)), { says: '201 lines', severity: 'hint' }]]);
leaves('long-instructions', [
  ['200 lines', claude('Line\n'.repeat(200))],
  ['a long comment', claude(`Line\n\n<!--\n${'Line\n'.repeat(300)}-->`)],
]);
