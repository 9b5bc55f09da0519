// Skills, commands, subagents' definitions and unloaded AGENTS.md files, which three of the checks look at.
import { expect, test } from 'vitest';
import { groupFindings } from '../../../src/core/checks/findings/decisions';
import { firstFixesOf, planFixes } from '../../../src/core/checks/findings/plan-fixes';
import { planRestoreFromArchive } from '../../../src/core/features/archive/restore';
import { archiveFiles } from '../../../src/core/model/archived-entries';
import { secretsInProject } from '../../../src/core/model/known-secrets';
import { drawn, hex } from '../../support/credentials';
import { finds, leaves, note, project } from './support';

const SKILL = '.claude/skills/ship/SKILL.md';
const AGENT = '.claude/agents/packer.md';
const COMMAND = '.claude/commands/ops/tag.md';
const defined = (body: string) => `---\nname: ship\ndescription: Ships a release\n---\n\n${body}\n`;
const skill = (body: string) => ({ [SKILL]: defined(body) });
const text = (name: string) => `${`This is the text of ${name}.\n`.repeat(9)}`;

const MOVES = {
  '.claude/rules/release.md': 'docs/release.md',
  'tools/pack.sh': 'bin/pack.sh',
  '.claude/skills/ship/scripts/sign.py': '.claude/skills/ship/bin/sign.py',
  'work/plans/first.md': 'work/filed/first.md',
};
const DELETED = ['docs/report.md', 'web/src/routes.ts', 'guard.ts', '.claude/agent-memory/packer/MEMORY.md'];
const HISTORY = [
  {
    ...Object.fromEntries([...Object.keys(MOVES), ...DELETED].map((name) => [name, text(name)])),
    '.claude/skills/other/scripts/sign.py': 'print(1)\n',
    'package.json': '{\n  "scripts": {\n    "pack": "tar c",\n    "test": "vitest"\n  }\n}\n',
  },
  {
    ...Object.fromEntries([...Object.keys(MOVES), ...DELETED].map((name) => [name, undefined])),
    ...Object.fromEntries(Object.entries(MOVES).map(([old, now]) => [now, text(old)])),
    'package.json': '{\n  "scripts": {\n    "test": "vitest"\n  }\n}\n',
  },
];

const follows = (name, line: string, old: string, now: string, file = SKILL) => [
  name,
  {
    'CLAUDE.md': '- Be brief.\n',
    ...skill('Ship.'),
    [file]: defined(`Start here.\n\n${line.replace('%', () => old)}`),
  },
  { severity: 'warning', after: { [file]: defined(`Start here.\n\n${line.replace('%', () => now)}`) } },
];
const RULE = ['.claude/rules/release.md', 'docs/release.md'] as const;

finds(
  'stale-path',
  [
    ...[SKILL, '.claude/skills/ship/steps/more.md', AGENT, COMMAND, 'AGENTS.md', 'web/AGENTS.override.md'].map((file) =>
      follows(`a moved rule in ${file}`, 'Follow `%`.', ...RULE, file),
    ),
    follows('a file that is attached', 'Follow @% closely.', ...RULE),
    follows('a path in a command that runs', '- Rules: !`cat % $ARGUMENTS`', ...RULE),
    follows("a path from the skill's folder", 'Run `%`.', 'scripts/sign.py', 'bin/sign.py'),
    follows('a link to its own file', 'Run [this](%).', 'scripts/sign.py', 'bin/sign.py'),
    follows("the skill's variable", 'Run `python ${CLAUDE_SKILL_DIR}/%`.', 'scripts/sign.py', 'bin/sign.py'),
    follows("the project's variable", '```sh\n"$CLAUDE_PROJECT_DIR"/% -v\n```', 'tools/pack.sh', 'bin/pack.sh'),
    [
      'a deleted file',
      { [AGENT]: defined('- Read `docs/report.md`.\n- Be quick.') },
      { severity: 'warning', after: { [AGENT]: defined('- Be quick.') } },
    ],
    [
      'a path in a description',
      { [AGENT]: '---\nname: packer\ndescription: Runs tools/pack.sh for you\n---\nPack.\n' },
      { line: 2, after: { [AGENT]: '---\nname: packer\ndescription: Runs bin/pack.sh for you\n---\nPack.\n' } },
    ],
  ],
  HISTORY,
);

finds(
  'stale-script',
  [['a removed script', skill('- Run `npm run pack`.\n- Wait.'), { severity: 'warning' }]],
  HISTORY,
);

