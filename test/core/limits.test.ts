import { expect, test } from 'vitest';
import { visibleToGit } from '../../src/core/edits/git-ignore';
import { loadContext } from '../../src/core/loading/context';
import { isInRuleScope, parseRuleScope } from '../../src/core/loading/rule-scope';
import { readFrontmatter, yamlProblem } from '../../src/core/markdown/frontmatter';
import { importTargets } from '../../src/core/markdown/imports';
import { loadedText } from '../../src/core/markdown/loaded-text';
import { readStore } from '../../src/core/model/stores/store';
import { gitFolder } from '../support/files';
import { memoryMachine } from '../support/memory-machine';

const storeOf = (names) =>
  readStore(memoryMachine(Object.fromEntries(names.map((name) => [`/store/${name}`, 'Fact']))), '/store');
const topics = (length) => Array.from({ length }, (_, at) => `${at}.md`);

test('a store is read whole up to 20,000 files, and says when it has more', () => {
  const [full, over] = [storeOf(topics(20_000)), storeOf(topics(20_001))];
  expect([full.topics.size, full.problems]).toEqual([20_000, []]);
  expect([over.topics.size, over.problems]).toEqual([
    20_000,
    [{ path: '/store', message: expect.stringContaining('more than 20,000 Markdown files') }],
  ]);
});

test('a store is read 16 folders deep, and names the folder where it stops', () => {
  const store = storeOf([16, 17].map((depth) => `${'d/'.repeat(depth)}a.md`));
  expect([...store.topics.keys()]).toEqual([`/store/${'d/'.repeat(16)}a.md`]);
  expect(store.problems).toEqual([
    { path: `/store${'/d'.repeat(17)}`, message: "It can't be read: it lies more than 16 folders deep." },
  ]);
});

test('a CRLF file whose frontmatter is never closed is all body', () => {
  const text = `---\r\n${'A line\r\n'.repeat(100)}`;
  expect(readFrontmatter(text)).toMatchObject({ body: text, bodyLine: 0 });
});

test('overlong frontmatter is read line by line', () => {
  const text = `---\nname: a\nmore: ${'['.repeat(50_000)}\n---\n`;
  const [{ fields }, problem] = [readFrontmatter(text), yamlProblem(text)];
  expect([fields.get('name'), problem]).toEqual(['a', 'it is longer than 50,000 characters']);
});

test.for([
  ['open links', '[a]('.repeat(250_000)],
  ['escapes', '\\'.repeat(1_000_000)],
  ['nested quotes', '>'.repeat(100_000)],
  ['nested lists', '- '.repeat(100_000)],
  ['the lines of one item', `- a\n${'b\n'.repeat(20_000)}`],
  ['lines that leave out their quote mark', '> - a\nb\n'.repeat(5000)],
])('imports are found before, among and after %s', ([, text]) => {
  expect(importTargets(`@a.md\n\n${text}x @b.md\n\n@c.md`)).toEqual(['a.md', 'b.md', 'c.md']);
});

test('a long list keeps the comments inside its items', () => {
  const list = '- An item\n  <!-- inside -->\n'.repeat(2000);
  expect(loadedText(`${list}\n<!-- outside -->\n`).text).toBe(`${list}\n`);
});

test.for([
  ['braces that multiply', '{a,b}'.repeat(30)],
  ['many patterns that multiply', `${'{a,b}'.repeat(9)},`.repeat(1000)],
  ['a long pattern', 'a'.repeat(40_000)],
  ['many globstars', `${'**/a/'.repeat(20)}b`],
])("a rule's other patterns work beside %s", ([, pattern]) => {
  const scope = parseRuleScope(`paths: ${JSON.stringify(['src/*.{ts,js}', pattern, 'docs/**'])}`);
  const files = ['src/a.js', 'docs/a.md', `${'a/'.repeat(40)}c`];
  expect(files.map((file) => isInRuleScope(scope, file))).toEqual([true, true, false]);
});

test('an overlong exclusion matches nothing, and the others work', () => {
  const machine = memoryMachine({
    '/shop/CLAUDE.md': 'x',
    '/shop/CLAUDE.local.md': 'x',
    '/shop/.claude/settings.json': JSON.stringify({ claudeMdExcludes: [`**/${'a'.repeat(60_000)}`, '**/*.local.md'] }),
  });
  const { startup } = loadContext(machine, { folder: '/shop', folders: [] });
  expect(startup.map(({ path }) => path)).toEqual(['/shop/CLAUDE.md']);
});

test.for([
  ['5 globstars', true, `${'**/a/'.repeat(4)}**/CLAUDE.md`],
  ['6 globstars', false, `${'**/a/'.repeat(5)}**/CLAUDE.md`],
  ['8 wildcards and groups', true, '**/{a,b}/*/@(a)/C*L*A*U*.md'],
  ['9 wildcards and groups', false, '**/{a,b}/*/@(a)/C*L*A*U*D*.md'],
  ['globstars that would never end', false, `${'**/a/'.repeat(20)}b`],
  ['a repeated group that would never end', false, '(*/*|*)+b'],
] as const)('an exclusion with %s matches: %s', ([, matches, pattern]) => {
  const folder = '/a'.repeat(40);
  const machine = memoryMachine({
    [`${folder}/CLAUDE.md`]: 'x',
    [`${folder}/.claude/settings.json`]: JSON.stringify({ claudeMdExcludes: [pattern] }),
  });
  expect(loadContext(machine, { folder, folders: [] }).startup).toHaveLength(matches ? 0 : 1);
});

test('an overlong line of .gitignore matches nothing, and the others work', () => {
  const machine = memoryMachine({ ...gitFolder('/shop'), '/shop/.gitignore': `${'a'.repeat(60_000)}\r\nb.md\r\n` });
  expect(['/shop/a.md', '/shop/b.md'].map((path) => visibleToGit(machine, path))).toEqual([true, false]);
});
