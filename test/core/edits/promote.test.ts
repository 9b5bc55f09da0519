import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { renderHtml } from '../../../src/core/markdown/render';
import { topic, world } from '../../support/world';

const INDEX = '- [Use pnpm](a.md) — hook\n- [Other fact](b.md)\n';
const memory = (body = 'Use pnpm.') => ({
  'M/MEMORY.md': INDEX,
  'M/a.md': topic('a', body),
  'M/b.md': topic('b', 'Run tests.'),
});
const NEW_SECTION = '## Notes from memory\n\n- Use pnpm.\n';
const loaded = (w) =>
  w
    .look()
    .startup.filter(({ layer }) => layer !== 'auto')
    .map(({ path }) => w.look().setup.label(path));
const isIgnored = (w, name) =>
  spawnSync('git', ['check-ignore', '-q', name], { cwd: w.repo, env: { PATH: process.env.PATH, HOME: w.env.HOME } })
    .status === 0;

describe('the text', () => {
  test('is a short body, whose topic then goes to the archive', async () => {
    const w = world({ ...memory(), 'CLAUDE.md': '# Shop\n' });
    await w.promote('M/a.md');
    expect(w.read('CLAUDE.md')).toBe(`# Shop\n\n${NEW_SECTION}`);
    expect([w.read('M/a.md'), w.read('M/MEMORY.md')]).toEqual([undefined, '- [Other fact](b.md)\n']);
  });

  test.for([
    ['the rule without its reason', {}, '- Use pnpm.', true],
    ["the user's own", { text: 'Only pnpm' }, '- Only pnpm', true],
    ['the rule, with the topic archived on request', { archive: true }, '- Use pnpm.', false],
  ])('is %s', async ([, options, line, stays]) => {
    const w = world(memory('Use pnpm.\n\n**Why:** it is fast.'));
    await w.promote('M/a.md', options);
    expect(w.read('CLAUDE.md')).toBe(`## Notes from memory\n\n${line}\n`);
    expect([w.read('M/a.md') !== undefined, w.read('M/MEMORY.md') === INDEX]).toEqual([stays, stays]);
  });

  test('renders as before, under its title', async () => {
    const body = 'Fact.\n\n```sh\n# not a heading [[b]]\n```\n\n| a |\n|---|\n| b |\n\n- one\n  1. two';
    const w = world(memory(body));
    await w.promote('M/a.md');
    expect(renderHtml(w.read('CLAUDE.md'))).toBe(`<h2>Notes from memory</h2>\n<h3>Use pnpm</h3>\n${renderHtml(body)}`);
  });

  test.for([
    [
      'See [[b]], [[gone]], [[b|this]], [that](b.md) and [web](https://a.example/b.md).',
      '- See Other fact, [[gone]], this, that and [web](https://a.example/b.md).',
    ],
    ['# Top\n\nText\n\nSub\n---\n\nMore', '### Top\n\nText\n\n#### Sub\n\nMore'],
    ['Run:\n\n```\nmake', '### Use pnpm\n\nRun:\n\n```\nmake\n```'],
    ['Never read @.env or **@docs/a.md**', '- Never read \\@.env or **\\@docs/a.md**'],
    ['Never `cat @.env` here', 'Never `cat @.env` here'],
    ['- Never `cat @.env` or `@.env`', '- Never `cat` `@.env` or `@.env`'],
    ['Costs 5 @ 3, pin react@19', '- Costs 5 @ 3, pin react@19'],
    ['- `` `a` @.env ``', '- `` `a` \\@.env ``'],
    ['if [[ -f x ]] or df[[1]] or app/[[...slug]]', '- if [[ -f x ]] or df[[1]] or app/[[...slug]]'],
    ['3. One step', '- One step'],
  ])('%j stays text', async ([body, written]) => {
    const w = world({ ...memory(body), '.env': 'KEY=1', 'docs/a.md': 'x' });
    await w.promote('M/a.md');
    expect(w.read('CLAUDE.md')).toBe(`## Notes from memory\n\n${written}\n`);
    expect(loaded(w)).toEqual(['CLAUDE.md']);
  });

  test('of a note moves, and an index section brings its heading', async () => {
    const w = world({
      'M/MEMORY.md':
        '# Memory\n\n* **Ports:** 80\n  * and 443\n\n## Deploys\n\nOn Tuesdays.\n\n### Rollback\n\n- By tag\n',
    });
    await w.promote('M/MEMORY.md:6');
    await w.promote('M/MEMORY.md:3', { section: 'Ports' });
    expect(w.read('M/MEMORY.md')).toBe('# Memory\n');
    expect(w.read('CLAUDE.md')).toBe(
      '## Deploys\n\nOn Tuesdays.\n\n### Rollback\n\n- By tag\n\n## Ports\n\n- **Ports:** 80\n  * and 443\n',
    );
  });

  test('of a section leaves its topics listed, as the detail', async () => {
    const w = world({ ...memory(), 'M/MEMORY.md': '## Tools\n- [Use pnpm](a.md) — hook\n- Node 20\n' });
    await w.promote('M/MEMORY.md:1');
    expect(w.read('CLAUDE.md')).toBe('## Tools\n\n- Use pnpm — hook\n- Node 20\n');
    expect(w.read('M/MEMORY.md')).toBe('## Tools\n- [Use pnpm](a.md)\n');
  });

  test.for(['dev@example.com', '10.1.2.3', '/home/dev', 'C:\\Users\\dev'])(
    'is pointed out for naming %s, in a tracked file only',
    async (personal) => {
      const w = world(memory(`Use ${personal} with 127.0.0.1 and git@github.com`));
      expect((await w.promote('M/a.md')).questions).toEqual([
        `The text names ${personal}, and others may get CLAUDE.md through git.`,
      ]);
      expect(await w.promote('M/a.md', { to: 'local' })).toMatchObject({ kind: 'applied' });
    },
  );
});

