import { describe, expect, test } from 'vitest';
import { topic } from '../../support/world';
import { finds, leaves, note, project } from './support';

const code = (name) => `export const ${name} = () => '${name.repeat(20)}';\n`;

describe('paths', () => {
  const history = [
    {
      'src/cart/total.ts': code('total'),
      'src/cart/old name.ts': code('spaced'),
      'src/pay/charge.ts': code('charge'),
      'src/app/[id]/page.tsx': code('page'),
      'src/設定.ts': code('settings'),
      'lib/a/one.js': code('one'),
      'lib/a/two.js': code('two'),
      'gen/client.ts': code('client'),
      'config.local.js': code('config'),
      'a/util.ts': code('first'),
      'b/util.ts': code('second'),
      'README.md': 'x',
      'views/legal/terms/a.html': 'x',
      'ui/hud.ts': code('hud'),
      'data/seed.db': 'seed',
      'fixtures/cars.dat': 'cars',
      'src/rules.rs': code('rules'),
    },
    { 'src/pay/charge.ts': undefined, 'src/pay/bill.ts': code('charge') },
    {
      ...Object.fromEntries(
        [
          'src/cart',
          'src/app',
          'src/設定.ts',
          'lib/a',
          'gen',
          'config.local.js',
          'a',
          'README.md',
          'src/pay/bill.ts',
        ].map((name) => [name, undefined]),
      ),
      'src/pay/invoice.ts': code('charge'),
      'lib/b/one.js': code('one'),
      'lib/b/two.js': code('two'),
      '.gitignore': 'gen/\ndata/*.db\n',
      views: undefined,
      ui: undefined,
      data: undefined,
      fixtures: undefined,
      'web/ui/hud.ts': code('hud'),
      'web/load.ts': "read('cars.dat')",
      'src/rules.rs': undefined,
      'src/rules/mod.rs': 'mod other;',
    },
  ];
  const deleted = /was deleted in [\da-f]{7} \("Change things", 20\d\d-\d\d-\d\d\)/;

  finds(
    'stale-path',
    [
      [
        'a deleted file',
        note('- Keep.\n- Totals are in `src/cart/total.ts`.'),
        { says: deleted, line: 1, severity: 'warning', isCertain: true, after: { 'M/MEMORY.md': '- Keep.\n' } },
      ],
      ['a tail with a line number', note('- See `cart/total.ts:178`'), { subject: 'cart/total.ts' }],
      ['a bare name with a member', note('- See `total.ts::sum`'), { subject: 'total.ts' }],
      ['a path without backticks', note('- Totals (see **src/cart/total.ts**).'), { subject: 'src/cart/total.ts' }],
      ['a path in Japanese text', note('- 合計はsrc/cart/total.tsで計算する。'), { subject: 'src/cart/total.ts' }],
      ['a name in another script', note('- See `src/設定.ts`'), { subject: 'src/設定.ts' }],
      ['a name with a space', note('- See `src/cart/old name.ts`'), { subject: 'src/cart/old name.ts' }],
      ['brackets in a path', note('- See `src/app/[id]/page.tsx`'), { says: deleted }],
      ['backslashes', note('- See `src\\cart\\total.ts`'), { says: deleted }],
      ['the folder of a pattern', note('- Lint `src/cart/**/*.ts`'), { subject: 'src/cart/' }],
      ...[
        '% skips deleted items of the old shop',
        '% is used to sum carts',
        'Run % before every commit',
        'API v2 is in %',
        'Follow the conventions in %',
        'Run % to generate the output',
        'Use % instead of your own sums',
        'Expired carts are removed by %',
        'Run % to clear stale caches',
        'Never rename the exports of %',
        'Legacy clients go through %',
        '% → sums the cart',
        'ユーザー削除の処理は % にある。',
        '删除用户的逻辑在 %。',
        '로그인 요구 사항은 % 참고.',
      ].map((text) => [
        `words that only look like hindsight: ${text}`,
        note(`- ${text.replace('%', '`src/cart/total.ts`')}`),
        { severity: 'warning' },
      ]),
      [
        'a module that became a folder',
        note('- See `rules.rs:40`'),
        { says: 'src/rules/ is there now', after: note('- See `src/rules/`') },
      ],
      [
        'a path that moved deeper',
        note('- See `ui/hud.ts`'),
        { severity: 'warning', after: note('- See `web/ui/hud.ts`') },
      ],
      ['a folder without backticks', note('- Sums are in src/cart, mostly'), { subject: 'src/cart' }],
      [
        'a description',
        { 'M/a.md': topic('a', 'x', { description: 'All about src/pay/charge.ts' }) },
        { line: 2, after: { 'M/a.md': topic('a', 'x', { description: 'All about src/pay/invoice.ts' }) } },
      ],
      ['a data file that the code still names, as a hint', note('- We parse `cars.dat`'), { severity: 'hint' }],
      [
        'a file in a folder that is ignored but tracked',
        { ...note('- See `lib/a/one.js`'), '.gitignore': 'lib\n' },
        { says: 'lib/b/one.js' },
      ],
      [
        'a rule that shares its sentence, without being certain',
        note('- Never push to main; see `total.ts`'),
        { isCertain: false },
      ],
      [
        'an item of a quote',
        note('> - Log nothing.\n> - See `total.ts`.'),
        { after: { 'M/MEMORY.md': '> - Log nothing.\n' } },
      ],
      [
        'a line that its loop needs',
        note('```\nfor a in b; do\n  node total.ts\ndone\n```'),
        { fixes: [{ action: { kind: 'open' } }] },
      ],
      [
        'a sentence whose label stays for the next',
        note('- **Sums:** in `total.ts`. Round last.'),
        { after: { 'M/MEMORY.md': '- **Sums:** Round last.\n' } },
      ],
      ['a line of a change log, as a hint', note('- `total.ts` — emptied, then filled again'), { severity: 'hint' }],
      [
        'an example that was renamed, as a hint',
        note('- Name files by their job, e.g. `charge.ts`'),
        { severity: 'hint' },
      ],
      [
        'a file renamed twice',
        note('- See `pay/charge.ts:12`.'),
        {
          says: 'renamed to src/pay/invoice.ts',
          isCertain: false,
          after: { 'M/MEMORY.md': '- See `src/pay/invoice.ts:12`.\n' },
        },
      ],
      [
        'a renamed folder',
        { 'CLAUDE.md': 'Helpers are in `lib/a/`.\n' },
        { after: { 'CLAUDE.md': 'Helpers are in `lib/b/`.\n' } },
      ],
      [
        'one sentence of a useful topic',
        { 'M/a.md': topic('a', 'Prices are cents. They are summed in\n`src/cart/total.ts`. Never use floats.') },
        { isCertain: true, after: { 'M/a.md': topic('a', 'Prices are cents. Never use floats.') } },
      ],
      [
        'a topic that says nothing else, without being certain',
        { 'M/a.md': topic('a', 'See `src/cart/total.ts`.') },
        { isCertain: false },
      ],
      [
        'a line that also names a live file, without being certain',
        note('- `src/cart/total.ts` calls `src/pay/invoice.ts`'),
        { isCertain: false },
      ],
      [
        'one of several names in a list',
        note('- Key files: `src/cart/total.ts`, `src/pay/invoice.ts`.'),
        { after: { 'M/MEMORY.md': '- Key files: `src/pay/invoice.ts`.\n' } },
      ],
      [
        'the last of several names in a list',
        note('- Read `src/pay/invoice.ts` and `src/cart/total.ts`'),
        { after: { 'M/MEMORY.md': '- Read `src/pay/invoice.ts`\n' } },
      ],
      [
        'an index line, without being certain',
        { ...note('- [A](a.md) — about src/cart/total.ts'), 'M/a.md': topic('a', 'x') },
        { isCertain: false },
      ],
      [
        'a row of a table',
        { 'CLAUDE.md': '| File | Job |\n|---|---|\n| `total.ts` | Sums |\n| `invoice.ts` | Bills |\n' },
        { after: { 'CLAUDE.md': '| File | Job |\n|---|---|\n| `invoice.ts` | Bills |\n' } },
      ],
      [
        'a line of a fence',
        { 'CLAUDE.md': '```sh\nls\nnode src/cart/total.ts\n```\n' },
        { after: { 'CLAUDE.md': '```sh\nls\n```\n' } },
      ],
      ['a story, as a hint', note('- The bug was in `src/cart/total.ts`'), { severity: 'hint', isCertain: false }],
    ],
    history,
  );

  leaves(
    'stale-path',
    [
      ['a path that never existed', note('- See `src/never.ts`')],
      ['a file that is there', note('- See `src/pay/invoice.ts`')],
      ['a name that another file still has', note('- See `util.ts`')],
      ['a file that git dropped but that is on disk', { ...note('- See `config.local.js`'), 'config.local.js': 'x' }],
      ['a folder of ignored files', note('- Databases are in `data/`')],
      ['a generated file', note('- See `gen/client.ts`')],
      ['a name that every project has', note('- Write a `README.md`')],
      [
        'routes, addresses, types and branches',
        note('- `/src/cart` https://example.com/src/cart/total.ts `text/html` `try/catch` `feat/cart`'),
      ],
      ['a path outside the repository', note('- See `~/other/src/cart/total.ts`')],
      ['struck text', note('- ~~See `src/cart/total.ts`~~')],
      ['text under a heading that says so', note('## Deleted\n\n- `src/cart/total.ts`')],
      ['text that says "no longer"', note('- We no longer use `src/cart/total.ts`')],
      ['text that says "replaced by"', note('- `src/cart/total.ts`, replaced by the API')],
      ['text that says so next', note('- Totals are in `src/cart/total.ts`. It was removed in May.')],
      ['text that calls it old', note('- Unlike the old `src/cart/total.ts`, round last')],
      ['a record of work', { 'M/cart_review_approved.md': 'Fine.\n\n- `src/cart/total.ts` rounds last\n' }],
      ['text that says so in Japanese', note('- `src/cart/total.ts` は削除された')],
      ...[
        'We got rid of %',
        "Don't recreate %",
        '% is now `src/sum.ts`',
        "There's no % here",
        'Use the API (not %)',
        '% 已删',
        'Мы удалили %',
      ].map((text) => [`text that says so: ${text}`, note(`- ${text.replace('%', '`src/cart/total.ts`')}`)]),
      ['words with a slash between them', note('- Check the legal/terms wording')],
      ['text that gives the new name too', note('- `charge.ts` → `invoice.ts`')],
      ['a comment, which never loads', { 'CLAUDE.md': 'Text\n\n<!-- src/cart/total.ts -->\n' }],
      ['global instructions, which are for other projects too', { '~/.claude/CLAUDE.md': 'See `src/cart/total.ts`\n' }],
    ],
    history,
  );

  test('a new name with a space is written as a link and an import need it', async () => {
    const p = project({ 'CLAUDE.md': 'See [it](docs/a.md#top) or @docs/a.md\n' }, [
      { 'docs/a.md': 'Text' },
      { 'docs/a.md': undefined, 'docs/b c.md': 'Text' },
    ]);
    await p.fix((await p.findings('stale-path'))[0].fixes[0]);
    expect([p.read('CLAUDE.md'), await p.findings()]).toEqual(['See [it](docs/b%20c.md#top) or @docs/b\\ c.md\n', []]);
  });

  test('a path that another worktree has is not stale in the memory that both share', async () => {
    const p = project(note('- See `src/cart/total.ts`'), history);
    p.git('worktree', 'add', '--detach', p.at('~/other'), 'HEAD~1');
    expect(await p.findings('stale-path')).toEqual([]);
  });

  test("a log's entries give one reason for doubt for each path", async () => {
    const entries = [1, 2, 3].map((day) => `## 2026-03-0${day}\n\n- Read \`total.ts\`\n`);
    expect(await project({ 'M/log.md': entries.join('\n') }, history).check(['stale-path'])).toMatchObject({
      findings: [],
      doubtful: [{ reasons: [{ line: 2 }] }],
    });
  });

  test('an import of a renamed file is one finding, whose fix makes it load', async () => {
    const p = project({ 'CLAUDE.md': 'See @docs/a.md\n' }, [
      { 'docs/a.md': 'Text' },
      { 'docs/a.md': undefined, 'docs/b.md': 'Text' },
    ]);
    const findings = await p.findings();
    expect(findings).toMatchObject([{ check: 'stale-path' }]);
    expect((await p.fix(findings[0].fixes[0])).plan.questions).toEqual([]);
    expect(p.look().startup.at(-1).path).toBe(p.at('docs/b.md'));
  });
});

