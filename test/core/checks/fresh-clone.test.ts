// A fresh clone has no ignored or personal files, and that is no fault of the team's instructions.
import { expect, test } from 'vitest';
import { finds, leaves, project } from './support';

const rule = (pattern: string) => ({ '.claude/rules/a.md': `---\npaths: ["${pattern}"]\n---\n- Be brief.\n` });

leaves('rule-never-matches', [
  ['an ignored folder', { ...rule('specs/**'), '.gitignore': 'specs/\n' }],
  ['files in an ignored folder', { ...rule('{out,specs}/**/*.{md,txt}'), '.gitignore': '/specs\r\n' }],
  ['ignored files', { ...rule('src/**/*.gen.ts'), '.gitignore': '*.gen.ts\n', 'src/a.ts': '' }],
  ['an ignored file with a star', { ...rule('.env*'), '.gitignore': '.env\n' }],
  [
    'a folder whose content is ignored',
    { ...rule('data/**/*.csv'), '.gitignore': 'data/*\n!.keep\n', 'data/.keep': '' },
  ],
  ['a folder that is ignored further down', { ...rule('**/generated/**'), 'api/.gitignore': 'generated/\n' }],
  ['a personal file', rule('CLAUDE.local.md')],
]);

finds('rule-never-matches', [
  ['a folder that is not ignored', { ...rule('specs/**'), '.gitignore': 'out/\n' }, { severity: 'warning' }],
  [
    'a type that only a dependency could have',
    { ...rule('**/*.py'), '.gitignore': 'node_modules/\n' },
    { severity: 'warning' },
  ],
]);

const STORE = '.claude/agent-memory/packer/MEMORY.md';
const PACKER = { '.claude/agents/packer.md': '---\nname: packer\nmemory: project\n---\nPack.\n' };

test.for([true, false])('absent files that are ignored or personal give no warning, with git %s', async (mayRunGit) => {
  const p = project({
    ...PACKER,
    '.gitignore': 'out/\nprivate-*.md\n',
    'CLAUDE.md':
      '@~/.claude/me.md\n@CLAUDE.local.md\n@out/api.md\n@./out\n\nSee [it](out/api.md) and [mine](a.local.md).\n',
    [STORE]:
      '- [A](private-a.md) — a\n- [B](out/b.md) — b\n- [C](~/c.md) — c\n- [D](d.local.md) — d\n- [E](e.md) — e\n',
  });
  const { findings } = await p.check(['import-not-loaded', 'missing-file', 'index-dead-link'], { mayRunGit });
  expect(findings.filter(({ severity }) => severity !== 'hint').map(({ subject }) => subject)).toEqual(['E']);
  expect(findings.filter(({ check }) => check === 'missing-file')).toEqual([]);
});

finds('index-dead-link', [
  [
    'a dead link in a store that is ignored as a whole',
    { ...PACKER, '.gitignore': '.claude/agent-memory/\n', [STORE]: '- [A](a.md) — a\n- Note.\n' },
    { severity: 'warning' },
  ],
]);
