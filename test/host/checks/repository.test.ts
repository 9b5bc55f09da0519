import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CHECK_NAMES } from '../../../src/core/checks/checks';
import { checkRepository } from '../../../src/host/checks/check-repository';
import { project } from '../../core/checks/support';
import { drawn } from '../../support/credentials';
import { readFiles } from '../../support/files';
import { topic } from '../../support/world';

const CODE = {
  'src/cart.ts': 'export function totalOfCart() {}\nexport const MAX_ITEMS = 9;\n',
  'src/tax.ts': 'export const rate = 0.2;\n',
  'src/old/report.ts': 'export const report = [];\n',
  'package.json': '{\n  "scripts": {\n    "seed": "node seed.js",\n    "test": "vitest"\n  }\n}\n',
};
const CART = '- The cart is in `src/cart.ts`.\n';
const TAX = '- Tax is in `src/tax.ts`.\n';
const RULES = `${CART}${TAX}- Indent with tabs.\n- Keep functions short.\n- Run the tests before a push.\n`;
const token = () => `ghp_${drawn(36)}`;
const inStore = (body) => ({
  '.claude/memory/MEMORY.md': '- [Shop](shop.md) — how the shop works\n',
  '.claude/memory/shop.md': topic('shop', body),
});

function repository(...commits) {
  const p = project({}, commits);
  const check = (scope, folder = p.repo) =>
    checkRepository(p.context.machine, folder, scope, CHECK_NAMES, { ...p.checkOptions, wantsAllHints: false });
  const failures = async (scope, folder = p.repo) =>
    (await check(scope, folder)).findings
      .filter(({ severity }) => severity !== 'hint')
      .map(({ check, path, line }) => `${check} ${path.slice(folder.length + 1)}:${line + 1}`);
  function stage(changes) {
    for (const [name, text] of Object.entries(changes)) {
      if (text === undefined) p.delete(name);
      else p.write({ [name]: text });
    }
    p.git('add', '-A');
  }
  return { ...p, check, failures, stage };
}

const REPO = { kind: 'repo' };
const STAGED = { kind: 'staged' };
const since = (ref) => ({ kind: 'since', ref });

/** The change must give the same failures while it is staged and once it is committed, and none to the next commit. */
async function failuresOfChange(commits, change) {
  const r = repository(...commits);
  r.stage(change);
  const staged = await r.failures(STAGED);
  r.git('commit', '-m', 'The change');
  expect(await r.failures(since('HEAD~1'))).toEqual(staged);
  r.stage({ 'notes.txt': 'Unrelated\n' });
  expect(await r.failures(STAGED)).toEqual([]);
  return staged;
}

