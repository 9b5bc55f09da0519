// Seeded machines that mix the loading rules, for finding where Memory Lens and Claude Code disagree.
import fc from 'fast-check';
import { gitFolder } from '../support/files';

export const HOME = '/home/dev';
export const REPO = `${HOME}/code/shop`;
const WORKTREES = [`${REPO}/.claude/worktrees/fix`, `${HOME}/code/shop-fix`];
const MANAGED = '/etc/claude-code';
const NAMES = [
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'CLAUDE.local.md',
  'AGENTS.md',
  '.claude/AGENTS.md',
  'a.md',
  'docs/b.md',
];
const RULES = ['.claude/rules/r.md', '.claude/rules/s.md', '.claude/rules/t/u.md'];

const pick = fc.constantFrom;
export const sometimes = <T>(value: fc.Arbitrary<T>, otherwise: T) =>
  fc.oneof({ arbitrary: value, weight: 1 }, { arbitrary: fc.constant(otherwise), weight: 3 });

const target = pick(
  ...'a.md ./a.md ../a.md ../../a.md docs/b.md ~/a.md AGENTS.md .claude/rules/s.md s.md'.split(' '),
  `${REPO}/a.md`,
);
const MARKUP = [
  ...[
    '@X',
    'See @X.',
    '- @X',
    '- `@X`',
    '- `see @X`',
    '`@X`',
    '**@X**',
    '> @X',
    '# @X',
    '(@X)',
    '\\@X',
    '- \\@X',
    '1. a\n   - @X',
  ],
  ...[
    '```\n@X\n```',
    '    @X',
    '<!-- @X -->',
    '<!-- a --> @X',
    '<b>@X</b>',
    '<div>\n@X\n</div>',
    '|a|\n|-|\n|@X|',
    '[@X](u)',
  ],
  ...[
    '- a\n\n  @X',
    '- [ ] @X',
    '> - `a @X`',
    '![@X](u)',
    '[r]: @X',
    'a\n===',
    '```',
    '<!--',
    '-->',
    '---',
    '~~@X~~',
    'a&amp;@X',
  ],
];
const piece = fc
  .tuple(pick(...MARKUP), target, pick('\n', '\n\n', '\n\n'))
  .map(([text, path, gap]) => text.replace('X', path) + gap);
const PATHS = [
  '"src/**"',
  '**/*.ts',
  '["*.ts", "!x.ts"]',
  '\n  - api/**',
  '"**"',
  'lib/**, /src',
  '[\n  "{api,web}/*"\n]',
  '"*.py"',
];
const frontmatter = fc
  .tuple(pick('', '', 'about: a: b\n'), pick(...PATHS))
  .map(([other, paths]) => `---\n${other}paths: ${paths}\n---\n`);

const content = (scoped: boolean) =>
  fc.record({
    head: scoped ? fc.oneof(frontmatter, fc.constant('')) : sometimes(sometimes(frontmatter, ''), ''),
    pieces: fc.array(piece, { maxLength: 4 }),
    form: fc.oneof(
      { arbitrary: fc.constant('plain'), weight: 3 },
      { arbitrary: pick('crlf', 'bom', 'empty', 'same', 'link'), weight: 2 },
    ),
    link: pick(`${REPO}/linked.md`, `${HOME}/linked.md`, `${REPO}/src/linked.md`),
  });

function fileOf(path: string, { head, pieces, form, link }) {
  const text = `${head}text of ${path}\n\n${pieces.join('')}`;
  return {
    plain: text,
    crlf: text.replaceAll('\n', '\r\n'),
    bom: `\uFEFF${text}`,
    empty: '',
    same: 'same\n',
    link: { link },
  }[form];
}

const mode = pick('claude-md', 'claude-md-and-agents-md', 'claude-md-and-agents-md', 'managed-only');
const settings = fc.record(
  {
    claudeMdExcludes: fc.array(pick('**/a.md', '**/src/CLAUDE.md', '**/rules/t/**', `${REPO}/CLAUDE.md`), {
      maxLength: 1,
    }),
    autoMemoryEnabled: fc.boolean(),
    pluginConfigs: mode.map((instructionFiles) => ({
      'cc-plugin-agents-md@builtin': { options: { instructionFiles } },
    })),
  },
  { requiredKeys: [] },
);

export const worktreeFiles = (folder: string) => ({
  [`${folder}/.git`]: `gitdir: ${REPO}/.git/worktrees/fix\n`,
  [`${REPO}/.git/worktrees/fix/HEAD`]: 'ref: refs/heads/fix\n',
  [`${REPO}/.git/worktrees/fix/commondir`]: '../..\n',
  [`${REPO}/.git/worktrees/fix/gitdir`]: `${folder}/.git\n`,
});

const machine = pick(REPO, REPO, REPO, `${REPO}/pkg`, HOME, ...WORKTREES).chain((cwd) => {
  const folder = pick(cwd, cwd, `${cwd}/src`, `${cwd}/src/api`, REPO, `${HOME}/code`, HOME, MANAGED);
  const file = fc.oneof(
    fc.tuple(folder, pick(...NAMES), content(false)),
    fc.tuple(folder, pick(...NAMES), content(false)),
    fc.tuple(folder, pick(...RULES), content(true)),
  );
  const settingsFile = fc.tuple(pick(HOME, HOME, REPO, cwd), pick('settings.json', 'settings.local.json'), settings);
  return fc.record({
    cwd: fc.constant(cwd),
    files: fc.array(file, { minLength: 6, maxLength: 24, size: 'max' }),
    settingsFiles: fc.array(settingsFile, { maxLength: 2 }),
    approved: fc.boolean(),
    env: sometimes(sometimes(fc.constant({ CLAUDE_CONFIG_DIR: '/srv/config' }), {}), {}),
  });
});

export const randomCases = (seed: number, amount: number) =>
  fc
    .sample(machine, { seed, numRuns: amount, unbiased: true })
    .map(({ cwd, files, settingsFiles, approved, env }, at) => ({
      name: `random-${seed}-${at}`,
      cwd,
      env,
      read: `${cwd}/src/api/x.ts`,
      files: {
        ...gitFolder(REPO),
        ...(WORKTREES.includes(cwd) && worktreeFiles(cwd)),
        ...Object.fromEntries(
          [REPO, HOME, `${REPO}/src`].map((folder) => [`${folder}/linked.md`, `linked in ${folder} @a.md\n`]),
        ),
        ...Object.fromEntries(
          files.map(([folder, name, text]) => [`${folder}/${name}`, fileOf(`${folder}/${name}`, text)]),
        ),
        ...Object.fromEntries(
          settingsFiles.map(([folder, name, values]) => [`${folder}/.claude/${name}`, JSON.stringify(values)]),
        ),
        [`${HOME}/.claude.json`]: JSON.stringify({
          projects: { [REPO]: { hasClaudeMdExternalIncludesApproved: approved } },
        }),
        [`${HOME}/.claude/projects/-home-dev-code-shop/memory/MEMORY.md`]: '- [A](a.md) — hook\n',
        [`${cwd}/src/api/x.ts`]: 'x\n',
      },
    }));
