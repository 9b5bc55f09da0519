import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { planMoveEntries } from '../../../src/core/edits/move/move';
import { planMoveInstructions, planMoveToSkill } from '../../../src/core/edits/move/move-instruction';
import { planPromoteAll } from '../../../src/core/edits/promote/promote-all';
import { planCreateInstructionFile } from '../../../src/core/edits/settings/create';
import { planChangeTopicType, planEditIndexText } from '../../../src/core/edits/topics/change-topic';
import { planMergeTopics } from '../../../src/core/edits/topics/merge-topics';
import { planNewMemory, suggestTitleAndDescription } from '../../../src/core/edits/topics/new-memory';
import { planRenameTopic } from '../../../src/core/edits/topics/rename';
import { topicsKeptAfterPromotion } from '../../../src/host/writing/journal';
import { topic, world } from '../../support/world';

const BOT = '.claude/agent-memory/bot';
const dirOf = (w) => w.look().stores[0].dir;
const aged = (w, name) => fs.utimesSync(w.at(name), 1_000_000, 1_000_000);
const timeOf = (w, name) => fs.statSync(w.at(name)).mtimeMs / 1000;

describe('a new memory', () => {
  const add = (w, more = {}) =>
    w.apply((now) =>
      planNewMemory(now, {
        storeDir: dirOf(w),
        title: 'Use pnpm',
        description: 'Never: npm',
        type: 'feedback',
        ...more,
      }),
    );

  test('is written as Claude Code writes one, and starts the store', async () => {
    const w = world();
    await add(w, { body: 'Always.\r\n\r\n**Why:** locks.' });
    expect(w.read('M/use-pnpm.md')).toMatch(
      /^---\nname: use-pnpm\ndescription: "Never: npm"\nmetadata:\n {2}node_type: memory\n {2}type: feedback\n {2}modified: 20\d\d-.*Z\n---\n\nAlways\.\n\n\*\*Why:\*\* locks\.\n$/,
    );
    expect(w.read('M/MEMORY.md')).toBe('- [Use pnpm](use-pnpm.md) — Never: npm\n');
  });

  test('lists every topic when it creates the index, and takes no name that a link means', async () => {
    const w = world({ 'M/feedback_use_pnpm.md': topic('old', 'x') });
    await add(w);
    expect(w.read('M/MEMORY.md')).toBe(
      '- [Use pnpm](use-pnpm-2.md) — Never: npm\n- [old](feedback_use_pnpm.md) — About old\n',
    );
  });

  test.for([
    ['⚠️ Deploys', 'deploys.md'],
    ['Build 🏗️ steps', 'build-steps.md'],
    ['\u0301', 'note.md'],
    ['हिन्दी', 'हिन्दी.md'],
  ])('with the title %s is %s', async ([title, name]) => {
    const w = world();
    await add(w, { title });
    expect(fs.readdirSync(w.at('M/')).sort()).toEqual(['MEMORY.md', name]);
  });

  test('joins the lines of its type', async () => {
    const w = world({ 'M/MEMORY.md': '## Ways\n- [A](a.md)\n\n## Rates\nText', 'M/a.md': topic('a', 'x') });
    await add(w);
    expect(w.read('M/MEMORY.md')).toBe(
      '## Ways\n- [A](a.md)\n- [Use pnpm](use-pnpm.md) — Never: npm\n\n## Rates\nText',
    );
  });

  test('asks before it lands past the cut, and refuses a secret', async () => {
    const w = world({ 'M/MEMORY.md': '- x\n'.repeat(200) });
    expect((await add(w)).questions).toEqual([expect.stringContaining('would lie past the cut')]);
    await expect(add(w, { body: 'password: hT7qLm29xKd4' })).rejects.toThrow('Redact that first');
  });

  test.for([
    [
      '- Run `pnpm test` first, since it is quick. More.',
      'Run pnpm test first',
      'Run `pnpm test` first, since it is quick. More.',
    ],
    ['## Deploys\n\nOn Tuesdays.', 'Deploys', 'On Tuesdays.'],
  ])('is titled from the selection %j', ([text, title, description]) => {
    expect(suggestTitleAndDescription(text)).toEqual({ title, description });
  });
});

