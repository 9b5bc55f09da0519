import { describe, expect, test } from 'vitest';
import { yamlProblem } from '../../../../src/core/markdown/frontmatter';
import { isConflictOpen } from '../../../../src/core/model/sync-decisions';
import { topic } from '../../../support/world';
import { mergeOnce, mergesAfterKill } from './merging';

/** Merges, and expects that a sync which is killed afterwards comes to the same files. */
function merge(base, local, remote, options = {}) {
  const merged = mergeOnce(base, local, remote, options);
  const { files } = merged;
  expect(mergesAfterKill(base, local, remote, files, options)).toEqual({
    notPushed: files,
    pushed: files,
    notWritten: files,
  });
  expect(merged.conflicts.filter((one) => !isConflictOpen(one, String(files[one.path])))).toEqual([]);
  return merged;
}

/** Each case is its name, the base, the local and the remote text, the result, and its conflicts. */
function mergesAs(name, cases) {
  test.for(cases)('%s', ([, base, local, remote, text, ...conflicts]) => {
    const merged = merge(base === undefined ? {} : { [name]: base }, { [name]: local }, { [name]: remote });
    expect(merged.files).toEqual({ [name]: text });
    expect(merged.conflicts).toEqual(conflicts.map((versions) => ({ path: name, versions })));
  });
}

describe('the body of a topic', () => {
  // prettier-ignore
  mergesAs('a.md', [
    ['takes one side byte for byte', 'A.\n', '\uFEFFA.  \r\n\n\nB.', 'A.\n', '\uFEFFA.  \r\n\n\nB.'],
    ['merges neighbouring lines', '- one\n- two\n', '- one more\n- two\n', '- one\n- two more\n', '- one more\n- two more\n'],
    ['merges sentences of one line', 'Use npm. Port 80.\n', 'Use pnpm. Port 80.\n', 'Use npm. Port 81.\n', 'Use pnpm. Port 81.\n'],
    ['merges sentences without spaces', '甲です。乙です。\n', '丙です。乙です。\n', '甲です。丁です。\n', '丙です。丁です。\n'],
    ['merges lines of a wrapped sentence', 'Run the\ntests and\nthe linter.\n', 'Run all\ntests and\nthe linter.\n', 'Run the\ntests and\na linter.\n', 'Run all\ntests and\na linter.\n'],
    ['merges sentences added to one line', 'Old.\n', 'Old. Here.\n', 'Old. There.\n', 'Old. There. Here.\n'],
    ['keeps what both append together', 'Old.', 'Old.\n\nHere.\n\nMine.\n', 'Old.\n\nThere.\n\nYours.\n', 'Old.\n\nThere.\n\nYours.\n\nHere.\n\nMine.\n'],
    ['keeps appended blocks of code apart', 'Old.\n', 'Old.\n\n```\na\n```\n', 'Old.\n\n```\nb\n```\n', 'Old.\n\n```\nb\n```\n\n```\na\n```\n'],
    ['merges lines of code', '```\na\nb\n```\n', '```\nx\nb\n```\n', '```\na\ny\n```\n', '```\nx\ny\n```\n'],
    ['writes once what both add', '- a\n', '- a\n- both\n- here\n', '- a\n- both\n', '- a\n- both\n- here\n'],
    ['ignores line ends and a BOM', '- a\n- b\n', '- a\n- b\n- c\n', '\uFEFF- z\r\n- a\r\n- b\r\n', '\uFEFF- z\r\n- a\r\n- b\r\n- c\r\n'],
    ['keeps an edited line that was deleted', '- a\n- port 80\n- c\n', '- a\n', '- a\n- port 81\n- c\n', '- a\n- port 81\n'],
    ['keeps an edited sentence that was deleted', 'Use npm. Port 80.\n', 'Use pnpm. Port 80.\n', 'Port 80. New.\n', 'Use pnpm. Port 80. New.\n'],
    ['keeps both versions of an item', '- port 80\n- b\n', '- port 81\n- b\n', '- port 82\n- b\n', '- port 82\n- port 81\n- b\n', ['- port 82', '- port 81']],
    ['keeps both versions of a paragraph', 'Port 80.\r\n', 'Port 81.\r\n', 'Port 82.\r\n', 'Port 82.\r\n\r\nPort 81.\r\n', ['Port 82.', 'Port 81.']],
    ['keeps a new item out of a new section', '## A\n- a\n', '## A\n- a\n- b\n', '## A\n- a\n\n## Never\n- c\n', '## A\n- a\n- b\n\n## Never\n- c\n'],
    ['keeps the heading of a new item', '## A\n- a\n\n## B\n- b\n', '## A\n- a\n', '## A\n- a\n\n## B\n- b\n- c\n', '## A\n- a\n\n## B\n\n- c\n'],
    ['tells equal lines apart by their heading', '## A\n- none\n- a\n## B\n- none\n', '## A\n- a\n## B\n- none\n', '## A\n- none\n- a\n## B\n- none\n- b\n', '## A\n- a\n## B\n- none\n- b\n'],
  ]);
});

