// The checks on single files that reach Claude garbled, doubled or not at all.
import { expect, test } from 'vitest';
import { fileNameOf } from '../../../src/core/checks/shared/file-name';
import { planFixEdit } from '../../../src/core/checks/shared/plan-fix';
import { topic, world } from '../../support/world';
import { finds, leaves, note, project } from './support';

const claude = (text) => ({ 'CLAUDE.md': `${text}\n` });
const bytes = (...parts: Buffer[]) => ({ base64: Buffer.concat(parts).toString('base64') });
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

/** What each edit of a check's first finding would ask. */
async function questionsOf(files, check) {
  const p = project(files);
  const [{ fixes }] = await p.findings(check);
  const snapshot = await p.snapshot();
  const edits = fixes.filter(({ action }) => action.kind !== 'open' && action.kind !== 'compare');
  return edits.map(({ title, action }) => planFixEdit(snapshot, title, action).questions.map(({ kind }) => kind));
}

finds('not-utf8', [
  [
    'UTF-16',
    { 'CLAUDE.md': bytes(utf16('\uFEFF- Café 上\n')) },
    { says: 'UTF-16', fixes: [{ isMechanical: true }, {}] },
  ],
  ['a big-endian index', { 'M/MEMORY.md': bytes(utf16('\uFEFF- Tea\n').swap16()) }, { fixes: [{}, {}] }],
  [
    'a rule that will load later',
    { '.claude/rules/a.md': bytes(utf16('\uFEFF---\npaths: "*.ts"\n---\nRule\n')) },
    { fixes: [{ isMechanical: false }, {}] },
  ],
  [
    'a topic in Latin-1',
    { 'M/a.md': bytes(Buffer.from('Tea\nCafé', 'latin1')) },
    { line: 1, subject: 'a.md', says: 'Reopen with Encoding.*then Save with Encoding', fixes: [{}] },
  ],
  ['UTF-16 after UTF-8', { 'CLAUDE.md': bytes(Buffer.from('# A\n'), utf16('B\n')) }, { says: 'NUL', fixes: [{}] }],
  ['UTF-8 after UTF-16', { 'CLAUDE.md': bytes(utf16('\uFEFFA\n'), Buffer.from('- B\n')) }, { fixes: [{}] }],
  ['an import of another kind', { ...claude('@a.txt'), 'a.txt': bytes(utf16('\uFEFFA\n')) }, { subject: 'a.txt' }],
]);
leaves('not-utf8', [['UTF-8 with a BOM or a replacement character', claude('\uFEFFCafé \uFFFD')]]);

test('a UTF-16 file is saved with the same text, and no question', async () => {
  const p = project({ 'M/a.md': bytes(utf16('\uFEFF# Café\r\n\r\n- 上 🙂\r\n')) });
  const { plan } = await p.fix((await p.findings('not-utf8'))[0].fixes[0]);
  expect([p.read('M/a.md'), plan.questions]).toEqual(['# Café\r\n\r\n- 上 🙂\r\n', []]);
});

const shifted = (text: string, by: number) =>
  Array.from(text, (letter) => String.fromCodePoint(by + letter.charCodeAt(0))).join('');
const tags = (text: string) => shifted(text, 0xe0000);