describe('a change fails', () => {
  test.for([
    ['that deletes a cited file', { 'CLAUDE.md': CART + TAX }, { 'src/tax.ts': undefined }, 'stale-path CLAUDE.md:2'],
    [
      'that renames a cited file',
      { 'CLAUDE.md': TAX },
      { 'src/tax.ts': undefined, 'src/vat.ts': CODE['src/tax.ts'] },
      'stale-path CLAUDE.md:1',
    ],
    [
      'that removes a cited script',
      { 'CLAUDE.md': '- Fill the database with `npm run seed`.\n' },
      { 'package.json': '{\n  "scripts": {\n    "test": "vitest"\n  }\n}\n' },
      'stale-script CLAUDE.md:1',
    ],
    [
      'that removes a cited function',
      { 'CLAUDE.md': '- Add prices with `totalOfCart()`.\n' },
      { 'src/cart.ts': 'export const MAX_ITEMS = 9;\n' },
      'stale-symbol CLAUDE.md:1',
    ],
    [
      'that empties the folder of a rule',
      { '.claude/rules/old.md': '---\npaths: ["src/old/**"]\n---\n- Keep reports small.\n' },
      { 'src/old': undefined },
      'rule-never-matches .claude/rules/old.md:2',
    ],
    [
      "that deletes the last file of a subfolder's rule",
      { 'src/.claude/rules/old.md': '---\npaths: ["old/*.ts"]\n---\n- Keep it small.\n', 'src/old/a.txt': 'a\n' },
      { 'src/old/report.ts': undefined },
      'rule-never-matches src/.claude/rules/old.md:2',
    ],
    [
      'that deletes a listed topic',
      inStore('Prices are in cents.'),
      { '.claude/memory/shop.md': undefined },
      'index-dead-link .claude/memory/MEMORY.md:1',
    ],
    [
      'that deletes a file that a committed topic cites',
      inStore('Tax is in `src/tax.ts`.'),
      { 'src/tax.ts': undefined },
      'stale-path .claude/memory/shop.md:8',
    ],
    [
      'that deletes a folder that a committed topic cites',
      inStore('Reports are in `src/old/`.'),
      { 'src/old': undefined },
      'stale-path .claude/memory/shop.md:8',
    ],
    [
      'that removes a script that a committed topic cites',
      inStore('Fill the database with `npm run seed`.'),
      { 'package.json': '{}\n' },
      'stale-script .claude/memory/shop.md:8',
    ],
    [
      'that changes a constant that a committed topic gives',
      inStore('`MAX_ITEMS` is 9.'),
      { 'src/cart.ts': CODE['src/cart.ts'].replace('9', '12') },
      'stale-symbol .claude/memory/shop.md:8',
    ],
    [
      'that adds a path that never existed',
      { 'CLAUDE.md': CART },
      { 'CLAUDE.md': `${CART}- Tax is in \`src/taxes.ts\`.\n` },
      'unknown-path CLAUDE.md:2',
    ],
    [
      'that moves a rule which a skill names',
      { '.claude/rules/tax.md': TAX, '.claude/commands/ship.md': 'Follow `.claude/rules/tax.md`.\n' },
      { '.claude/rules/tax.md': undefined, 'docs/tax.md': TAX },
      'stale-path .claude/commands/ship.md:1',
    ],
    [
      'that adds a skill with a misspelt path',
      {},
      { '.claude/skills/ship/SKILL.md': 'Read `src/taxes.ts` first.\n' },
      'unknown-path .claude/skills/ship/SKILL.md:1',
    ],
    [
      'that adds a rule to one of two copies',
      { 'CLAUDE.md': RULES, 'AGENTS.md': RULES },
      { 'CLAUDE.md': `${RULES}- Leave the ledger tables alone.\n` },
      'agents-md-drifted CLAUDE.md:6',
    ],
    [
      'that adds a topic with a path that never existed',
      {},
      inStore('The till is in `src/till.ts`.'),
      'unknown-path .claude/memory/shop.md:8',
    ],
    ['that adds a secret', {}, { 'CLAUDE.md': `- Push with ${token()}.\n` }, 'secret CLAUDE.md:1'],
    [
      'that puts another secret in place of one',
      { 'CLAUDE.md': `- Push with ${token()}.\n` },
      { 'CLAUDE.md': `- Push with ${token()}.\n` },
      'secret CLAUDE.md:1',
    ],
  ])('%s', async ([, before, change, expected]) => {
    expect(await failuresOfChange([{ ...CODE, ...before }], change)).toEqual([expected]);
  });

  test('that deletes a cited file, however the line is worded, unless it tells of the past', async () => {
    const wordings = [
      'Never delete F.',
      'Auth was moved to F.',
      'IDs are generated by F.',
      'The legacy importer is F.',
    ];
    const lines = [...wordings, '[tax]: src/tax.ts', '## History', 'We fixed F.'];
    const text = lines.map((line) => `${line.replace('F', '`src/tax.ts`')}\n\n`).join('');
    const failures = await failuresOfChange([{ ...CODE, 'CLAUDE.md': text }], { 'src/tax.ts': undefined });
    expect(failures.sort()).toEqual([
      ...[1, 3, 5, 7].map((line) => `stale-path CLAUDE.md:${line}`),
      'unknown-path CLAUDE.md:9',
    ]);
  });

  test("that removes a package's file and script, though another package has their names", async () => {
    const inPackage = (name) => Object.entries(CODE).map(([path, text]) => [`packages/${name}/${path}`, text]);
    const files = Object.fromEntries([...inPackage('a'), ...inPackage('b')]);
    const text = `${TAX}- Run \`npm run seed\`.\n- Run \`pnpm --filter b run seed\`.\n`;
    const change = { 'packages/a/src/tax.ts': undefined, 'packages/a/package.json': '{}\n' };
    expect(await failuresOfChange([{ ...files, 'packages/a/CLAUDE.md': text }], change)).toEqual([
      'stale-path packages/a/CLAUDE.md:1',
      'stale-script packages/a/CLAUDE.md:2',
    ]);
  });

  test('that moves what CLAUDE.md links to', async () => {
    const commits = [{ 'AGENTS.md': '- Indent with tabs.\n', 'CLAUDE.md': { link: 'AGENTS.md' } }];
    expect(await failuresOfChange(commits, { 'AGENTS.md': undefined })).toEqual(['file-not-loaded CLAUDE.md:1']);
  });

  test('that deletes the second file of a sentence whose first is gone already', async () => {
    const commits = [{ ...CODE, 'CLAUDE.md': '- See `src/tax.ts` and `src/cart.ts`.\n' }, { 'src/tax.ts': undefined }];
    expect(await failuresOfChange(commits, { 'src/cart.ts': undefined })).toEqual(['stale-path CLAUDE.md:1']);
  });

  test('for its own mention of a file that is gone, and not for the older one', async () => {
    const commits = [{ ...CODE, 'CLAUDE.md': TAX }, { 'src/tax.ts': undefined }];
    const change = { 'CLAUDE.md': `- Rates live in \`src/tax.ts\`.\n${TAX}` };
    expect(await failuresOfChange(commits, change)).toEqual(['stale-path CLAUDE.md:1']);
  });
});