describe('frontmatter', () => {
  const file = (description, modified, more = '') =>
    `---\ndescription: ${description}\nmetadata:\n  modified: ${modified}\n${more}---\n\nText.\n`;
  // prettier-ignore
  mergesAs('a.md', [
    ['merges field by field', file('Old', 1), file('New', 2), file('Old', 3, '  type: user\n'), file('New', 3, '  type: user\n')],
    ['sees through quotes', file('Old', 1), file('New', 2), file('"Old"', 3), file('New', 3)],
    ['joins two descriptions', file('Old', 1), file('a: b', 2), file('Far', 3), file('"Far; a: b"', 3), ['Far', 'a: b']],
    ['merges a list', file('A', 1, 'paths:\n  - a\n'), file('A', 1, 'paths:\n  - a\n  - b\n'), file('A', 1, 'paths:\n  - a\n  - c\n'), file('A', 1, 'paths:\n  - a\n  - c\n  - b\n')],
    ['keeps a second value as a comment', file('A', 1, 'due: 1\n'), file('A', 1, 'due: 2\n'), file('A', 1, 'due: 3\n'), file('A', 1, 'due: 3\n# due: 2\n'), ['due: 3', '# due: 2']],
    ['keeps a second type as a comment', file('A', 1, '  type: user\n'), file('A', 1, '  type: project\n'), file('A', 1, '  type: feedback\n'), file('A', 1, '  type: feedback\n#   type: project\n'), ['  type: feedback', '#   type: project']],
    ['takes new quotes for no change', file('A', 1, 'due: a\n'), file('A', 1, 'due: b\n'), file('A', 1, 'due: "a"\n'), file('A', 1, 'due: b\n')],
  ]);

  test('stays valid where the sides indent differently', () => {
    const [base, local] = ['', '    type: user\n'].map((more) => `---\nmetadata:\n    a: 1\n${more}---\nText.\n`);
    const text = merge({ 'a.md': base }, { 'a.md': local }, { 'a.md': '---\nmetadata:\n  a: 2\n---\nText.\n' }).files;
    expect(text['a.md']).toBe('---\nmetadata:\n  a: 2\n  type: user\n---\nText.\n');
    expect(yamlProblem(text['a.md'])).toBeUndefined();
  });
});

