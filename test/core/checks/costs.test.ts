// What could load later: each offer is found, moves without a question, and saves what it says.
import { expect, test } from 'vitest';
import { estimateTokens, totalTokens } from '../../../src/core/base/words';
import type { CheckName } from '../../../src/core/checks/checks';
import type { Snapshot } from '../../../src/core/model/snapshot';
import { topic } from '../../support/world';
import { finds, leaves, project } from './support';

const COSTS: CheckName[] = [
  'imported-reference',
  'folder-instructions',
  'procedure',
  'reference-section',
  'subagent-rule',
  'long-index-lines',
  'duplicate',
];

const FRUITS = 'apple pear plum cherry quince damson medlar peach apricot fig walnut hazel almond olive'.split(' ');
const each = (line: (fruit: string, at: number) => string) => `${FRUITS.map(line).join('\n')}\n`;

const LOG = each(
  (fruit, at) => `- 2026-03-${10 + at}: the ${fruit} page got its own price list and a picture of the crate`,
);
const TREE = `\`\`\`\n${each((fruit) => `├── ${fruit}/prices.ts   # works out what a crate of ${fruit} costs at the gate`)}\`\`\`\n`;
const ROUTES = `| Route | Gives |\n|---|---|\n${each((fruit) => `| \`GET /${fruit}\` | The ${fruit} crates that are in the barn today, by weight |`)}`;
const STEPS = each(
  (fruit, at) => `${at + 1}. Weigh the crates with \`scale ${fruit}\`, and note the sum in \`${fruit}.csv\``,
);
const ADVICE = each(
  (fruit) => `- Use the ${fruit} colours of the theme on every screen that shows a ${fruit} tree or crate`,
);
const DETAILS = each(
  (fruit) =>
    `- **The ${fruit} list** (\`apps/mobile/screen.ts\`) must be sorted first. ${'It is drawn again when a crate arrives. '.repeat(6)}Done.`,
);
const STORY = 'The list is drawn again when a crate arrives at the gate, and the old one is thrown away. '.repeat(12);
const SAFETY = '\nNever deploy to production on a Friday.\n';

const CODE = {
  'apps/mobile/package.json': '{}',
  'apps/mobile/screen.ts': 'x',
  'apps/web/package.json': '{}',
  'apps/web/page.ts': 'x',
  'apps/web/page.test.ts': 'x',
};
const APP = Object.fromEntries(
  [
    ...FRUITS.map((fruit) => `src/server/${fruit}.ts`),
    ...['crate-list.ts', 'crate_scale.ts', 'labels/print.ts'].map((name) => `src/crates/${name}`),
    ...['Button', 'Card', 'Menu'].map((name) => `src/widgets/${name}.tsx`),
    'src/errors/index.ts',
    'src/theme/colours.ts',
  ].map((path) => [path, 'x']),
);
const app = (text: string) => ({ ...APP, 'CLAUDE.md': text });
const rulePaths = (...patterns: string[]) =>
  expect.stringContaining(`paths:\n${patterns.map((pattern) => `  - "${pattern}"\n`).join('')}---`);
const claude = (text: string) => ({ ...CODE, 'CLAUDE.md': `# Orchard\n\nSells fruit.\n\n${text}` });
const subagent = (name: string, body: string) => ({
  [`.claude/agents/${name}.md`]: `---\nname: ${name}\ndescription: Helps\n---\n\n${body}\n`,
});
const skill = (body: string) => ({
  '.claude/skills/weigh/SKILL.md': `---\nname: weigh\ndescription: How to weigh\n---\n\n${body}`,
});
const longIndex = (end = '', type = 'project') => ({
  'M/MEMORY.md': each(
    (fruit) =>
      `- [${fruit}](${fruit}.md) — The ${fruit} harvest is late. ${'Rain kept the pickers in. '.repeat(8)}${end}`,
  ),
  ...Object.fromEntries(FRUITS.map((fruit) => [`M/${fruit}.md`, topic(fruit, `About ${fruit}.`, { type })])),
});