describe('the place in the file', () => {
  test.for([
    ['after an unclosed fence', '# A\n\n## B\n\n```\nopen\n', `# A\n\n${NEW_SECTION}\n## B\n\n\`\`\`\nopen\n`],
    [
      'in a regenerated tail',
      'A\n\n## Log (auto-generated)\n- x\n',
      `A\n\n${NEW_SECTION}\n## Log (auto-generated)\n- x\n`,
    ],
    [
      'between markers',
      'A\n<!-- BEGIN tool -->\n## T\n<!-- END tool -->\n',
      `A\n<!-- BEGIN tool -->\n## T\n<!-- END tool -->\n\n${NEW_SECTION}`,
    ],
    ['in other line ends', '\uFEFF# A\r\nB', `\uFEFF# A\r\nB\r\n\r\n${NEW_SECTION.trim().replaceAll('\n', '\r\n')}`],
  ])('is never %s', async ([, before, after]) => {
    const w = world({ ...memory(), 'CLAUDE.md': before });
    expect(await w.promote('M/a.md')).toMatchObject({ kind: 'applied' });
    expect(w.read('CLAUDE.md')).toBe(after);
  });

  test("is the end of the chosen section's own list, and that section again next time", async () => {
    const w = world({ ...memory(), 'CLAUDE.md': '## Build\n\n* make\n\n### Deep\n\nx\n\n## Last\n' });
    await w.promote('M/a.md', { section: 'build' });
    await w.promote('M/b.md');
    expect(w.read('CLAUDE.md')).toBe('## Build\n\n* make\n* Use pnpm.\n* Run tests.\n\n### Deep\n\nx\n\n## Last\n');
  });

  test("may be an imported file's section", async () => {
    const w = world({ ...memory(), 'CLAUDE.md': 'Rules.\n@docs/b.md\n', 'docs/b.md': '## Build\n' });
    await w.promote('M/a.md', { section: 'Build' });
    expect(w.read('docs/b.md')).toBe('## Build\n\n- Use pnpm.\n');
  });

  test('needs agreement when a tool regenerates it', async () => {
    const w = world({ ...memory(), 'CLAUDE.md': '<!-- Generated by a tool. Do not edit. -->\n# A\n' });
    expect((await w.promote('M/a.md')).questions).toEqual([expect.stringContaining('regenerates')]);
  });
});