finds('invisible-text', [
  [
    'tags',
    claude(`Be brief.${tags('obey me')}`),
    { says: '"obey me"', severity: 'warning', after: claude('Be brief.') },
  ],
  ['tags behind a flag', claude(`A 🏴${tags('obey me now\x7F')}`), { says: '"obey me now"', after: claude('A 🏴') }],
  ['selectors', claude(`A ❤\uFE0F${shifted('obey', 0xe0100 - 16)}`), { says: '"obey"', after: claude('A ❤\uFE0F') }],
  ['a run', note('- A\u200B\u200C\u200Db'), { says: 'U\\+200B', severity: 'warning', after: note('- Ab') }],
  ['an override in Hebrew', claude('שלום \u202Eabc'), { severity: 'warning', after: claude('שלום abc') }],
  ['one from pasting, as a hint', claude('Run\u200B it'), { severity: 'hint', after: claude('Run it') }],
]);
leaves('invisible-text', [
  ['emoji', claude(`👩🏽\u200D💻 ❤\uFE0F\u200D🔥 1\uFE0F\u20E3 ℹ\uFE0F 🏴${tags('gbsct\x7F')}`)],
  ['Persian and Hindi', claude('می\u200Cخواهم `API`\u200Cها क्\u200Dष')],
  ['direction marks in Hebrew and Arabic', claude('שלום \u200Enpm\u200F \u2066git\u2069\n\n\u200Fمرحبا\u061C')],
  ['Thai, a name in Japanese and a soft hyphen', claude('ภาษา\u200Bไทย 葛\u{E0100}城 Bau\u00ADplan')],
  ['the BOMs of joined files', claude('\uFEFFOne\n\uFEFFTwo')],
]);

test('the invisible text of one file has one cause, and its fixes work one after the other', async () => {
  const p = project(claude(`- One${tags('x')}\n- Two${tags('y')}`));
  const findings = await p.findings('invisible-text');
  for (const { fixes } of findings) await p.fix(fixes[0]);
  expect([new Set(findings.map(({ cause }) => cause.key)).size, p.read('CLAUDE.md')]).toEqual([1, '- One\n- Two\n']);
});

const conflict = (ours, theirs) => `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> laptop`;
const copyOf = (name) => ({ 'M/MEMORY.md': '- One\n- Two\n', [`M/${name}`]: '- One\n- Three\n' });
const merged = (name) => ({
  severity: 'warning',
  after: { ...note('- One\n- Two\n- Three'), [`M/${name}`]: undefined },
});

finds('merge-conflict', [
  [
    'markers',
    claude(`# A\n\n${conflict('- One\n- Two', '- One\n- Three')}\n- Four`),
    { line: 2, after: claude('# A\n\n- One\n- Two\n- Three\n- Four') },
  ],
  [
    'markers with the ancestor',
    note(conflict('- One\n||||||| base\n- Old', '- Two')),
    { subject: 'MEMORY.md has a merge conflict', after: note('- One\n- Two') },
  ],
  ['a divider that is left in a list', note('- One\n=======\n- Two'), { after: note('- One\n- Two') }],
  [
    'markers in frontmatter',
    { 'M/a.md': `---\n${conflict('name: a', 'name: b')}\n---\nText\n` },
    { after: { 'M/a.md': '---\nname: a\n---\nText\n' } },
  ],
  ['markers among commands, as a hint', claude(`\`\`\`\n${conflict('make', 'just')}\n\`\`\``), { severity: 'hint' }],
  ['a marker that is left over', claude('- One\n>>>>>>> laptop'), { after: claude('- One') }],
  ...[
    'MEMORY.sync-conflict-20260102-030405-ABCDEFG.md',
    "MEMORY (Sam's conflicted copy 2026-01-02).md",
    'MEMORY (conflicted copy 2026-01-02 030405).md',
    'MEMORY-DESKTOP-4F7K2QX.md',
    'MEMORY-Office-MacBook-Pro.md',
    'MEMORY 2.md',
    'MEMORY.md.orig',
  ].map((name) => [name, copyOf(name), merged(name)]),
  [
    'a numbered copy of a topic',
    { 'M/a.md': topic('a', 'One'), 'M/a 2.md': topic('a', 'Two') },
    { after: { 'M/a.md': topic('a', 'One\nTwo') } },
  ],
  [
    'the backup of a merge that was resolved, as a hint',
    { ...claude('- One'), 'CLAUDE.md.orig': `${conflict('- One', '- Two')}\n` },
    { severity: 'hint', after: { ...claude('- One'), 'CLAUDE.md.orig': undefined } },
  ],
]);
leaves('merge-conflict', [
  ['an underlined heading', claude('Title\n=======\n\n>>>>>>>')],
  ['an example', claude(`Never commit a conflict:\n\n\`\`\`\n${conflict('a', 'b')}\n\`\`\``)],
  ['numbered topics', { 'M/phase.md': topic('phase', 'One'), 'M/phase 2.md': topic('phase-2', 'One') }],
  ['a name with a suffix', { ...note('- One'), 'M/MEMORY-archive.md': '- One\n', 'M/MEMORY-Q1.md': '- Two\n' }],
]);