describe('the index', () => {
  const [A, B, C] = ['A', 'B', 'C'].map((name) => `[${name}](${name.toLowerCase()}.md)`);
  const HEAD = '| Topic | State | About |\n|---|---|---|\n';
  // prettier-ignore
  mergesAs('MEMORY.md', [
    ['edits a line where it has moved', `- ${A} — a\n- ${B} — b\n`, `- ${B} — b\n- ${A} — a\n`, `- ${A} — new\n- ${B} — b\n`, `- ${B} — b\n- ${A} — new\n`],
    ['follows the moves of both sides', `## X\n- ${A}\n- ${B}\n## Y\n- ${C}\n- note\n`, `## X\n- ${B}\n## Y\n- ${C}\n- ${A}\n- note\n`, `## X\n- ${A}\n- ${B}\n- note\n## Y\n- ${C}\n`, `## X\n- ${B}\n- note\n## Y\n- ${C}\n- ${A}\n`],
    ['joins two index texts', `- ${A} — old\n`, `- ${A} — here\n`, `- ${A} — there\n`, `- ${A} — there; here\n`, ['there', 'here']],
    ['merges a new title with a new text', `- ${A} — old\n`, '- [New](a.md) — old\n', `- ${A} — new\n`, '- [New](a.md) — new\n'],
    ['keeps the words of a second title', `- ${A} — a\n`, '- [Here](a.md) — a\n', '- [There](a.md) — a\n', '- [There](a.md) — a; Here\n'],
    ['adds to a line that was shortened', `- ${A} — One. Two.\n`, `- ${A} — One. Two. Three.\n`, `- ${A} — One.\n`, `- ${A} — One. Three.\n`],
    ['lists once what both list', `- ${A}\n`, `- ${B} — b\n- ${A}\n`, `- ${A}\n- ${B} — b and more\n`, `- ${A}\n- ${B} — b and more\n`],
    ['merges the links of one line', `- ${A} · ${B}\n`, `- ${A} · ${B} · ${C}\n`, `- ${B}\n`, `- ${B} · ${C}\n`],
    ['lists once a topic that left its line', `- ${A} — a · ${B} — b\n`, `- ${A} — a\n- ${B} — b\n`, `- ${A} — a · ${B} — new\n`, `- ${A} — a · ${B} — new\n`],
    ['merges a row cell by cell', `${HEAD}| ${A} | open | a |\n`, `${HEAD}| ${A} | done | here |\n`, `${HEAD}| ${A} | open | there |\n`, `${HEAD}| ${A} | done | there; here |\n`, ['there', 'here']],
    ['edits a row that became an item', `${HEAD}| ${A} | old |\n`, `- ${A} — old\n`, `${HEAD}| ${A} | new |\n`, `- ${A} — new\n`],
    ['keeps a nested note under its line', `- ${A}\n`, `- ${A}\n  - note\n`, `- ${A}\n- ${B}\n`, `- ${A}\n  - note\n- ${B}\n`],
    ['merges as Adopt without a base', undefined, `# Mine\n\n- ${A} — mine\n- ${C}\n- note\n`, `# Memory\n\n- ${A} — there\n- note\n- ${B}\n`, `# Memory\n\n- ${A} — there; mine\n- note\n- ${B}\n- ${C}\n`],
    ['keeps a title without a base', undefined, '- [Here](a.md) — a\n- [b](b.md)\n', `- ${A} — a\n- ${B}\n- ${C}\n`, `- ${A} — a; Here\n- ${B}\n- ${C}\n`],
    ['keeps a text that ends inside a word without a base', undefined, `- ${A} — port 8\n`, `- ${A} — port 80\n`, `- ${A} — port 80; port 8\n`],
    ['keeps a title in a row without a base', undefined, '- [Here](a.md) — a\n', `${HEAD}| ${A} | open | a |\n`, `${HEAD}| ${A} | open | a; Here |\n`],
    ['keeps the cells of a row without a base', undefined, `${HEAD}| urgent | ${A} | b |\n| ${B} | done | b |\n`, `- ${A} — a\n- ${B} — x\n- ${C}\n`, `- ${A} — a; b; urgent\n- ${B} — x; done · b\n- ${C}\n`],
    ['keeps both titles of a new line', `- ${B}\n`, `- ${B}\n- [Here](a.md) — a\n`, `- ${B}\n- ${A} — a\n`, `- ${B}\n- ${A} — a; Here\n`],
    ['keeps a comment without a base', undefined, `- ${A}\n\n<!-- mine -->\n`, `- ${B}\n`, `- ${B}\n- ${A}\n\n<!-- mine -->\n`],
  ]);
});