finds('imported-reference', [
  [
    'a log',
    { ...claude('@docs/work.md\n'), 'docs/work.md': LOG },
    {
      says: 'is a log',
      severity: 'hint',
      after: claude('Read [work.md](docs/work.md) when you look up or record past or planned work: "work".\n'),
    },
  ],
  [
    'data in a sentence',
    { ...claude('See @prices.json first.\n'), 'prices.json': JSON.stringify(LOG.split('\n')) },
    { after: claude('See [prices.json](prices.json) (read it when you need details of "prices.json") first.\n') },
  ],
  [
    'a reference that imports another',
    { ...claude('@api.md\n'), 'api.md': `${ROUTES}\n@tree.md\n`, 'tree.md': TREE },
    { subject: '@api.md is reference material' },
  ],
  [
    'a reference with a safety rule, which is quoted',
    { ...claude('@api.md\n'), 'api.md': ROUTES + SAFETY },
    {
      after: claude(
        'Read [api.md](api.md) when you need details of "api". It says: "Never deploy to production on a Friday".\n',
      ),
    },
  ],
]);
leaves('imported-reference', [
  ['a short log', { ...claude('@work.md\n'), 'work.md': '- 2026-03-10: prices\n' }],
  ['advice', { ...claude('@design.md\n'), 'design.md': ADVICE }],
  ['AGENTS.md', { ...claude('@AGENTS.md\n'), 'AGENTS.md': ROUTES }],
  ['a reference with many safety rules', { ...claude('@api.md\n'), 'api.md': ROUTES + SAFETY.repeat(4) }],
  [
    'a reference with a section of conventions',
    { ...claude('@api.md\n'), 'api.md': `${ROUTES}\n## Conventions\n\nUse plural names.\n` },
  ],
  ['a reference that imports advice', { ...claude('@api.md\n'), 'api.md': `${ROUTES}\n@a.md\n`, 'a.md': ADVICE }],
]);