describe('rename', () => {
  const rename = (w, name, ref = 'M/old.md') => w.edit(ref, (now, [one]) => planRenameTopic(now, one, name));
  const store = {
    'M/MEMORY.md': '- **[Old](./old.md)** — hook\n- See [the plan](old.md#step "Title") and `old.md`\n',
    'M/old.md': topic('old-name', 'I am [[old]].'),
    'M/sub/b.md': '[[old-name|alias]] [[OLD#part]] [old.md](../old.md) `[[old]]` [x][r]\n\n[r]: ../old.md\n',
  };

  test('changes the file, the name, the title and every link, and keeps ages and modes', async () => {
    const w = world(store);
    fs.chmodSync(w.at('M/old.md'), 0o640);
    for (const name of ['M/old.md', 'M/sub/b.md']) aged(w, name);
    const { plan } = await rename(w, 'New [one]');
    expect(plan.summary).toBe('Renamed "Old" to "New [one]", and updated 7 links.');
    expect(w.read('M/MEMORY.md')).toBe(
      '- **[New \\[one\\]](./new-one.md)** — hook\n- See [the plan](new-one.md#step "Title") and `new-one.md`\n',
    );
    expect(w.read('M/new-one.md')).toBe(topic('new-one', 'I am [[new-one]].', { description: 'About old-name' }));
    expect(w.read('M/sub/b.md')).toBe(
      '[[new-one|alias]] [[new-one#part]] [new-one.md](../new-one.md) `[[old]]` [x][r]\n\n[r]: ../new-one.md\n',
    );
    expect([timeOf(w, 'M/new-one.md'), timeOf(w, 'M/sub/b.md')]).toEqual([1_000_000, 1_000_000]);
    expect(fs.statSync(w.at('M/new-one.md')).mode & 0o777).toBe(0o640);
  });

  test('by file name keeps the title, and follows an import', async () => {
    const w = world({
      [`${BOT}/MEMORY.md`]: '- [Money](m.md)\n',
      [`${BOT}/m.md`]: 'Cents',
      'CLAUDE.md': `See @${BOT}/m.md.\n`,
    });
    expect((await rename(w, 'cents.md', `${BOT}/m.md`)).kind).toBe('applied');
    expect([w.read(`${BOT}/MEMORY.md`), w.read('CLAUDE.md')]).toEqual([
      '- [Money](cents.md)\n',
      `See @${BOT}/cents.md.\n`,
    ]);
  });

  test.for([
    ['b.md', '[[b]] already means'],
    ['Memory', 'reserved'],
    ['CLAUDE.md', 'reserved'],
    ['../out.md', 'A file name takes'],
    ['!!!', 'a letter or a digit'],
  ])('refuses %s', async ([name, message]) => {
    await expect(rename(world(store), name)).rejects.toThrow(message);
  });

  test('asks when a link cannot follow', async () => {
    const w = world({ ...store, 'M/latin.md': { base64: Buffer.from('Café [[old]]', 'latin1').toString('base64') } });
    expect((await rename(w, 'new.md')).questions).toEqual([
      expect.stringMatching(/latin.md points to old.* since it is not valid UTF-8/),
    ]);
  });

  test('is not undone over a later edit of the new file', async () => {
    const w = world(store);
    await rename(w, 'new.md');
    fs.appendFileSync(w.at('M/new.md'), 'Later\n');
    await expect(w.undo()).rejects.toThrow('changed since');
  });
});