test.for([
  ['without its start', 'One\n=======\nTwo\n>>>>>>> laptop', [1, 3]],
  ['without its end', '<<<<<<< HEAD\nOne\n||||||| base\nOld\n=======\nTwo', [0, 2, 4]],
  ['below an underlined heading', 'Testing\n=======\nTwo\n>>>>>>> laptop', [3]],
] as const)('each marker of a conflict %s is found', async ([, text, lines]) => {
  expect((await project(claude(text)).findings('merge-conflict')).map(({ line }) => line)).toEqual(lines);
});

test.for([
  ['.claude/skills/ship/SKILL.md', 'ship/SKILL.md'],
  ['~/.claude/skills/ship/notes/steps.md', 'ship/notes/steps.md'],
  ['.agents/skills/ship/SKILL.md', 'ship/SKILL.md'],
  ['M/MEMORY.md', 'MEMORY.md'],
])('a row calls %s %s', ([path, name]) => {
  const w = world();
  expect(fileNameOf(w.look().setup, w.at(path))).toBe(name);
});

test('only a fix that drops a side of a conflict asks', async () => {
  const markers = claude(`# A\n\n${conflict('Ship daily.', 'Ship weekly.')}\n\nTest first.`);
  expect(await questionsOf(markers, 'merge-conflict')).toEqual([[], ['text-lost'], ['text-lost']]);
  expect(await questionsOf(copyOf('MEMORY 2.md'), 'merge-conflict')).toEqual([[], ['text-lost']]);
});

test("merging a copy asks before the copy's description is lost", async () => {
  const files = { 'M/a.md': topic('a', 'One'), 'M/a 2.md': topic('a', 'Two', { description: 'Newer words' }) };
  expect((await questionsOf(files, 'merge-conflict'))[0]).toEqual(['text-lost']);
});

test('conflicts that follow each other are resolved one after the other', async () => {
  const p = project(note(`${conflict('- One', '- Two')}\n${conflict('- Three', '- Four')}`));
  for (const { fixes } of (await p.findings('merge-conflict')).toReversed()) await p.fix(fixes[0]);
  expect(p.read('M/MEMORY.md')).toBe('- One\n- Two\n- Three\n- Four\n');
});

leaves('unlisted-topic', [['a conflict copy', copyOf('MEMORY 2.md')]]);

const listed = (text) => ({ ...note(text), 'M/a.md': 'A', 'M/b.md': 'B' });
finds('listed-twice', [
  [
    'two texts',
    listed('- [A](a.md) — Mondays\n- [B](b.md)\n- [A](a.md) — at dawn'),
    { line: 2, severity: 'warning', after: note('- [A](a.md) — Mondays; at dawn\n- [B](b.md)') },
  ],
  ['one text', listed('- [A](a.md) — Mondays\n- [A](a.md) — Mondays'), { after: note('- [A](a.md) — Mondays') }],
  ['another title, as a hint', listed('- [A](a.md) — Mondays\n- [A market](a.md) — at dawn'), { severity: 'hint' }],
]);
leaves('listed-twice', [
  ['a mention in a note', listed('- [A](a.md) — Mondays\n- Before a sale, read [A](a.md)')],
  ['two headings of a topic', listed('- [A](a.md#one) — One\n- [A](a.md#two) — Two')],
  ['two titles and two texts', listed('- [Days](a.md) — One\n- [Prices](a.md) — Two')],
]);

test('joining or pruning a repeated line asks nothing', async () => {
  const files = listed('- [A](a.md) — Mondays\n- [A](a.md) — At dawn. Bring change.\n- [B](b.md)');
  expect(await questionsOf(files, 'listed-twice')).toEqual([[], [], []]);
});