describe('scripts', () => {
  const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more }, null, 2);
  const history = [
    {
      'package.json': manifest({ e2e: 'run', seed: 'run', test: 'run', moved: 'run' }, { dependencies: { tsx: '^4' } }),
      Makefile: 'deploy: build\n\techo\nbuild:\n\techo\nsure:\n\techo\n',
      justfile: 'release version:\n  echo\nlint:\n  echo\n',
    },
    {
      'package.json': manifest({ test: 'other' }),
      'web/package.json': manifest({ moved: 'run' }),
      Makefile: 'build:\n\techo\n',
      justfile: 'lint:\n  echo\n',
    },
  ];
  const gone = (command) => [
    command,
    note(`- Keep\n- Run \`${command}\` first`),
    { says: 'was removed from', isCertain: true, after: { 'M/MEMORY.md': '- Keep\n' } },
  ];
  finds(
    'stale-script',
    [
      ...[
        'npm run e2e',
        'pnpm e2e',
        'yarn seed --force',
        'bun run seed',
        'pnpm --filter web run e2e',
        'CI=1 make deploy',
        'just release 1.2',
      ].map(gone),
      ['a command without backticks', note('- Run npm run e2e before a push.'), { subject: 'npm run e2e' }],
      ['a script that never existed, as a hint', note('- Run `npm run typo`'), { severity: 'hint', isCertain: false }],
    ],
    history,
  );
  leaves(
    'stale-script',
    [
      ['a script whose text changed', note('- `npm test` and `make build` and `just lint`')],
      ['a script that moved to another package', note('- `pnpm moved`')],
      ["a tool's own commands", note('- `pnpm install`, `yarn add seed`, `npm ci`, `bun test`')],
      ['a program run by name', note('- `pnpm tsx a.ts` and `pnpm vitest`')],
      ['English', note('- Always make sure, and just release it. Prefer pnpm over npm.')],
      ['placeholders and patterns', note('- `npm run <name>`, `npm run test:*`, `make $TARGET`')],
      ['text that says so', note('- `npm run e2e` was removed')],
    ],
    history,
  );
});