describe('a change passes', () => {
  const never = '- The till is in `src/till.ts`.\n';
  const old = [{ ...CODE, 'CLAUDE.md': CART + TAX + never }, { 'src/tax.ts': undefined }];
  test.for([
    ['that moves old findings down', { 'CLAUDE.md': `# Shop\n\n## Code\n\n${never}${CART}${TAX}` }],
    ['that moves them to another file', { 'CLAUDE.md': CART, '.claude/rules/tax.md': TAX + never }],
    ['that renames their file', { 'CLAUDE.md': undefined, '.claude/CLAUDE.md': CART + TAX + never }],
    ['that makes a link of one', { 'CLAUDE.md': `${CART}${TAX}- The till is in [src/till.ts](src/till.ts).\n` }],
    ['that rewords one', { 'CLAUDE.md': `${CART}- All tax code is in \`src/tax.ts\`.\n${never}` }],
    ['that saves them with a BOM and CRLF', { 'CLAUDE.md': `\uFEFF${(CART + TAX + never).replaceAll('\n', '\r\n')}` }],
    ['that deletes a file and its line', { 'src/cart.ts': undefined, 'CLAUDE.md': TAX + never }],
    ['that adds a file and its line', { 'src/a.ts': 'a\n', '.claude/rules/a.md': '- A is in `src/a.ts`.\n' }],
    ['that names an ignored file', { '.gitignore': '*.log\n', '.claude/rules/a.md': '- Logs are in `src/a.log`.\n' }],
    ['that names files elsewhere', { '.claude/rules/a.md': '- See `C:/keys/app.jks` and `acme/kit/main.go`.\n' }],
    [
      'that silences its finding',
      { 'src/cart.ts': undefined, 'CLAUDE.md': `<!-- memory-lens-ignore stale-path -->\n${CART}${TAX}${never}` },
    ],
    ['that imports personal files', { '.claude/CLAUDE.md': '@~/.claude/me.md\n\n@../CLAUDE.local.md\n' }],
    ['that gives an example', { '.claude/rules/a.md': '- One file for each page, such as `src/home.ts`.\n' }],
  ])('%s', async ([, change]) => {
    expect(await failuresOfChange(old, change)).toEqual([]);
  });

  test('that rewords a story about a file that was gone before', async () => {
    const commits = [{ ...CODE, ...inStore('We fixed `src/tax.ts`.') }, { 'src/tax.ts': undefined }];
    expect(await failuresOfChange(commits, inStore('Tax is in `src/tax.ts`.'))).toEqual([]);
  });

  test('that gives a topic with broken frontmatter another title', async () => {
    const files = { ...inStore(''), '.claude/memory/shop.md': '---\nname: shop\ndescription: a: b: c\n---\nText.\n' };
    const r = repository(files);
    r.stage({
      '.claude/memory/MEMORY.md': '- [Till](shop.md)\n',
      '.claude/memory/shop.md': `${files['.claude/memory/shop.md']}More.\n`,
    });
    expect([await r.failures(REPO), await r.failures(STAGED)]).toEqual([
      ['bad-frontmatter .claude/memory/shop.md:3'],
      [],
    ]);
  });

  test('that notes a plan for a new file', async () => {
    const plans = '- [ ] Split out `src/vat.ts`\n- `src/till.ts` 신규';
    expect(await failuresOfChange([CODE], inStore(plans))).toEqual([]);
  });

  test('that renames a file which has a finding as a whole', async () => {
    const rule = '- Keep reports small.\n';
    const change = { '.claude/rules/a.txt': undefined, '.claude/rules/b.txt': rule };
    const r = repository({ '.claude/rules/a.txt': rule, '.claude/rules/c.mdc': rule + CART });
    r.stage({ ...change, '.claude/rules/c.mdc': undefined, '.claude/rules/d.mdc': rule + CART });
    expect([(await r.failures(REPO)).length > 0, await r.failures(STAGED)]).toEqual([true, []]);
  });
});