describe('a deleted topic', () => {
  const base = { 'MEMORY.md': '- [A](a.md) — a\n- [B](b.md) — b\n', 'a.md': 'Old.\n', 'b.md': 'Bee.\n' };
  const pruned = { 'MEMORY.md': '- [B](b.md) — b\n', 'b.md': 'Bee.\n' };

  test.for([
    ['its text is edited', { 'a.md': 'New.\n' }, false],
    ['its index line is edited', { 'MEMORY.md': '- [A](a.md) — new\n- [B](b.md) — b\n' }, false],
    ['the user keeps it', {}, true],
  ])('stays with its line if %s', ([, edit, keepsDeleted]) => {
    const edited = { ...base, ...edit };
    expect(merge(base, edited, pruned, { keepsDeleted }).files).toEqual(edited);
    expect(merge(base, pruned, edited, { keepsDeleted }).files).toEqual(edited);
  });

  test('goes with its line if it was only moved and given other line ends', () => {
    const local = { ...base, 'MEMORY.md': '- [B](b.md) — b\n- [A](a.md) — a\n', 'a.md': 'Old.\r\n' };
    expect(merge(base, local, pruned).files).toEqual(pruned);
  });
});

describe('names', () => {
  const store = (name, body = 'Use pnpm. Never npm.', indexText = 'a') => ({
    'MEMORY.md': `- [A](${name}.md) — ${indexText}\n`,
    [`${name}.md`]: topic(name, body, { description: 'Tools' }),
  });

  test('an edit, an index text and a new link follow a rename', () => {
    const edited = (name) => ({ ...store(name, 'Use pnpm. Never yarn.', 'new'), 'b.md': `See [[${name}]].\n` });
    expect(merge(store('a'), edited('a'), store('z'))).toEqual({
      files: edited('z'),
      renamedHere: { 'a.md': 'z.md' },
      renamedThere: {},
      conflicts: [],
    });
    expect(merge(store('a'), store('z'), edited('a')).files).toEqual(edited('z'));
  });

  test("of two renames the remote's wins", () => {
    expect(merge(store('a'), store('x'), store('y'))).toMatchObject({
      files: store('y'),
      renamedHere: { 'x.md': 'y.md' },
    });
  });

  test('a change of case is a rename, whatever the text', () => {
    expect(merge({ 'a.md': 'Old.\n' }, { 'a.md': 'Old.\n\nMore.\n' }, { 'A.md': 'New.\n' }).files).toEqual({
      'A.md': 'New.\n\nMore.\n',
    });
  });

  test('a new topic that shares only a common sentence with a deleted one is no rename', () => {
    const base = { 'a.md': 'One. Always do as it says.\n', 'b.md': 'Two. Always do as it says.\n' };
    const remote = { 'b.md': base['b.md'], 'c.md': 'Three. Always do as it says.\n' };
    expect(merge(base, base, remote).renamedHere).toEqual({});
  });

  test('two new versions of one text are merged', () => {
    expect(merge({}, store('a', 'Use pnpm.\n\nHere.'), store('a', 'Use pnpm.\n\nThere.')).files).toEqual(
      store('a', 'Use pnpm.\n\nThere.\n\nHere.'),
    );
  });

  test('another topic of the same name gets a number', () => {
    expect(merge({}, store('a', 'Deploy on Fridays.', 'mine'), store('a')).files).toEqual({
      ...store('a'),
      ...store('a-2', 'Deploy on Fridays.'),
      'MEMORY.md': '- [A](a.md) — a\n- [A](a-2.md) — mine\n',
    });
  });

  // prettier-ignore
  test.for([
    ['case', { 'A.md': 'Here.' }, { 'a.md': 'There.' }, { 'A-2.md': 'Here.', 'a.md': 'There.' }],
    ['Unicode form', { 'e\u0301.md': 'Same.' }, { '\u00E9.md': 'Same.' }, { '\u00E9.md': 'Same.' }],
    ['case on one side', {}, { 'A.md': 'One.', 'a.md': 'Two.' }, { 'A.md': 'One.', 'a-2.md': 'Two.' }],
    ['the case of a folder', { 'X/a.md': 'One.' }, { 'x/b.md': 'Two.' }, { 'x/a.md': 'One.', 'x/b.md': 'Two.' }],
    ['being a folder', { 'a.md/b.md': 'One.' }, { 'a.md': 'Two.' }, { 'a.md/b.md': 'One.', 'a-2.md': 'Two.' }],
    ['case from the index', { 'MEMORY.md': 'One.' }, { 'memory.md': 'Two.' }, { 'MEMORY.md': 'One.', 'memory-2.md': 'Two.' }],
  ])('no two differ only in %s', ([, local, remote, files]) => {
    expect(merge({}, local, remote).files).toEqual(files);
  });

  test('instruction files of one name are one file', () => {
    const { files } = merge({}, { 'CLAUDE.md': '- here\n' }, { 'CLAUDE.md': '- there\n' }, { kind: 'instructions' });
    expect(files).toEqual({ 'CLAUDE.md': '- there\n- here\n' });
  });
});