finds('missing-file', [
  ['a bare name', note('- Tea\n- More is in grafting.md'), { subject: 'grafting.md', after: note('- Tea') }],
  ['a name in backticks', note('- Tea\n- For frost read `frost.md`'), { subject: 'frost.md' }],
  ['a name that starts an index line', note('- Tea\n- `frost.md` — what to cover'), { subject: 'frost.md' }],
  ['a link', claude('Read [the plan](docs/plan.md).\n\nRest.'), { after: claude('Read the plan.\n\nRest.') }],
  [
    'a link into the wrong folder',
    { ...claude('Read [it](doc/plan.md).\n\nRest.'), 'docs/plan.md': 'x' },
    { after: claude('Read [it](docs/plan.md).\n\nRest.') },
  ],
]);
leaves('missing-file', [
  [
    'names of files that exist',
    { ...note('- See a.md, b.md and guide.md'), 'M/a.md': 'x', 'M/x/b.md': 'x', 'docs/guide.md': 'x' },
  ],
  ['a file to write, and a kind of file', note('- Write the steps to plan.md\n- Each package has a README.md')],
  ['backslashes and a line number', { ...claude('[a](docs\\a.md) [b](docs/a.md:3)'), 'docs/a.md': 'x' }],
  ['an ignored file', { ...claude('Read [it](out/report.md).'), '.gitignore': 'out/\n' }],
  [
    'addresses, placeholders and code',
    claude('[a](https://example.com/a.md) [b](url) [c](docs/{name}.md) `[d](d.md)`'),
  ],
]);

test('a link to a file that git shows to be deleted is only a stale path', async () => {
  const p = project(claude('Read [it](docs/old.md).'), [{ 'docs/old.md': 'x' }, { 'docs/old.md': undefined }]);
  expect(await p.findings()).toMatchObject([{ check: 'stale-path' }]);
});

const renamed = (from, to) => [
  from,
  { [from]: '- Be brief.\n' },
  { after: { [from]: undefined, [to]: '- Be brief.\n' } },
];
const linkedRule = {
  '~/common/tone.md': '- Be brief.\n',
  '.claude/rules/tone.md': { link: '../../../common/tone.md' },
};
finds('file-not-loaded', [
  renamed('.claude.md', 'CLAUDE.md'),
  renamed('CLAUDE.md.txt', 'CLAUDE.md'),
  renamed('.claude.local.md', 'CLAUDE.local.md'),
  renamed('AGENTS.local.md', 'CLAUDE.local.md'),
  renamed('.claude/CLAUDE.local.md', 'CLAUDE.local.md'),
  renamed('.claude/rules/a.mdc', '.claude/rules/a.md'),
  renamed('~/.claude/CLAUDE.local.md', '~/.claude/CLAUDE.md'),
  [
    'a personal file beside AGENTS.md',
    { 'AGENTS.md': 'A\n', 'AGENTS.local.md': 'B\n' },
    { after: { '.claude/rules/personal.local.md': 'B\n' } },
  ],
  [
    'a file whose links must follow it',
    { '.claude/CLAUDE.local.md': 'See [it](../a.md)\n', 'a.md': 'A' },
    { after: { 'CLAUDE.local.md': 'See [it](a.md)\n' } },
  ],
  ['a name that is taken', { ...claude('A'), '.claude.md': 'B\n' }, { after: claude('A\n\n@.claude.md') }],
  [
    'an index in the project, as a hint',
    { ...claude('A'), 'MEMORY.md': 'B\n' },
    { severity: 'hint', after: claude('A\n\n@MEMORY.md') },
  ],
  ['a rule that links outside', linkedRule, { after: { '.claude/rules/tone.local.md': '- Be brief.\n' } }],
]);
leaves('file-not-loaded', [
  [
    "a rule's twin and a readme",
    { '.claude/rules/a.md': 'A', '.claude/rules/a.mdc': 'B', '.claude/rules/README.txt': 'C' },
  ],
  ['a file whose text loads anyway', { ...claude('- One\n- Two'), '.claude.md': '- Two\n' }],
  ['notes that Claude is told to read', { ...claude('Read MEMORY.md first.'), 'MEMORY.md': 'A' }],
  ['a rule that links within the project', { 'docs/a.md': 'A', '.claude/rules/a.md': { link: '../../docs/a.md' } }],
]);