test.for(['CLAUDE.md', '.claude/skills/ship/SKILL.md'])('new paths in %s are told from made-up ones', async (file) => {
  const wrong = [
    'Tax is in `scr/tax.ts`.',
    'It starts in `/src/crt.ts`.',
    'Scripts are in `pakage.json`.',
    'Read [the design](DESIGN.md) first.',
    'Run `$CLAUDE_PROJECT_DIR/src/ship.sh`.',
    '```sh\nnode src/old/reprot.ts\n```',
  ];
  const right = [
    'Never add a `src/helpers.ts` grab-bag.',
    'A test for `src/foo.ts` goes beside it.',
    'Components follow `src/ComponentName.tsx`.',
    'In the backend repo, see `src/main.go`.',
    'Copy `src/tax.ts` to `src/tax.local.ts` first.',
    'Import it as `src/tax.js`.',
    'Call `src/tax.rate` for it.',
    'Read `src/local.ts` if it exists.',
    '**Output**: `src/board.html`',
    'Check if these files exist:\n\n- `src/extra.ts`',
    'Skip the search for "show me src/app.ts".',
    'Save the result to `src/result.json`.',
  ];
  const r = repository(CODE);
  r.stage({ [file]: [...right, ...wrong].join('\n\n') });
  const { findings } = await r.check(STAGED);
  expect(findings.toSorted((a, b) => a.line - b.line).map(({ message }) => message)).toEqual([
    'scr/tax.ts is not in git. Did you mean src/tax.ts?',
    '/src/crt.ts is not in git. Did you mean src/cart.ts?',
    'pakage.json is not in git. Did you mean package.json?',
    'DESIGN.md is not in git. Correct the path, or add the file.',
    'src/ship.sh is not in git. Correct the path, or add the file.',
    'src/old/reprot.ts is not in git. Did you mean src/old/report.ts?',
  ]);
});

test('a new name with a space is encoded in a link, and is not written into a command', async () => {
  const text = '- Run `node src/tax.ts`.\n- Read [the cart](src/my%20cart.ts).\n';
  const r = repository({ ...CODE, 'src/my cart.ts': 'cart\n', 'CLAUDE.md': text });
  r.git('mv', 'src/tax.ts', 'src/all tax.ts');
  r.git('mv', 'src/my cart.ts', 'src/the cart.ts');
  const { findings } = await r.check(STAGED);
  const titles = findings.flatMap(({ fixes }) => fixes.map(({ title }) => title));
  expect([findings.length, titles.filter((title) => title.startsWith('Use'))]).toEqual([2, ['Use src/the%20cart.ts']]);
});

test('only what is committed counts: not the disk, the home folder, or a finding that the user keeps', async () => {
  const r = repository({ ...CODE, 'CLAUDE.md': CART + TAX }, { 'src/tax.ts': undefined });
  const clean = await r.check(REPO);
  await r.keep((await r.findings('stale-path'))[0]);
  r.delete('src/cart.ts');
  r.write({
    'CLAUDE.md': '# Shop\n',
    'src/tax.ts': 'Not committed\n',
    '.claude/rules/mine.md': `- Push with ${token()}.\n`,
    '.claude/settings.local.json': '{ "claudeMdExcludes": ["**/CLAUDE.md"] }',
    '~/.claude/CLAUDE.md': `- Push with ${token()}.\n`,
    'M/MEMORY.md': '- [Gone](gone.md)\n',
  });
  expect(await r.check(REPO, r.at('src'))).toEqual(clean);
  expect([await r.failures(REPO), await r.failures(STAGED)]).toEqual([['stale-path CLAUDE.md:2'], []]);
});