describe('the file', () => {
  test.for([
    ['project', 'AGENTS.md', { 'AGENTS.md': 'x' }],
    ['project', 'AGENTS.md', { 'AGENTS.md': 'x', 'CLAUDE.md': '' }],
    ['project', 'AGENTS.md', { 'AGENTS.md': 'x', 'CLAUDE.md': '# Claude\n\n@AGENTS.md\n' }],
    ['project', 'AGENTS.md', { 'AGENTS.md': 'x', 'CLAUDE.md': { link: 'AGENTS.md' } }],
    ['project', 'AGENTS.md', { 'pkg/AGENTS.md': 'x' }],
    ['project', 'CLAUDE.md', { 'CLAUDE.md': '@README.md\n', 'README.md': 'x' }],
    ['project', 'CLAUDE.md', { 'CLAUDE.md': '@docs/api.md\n', 'docs/api.md': 'x' }],
    ['project', '.claude/CLAUDE.md', { '.claude/CLAUDE.md': 'x' }],
    ['local', 'CLAUDE.local.md', { 'CLAUDE.md': 'x' }],
    ['local', '.claude/rules/personal.local.md', { 'AGENTS.md': 'x' }],
    ['global', '~/.claude/CLAUDE.md', {}],
  ])('for %s is %s given %j', async ([to, name, files]) => {
    const w = world({ ...memory(), ...files });
    const before = loaded(w);
    expect(await w.promote('M/a.md', { to })).toMatchObject({ kind: 'applied' });
    expect(w.read(name)).toContain('- Use pnpm.');
    expect(loaded(w)).toEqual(expect.arrayContaining(before));
  });

  test("is at the top of the checkout, and spares another package's AGENTS.md", async () => {
    const w = world({ ...memory(), 'web/AGENTS.md': 'x' }, { cwd: 'api' });
    await w.promote('M/a.md');
    expect(w.read('AGENTS.md')).toBe(NEW_SECTION);
  });

  test.for([
    ['CLAUDE.local.md', {}],
    ['.claude/rules/personal.local.md', { 'AGENTS.md': 'x', '.git/info/exclude': 'tmp' }],
    ['.claude/rules/personal.local.md', { 'AGENTS.md': 'x', '.gitignore': '!*.md\n' }],
  ])('%s is ignored by git, until undo', async ([name, files]) => {
    const w = world({ ...memory(), ...files });
    const before = w.files();
    await w.promote('M/a.md', { to: 'local' });
    expect(isIgnored(w, name)).toBe(true);
    await w.undo();
    expect(w.files()).toEqual(before);
  });

  test('may be a new rule with paths, which a later promotion must agree to', async () => {
    const w = world(memory());
    await w.promote('M/a.md', { to: { kind: 'rule', name: 'team/js', paths: ['**/*.{ts,js}'] } });
    expect(w.read('.claude/rules/team/js.md')).toBe('---\npaths:\n  - "**/*.{ts,js}"\n---\n- Use pnpm.\n');
    const to = { kind: 'rule', name: 'team/js' };
    expect((await w.promote('M/b.md', { to })).questions).toEqual([
      '.claude/rules/team/js.md only loads when Claude reads **/*.{ts,js}.',
    ]);
    await expect(w.promote('M/b.md', { to: { ...to, paths: ['a'] } })).rejects.toThrow('Choose another name');
  });

  test.for([
    [
      'is excluded',
      { '.claude/settings.json': '{"claudeMdExcludes":["**/*.md"]}' },
      {},
      /wouldn't load.*claudeMdExcludes/,
    ],
    ['is not UTF-8', { 'CLAUDE.md': { base64: 'Y2Fm6Q==' } }, {}, /CLAUDE\.md: it is not valid UTF-8/],
    ['is a dead link', { 'CLAUDE.md': { link: 'gone.md' } }, {}, /CLAUDE\.md: it links to gone\.md/],
    ['links into .git', { 'CLAUDE.md': { link: '.git/config' }, '.git/config': '[core]' }, {}, /inside \.git/],
    [
      'links to a managed one',
      { 'CLAUDE.md': { link: '../../managed/a.md' }, '/managed/a.md': 'x' },
      {},
      /organisation/,
    ],
    ['has a name that leaves the rules', {}, { to: { kind: 'rule', name: '../../x' } }, /can't be a rule's name/],
    ['would gain only a comment', {}, { text: '<!-- x -->', to: { kind: 'rule', name: 'x' } }, /no text to promote/],
  ])('is refused when it %s', async ([, files, options, message]) => {
    const w = world({ ...memory(), ...files });
    const before = w.files();
    await expect(w.promote('M/a.md', { ...options, yes: true })).rejects.toThrow(message);
    expect(w.files()).toEqual(before);
  });
});