describe('symbols', () => {
  const history = [
    {
      'a.ts':
        "import { useMemo } from 'react';\nexport function sumCart() {}\nexport class OrderQueue {}\n  const isComplete = 1;\nconst movedAway = useMemo(process.env.REDIS_URL);\n",
      'a.py': 'MAX_RETRIES = 3\ndef load_rates():\n    pass\n',
      'a.css': '.hero-title {\n  color: #1A1A2E;\n  --brand-dark: #000;\n}\n',
    },
    {
      'a.ts': '\n',
      'a.py': '\n',
      'a.css': '\n',
      'b.ts': 'const movedAway = 1;\nconst sumCartItems = 2;\n',
      'CHANGELOG.md': 'sumCart is gone\n',
    },
  ];
  finds(
    'stale-symbol',
    [
      'sumCart(items)',
      'OrderQueue.push',
      'MAX_RETRIES',
      'REDIS_URL',
      'rates.load_rates()',
      '.hero-title',
      '--brand-dark',
      '#1a1a2e',
    ].map((name) => [
      name,
      { 'CLAUDE.md': `- Keep\n- Use \`${name}\` here\n` },
      {
        says: /was removed from a\.\w+ in .* nowhere in the code now/,
        severity: 'warning',
        after: { 'CLAUDE.md': '- Keep\n' },
      },
    ]),
    history,
  );
  finds(
    'stale-symbol',
    [['one in a memory, as a hint', note('- Use `sumCart`'), { severity: 'hint', isCertain: false }]],
    history,
  );
  leaves(
    'stale-symbol',
    [
      ['a name that moved', note('- Use `movedAway`')],
      ["another project's name that is no longer used", note('- Prefer `useMemo`')],
      ['a local variable', note('- The tool prints `isComplete`')],
      ['a value that was never there', note('- The hero is `#abcdef`')],
      ['a name outside backticks', note('- Use sumCart')],
      ['a name that is back but not committed', { ...note('- Use `sumCart`'), 'new.ts': 'sumCart' }],
      [
        'text that says so',
        note(
          '- `sumCart` was renamed\n- `sumCart()` and `load_rates()` removed from the API\n- `OrderQueue` → `Jobs`\n- Use `a`, not `load_rates` or `MAX_RETRIES`',
        ),
      ],
    ],
    history,
  );
});