leaves(
  'stale-path',
  [
    ["the user's own skill", { '~/.claude/skills/ship/SKILL.md': defined('Follow `.claude/rules/release.md`.') }],
    ['a path with arguments', skill('Open `docs/$ARGUMENTS.md` and `$1/report.md`.')],
    [
      'a file that a definition writes',
      { ...skill('Save the summary to `docs/report.md`.'), [AGENT]: defined('Read `docs/report.md`.') },
    ],
    ['a file that a command writes', skill('```sh\nsummarise > docs/report.md\n```')],
    ['a file that may be absent', skill('Read `docs/report.md` if it exists.')],
    ['an emptied folder for plans', skill('Plans are `work/plans/<name>.md`. List `work/plans/`.')],
    ["a subagent's own store", { [AGENT]: defined('Your notes are in `.claude/agent-memory/packer/`.') }],
    ['the end of a path in a sample', skill('Say "the bug is in `src/routes.ts`".\n\n```sh\ncat src/routes.ts\n```')],
    ['a kind of file', skill('Each app has a `routes.ts`.')],
    ['a skill about other code', skill('Edit `guard.ts`, `app/a.tsx`, `app/b.tsx` and `lib/c.ts`.')],
    [
      'a skill that was installed',
      { ...skill('Read `docs/report.md`.'), 'skills-lock.json': '{"skills": {"ship": {"source": "acme/skills"}}}' },
    ],
    ["the skill's variable outside a skill", { [AGENT]: defined('Run `${CLAUDE_SKILL_DIR}/tools/pack.sh`.') }],
  ],
  HISTORY,
);

const TOKEN = `ghp_${drawn(36)}`;

finds(
  'secret',
  [SKILL, COMMAND, '~/.claude/agents/mine.md', 'AGENTS.override.md'].map((file) => [
    `a token in ${file}`,
    { [file]: defined(`Use ${TOKEN} to push.`) },
    {
      severity: 'error',
      text: expect.not.stringContaining(TOKEN),
      after: { [file]: defined('Use REDACTED to push.') },
    },
  ]),
);

leaves('secret', [
  ["a plugin's skill", { '~/.claude/plugins/cache/acme/kit/1/skills/a/SKILL.md': defined(`Use ${TOKEN}.`) }],
  ['a pattern that finds secrets', skill('Search for `(token|password|pwd)\\s*[:=]\\s*["\']\\S+["\']`.')],
  [
    'a column of ids',
    skill(`| Use | Credential ID |\n|---|---|\n| Header auth of the mail service | \`${hex(32)}\` |`),
  ],
]);

test('one move is one decision for all kinds of files, and one step to undo', async () => {
  const line = 'Follow `.claude/rules/release.md`.';
  const p = project({ 'CLAUDE.md': `${line}\n`, 'AGENTS.md': `Also: ${line}\n`, ...skill(line) }, HISTORY);
  const before = p.files();
  const [{ decisions }] = groupFindings(await p.findings('stale-path'));
  expect(decisions.map(({ findings }) => findings.length)).toEqual([3]);
  const outcome = await p.apply((now) => planFixes(now, 'Follow', firstFixesOf(decisions[0].findings)));
  expect(outcome.kind).toBe('applied');
  expect(await p.findings('stale-path')).toEqual([]);
  await p.undo();
  expect(p.files()).toEqual(before);
});

test.for([SKILL, 'AGENTS.override.md'])('a line that is pruned from %s can be restored', async (file) => {
  const source = defined('- Be quick.\n- Read `docs/report.md`.\n- Be calm.');
  const p = project({ [file]: source }, HISTORY);
  await p.fix((await p.findings('stale-path'))[0].fixes[0]);
  expect(p.read(file)).not.toContain('report');
  await p.apply((now) => planRestoreFromArchive(now, archiveFiles(p.context.machine)));
  expect(p.read(file)).toBe(source);
});

test('no other check looks at a definition', async () => {
  const body = 'Call `oldTotal()`, see [this](none.md) and [[that]], and run `npm run never`. Due by 2020-01-01.\u200B';
  const p = project({ ...skill(`${body}\n\n${body}`), [AGENT]: defined(body), [COMMAND]: body }, HISTORY);
  expect(await p.check()).toMatchObject({ findings: [], doubtful: [], promotable: [] });
});

test('a password that a skill gives away is masked and redacted in memory too', async () => {
  const password = `${drawn(12)}!7a`;
  const p = project({ ...skill(`password: ${password}`), ...note(`- Type ${password} there.`) });
  expect([...secretsInProject(await p.snapshot()).keys()]).toEqual([password]);
  await p.fix((await p.findings('secret'))[0].fixes[0]);
  expect(p.read('M/MEMORY.md')).not.toContain(password);
});