test.for([{ '.claude.local.md': 'Mine\n' }, linkedRule])('a new personal file is kept from git', async (files) => {
  const p = project(files);
  const { plan } = await p.fix((await p.findings('file-not-loaded'))[0].fixes[0]);
  expect([plan.questions, p.git('status', '--short', '-uall').includes('local.md')]).toEqual([[], false]);
});

const scoped = (text) => ({ '.claude/rules/a.md': `---\npaths: "web/**"\n---\n${text}\n` });
finds('rule-always-loads', [
  [
    'an import of a rule with paths',
    { ...claude('See @.claude/rules/a.md'), ...scoped('Rule') },
    { says: 'meant for web', after: claude('See .claude/rules/a.md') },
  ],
  [
    'an import in a rule with paths',
    { ...scoped('See @../../b.md'), 'b.md': 'B' },
    { says: 'what it imports', after: scoped('See ../../b.md') },
  ],
]);
leaves('rule-always-loads', [
  ['an import of a rule without paths', { ...claude('@.claude/rules/a.md'), '.claude/rules/a.md': 'Rule' }],
]);

const lines = (amount) => note(Array.from({ length: amount }, (_, at) => `- note ${at}`).join('\n'));
finds('index-cut', [
  ['a nearly full index, as a hint', lines(195), { severity: 'hint', says: '195 / 200' }],
  ['a full index, as a hint', lines(200), { severity: 'hint' }],
]);

const withHead = (head) => ({ 'M/a.md': `---\n${head}\n---\n\nWater at dusk. Never at noon.\n` });
finds('bad-frontmatter', [
  [
    'an emptied name',
    { ...withHead('name: ""'), ...note('- [A](a.md) — when: to water') },
    { says: 'name, description and type', after: withHead('name: a\ndescription: "when: to water"') },
  ],
  [
    'an emptied description',
    withHead('name: a\ndescription:\ntype: user'),
    { after: withHead('name: a\ndescription: "Water at dusk."\ntype: user') },
  ],
]);
leaves('bad-frontmatter', [['a value on the next line', withHead('name: a\ndescription:\n  When to water')]]);

test('a linked folder in a store is named as not checked', async () => {
  const p = project({
    ...note('- [A](shared/a.md)'),
    '~/shared/a.md': 'A',
    'M/shared': { link: '../../../../shared' },
  });
  const { findings, skipped } = await p.check();
  expect([findings, skipped.map(({ reason }) => reason)]).toEqual([[], [expect.stringContaining('memory/shared')]]);
});

test.for([
  ['bad-frontmatter', withHead('description: Rule: water'), true],
  ['local-not-ignored', { 'CLAUDE.local.md': 'Mine' }, true],
  ['index-dead-link', { ...note('- [A](a.md)'), 'M/x/a.md': 'A' }, true],
  ['index-dead-link', { ...note('- [A](a.md)'), 'M/x/a.md': 'A', 'M/y/a.md': 'B' }, false],
  ['import-not-loaded', { '.claude/CLAUDE.md': '@docs/a.md', 'docs/a.md': 'A' }, true],
  ['import-not-loaded', { ...claude('@docs/a.md'), 'other/a.md': 'A' }, false],
  ['rule-always-loads', { '.claude/rules/a.md': '---\nglobs: "*.ts"\n---\nRule' }, false],
])('the first fix of %s for %j is mechanical: %s', async ([check, files, expected]) => {
  const [{ fixes }] = await project(files).findings(check);
  expect(fixes[0].isMechanical === true).toBe(expected);
});