test.for([
  ['---\nmetadata:\n    type: user # mine\n---\nx', '---\nmetadata:\n    type: project # mine\n---\nx'],
  ['---\ndescription: a: b\ntype: "user"\n---\n', '---\ndescription: a: b\ntype: project\n---\n'],
  ['---\nmetadata: {a: 1, type: user}\n---\n', '---\nmetadata: {a: 1, type: project}\n---\n'],
  ['---\nmetadata:\n  a: 1\n---', '---\nmetadata:\n  type: project\n  a: 1\n---'],
  ['---\r\nname: n\r\n---', '---\r\nname: n\r\nmetadata:\r\n  type: project\r\n---'],
  ['\uFEFFtype: text', '\uFEFF---\nmetadata:\n  type: project\n---\n\ntype: text'],
])('the type of %j is changed in place', async ([before, after]) => {
  const w = world({ 'M/a.md': before });
  await w.edit('M/a.md', (now, refs) => planChangeTopicType(now, refs, 'project'));
  expect(w.read('M/a.md')).toBe(after);
});

test.for([
  ['- **[A](a.md)** -- old\n  wrapped\n- x\n', 'new', '- **[A](a.md)** -- new\n- x\n'],
  ['- [A](a.md) · [B](b.md) — b\n', 'a <!-- b', '- [A](a.md) — a <\\!-- b · [B](b.md) — b\n'],
  ['- [A](a.md) — old\n', '', '- [A](a.md)\n'],
  ['- x', 'new', '- x\n- [a](a.md) — new'],
])('the index text in %j becomes %j', async ([before, text, after]) => {
  const w = world({ 'M/MEMORY.md': before, 'M/a.md': 'x', 'M/b.md': 'x' });
  await w.edit('M/a.md', (now, [ref]) => planEditIndexText(now, ref, text));
  expect(w.read('M/MEMORY.md')).toBe(after);
});

test('a merge adds the others as sections, takes their hooks and links, and archives their files', async () => {
  const w = world({
    'M/MEMORY.md': '- [B](b.md) — bee\n- [A](a.md) — ay\n- See [it](b.md)\n',
    'M/a.md': topic('a', 'One, as [[b]] says.\n\n```\nopen'),
    'M/b.md': topic('b', 'Two.\n\n# More\nAs [[a]] and [[c]] say.'),
    'M/c.md': '[[b]]',
  });
  await w.edit(['M/a.md', 'M/b.md'], planMergeTopics);
  expect(w.read('M/a.md')).toBe(
    topic('a', 'One, as b says.\n\n```\nopen\n```\n\n## B\n\nAbout b\n\nTwo.\n\n### More\nAs a and [[c]] say.'),
  );
  expect(w.read('M/MEMORY.md')).toBe('- [A](a.md) — ay; bee\n- See [it](a.md)\n');
  expect([w.read('M/c.md'), w.read('M/b.md'), Object.keys(w.archive()).length]).toEqual(['[[a]]', undefined, 2]);
});