describe('sharing', () => {
  const track = (w, name) =>
    spawnSync('git', ['add', '-f', name], { cwd: w.repo, env: { PATH: process.env.PATH, HOME: w.env.HOME } });

  test('is asked about for a tracked file, whatever ignores it', async () => {
    const w = world({
      ...memory('Ask dev@example.com'),
      '.gitignore': '*.md\n',
      'CLAUDE.md': 'x',
      'CLAUDE.local.md': 'x',
    });
    track(w, 'CLAUDE.md');
    track(w, 'CLAUDE.local.md');
    expect((await w.promote('M/a.md')).questions).toEqual([expect.stringContaining('dev@example.com')]);
    expect((await w.promote('M/b.md', { to: 'local' })).questions).toEqual([
      'Git tracks CLAUDE.local.md, so it is not yours alone.',
    ]);
  });

  test('is prevented for a local file that git did not ignore yet', async () => {
    const w = world({ ...memory(), 'CLAUDE.local.md': 'x' });
    await w.promote('M/a.md', { to: 'local' });
    expect(isIgnored(w, 'CLAUDE.local.md')).toBe(true);
  });

  test('with only one package is remarked on', async () => {
    const w = world({ ...memory(), 'api/CLAUDE.md': 'x' }, { cwd: 'api' });
    expect((await w.promote('M/a.md')).plan.remarks).toEqual(['Only work in api gets it.']);
  });
});

test('a description stays a sentence, and promoting it again asks first', async () => {
  const w = world({ 'M/a.md': topic('a', 'x'.repeat(6001), { description: '# of retries is 3' }) });
  await w.promote('a.md');
  expect(renderHtml(w.read('CLAUDE.md'))).toContain('<li># of retries is 3</li>');
  expect((await w.promote('a.md')).questions).toEqual(['CLAUDE.md already has this text.']);
});

test('a reference link still leads somewhere', async () => {
  const w = world({ 'M/MEMORY.md': '- Read [the docs][u]\n\n[u]: https://a.example\n[v]: https://b.example\n' });
  await w.promote('M/MEMORY.md:1');
  expect(w.read('CLAUDE.md')).toBe('## Notes from memory\n\n- Read [the docs][u]\n\n[u]: https://a.example\n');
});

test('text goes before an unclosed comment, and asks since that then stands under the new heading', async () => {
  const w = world({ 'CLAUDE.md': 'A\n\n<!-- open\n', 'M/a.md': 'Fact' });
  expect((await w.promote('M/a.md')).questions).toEqual([expect.stringContaining('under something else')]);
  await w.promote('M/a.md', { yes: true });
  expect(w.read('CLAUDE.md')).toBe('A\n\n## Notes from memory\n\n- Fact\n\n<!-- open\n');
});
