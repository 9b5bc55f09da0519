// Edits on ordinary Markdown change only what was picked, and ask where they can't.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { excerptOf } from '../../../src/core/edits/excerpt';
import { planFitToBudget } from '../../../src/core/edits/fit/fit';
import { planMoveEntries } from '../../../src/core/edits/move/move';
import { planMoveToSkill, planReorderInstructions } from '../../../src/core/edits/move/move-instruction';
import { planUpdateLinksAfterMoves } from '../../../src/core/edits/move/update-links';
import { planAdoptStore, planImportStore } from '../../../src/core/edits/move/whole-store';
import { planPrune } from '../../../src/core/edits/prune/prune';
import { planEditIndexText } from '../../../src/core/edits/topics/change-topic';
import { planExtractToTopic } from '../../../src/core/edits/topics/extract';
import { planMergeTopics } from '../../../src/core/edits/topics/merge-topics';
import { planRenameTopic } from '../../../src/core/edits/topics/rename';
import { planRestoreFromArchive } from '../../../src/core/features/archive/restore';
import { buildGraph } from '../../../src/core/features/graph/graph';
import { projectFolderName } from '../../../src/core/loading/project';
import { archiveFiles } from '../../../src/core/model/archived-entries';
import { takeSnapshot } from '../../../src/core/model/snapshot';
import { parseStatementTree } from '../../../src/core/model/statements';
import { topic, world } from '../../support/world';

const range = (length) => Array.from({ length }, (_, at) => at);
const restoreAll = (w, options = {}) =>
  w.apply((now) => planRestoreFromArchive(now, archiveFiles(now.setup.machine)), options);
const many = (line) => ({
  ...Object.fromEntries(range(260).map((n) => [`M/t${n}.md`, `Fact ${n}`])),
  'M/MEMORY.md': line.head + range(260).map(line.of).join(''),
});
const LIST = { head: '', of: (n) => `- [T${n}](t${n}.md) — hook ${n}\n` };
const fit = (w) => w.apply((now) => planFitToBudget(now, w.at('M/').replace(/\/$/, '')));
const storeOf = (w) => w.look().stores[0].store;

describe('pruning a topic', () => {
  test.for([
    ['a bare name', '- a.md — old\n- b.md — new\n', '- b.md — new\n'],
    ['a name in backticks', '- `a.md`: old\n- `b.md`: new\n', '- `b.md`: new\n'],
    ['a labelled link', '- [A][a] — old\n- [B](b.md)\n\n[a]: a.md\n', '- [B](b.md)\n'],
    [
      'a row',
      '| T | About |\n|-|-|\n| [A](a.md) | old |\n| [B](b.md) | new |\n',
      '| T | About |\n|-|-|\n| [B](b.md) | new |\n',
    ],
    ['the last item of a section', '## Old\n- [A](a.md)\n\n## New\n- [B](b.md)\n', '## New\n- [B](b.md)\n'],
  ])('takes an index line that is %s, and Restore brings it back', async ([, before, after]) => {
    const w = world({ 'M/MEMORY.md': before, 'M/a.md': 'x', 'M/b.md': 'y' });
    await w.prune('M/a.md');
    expect(w.read('M/MEMORY.md')).toBe(after);
    await restoreAll(w);
    expect(storeOf(w).topics.get(w.at('M/a.md')).listing).toBeDefined();
  });

  test('makes every kind of reference plain text, and Restore makes them links again', async () => {
    const other = 'See [[a]] first, then `a.md` and [the notes](./a.md#top).\n';
    const w = world({ 'M/MEMORY.md': '- [A](a.md)\n- [B](b.md)\n', 'M/a.md': 'x', 'M/b.md': other });
    w.write({ 'CLAUDE.md': `- Read [the boards](${w.at('M/a.md')}) first.\n` });
    const before = w.files();
    await w.prune('M/a.md');
    expect([w.read('M/b.md'), w.read('CLAUDE.md')]).toEqual([
      'See a first, then a and the notes.\n',
      '- Read the boards first.\n',
    ]);
    await restoreAll(w);
    expect(w.files()).toEqual(before);
  });

  test('counts each entry once, and gives the real saving', () => {
    const w = world({ 'M/MEMORY.md': '- [A](a.md) — the hook\n- note\n', 'M/a.md': 'One. Two.' });
    const path = w.at('M/a.md');
    const ref = { kind: 'topic', path, storeDir: storeOf(w).dir };
    const note = { kind: 'block', path: w.at('M/MEMORY.md'), line: 1, text: '- note' };
    const { report, summary } = planPrune(
      w.look(),
      [ref, ref, note],
      [{ path, lines: 'One. Two.', offset: 0, from: 0, to: 4 }],
    );
    expect([report.entries, report.after.startup]).toEqual([2, []]);
    expect(summary).toBe(`Pruned 2 entries. That saves ≈${report.tokensSaved} tokens at start.`);
  });
});