describe('move', () => {
  const index = '# T\n\n## One\n- [A](a.md) — a\n  - under a\n- [B](b.md) · [C](c.md) — c\n\n## Two\nText\n\n- last\n';
  const files = { 'M/MEMORY.md': index, 'M/a.md': '[[b]]', 'M/b.md': '[[a]] [[c]]', 'M/c.md': 'c', 'M/d.md': 'd' };

  test.for([
    [
      'M/MEMORY.md:11',
      'top',
      '',
      '# T\n\n- last\n\n## One\n- [A](a.md) — a\n  - under a\n- [B](b.md) · [C](c.md) — c\n\n## Two\nText\n',
    ],
    [
      'M/a.md',
      'onto',
      'M/b.md',
      '# T\n\n## One\n- [B](b.md) · [C](c.md) — c\n- [A](a.md) — a\n  - under a\n\n## Two\nText\n\n- last\n',
    ],
    [
      'M/c.md',
      'onto',
      'M/a.md',
      '# T\n\n## One\n- [C](c.md) — c\n- [A](a.md) — a\n  - under a\n- [B](b.md)\n\n## Two\nText\n\n- last\n',
    ],
    [
      'M/a.md',
      'onto',
      'M/MEMORY.md:8',
      '# T\n\n## One\n- [B](b.md) · [C](c.md) — c\n\n## Two\nText\n\n- last\n- [A](a.md) — a\n  - under a\n',
    ],
    [
      'M/MEMORY.md:8',
      'before',
      'M/b.md',
      '# T\n\n## Two\nText\n\n- last\n\n## One\n- [A](a.md) — a\n  - under a\n- [B](b.md) · [C](c.md) — c\n',
    ],
    ['M/d.md', 'before', 'M/MEMORY.md:9', index.replace('Text', '- [d](d.md)\n\nText')],
  ])('%s goes %s %s', async ([ref, kind, target, after]) => {
    const w = world(files);
    await w.edit([ref, target || ref], (now, [one, other]) =>
      planMoveEntries(now, [one], dirOf(w), target ? { kind, ref: other } : kind),
    );
    expect(w.read('M/MEMORY.md')).toBe(after);
  });

  test('to another store keeps links among what moves, and overwrites nothing', async () => {
    const w = world({ ...files, [`${BOT}/MEMORY.md`]: '- [Own](c.md)\n', [`${BOT}/c.md`]: 'own' });
    aged(w, 'M/b.md');
    const { plan } = await w.edit(['M/b.md', 'M/c.md'], (now, refs) => planMoveEntries(now, refs, w.at(BOT)));
    expect([plan.summary, ...plan.remarks]).toEqual([
      'Moved 2 entries to bot.',
      'Links between the two stores are now plain text.',
    ]);
    expect(w.read(`${BOT}/MEMORY.md`)).toBe('- [Own](c.md)\n- [B](b.md) · [C](c-2.md) — c\n');
    expect([`${BOT}/b.md`, `${BOT}/c.md`, 'M/a.md', 'M/b.md'].map(w.read)).toEqual([
      'a [[c-2]]',
      'own',
      'b',
      undefined,
    ]);
    expect(timeOf(w, `${BOT}/b.md`)).toBe(1_000_000);
  });

  test.for([
    ['Use pnpm', 'Use pnpm'],
    ['use-pnpm', 'use-pnpm-2'],
  ])('to a store that has its file name turns the `name` %j into %j', async ([name, after]) => {
    const w = world({ 'M/use-pnpm.md': topic(name, 'x'), [`${BOT}/use-pnpm.md`]: 'own' });
    await w.edit('M/use-pnpm.md', (now, refs) => planMoveEntries(now, refs, w.at(BOT)));
    expect(w.read(`${BOT}/use-pnpm-2.md`)).toBe(topic(after, 'x', { description: `About ${name}` }));
  });

  test('to a store that has its file name shortens one with no room for a number', async () => {
    const name = `${'x'.repeat(240)}.md`;
    const w = world({ [`M/${name}`]: 'ours', [`${BOT}/${name}`]: 'own' });
    await w.edit(`M/${name}`, (now, refs) => planMoveEntries(now, refs, w.at(BOT)));
    expect([name, `${'x'.repeat(60)}-2.md`].map((file) => w.read(`${BOT}/${file}`))).toEqual(['own', 'ours']);
  });

  test('into a store that git sees asks about personal data', async () => {
    const w = world({ 'M/a.md': 'Ask ops@example.com', [`${BOT}/MEMORY.md`]: '' });
    expect((await w.edit('M/a.md', (now, refs) => planMoveEntries(now, refs, w.at(BOT)))).questions).toEqual([
      expect.stringContaining('ops@example.com'),
    ]);
  });

  test('onto an instruction file promotes several entries as one step', async () => {
    const w = world({
      ...files,
      'M/d.md': topic('d', 'Two\n\n**Why:** a reason.'),
      'CLAUDE.md': '## Rules\n- One\n\n## Other\n',
    });
    const before = w.files();
    const request = { to: { kind: 'file', path: w.at('CLAUDE.md') }, section: { title: 'Rules' } };
    await w.edit(['M/d.md', 'M/c.md'], (now, refs) => planPromoteAll(now, refs, request, []));
    expect(w.read('CLAUDE.md')).toBe('## Rules\n- One\n- Two\n- c\n\n## Other\n');
    expect([...topicsKeptAfterPromotion(w.context.machine, w.repo)]).toEqual([w.at('M/d.md')]);
    await w.undo();
    expect(w.files()).toEqual(before);
  });
});