describe('odd files', () => {
  const latin1 = (text) => Buffer.from(text, 'latin1');

  test("a topic that isn't UTF-8 is kept twice", () => {
    const index = { 'MEMORY.md': '- [A](a.md)\n' };
    const [base, local, remote] = ['é0', 'é1', 'é2'].map((text) => ({ ...index, 'a.md': latin1(text) }));
    expect(merge(base, local, remote).files).toEqual({
      'MEMORY.md': '- [A](a.md)\n- [A](a-2.md)\n',
      'a.md': latin1('é2'),
      'a-2.md': latin1('é1'),
    });
  });

  test("an index that isn't UTF-8 keeps its bytes", () => {
    const [base, local, remote] = ['', '- là\n', '- où\n'].map((more) => ({ 'MEMORY.md': latin1(`- é\n${more}`) }));
    expect(merge(base, local, remote).files).toEqual({ 'MEMORY.md': latin1('- é\n- où\n- là\n') });
  });

  const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('');

  test.for([
    ['too many lines', numbered(20_000, (at) => `- line ${at}\n`)],
    ['one topic many times', '- [A](a.md) — a\n'.repeat(500)],
    ['many links on a line', `- ${numbered(2000, (at) => `[A](a${at}.md) · `)}\n`],
    ['many sentences', numbered(5000, (at) => `Word ${at}. `)],
    ['deep nesting', `${'> - '.repeat(2000)}x\n`],
    ['open brackets', `${'[('.repeat(5000)}\n`],
    ['an open comment', '<!-- note\n'],
    ['an open fence', '```\ncode\n'],
  ])('a remote with %s loses no local text', ([, text]) => {
    const both = (content) => ({ 'MEMORY.md': content, 'a.md': content });
    const { files } = merge(both('Old.\n'), both('Old.\n\nMine.\n'), both(`Old.\n\n${text}`));
    expect(Object.values(files).filter((one) => one.includes('Mine.'))).toHaveLength(2);
    expect(files['MEMORY.md']).toContain(text.trimEnd());
  });
});

test.for([
  ['both versions', '- port 80 only\r\n- port 80\r\n', true],
  ['only the shorter', '- port 80\n', false],
  ['only the one that contains the other', '- port 80 only\n', false],
])('a conflict in a file with %s', ([, text, isOpen]) => {
  expect(isConflictOpen({ path: 'a.md', versions: ['- port 80', '- port 80 only'] }, text)).toBe(isOpen);
});