test('an item that only leads up to others asks before it takes them', async () => {
  const w = world({ 'CLAUDE.md': '- Never do:\n  - push\n- b\n' });
  expect((await w.prune('CLAUDE.md:1')).questions).toEqual(['This also prunes 1 item under it: "push".']);
});

test.for([
  ['a row', '| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n', 3],
  ['a step', 'Steps:\n1. Bump\n2. Tag\n3. Push\n', 3],
  ['the only item under a lead-in', '# P\n\nNever:\n\n- Push\n\nText\n', 5],
  ['the only item under two headings', '# P\n\n## A\n\n### B\n\n- b\n\n## C\n\n- c\n', 7],
  ['the only section of another', '# P\n\n## A\n\n### B\n\n- b\n\n## C\n\n- c\n', 5],
  ['a nested item', '- Git\n  - Rebase\n  - Sign\n- Tests\n', 2],
  ['the only nested item', '1. Git\n   - Rebase\n2. Tests\n', 2],
  ['the only item under an item that leads up to it', '- Never:\n  - Push\n- Tests\n', 2],
  ['an item that is nested twice', '- Git\n  - Main\n    1. Pull\n    2. Push\n  - Tags\n', 3],
])('Restore puts %s back as it was', async ([, text, line]) => {
  const w = world({ 'CLAUDE.md': text });
  await w.prune(`CLAUDE.md:${line}`);
  await restoreAll(w);
  expect(w.read('CLAUDE.md')).toBe(text);
});

describe.for([
  ['CLAUDE.md', (text) => text],
  ['M/a.md', (text) => topic('a', text.trimEnd()).replaceAll('\n', '\r\n')],
])('in %s, Restore puts the sentences that say OLD back', ([name, saved]) => {
  test.for([
    ['into their paragraph', 'One. OLD two. Three.\n\nFour.\n'],
    ['at the start of an item', '- a\n- OLD one. Two.\n- c\n'],
    ['in their order', 'OLD z. OLD y. Three. OLD x.\nOLD w.\n'],
    ['at the start of a line', '- One.\n  OLD two. Three.\n'],
    ['after the label that stayed', '**Why:** One.\n**How to apply:** Use OLD. Ask first.\n'],
    ['with the label that went with both', 'One.\n**Why:** OLD z. OLD y.\n**How to apply:** Ask.\n'],
    ['after the label that outlasted both', '**Why:** OLD z. OLD y. Ask.\n'],
    ['with the label that went', '**Why:** OLD.\n**How to apply:** Ask.\n'],
    ['with the definition of their link', 'One. See [OLD][r]. Three.\n\nFour.\n\n[r]: https://a.example\n'],
    ['as a line of their own', 'Host: a\nPath: OLD\nPort: 80\n'],
    ['as the item that they were', '## A\n\n- a\n- [ ] OLD\n- c\n\n## B\n\nText.\n'],
    ['as the item that they were together', '- a\n- OLD z. OLD y.\n- c\n'],
    ['as the nested item that they were', '- a\n  1. OLD\n  2. b\n- c\n'],
    ['as the paragraph that they were', '## A\n\nOne.\n\nOLD.\n\nThree.\n\n## B\n\nText.\n'],
  ])('%s', async ([, text]) => {
    const [source, w] = [saved(text), world({ [name]: saved(text) })];
    const excerpts = parseStatementTree(source, 0)
      .statements.filter(({ from, to }) => source.slice(from, to).includes('OLD'))
      .map(({ labelEnd, to }) => excerptOf(w.at(name), source, { from: labelEnd, to }));
    await w.apply((now) => planPrune(now, [], excerpts));
    expect(w.read(name)).not.toContain('OLD');
    await restoreAll(w);
    expect(w.read(name)).toBe(source);
  });
});