describe('an instruction', () => {
  const claude =
    '# Shop\n\n## Build\n- Run it\n- See @docs/api.md, @types/node and [x](docs/api.md)\n\n### Fast\nSkip\n\n## Test\n- Often\n';
  const files = { 'CLAUDE.md': claude, 'docs/api.md': 'API' };
  const move = (w, ref, to, section = undefined) =>
    w.edit(ref, (now, refs) => planMoveInstructions(now, refs, to, section));

  test('stays under its heading in another layer', async () => {
    const w = world({ ...files, '~/.claude/CLAUDE.md': '## Build\n* Mine\n' });
    const { plan } = await move(w, 'CLAUDE.md:4', { kind: 'global' });
    expect([w.read('~/.claude/CLAUDE.md'), w.read('CLAUDE.md')]).toEqual([
      '## Build\n* Mine\n* Run it\n',
      claude.replace('- Run it\n', ''),
    ]);
    expect(plan.remarks).toEqual(['The team no longer gets it.']);
  });

  test('goes into a rule with paths as a section, and its import and link follow', async () => {
    const w = world(files);
    const { plan } = await move(w, 'CLAUDE.md:3', { kind: 'rule', name: 'build', paths: ['src/**'] });
    expect(plan.remarks).toContain('What it imports still loads at start: docs/api.md.');
    expect(w.read('.claude/rules/build.md')).toBe(
      '---\npaths:\n  - "src/**"\n---\n## Build\n\n- Run it\n- See @../../docs/api.md, @types/node and [x](../../docs/api.md)\n\n### Fast\nSkip\n',
    );
    expect(w.read('CLAUDE.md')).toBe('# Shop\n\n## Test\n- Often\n');
  });

  test('moves to another section of its own file', async () => {
    const w = world(files);
    await move(w, 'CLAUDE.md:4', { kind: 'file', path: w.at('CLAUDE.md') }, { title: 'Test' });
    expect(w.read('CLAUDE.md')).toBe(`${claude.replace('- Run it\n', '')}- Run it\n`);
  });

  test('goes to a local file that leaves AGENTS.md on', async () => {
    const w = world({ 'AGENTS.md': '- One\n- Two\n' });
    await move(w, 'AGENTS.md:2', { kind: 'local' });
    expect(
      w
        .look()
        .startup.map(({ text }) => text)
        .sort(),
    ).toEqual(['- One', '- Two']);
  });

  test('becomes a skill in which its text stays text', async () => {
    const w = world({
      ...files,
      'CLAUDE.md': '- Stay\n\n## Deploy\nNever !`rm -r x`, see @docs/api.md\n\n```!\necho $1\n```\n',
    });
    const skill = (now, refs) => planMoveToSkill(now, refs, { name: 'deploy', description: 'When: deploying' });
    expect((await w.edit('CLAUDE.md:3', skill)).questions).toEqual(['docs/api.md would no longer load at start.']);
    await w.edit('CLAUDE.md:3', skill, { yes: true });
    expect(w.read('.claude/skills/deploy/SKILL.md')).toBe(
      '---\nname: deploy\ndescription: "When: deploying"\n---\n\n# Deploy\nNever \\!`rm -r x`, see [docs/api.md](../../../docs/api.md)\n\n``` !\necho \\$1\n```\n',
    );
  });

  test('of the organisation stays', async () => {
    await expect(
      move(world({ '/managed/CLAUDE.md': '- x' }), '/managed/CLAUDE.md:1', { kind: 'global' }),
    ).rejects.toThrow('manages it');
  });
});

test('a new rule leaves AGENTS.md on', async () => {
  const w = world({ 'AGENTS.md': 'x' });
  const { plan } = await w.apply((now) =>
    planCreateInstructionFile(now, { kind: 'rule', name: 'sql', paths: ['*.sql'] }),
  );
  expect([w.read('.claude/rules/sql.md'), plan.remarks]).toEqual([
    '---\npaths:\n  - "*.sql"\n---\n# sql\n',
    ['It loads when Claude reads *.sql.'],
  ]);
  expect(w.look().startup).toHaveLength(1);
});