test("every clone has the same findings and ids, even where a line names one clone's folder", async () => {
  const r = repository(CODE);
  r.commit({ 'CLAUDE.md': `${TAX}- Reports are in \`${r.repo}/src/old/report.ts\`.\n` });
  r.commit({ 'src/tax.ts': undefined, 'src/old': undefined });
  r.git('clone', '.', r.at('/other'));
  const [here, there] = [await r.check(REPO), await r.check(REPO, r.at('/other'))];
  expect(here.findings).toHaveLength(1);
  expect(there.findings.map(({ id, message }) => [id, message])).toEqual(
    here.findings.map(({ id, message }) => [id, message]),
  );
});

test('links are followed within the commit, and a path in a submodule is left alone', async () => {
  const r = repository({ ...CODE, 'docs/agents.md': TAX, 'CLAUDE.md': { link: 'docs/agents.md' } });
  r.stage({ 'src/tax.ts': undefined, 'docs/agents.md': `${TAX}- Icons are in \`vendor/kit/icons/all.svg\`.\n` });
  r.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},vendor/kit`);
  expect(await r.failures(STAGED)).toEqual([expect.stringMatching(/^stale-path .*\.md:1$/)]);
});

test("a branch is compared with its merge base, and a merge isn't blamed for what either side had", async () => {
  const r = repository({ ...CODE, 'CLAUDE.md': CART + TAX });
  r.git('branch', '-M', 'main');
  r.git('branch', 'feature');
  r.commit({ 'src/tax.ts': undefined });
  r.git('checkout', 'feature');
  r.commit({ 'src/cart.ts': undefined });
  r.commit({ 'notes.txt': 'Later\n' });
  expect(await r.failures(since('main'))).toEqual(['stale-path CLAUDE.md:1']);
  r.git('merge', '--no-commit', 'main');
  expect(await r.failures(STAGED)).toEqual([]);
});

test('the first commit is checked, and nothing is written to the repository', async () => {
  const r = repository();
  r.git('update-ref', '-d', 'HEAD');
  r.stage({ ...CODE, 'CLAUDE.md': `${CART}- The till is in \`src/till.ts\`.\n` });
  const before = readFiles(r.repo);
  expect(await r.failures(STAGED)).toEqual(['unknown-path CLAUDE.md:2']);
  expect(readFiles(r.repo)).toEqual(before);
  await expect(r.check(REPO)).rejects.toThrow('no commits yet');
});

describe('it fails and says why', () => {
  const history = [{ ...CODE, 'CLAUDE.md': CART }, { 'notes.txt': 'Later\n' }];

  test.for([REPO, STAGED, since('HEAD')])('in a shallow clone, for $kind', async (scope) => {
    const r = repository(...history);
    r.git('clone', '--depth=1', `file://${r.repo}`, r.at('/shallow'));
    await expect(r.check(scope, r.at('/shallow'))).rejects.toThrow(/shallow clone.*--unshallow/);
  });

  test.for(['nowhere', '--output=x'])('for a base named %s', async (ref) => {
    await expect(repository(...history).check(since(ref))).rejects.toThrow(`no branch, tag or commit named "${ref}"`);
  });

  test('where git lacks a file', async () => {
    const r = repository(...history);
    const hash = r.git('rev-parse', 'HEAD:CLAUDE.md');
    fs.rmSync(r.at(`.git/objects/${hash.slice(0, 2)}/${hash.slice(2)}`));
    await expect(r.check(REPO)).rejects.toThrow(/^Can't check the repository, since/);
  });

  test('while a merge has conflicts', async () => {
    const r = repository(...history);
    r.git('checkout', '-b', 'other', 'HEAD~1');
    r.commit({ 'notes.txt': 'Different\n' });
    expect(() => r.git('merge', '@{-1}')).toThrow();
    await expect(r.check(STAGED)).rejects.toThrow('merge conflicts');
  });

  test('outside a repository', async () => {
    const r = repository();
    await expect(r.check(REPO, r.at('~/'))).rejects.toThrow('not in a git repository');
  });
});