finds('folder-instructions', [
  [
    'a section on one package',
    claude(`## Mobile\n\n${ADVICE}`),
    {
      subject: '"Mobile" only concerns apps/mobile/',
      line: 4,
      endLine: 19,
      after: {
        '.claude/rules/mobile.md': expect.stringMatching(/^---\npaths:\n {2}- "apps\/mobile\/\*\*"\n---\n/),
      },
    },
  ],
  [
    'a whole rule',
    { ...CODE, '.claude/rules/mobile.md': ADVICE },
    { after: { '.claude/rules/mobile.md': `---\npaths:\n  - "apps/mobile/**"\n---\n\n${ADVICE}` } },
  ],
  [
    'a rule on tests that has frontmatter',
    { ...CODE, '.claude/rules/testing.md': `---\ntitle: A\n---\n${ADVICE}` },
    { after: { '.claude/rules/testing.md': `---\npaths:\n  - "**/*.test.*"\ntitle: A\n---\n${ADVICE}` } },
  ],
  [
    'all but a safety rule',
    claude(`## Mobile\n\n${ADVICE}${SAFETY}`),
    { subject: 'Part of "Mobile" only concerns apps/mobile/', after: claude(`## Mobile\n${SAFETY}`) },
  ],
  [
    'all but how to run the tests',
    claude(`## Testing\n\n${ADVICE}\nStart them with \`npm test\`.\n`),
    { after: claude('## Testing\n\nStart them with `npm test`.\n') },
  ],
  [
    'a section on a kind of file',
    { ...claude(`## CSS conventions\n\n${ADVICE}`), 'apps/web/page.css': 'x' },
    { after: { '.claude/rules/css-conventions.md': expect.stringContaining('paths:\n  - "**/*.css"\n---') } },
  ],
  [
    'long items on the files that their labels name',
    claude(`## Conventions\n\n${DETAILS}- Use tabs.\n`),
    { says: 'only concerns apps/mobile/', after: claude('## Conventions\n\n- Use tabs.\n') },
  ],
  [
    'detail on code that is named by a class, a file and the end of a path',
    app(
      `## Wiegen\n\n\`CrateList.add\` calls \`crate_scale.ts\`, \`labels/print.ts\`, \`a\`, \`b\` and \`c\`. ${STORY}\n`,
    ),
    { after: { '.claude/rules/wiegen.md': rulePaths('src/crates/**') } },
  ],
  [
    'a folder that the heading names, with the other places that the text names',
    app(`## Crate rules\n\nSee \`crates/labels/\`, \`CrateList\` and \`colours.ts\`.\n\n${ADVICE}`),
    { after: { '.claude/rules/crate-rules.md': rulePaths('src/crates/**', 'src/theme/**') } },
  ],
  [
    'advice whose files are all of one kind, which also holds outside their folder',
    app(`## Aussehen\n\nSee \`Button.tsx\`, \`Card.tsx\` and \`Menu.tsx\`.\n\n${ADVICE}`),
    { after: { '.claude/rules/aussehen.md': rulePaths('**/*.tsx') } },
  ],
  ['one package under a heading with emphasis', claude(`## Mobile (mandatory)\n\n${ADVICE}`), { says: 'apps/mobile/' }],
  [
    'a section of a file that other agents read',
    { ...CODE, 'AGENTS.md': `## Mobile\n\n${ADVICE}` },
    {
      after: {
        'AGENTS.md':
          '## Mobile\n\nRead [mobile.md](.claude/docs/mobile.md) before you write or change `apps/mobile/**`.\n',
      },
    },
  ],
]);
leaves('folder-instructions', [
  ['a folder that is not there', claude(`## Desktop\n\n${ADVICE}`)],
  ['the folder that holds all the code', claude(`## Screens (apps/)\n\n${ADVICE}`)],
  ['a whole rule with a safety rule', { ...CODE, '.claude/rules/mobile.md': ADVICE.slice(0, 600) + SAFETY.repeat(9) }],
  ['a way of working that names a folder', claude(`## Mobile process\n\n${ADVICE}`)],
  [
    'short conventions that name a file',
    claude(
      `## Conventions\n\n${each((fruit) => `- **${fruit}** (\`apps/mobile/screen.ts\`): use it wherever a ${fruit} is shown`)}`,
    ),
  ],
  ['advice to use one helper', app(`## Error handling\n\nUse \`src/errors/index.ts\`.\n\n${ADVICE}`)],
  ['conventions with examples', app(`## Conventions\n\nSee Button.tsx, Card.tsx and Menu.tsx.\n\n${ADVICE}`)],
  ['one package under a heading on security', claude(`## Mobile security\n\n${ADVICE}`)],
  ['a rule that asks to load always', { ...CODE, '.claude/rules/mobile.md': `---\nalwaysApply: true\n---\n${ADVICE}` }],
  ['your own file', { ...CODE, 'CLAUDE.local.md': `## Mobile\n\n${ADVICE}` }],
]);

finds('procedure', [
  [
    'steps',
    claude(`## Closing the season\n\n${STEPS}`),
    {
      after: {
        '.claude/skills/closing-the-season/SKILL.md': expect.stringContaining('involves \\"Closing the season\\"'),
      },
    },
  ],
  ['steps under a heading in another script', claude(`## リリース手順\n\n${STEPS}`), { says: 'As a skill' }],
  [
    'a whole rule',
    { '.claude/rules/release.md': `# Release\n\n${STEPS}` },
    { after: { '.claude/rules/release.md': undefined } },
  ],
  ['steps in the global file', { '~/.claude/CLAUDE.md': `## Release\n\n${STEPS}` }, { says: 'As a skill' }],
  [
    'steps whose skill git would ignore',
    { ...claude(`## Release\n\n${STEPS}`), '.gitignore': '.claude/\n' },
    { says: 'In docs/release.md' },
  ],
  [
    'steps beside a safety rule, which stays',
    claude(`## Release\n\n${STEPS}${SAFETY}`),
    { after: claude(`## Release\n${SAFETY}`) },
  ],
]);
leaves('procedure', [
  ['steps of which one is a safety rule', claude(`## Release\n\n${STEPS}15. ${SAFETY.trim()}\n`)],
  ['the daily way of working', claude(`## Workflow\n\n${STEPS}`)],
  ['numbered advice', claude(`## Colours\n\n${ADVICE.replaceAll('- ', '1. ')}`)],
]);

finds('reference-section', [
  [
    'a table',
    claude(`## Schnittstellen\n\n${ROUTES}\n---\n\n## Next\n\nText.\n`),
    {
      after: {
        ...claude(
          '## Schnittstellen\n\nRead [schnittstellen.md](.claude/docs/schnittstellen.md) when you need details of "Schnittstellen".\n\n---\n\n## Next\n\nText.\n',
        ),
        '.claude/docs/schnittstellen.md': `# Schnittstellen\n\n${ROUTES}`,
      },
    },
  ],
  [
    'a tree beside a safety rule, which stays',
    claude(`## Barn\n\n${TREE}${SAFETY}`),
    { after: claude(`## Barn\n\nRead [barn.md](.claude/docs/barn.md) when you need details of "Barn".\n${SAFETY}`) },
  ],
  [
    'a table with a prohibition, which is quoted',
    claude(`## Barn\n\n${ROUTES}| \`GET /all\` | Do not call it twice |\n`),
    { after: { 'CLAUDE.md': expect.stringMatching(/"Barn"\. It says: "`GET \/all` Do not call it twice"\.\n$/) } },
  ],
  [
    'short subsections that describe, around one that gives orders',
    claude(
      `## Barn\n\n### Doors\n\nReturn the key.\n\n${each((fruit) => `### ${fruit}\n\nThe \`${fruit}Scale\` never rounds, and sends each weight to the ledger.\n`).trimEnd()}\n`,
    ),
    {
      after: {
        'CLAUDE.md': expect.stringMatching(/## Barn\n\nRead .+\n\n### Doors\n\nReturn the key\.\n$/),
        '.claude/docs/barn.md': expect.stringMatching(/^# Barn\n\n## apple\n/),
      },
    },
  ],
  [
    'a long description with one order, which is quoted',
    claude(`## Architecture\n\n### Lists\n\n${STORY}Never sort it twice.\n`),
    { after: { 'CLAUDE.md': expect.stringMatching(/It says: "Never sort it twice"\.\n$/) } },
  ],
  ['a log', claude(`## Saison\n\n${LOG}`), { subject: '"Saison" is a log' }],
  ['a log in the index', { 'M/MEMORY.md': `# Memory\n\n## Season\n\n${LOG}` }, { says: 'As a topic' }],
]);
leaves('reference-section', [
  ['advice', claude(`## Components\n\n${ADVICE}`)],
  [
    'conventions without a verb',
    claude(
      `## Errors\n\n${each((fruit) => `- One \`${fruit}Error\` for each ${fruit} crate that is too light or too heavy for the lorry`)}`,
    ),
  ],
  ['a table of conventions', claude(`## Naming conventions\n\n${ROUTES}`)],
  [
    'the daily commands',
    claude(`## Barn\n\n${each((fruit) => `- \`npm run ${fruit}\` counts the ${fruit} crates in the barn`)}`),
  ],
  ['a part that a tool writes', claude(`## Routes (generated)\n\n${ROUTES}`)],
  ['a file that loads on demand', { 'apps/web/CLAUDE.md': `## Routes\n\n${ROUTES}` }],
]);

const GRADING = { '.claude/rules/grading.md': `# Grades\n\nFor fruit-grader.\n\n${ADVICE}` };
const READS_IT = 'Read `.claude/rules/grading.md` first.';
finds('subagent-rule', [
  [
    'a rule for one subagent',
    { ...GRADING, ...subagent('fruit-grader', READS_IT) },
    {
      after: {
        '.claude/rules/grading.md': undefined,
        '.claude/docs/grading.md': GRADING['.claude/rules/grading.md'],
        ...subagent('fruit-grader', 'Read `.claude/docs/grading.md` first.'),
      },
    },
  ],
]);
leaves('subagent-rule', [
  ['one that CLAUDE.md names too', { ...GRADING, ...subagent('fruit-grader', READS_IT), ...claude(READS_IT) }],
  ['one that is named without its path', { ...GRADING, ...subagent('fruit-grader', 'Follow grading.md.') }],
  [
    'conventions that a reviewer checks',
    { '.claude/rules/style.md': ADVICE, ...subagent('code-reviewer', 'Check `.claude/rules/style.md`.') },
  ],
]);

finds('long-index-lines', [
  ['long lines', longIndex(), { says: '14 long lines', after: { 'M/fig.md': expect.stringContaining('pickers in.') } }],
]);
leaves('long-index-lines', [
  ['feedback whose point comes last', longIndex('So always ask the foreman.', 'feedback')],
  ['a safety rule', longIndex('Never delete the ledger.')],
]);

const FACT = 'Wash every crate with cold water before it goes back on the lorry.';
finds('duplicate', [
  [
    'a topic that repeats a skill',
    { ...skill(`- ${FACT}\n`), 'M/crates.md': topic('crates', FACT) },
    { severity: 'hint', says: 'line 6 of .claude/skills/weigh/SKILL.md', after: { 'M/crates.md': undefined } },
  ],
  [
    'a section that a skill has',
    { ...skill(STEPS), ...claude(`## Release\n\n${STEPS}`) },
    { says: 'repeats .claude/skills' },
  ],
  [
    'a section that loads twice',
    { ...claude(`## Naming\n\n${ROUTES}`), '.claude/rules/a.md': `Text.\n\n## Naming\n\n${ROUTES}` },
    { says: 'repeats CLAUDE.md', after: { '.claude/rules/a.md': 'Text.\n' } },
  ],
]);
leaves('duplicate', [
  ['a safety rule that a skill has too', { ...skill(STEPS + SAFETY), ...claude(`## Release\n\n${STEPS}${SAFETY}`) }],
]);

test('only a copy that loads twice for the same readers has a saving', async () => {
  const savings = async (files) =>
    (await project(files).findings('duplicate')).map(({ fixes, cause }) => [
      fixes[0].saves !== undefined,
      cause?.subject,
    ]);
  const facts = [
    FACT,
    'The cider press stands behind the second barn, and its key hangs beside the kitchen door.',
    'Pickers are paid by weight on Saturdays, once the foreman has counted their full baskets.',
    'Young trees along the northern hedge get a ring of straw as soon as frost is forecast.',
  ];
  const text = facts.map((fact) => `- ${fact}\n`).join('');
  const twice = { 'CLAUDE.md': text, '.claude/rules/a.md': text };
  expect(await savings(twice)).toEqual(facts.map(() => [true, '.claude/rules/a.md repeats CLAUDE.md']));
  const teamLacksOne = { '~/.claude/CLAUDE.md': text, 'CLAUDE.md': text };
  expect(await savings(teamLacksOne)).toEqual(facts.map(() => [false, 'CLAUDE.md repeats ~/.claude/CLAUDE.md']));
});

const tokensAtStart = ({ startup, skills }: Snapshot) =>
  totalTokens(startup) + estimateTokens(skills.map(({ name, description }) => `- ${name}: ${description}`).join('\n'));

test('all offers can be taken in turn, with no question, and each saves about what it says', async () => {
  const sections = [
    'See @work.md and @api.md for more.\n',
    `## Mobile\n\n${ADVICE}\nMail ann@example.com about them.\n\n---\n`,
    `## Barn\n\n### Layout\n\n${TREE}\n### Rules\n\nAlways shut the door.\n`,
    `## Shed\n\n### Layout\n\n${TREE.replaceAll('prices', 'tools')}${SAFETY}`,
    `## Release\n\n${STEPS}`,
  ];
  const p = project({ ...claude(sections.join('\n')), ...longIndex(), 'work.md': LOG, 'api.md': ROUTES });
  const offers = (await p.check(COSTS)).findings.filter(({ fixes }) => fixes[0].saves);
  expect(offers.map(({ check }) => check).sort()).toEqual([
    'folder-instructions',
    'imported-reference',
    'imported-reference',
    'long-index-lines',
    'procedure',
    'reference-section',
    'reference-section',
  ]);

  for (const { subject, fixes } of offers) {
    const before = tokensAtStart(await p.snapshot());
    const { plan } = await p.fix(fixes[0]);
    expect(plan.questions, subject).toEqual([]);
    expect((before - tokensAtStart(await p.snapshot())) / (fixes[0].saves ?? 0), subject).toBeCloseTo(1, 1);
  }
  expect((await p.check(COSTS)).findings.filter(({ fixes }) => fixes[0].saves)).toEqual([]);
  expect(p.read('CLAUDE.md')).toMatch(/Always shut the door[^]*Never deploy/);
});

leaves('long-instructions', [['a file that the offered moves make short', claude(`## Saison\n\n${LOG.repeat(15)}`)]]);