test.for([
  [
    'moved',
    (w) => (now, refs) => planMoveEntries(now, refs.slice(1), w.at(BOT)),
    `${BOT}/MEMORY.md`,
    '- **Never on Friday:** [A](a.md) — hook\n  - nested\n',
    '- [B](b.md) — Done.\n',
  ],
  [
    'merged',
    () => planMergeTopics,
    'M/b.md',
    'b\n\n## A\n\nhook\n\na\n\n- nested\n',
    '- [B](b.md) — Done. **Never on Friday:** hook\n',
  ],
])("a topic that is %s takes its line's label and notes along", async ([, plan, file, text, index]) => {
  const w = world({
    'M/MEMORY.md': '- [B](b.md) — Done.\n- **Never on Friday:** [A](a.md) — hook\n  - nested\n',
    'M/a.md': 'a',
    'M/b.md': 'b',
    [BOT]: null,
  });
  await w.edit(['M/b.md', 'M/a.md'], plan(w));
  expect([w.read(file), w.read('M/MEMORY.md')]).toEqual([text, index]);
});

test('a merge keeps each reference link leading where it did', async () => {
  const w = world({
    'M/a.md': '[x][1] [r]\n\n[1]: https://a.example\n[r]: b.md\n',
    'M/b.md': '[y][1] [1]\n\n[1]: https://b.example\n',
  });
  await w.edit(['M/a.md', 'M/b.md'], planMergeTopics);
  expect(w.read('M/a.md')).toBe(
    '[x][1] r\n\n[1]: https://a.example\n\n## b\n\n[y][1-2] [1][1-2]\n\n[1-2]: https://b.example\n',
  );
});

test("a rename keeps a type prefix, follows a path in backticks, and leaves a name that may be the repository's", async () => {
  const w = world({
    [`${BOT}/feedback_x.md`]: 'x',
    [`${BOT}/o.md`]: '`feedback_x.md`',
    'feedback_x.md': 'x',
    'CLAUDE.md': `\`${BOT}/feedback_x.md\``,
  });
  await w.edit(`${BOT}/feedback_x.md`, (now, [ref]) => planRenameTopic(now, ref, 'New name'));
  expect([w.read('CLAUDE.md'), w.read(`${BOT}/o.md`)]).toEqual([`\`${BOT}/feedback_new_name.md\``, '`feedback_x.md`']);
});

test.for([
  [
    '## Using `__init__.py` and [docs](https://x.example)\n- a\n',
    1,
    '',
    '## Using `__init__.py` and [docs](https://x.example)\n\n- a\n',
  ],
  [
    '## Backend\n### Testing\n- pytest\n',
    2,
    '## Frontend\n### Testing\n- vitest\n',
    '## Frontend\n### Testing\n- vitest\n\n## Backend: Testing\n\n- pytest\n',
  ],
  [
    '## Backend\n### Testing\n- pytest\n',
    3,
    '## Backend\n### Testing\n- tox\n',
    '## Backend\n### Testing\n- tox\n- pytest\n',
  ],
])('from %j, line %i keeps its headings', async ([text, line, local, after]) => {
  const w = world({ 'CLAUDE.md': text, 'CLAUDE.local.md': local });
  await w.edit(`CLAUDE.md:${line}`, (now, refs) => planMoveInstructions(now, refs, { kind: 'local' }));
  expect(w.read('CLAUDE.local.md')).toBe(after);
});

test.for(['- Never do these:\n  - push to main', 'Never do these:\n- push to main'])(
  'moving a line away from what it stands under asks first: %j',
  async (text) => {
    const { questions } = await world({ 'CLAUDE.md': text }).edit('CLAUDE.md:2', (now, refs) =>
      planMoveInstructions(now, refs, { kind: 'local' }),
    );
    expect(questions).toEqual([expect.stringContaining('It stands under "Never do these:"')]);
  },
);