describe('after Fit to Budget', () => {
  test.for([
    ['a table', { head: '| Topic | About |\n|---|---|\n', of: (n) => `| [T${n}](t${n}.md) | hook ${n} |\n` }],
    ['one item', { head: '- Topics\n', of: (n) => `  - [T${n}](t${n}.md) — hook ${n}\n` }],
  ])('an index that was %s keeps most of its lines, and every topic is reached', async ([, shape]) => {
    const w = world(many(shape));
    expect((await fit(w)).plan.size.lines).toBe(160);
    const { nodes } = buildGraph(w.look(), { instructions: false }).graph;
    expect(new Set(nodes.map(({ standing }) => standing))).toEqual(new Set(['index', 'listed', 'gathered']));
  });

  test('pruning a list asks, and a gathered topic takes its line from its list', async () => {
    const w = world(many(LIST));
    await fit(w);
    const list = `M/${/\((more[^)]*)\)/.exec(w.read('M/MEMORY.md'))[1]}`;
    expect((await w.prune(list)).questions).toEqual([
      expect.stringMatching(/would no longer lead to "t\d+".* and 77 more/),
    ]);
    const [before, [line, name]] = [w.read(list), /- \[T\d+\]\((.*)\).*\n/.exec(w.read(list))];
    await w.prune(`M/${name}`);
    expect(w.read(list)).toBe(before.replace(line, ''));
    await restoreAll(w);
    expect(w.read(list)).toBe(before);
  });
});

test('merging a loaded topic into one past the cut asks', async () => {
  const w = world(many(LIST));
  expect((await w.edit(['M/t259.md', 'M/t0.md'], planMergeTopics)).questions).toEqual([
    expect.stringContaining('"T0" would only be listed past the cut'),
  ]);
});

test('merging into an unlisted topic lists that under its own title', async () => {
  const w = world({ 'M/MEMORY.md': '- [Bee](b.md) — hook\n', 'M/a.md': '# Deploys\n\nx', 'M/b.md': 'y' });
  await w.edit(['M/a.md', 'M/b.md'], planMergeTopics);
  expect(w.read('M/MEMORY.md')).toBe('- [Deploys](a.md) — hook\n');
});

test("a rename doesn't repeat the type, and follows into a skill and a subagent's definition", async () => {
  const bot = '.claude/agent-memory/bot';
  const w = world({
    [`${bot}/user_background.md`]: 'x',
    '.claude/agents/bot.md': '---\nname: bot\nmemory: project\n---\nRead user_background.md.',
    '.claude/skills/s/SKILL.md': `Run \`cat ${bot}/user_background.md\`.`,
  });
  await w.edit(`${bot}/user_background.md`, (now, [ref]) => planRenameTopic(now, ref, 'User profile'));
  expect([w.read(`${bot}/user_profile.md`), w.read('.claude/skills/s/SKILL.md')]).toEqual([
    'x',
    `Run \`cat ${bot}/user_profile.md\`.`,
  ]);
  expect(w.read('.claude/agents/bot.md')).toContain('Read user_profile.md.');
});

test('links follow a file that someone else has moved, and its own links still lead where they did', async () => {
  const w = world({ 'M/MEMORY.md': '- [A](a.md)\n', 'M/sub/c.md': 'See [B](b.md).', 'M/b.md': '[[a]] and `a.md`' });
  await w.apply((now) => planUpdateLinksAfterMoves(now, [{ from: w.at('M/a.md'), to: w.at('M/sub/c.md') }]));
  expect(['M/MEMORY.md', 'M/sub/c.md', 'M/b.md'].map(w.read)).toEqual([
    '- [A](sub/c.md)\n',
    'See [B](../b.md).',
    '[[c]] and `sub/c.md`',
  ]);
});

test.for([
  ['- a\n- b\n- c\n', 1, 2, '- b\n- a\n- c\n'],
  ['1. a\n2. b\n3. c\n', 3, 1, '1. c\n2. a\n3. b\n'],
  ['- p\n  - a\n  - b\n', 3, 2, '- p\n  - b\n  - a\n'],
  ['| h |\n|-|\n| a |\n| b |\n', 3, 4, '| h |\n|-|\n| b |\n| a |\n'],
])('in %j, line %i dropped on line %i lands there', async ([text, from, onto, after]) => {
  const w = world({ 'CLAUDE.md': text, 'M/MEMORY.md': text });
  await w.edit([`CLAUDE.md:${from}`, `CLAUDE.md:${onto}`], (now, [ref, other]) =>
    planReorderInstructions(now, [ref], other),
  );
  await w.edit([`M/MEMORY.md:${from}`, `M/MEMORY.md:${onto}`], (now, [ref, other]) =>
    planMoveEntries(now, [ref], storeOf(w).dir, { kind: 'onto', ref: other }),
  );
  expect([w.read('CLAUDE.md'), w.read('M/MEMORY.md')]).toEqual([after, after]);
});

test("a row's index text is its last cell", async () => {
  const w = world({ 'M/MEMORY.md': '|T|Type|About|\n|-|-|-|\n| [A](a.md) | user | old |\n', 'M/a.md': 'x' });
  await w.edit('M/a.md', (now, [ref]) => planEditIndexText(now, ref, 'a | b'));
  expect(w.read('M/MEMORY.md')).toContain('| [A](a.md) | user | a \\| b |\n');
});

test('an extracted table is named after its heading and its rows', async () => {
  const w = world({ 'M/MEMORY.md': '# M\n## Ports\n| Part | Port |\n|-|-|\n| api | 80 |\n| web | 81 |\n' });
  await w.edit('M/MEMORY.md:3', (now, [ref]) => planExtractToTopic(now, ref));
  expect(w.read('M/MEMORY.md')).toBe('# M\n## Ports\n- [Ports](ports.md) — api and web\n');
});

test('an instruction takes its headings into a skill', async () => {
  const w = world({ 'CLAUDE.md': '# P\n\n- a\n\n## Release\n\n### Windows\n\n- Sign it.\n' });
  await w.edit('CLAUDE.md:9', (now, refs) => planMoveToSkill(now, refs, { name: 's', description: 'd' }));
  expect(w.read('.claude/skills/s/SKILL.md')).toContain('\n# Release: Windows\n\n- Sign it.\n');
});

describe('promoting', () => {
  test.for([
    ['a lead-in', 'Never:\n- push to main\n- skip hooks\n'],
    ['an item', '- Never\n  - push to main\n  - skip hooks\n'],
  ])('a note from under %s asks, unless it was reworded', async ([, index]) => {
    const w = world({ 'M/MEMORY.md': index });
    expect((await w.promote('M/MEMORY.md:2')).questions).toEqual([expect.stringContaining('It stands under "Never')]);
    await w.promote('M/MEMORY.md:2', { text: 'Never push to main.' });
    expect(w.read('CLAUDE.md')).toContain('- Never push to main.\n');
  });

  test('a dead index line keeps its title', async () => {
    const w = world({ 'M/MEMORY.md': '- [Deploys](gone.md) — only on Tuesdays\n' });
    await w.promote('M/MEMORY.md:1');
    expect(w.read('CLAUDE.md')).toContain('- Deploys: only on Tuesdays\n');
  });

  test('keeps double brackets that name no topic', async () => {
    const w = world({ 'M/a.md': 'Add a [[bin]] table.' });
    await w.promote('M/a.md');
    expect(w.read('CLAUDE.md')).toContain('- Add a [[bin]] table.\n');
  });

  test.for(['/dev/shm/api/**', './api/**', 'api/** web/**', 'api\\x\\**'])('refuses the paths %s', async (pattern) => {
    const w = world({ 'M/a.md': 'Fact' });
    const paths = [pattern.replace('/dev/shm', w.repo)];
    await expect(w.promote('M/a.md', { to: { kind: 'rule', name: 'r', paths } })).rejects.toThrow('would never load');
  });
});

test('an import brings a hook that differs, and a link by absolute path', async () => {
  const w = world({ 'M/MEMORY.md': '- [A](a.md) — ours\n', 'M/a.md': 'x' });
  const index = '- [A](a.md) — theirs\n- [B](/Users/dev/.claude/projects/p/memory/b.md) — bee\n';
  const files = Object.entries({ 'MEMORY.md': index, 'a.md': 'x', 'b.md': 'y' }).map(([name, text]) => ({
    name,
    bytes: Buffer.from(text),
    modified: 0,
  }));
  await w.apply((now) => planImportStore(now, storeOf(w).dir, files));
  expect(w.read('M/MEMORY.md')).toContain('- [A](a.md) — ours; theirs\n');
  expect(storeOf(w).topics.get(w.at('M/b.md')).listing.indexText).toBe('bee');
  expect(planImportStore(w.look(), storeOf(w).dir, files).changes).toEqual([]);
});

describe('adopting', () => {
  const adopt = (w, dir, folder) => {
    const externalStores = [{ dir, name: 'old', projects: [folder] }];
    return w.apply(() =>
      planAdoptStore(
        takeSnapshot(w.context.machine, { folder: w.repo, folders: [], externalStores }, () => false),
        dir,
      ),
    );
  };

  test('has what was pruned before the folder was renamed return to the new place', async () => {
    const w = world({ '~/old/.git/HEAD': 'x', '~/old/CLAUDE.md': '- a\n- b\n' });
    const [folder, dir] = [w.at('~/old'), w.at(`~/.claude/projects/${projectFolderName(w.at('~/old'))}/memory`)];
    fs.mkdirSync(dir, { recursive: true });
    for (const name of ['a', 'b']) fs.writeFileSync(`${dir}/${name}.md`, topic(name, 'Fact'));
    const refs = [
      { kind: 'topic', path: `${dir}/a.md`, storeDir: dir },
      { kind: 'block', path: `${folder}/CLAUDE.md`, line: 0, text: '- a' },
    ];
    await w.apply(() => planPrune(w.look({ folder, folders: [] }), refs));
    fs.renameSync(`${folder}/CLAUDE.md`, w.at('CLAUDE.md'));
    fs.rmSync(folder, { recursive: true });
    await adopt(w, dir, folder);
    await restoreAll(w);
    expect([w.read('M/a.md'), w.read('CLAUDE.md'), fs.existsSync(folder)]).toEqual([
      topic('a', 'Fact'),
      '- a\n- b\n',
      false,
    ]);
  });

  test('asks where the folder is only out of reach', async () => {
    const w = world({ '~/.claude/projects/x/memory/a.md': 'x' });
    const { questions } = await adopt(w, w.at('~/.claude/projects/x/memory'), '/no-such-drive/shop');
    expect(questions).toEqual([expect.stringContaining('/no-such-drive/shop is only out of reach')]);
  });
});

describe('undo', () => {
  test.for([
    ['a fence like its own', '# P\n\n## Lint\n\n```sh\nmake lint\n```\n', 3, '\n## Test\n\n```sh\nmake test\n```\n'],
    ['a line equal to its own', '## A\n- x\n- y\n', 2, '\n## B\n- x\n'],
  ])('keeps %s that was written later', async ([, text, line, later]) => {
    const w = world({ 'CLAUDE.md': text });
    await w.prune(`CLAUDE.md:${line}`);
    fs.appendFileSync(w.at('CLAUDE.md'), later);
    await w.undo();
    expect(w.read('CLAUDE.md')).toBe(text + later);
  });

  test('puts a section back after a line that was added to the one before', async () => {
    const w = world({ 'CLAUDE.md': '## A\n- a\n\n## B\n- b\n' });
    await w.prune('CLAUDE.md:4');
    fs.appendFileSync(w.at('CLAUDE.md'), '- later\n');
    await w.undo();
    expect(w.read('CLAUDE.md')).toBe('## A\n- a\n- later\n\n## B\n- b\n');
  });

  test.for([[['a', 'b']], [['b', 'a']]])(
    'of two neighbours %j, the older first, gives the index as it was',
    async ([names]) => {
      const index = '## X\n- [A](a.md)\n- [B](b.md)\n\n## Y\n- c\n';
      const w = world({ 'M/MEMORY.md': index, 'M/a.md': 'x', 'M/b.md': 'y' });
      const ids = [];
      for (const name of names) ids.push((await w.prune(`M/${name}.md`)).id);
      for (const id of ids) await w.undo({ id });
      expect(w.read('M/MEMORY.md')).toBe(index);
    },
  );

  test('asks before it switches off a file that was written since', async () => {
    const w = world({ 'CLAUDE.md': '- a\n' });
    await w.prune('CLAUDE.md:1');
    w.write({ 'AGENTS.md': 'x' });
    expect((await w.undo()).questions).toEqual(['AGENTS.md would no longer load at start.']);
  });

  test('of a rename names the file that it leaves', async () => {
    const w = world({ 'M/a.md': 'x\n' });
    await w.edit('M/a.md', (now, [ref]) => planRenameTopic(now, ref, 'b.md'));
    fs.appendFileSync(w.at('M/b.md'), 'more\n');
    expect((await w.undo({ skipConflicts: true })).plan.remarks).toEqual([
      expect.stringMatching(/b\.md stayed untouched, beside a\.md\.$/),
    ]);
  });
});
