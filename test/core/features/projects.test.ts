import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { excerptOf } from '../../../src/core/edits/excerpt';
import { planAdoptStore, planArchiveStores } from '../../../src/core/edits/move/whole-store';
import { planPrune } from '../../../src/core/edits/prune/prune';
import { planRestoreFromArchive } from '../../../src/core/features/archive/restore';
import { findAdoptionCandidates } from '../../../src/core/features/projects/adoption-candidates';
import { listAllStores } from '../../../src/core/features/projects/catalog';
import { findCrossProjectFacts } from '../../../src/core/features/projects/cross-project-facts';
import {
  copiesWithExtraText,
  planPromoteCrossProjectFact,
  textCommonToCopies,
} from '../../../src/core/features/projects/promote-fact';
import { cachedSearchItems, fillSearchCache } from '../../../src/core/features/search/search-cache';
import { projectFolderName } from '../../../src/core/loading/project';
import { readSetup } from '../../../src/core/loading/setup';
import { archiveFiles, readArchiveEntries } from '../../../src/core/model/archived-entries';
import { gitFolder } from '../../support/files';
import { memoryMachine } from '../../support/memory-machine';
import { topic, world } from '../../support/world';

const transcript = (cwd) =>
  `${JSON.stringify({ type: 'queue-operation', content: 'x'.repeat(9000) })}\n${JSON.stringify({ cwd })}\n`;

describe('the catalog', () => {
  const store = (path, { recorded = true, config = '/home/dev/.claude' } = {}) => ({
    [`${config}/projects/${projectFolderName(path)}/memory/MEMORY.md`]: '# Title\n- [A](a.md)\n- A note\n',
    [`${config}/projects/${projectFolderName(path)}/memory/a.md`]: 'x',
    ...(recorded && { [`${config}/projects/${projectFolderName(path)}/1.jsonl`]: transcript(path) }),
  });
  const list = (files, others = [], options = {}) =>
    listAllStores(readSetup(memoryMachine(files, options), undefined), others);
  const long = `/home/dev/${'deep/'.repeat(45)}end`;

  test.for([
    ['a transcript', { ...store('/home/dev/my-app'), '/home/dev/my-app/x': '' }, 'present', ['/home/dev/my-app']],
    [
      '.claude.json',
      {
        ...store('/home/dev/a.b', { recorded: false }),
        '/home/dev/x': '',
        '/home/dev/.claude.json': '{"projects":{"/home/dev/a.b/sub":{}}}',
      },
      'gone',
      ['/home/dev/a.b'],
    ],
    [
      'the disk',
      { ...store('/home/dev/日本/my_app', { recorded: false }), '/home/dev/日本/my_app/x': '' },
      'present',
      ['/home/dev/日本/my_app'],
    ],
    ['the disk, past 200 characters', { ...store(long, { recorded: false }), [`${long}/x`]: '' }, 'present', [long]],
    ['nothing', store('/home/dev/a/b', { recorded: false }), 'unknown', []],
    [
      'two folders',
      { ...store('/home/dev/a/b', { recorded: false }), '/home/dev/a/b/x': '', '/home/dev/a-b/x': '' },
      'present',
      ['/home/dev/a/b', '/home/dev/a-b'],
    ],
    [
      'a rename that keeps the name',
      { ...store('/home/dev/my_app'), '/home/dev/my-app/x': '' },
      'present',
      ['/home/dev/my-app'],
    ],
    [
      'a removed worktree',
      { ...store('/home/dev/r/.claude/worktrees/w'), '/home/dev/r/.claude/x': '' },
      'worktree',
      ['/home/dev/r/.claude/worktrees/w'],
    ],
    [
      'a folder that became part of a repository',
      { ...store('/home/dev/r/p'), ...gitFolder('/home/dev/r'), '/home/dev/r/p/x': '' },
      'superseded',
      ['/home/dev/r/p'],
    ],
    [
      'a drive that is not there',
      { ...store('/media/dev/usb/p'), '/media/dev/other/x': '' },
      'unreachable',
      ['/media/dev/usb/p'],
    ],
    [
      'an empty mount point',
      { ...store('/data/p'), '/data': null, '/etc/fstab': 'UUID=1 /data ext4 noauto 0 0\n' },
      'unreachable',
      ['/data/p'],
    ],
    ["another machine's folder", store('/Users/me/p'), 'unreachable', ['/Users/me/p']],
    ['a mounted drive', { ...store('/mnt/disk/p'), '/mnt/disk/other': '' }, 'gone', ['/mnt/disk/p']],
  ])('takes a path from %s', ([, files, standing, projects]) => {
    expect(list(files)).toMatchObject([{ standing, projects, entries: 2, fullness: '3 / 200 lines' }]);
  });

  test('knows a Windows drive that is not there from a folder that is gone', () => {
    const config = 'C:\\Users\\dev\\.claude';
    const files = {
      ...store('c:\\code\\here', { config, recorded: false }),
      ...store('C:\\code\\old', { config }),
      ...store('E:\\p', { config }),
      'C:\\code\\here\\x': '',
    };
    const found = list(files, [], { platform: 'win32', home: 'C:\\Users\\dev' });
    expect(Object.fromEntries(found.map(({ name, standing }) => [name, standing]))).toEqual({
      here: 'present',
      old: 'gone',
      p: 'unreachable',
    });
  });

  test('has subagents and look-alikes, and a store that two accounts share once', () => {
    const agent = (name, scope) => `---\nname: ${name}\nmemory: ${scope}\n---\n`;
    const found = list(
      {
        ...store('/home/dev/p'),
        ...store('/home/dev/q', { config: '/home/dev/.work' }),
        '/home/dev/.work/projects/-home-dev-p': { link: '/home/dev/.claude/projects/-home-dev-p' },
        '/home/dev/q/.claude/agents/a.md': agent('theirs', 'user'),
        '/home/dev/.work/agent-memory/theirs/MEMORY.md': '- x',
        '/home/dev/p/.claude/agents/a.md': agent('inner', 'project'),
        '/home/dev/p/.claude/agent-memory/inner/MEMORY.md': '- x',
        '/home/dev/p/.claude/agent-memory/out': { link: '/home/dev/.claude/memory' },
        '/home/dev/.claude/agent-memory/orphan/MEMORY.md': '- x',
        '/home/dev/.claude/memory/MEMORY.md': '- x',
        '/home/dev/.claude/projects/-empty/memory': null,
      },
      ['/home/dev/.work'],
    );
    expect(found.map(({ kind, name }) => `${kind} ${name}`).sort()).toEqual([
      'look-alike orphan',
      'look-alike ~/.claude/memory',
      'project p',
      'project q',
      'subagent inner',
      'subagent theirs',
    ]);
  });

  test('reads no topic', () => {
    const machine = memoryMachine(store('/home/dev/p'));
    const read = [];
    listAllStores(
      readSetup(
        { ...machine, disk: { ...machine.disk, read: (path) => (read.push(path), machine.disk.read(path)) } },
        undefined,
      ),
    );
    expect(read.filter((path) => path.endsWith('.md'))).toEqual([expect.stringMatching(/MEMORY.md$/)]);
  });
});

/** Gives a world the store of another folder, and its name there. */
function other(w, folder, files) {
  const name = `~/.claude/projects/${projectFolderName(w.at(folder))}`;
  w.write({
    [`${name}/1.jsonl`]: transcript(w.at(folder)),
    ...Object.fromEntries(Object.entries(files).map(([file, text]) => [`${name}/memory/${file}`, text])),
  });
  return `${name}/memory`;
}
const withExternalStores = (w) =>
  w.look({ folder: w.repo, folders: [], externalStores: listAllStores(w.look().setup) });

test.for([
  ['~/old/shop', 'x', ['same folder name']],
  [
    '~/other',
    '`src/pay.ts:12` `./lib/tax.ts` `src/index.ts` `src/gone.ts`',
    ['2 of the 3 paths that it names are here'],
  ],
  ['~/shop/.claude/worktrees/w', 'x', ['a worktree of this project']],
  ['~/other', '`src/pay.ts`', ['1 of the 1 path that it names is here', 'same parent folder']],
  ['~/old/other', '`src/index.ts` `package.json` `src/pay.ts`', undefined],
  ['~/other', 'x', undefined],
])('the store of %s with %j has the evidence %j', ([folder, text, evidence]) => {
  const w = world({ 'src/pay.ts': '', 'src/index.ts': '', 'lib/tax.ts': '', 'package.json': '', '~/old/x': '' });
  w.write({ 'M/MEMORY.md': '- A note of its own\n' });
  other(w, folder, { 'a.md': text });
  const { setup } = w.look();
  expect(findAdoptionCandidates(setup, listAllStores(setup))[0]?.evidence).toEqual(evidence);
});

test('a project with no memory is pointed to each stranded store that its paths do not rule out', () => {
  const w = world({ 'src/pay.ts': '', '~/old/x': '' });
  other(w, '~/no-paths', { 'a.md': 'x' });
  other(w, '~/old/one-path', { 'a.md': '`src/pay.ts`' });
  other(w, '~/other-paths', { 'a.md': '`src/a.ts` `src/b.ts`' });
  const found = () =>
    findAdoptionCandidates(w.look().setup, listAllStores(w.look().setup)).map(
      ({ store, isLikely }) => `${store.name} ${isLikely}`,
    );
  expect(found().sort()).toEqual(['no-paths false', 'one-path false']);
  other(w, '~/old/shop', { 'a.md': 'x' });
  expect(found()).toEqual(['shop true']);
});

test('adopting merges files and lines, overwrites nothing, leaves transcripts, and is undone exactly', async () => {
  const w = world({
    'M/MEMORY.md': '## Ways\r\n- [A](a.md) — mine\r\n- Shared note\r\n\r\n## Last\r\n- [Same](same.md)\r\n',
    'M/a.md': topic('a', 'mine'),
    'M/same.md': 'same\r\n',
  });
  const old = other(w, '~/old', {
    'MEMORY.md':
      '# Old\n- Loose\n\n## Ways\n- [Old A](a.md) — theirs · [Same](same.md)\n- Shared note\n\n## Own\n- [B](sub/b.md)\n',
    'a.md': topic('a', 'theirs'),
    'same.md': 'same\n',
    'sub/b.md': '[[a]] [[same]]',
    'latin.md': { base64: '6Q==' },
  });
  fs.utimesSync(w.at(`${old}/sub/b.md`), 1000, 1000);
  const before = w.files();
  const { plan } = await w.apply(() => planAdoptStore(withExternalStores(w), w.at(old)));
  expect([plan.summary, ...plan.remarks]).toEqual([
    'Adopted the store of old, with 3 topics.',
    '1 topic was there already.',
    'Where a name was taken by other text, the new topic is a-2.md.',
  ]);
  expect(w.read('M/MEMORY.md').replaceAll('\r\n', '\n')).toBe(
    '- Loose\n\n## Ways\n- [A](a.md) — mine\n- Shared note\n- [Old A](a-2.md) — theirs\n\n## Last\n- [Same](same.md)\n\n## Own\n- [B](sub/b.md)\n',
  );
  expect(['M/a.md', 'M/a-2.md', 'M/sub/b.md'].map(w.read)).toEqual([
    topic('a', 'mine'),
    topic('a-2', 'theirs', { description: 'About a' }),
    '[[a-2]] [[same]]',
  ]);
  expect([fs.readFileSync(w.at('M/latin.md'), 'base64'), fs.statSync(w.at('M/sub/b.md')).mtimeMs]).toEqual([
    '6Q==',
    1_000_000,
  ]);
  expect(w.read(`${old}/../1.jsonl`)).toBe(transcript(w.at('~/old')));
  expect(listAllStores(w.look().setup).map(({ name }) => name)).toEqual(['shop']);
  await w.undo();
  expect(w.files()).toEqual(before);
});

describe('the archive', () => {
  const restoreAll = (w, externalStores = []) =>
    w.apply(() =>
      planRestoreFromArchive(w.look({ folder: w.repo, folders: [], externalStores }), archiveFiles(w.context.machine)),
    );

  test.for(['M/MEMORY.md', 'CLAUDE.local.md'])(
    'a line of %s returns though another heading has it too',
    async (file) => {
      const text = '## Dev\n- Migrate\n\n## Prod\n- Migrate\n- Wait\n';
      const w = world({ [file]: text });
      await w.prune(`${file}:5`);
      await restoreAll(w);
      expect(w.read(file)).toBe(text);
    },
  );

  test('a topic that returns under a numbered name keeps a `name` in words', async () => {
    const w = world({ 'M/a.md': topic('Never on Friday', 'x') });
    await w.prune('M/a.md');
    w.write({ 'M/a.md': 'new' });
    await restoreAll(w);
    expect(w.read('M/a-2.md')).toBe(topic('Never on Friday', 'x'));
  });

  const index =
    '# T\n\n## One\n- [A](a.md) — a\n  - under\n- [B](b.md) · [C](c.md) — c\n- note\n\n## Two\nText\n\nMore\n\n## Three\n- last\n';
  const files = {
    'M/MEMORY.md': index,
    'M/a.md': 'a',
    'M/b.md': 'b',
    'M/c.md': topic('c', 'First. Second.'),
    'CLAUDE.md': '## X\n- one\n- two\n- three\n',
  };

  test.for([
    'M/MEMORY.md:7',
    'M/MEMORY.md:9',
    'M/MEMORY.md:10',
    'M/MEMORY.md:12',
    'M/MEMORY.md:14',
    'CLAUDE.md:3',
    'CLAUDE.md:1',
  ])('gives %s back as it was', async (ref) => {
    const w = world(files);
    const before = w.files();
    await w.prune(ref);
    await restoreAll(w);
    expect([w.files(), w.archive()]).toEqual([before, {}]);
  });

  test('gives a topic back with its line and its age, after other edits and under a name that was taken', async () => {
    const w = world(files);
    fs.utimesSync(w.at('M/c.md'), 1000, 1000);
    await w.prune('M/c.md');
    expect(readArchiveEntries(w.context.machine)).toMatchObject([
      { type: 'feedback', origin: { title: 'C', section: 'One', project: w.repo } },
    ]);
    w.write({ 'M/MEMORY.md': '## New\n- x\n\n## One\n- [Other](c.md)\n', 'M/c.md': 'other' });
    const archive = w.archive();
    await restoreAll(w);
    expect([w.read('M/MEMORY.md'), w.read('M/c.md')]).toEqual([
      '## New\n- x\n\n## One\n- [Other](c.md)\n- [C](c-2.md) — c\n',
      'other',
    ]);
    expect(fs.statSync(w.at('M/c-2.md')).mtimeMs).toBe(1_000_000);
    await w.undo();
    expect([w.archive(), w.read('M/c-2.md')]).toEqual([archive, undefined]);
  });

  test('gives a private topic back private', async () => {
    const w = world(files);
    fs.chmodSync(w.at('M/a.md'), 0o600);
    await w.prune('M/a.md');
    await restoreAll(w);
    expect(fs.statSync(w.at('M/a.md')).mode & 0o777).toBe(0o600);
  });

  test('gives a sentence back to its topic', async () => {
    const w = world(files);
    const from = files['M/c.md'].indexOf('Second');
    await w.apply((now) => planPrune(now, [], [excerptOf(w.at('M/c.md'), files['M/c.md'], { from, to: from + 7 })]));
    await restoreAll(w);
    expect(w.read('M/c.md')).toMatch(/First\.\s+Second\.\n$/);
  });

  test('takes whole stores, and gives them back', async () => {
    const w = world();
    const dirs = ['~/x', '~/y'].map((folder) =>
      w.at(other(w, folder, { 'MEMORY.md': index, 'a.md': folder, 'sub/b.md': 'b' })),
    );
    const [before, externalStores] = [w.files(), listAllStores(w.look().setup)];
    await w.apply(() => planArchiveStores(withExternalStores(w), dirs));
    expect(listAllStores(w.look().setup)).toEqual([]);
    expect(new Set(readArchiveEntries(w.context.machine).map(({ origin }) => origin.project))).toEqual(
      new Set([w.at('~/x'), w.at('~/y')]),
    );
    await restoreAll(w, externalStores);
    expect(w.files()).toEqual(before);
  });
});

describe('a fact that several projects have', () => {
  const FACT = 'Never add a co-author line to commit messages.';
  function lessonsOf(w) {
    const [snapshot, searchCache] = [withExternalStores(w), new Map()];
    Array.from(fillSearchCache(snapshot, listAllStores(snapshot.setup), searchCache));
    return findCrossProjectFacts(cachedSearchItems(searchCache));
  }
  function requestFor(w) {
    const [ref, ...copies] = lessonsOf(w)[0].map((copy) => copy.ref);
    return { ref, copies, to: { kind: 'global' }, text: textCommonToCopies(withExternalStores(w), ref, copies) };
  }
  const promote = (w, request) => w.apply(() => planPromoteCrossProjectFact(withExternalStores(w), request, []));

  test('goes to the global instructions in one step', async () => {
    const w = world({ 'M/MEMORY.md': '- [Commits](a.md)\n', 'M/a.md': topic('a', FACT) });
    other(w, '~/x', {
      'MEMORY.md': '- Never add co-author lines to git commit messages\n- The port is 3000 in local development\n',
    });
    other(w, '~/y', {
      'b.md': topic('b', "Don't add a co-author line\r\nto commit messages."),
      'port.md': 'The port is 8080 in local development',
    });
    other(w, '~/z', { 'c.md': 'Always add a co-author line to commit messages.' });
    const [before, [lesson, ...rest]] = [w.files(), lessonsOf(w)];
    expect([lesson.map(({ project }) => project).sort(), rest]).toEqual([['shop', 'x', 'y'], []]);
    const { plan } = await promote(w, requestFor(w));
    expect(plan.summary).toMatch(/to ~\/.claude\/CLAUDE.md\. Pruned 2 copies\.$/);
    expect(JSON.stringify(w.files()).match(/(?:Never|Don't) add/g)).toHaveLength(1);
    await w.undo();
    expect(w.files()).toEqual(before);
  });

  const RULE = 'Sign every release tag.';
  const withRule = {
    'a paragraph': { 'a.md': topic('a', `${FACT}\n\n${RULE}`) },
    'an item': { 'a.md': topic('a', `${FACT}\n\n- ${RULE}`) },
    'its description': { 'a.md': topic('a', FACT, { description: RULE }) },
    'its hook': { 'a.md': topic('a', FACT), 'MEMORY.md': `- [A](a.md) — ${RULE}\n` },
  };
  test.for(Object.keys(withRule).flatMap((where) => ['shop', 'x', 'y'].map((project) => [where, project])))(
    'a copy that adds a rule in %s is shown and stays, in %s',
    async ([where, project]) => {
      const w = world();
      const stores = ['shop', 'x', 'y'].map((name) =>
        other(w, `~/${name}`, name === project ? withRule[where] : { 'a.md': topic('a', FACT) }),
      );
      const request = requestFor(w);
      expect(copiesWithExtraText(withExternalStores(w), request).map(({ extra }) => extra)).toEqual([RULE]);
      await promote(w, request);
      expect(w.read('~/.claude/CLAUDE.md')).toMatch(/\n- Never add a co-author line to commit messages\.\n$/);
      expect(stores.flatMap((store) => w.read(`${store}/a.md`) ?? [])).toEqual([withRule[where]['a.md']]);
    },
  );

  test('what every copy adds is promoted with it', async () => {
    const w = world();
    for (const name of ['x', 'y']) other(w, `~/${name}`, { 'a.md': topic('a', `${FACT}\n\n**Why:** it is noise.`) });
    await promote(w, requestFor(w));
    expect(w.read('~/.claude/CLAUDE.md')).toContain('**Why:** it is noise.');
    expect(listAllStores(w.look().setup)).toEqual([]);
  });

  test('a copy that says more is archived if the user gives it up, unless it has gained text since', async () => {
    const w = world({ 'M/a.md': topic('a', FACT) });
    const file = `${other(w, '~/x', withRule['a paragraph'])}/a.md`;
    const request = requestFor(w);
    const givenUp = copiesWithExtraText(withExternalStores(w), request);
    await promote(w, { ...request, givenUp });
    expect(w.read(file)).toBeUndefined();
    await w.undo();
    w.write({ [file]: `${w.read(file)}\nSquash before merging.\n` });
    const { plan } = await promote(w, { ...request, givenUp });
    expect([w.read(file), plan.remarks]).toEqual([expect.stringContaining('Squash'), ['Kept 1 copy that says more.']]);
  });

  test.for([
    ['Prefer composition over inheritance', 'Prefer inheritance over composition', 0],
    ['Copy the data from staging to production', 'Copy the data from production to staging', 0],
    ['Run the linter before the unit tests', 'Run the unit tests before the linter', 0],
    ['Use named exports, not default ones', 'Use default exports, not named ones', 0],
    ['Use fixtures in tests, not mocks', 'Do not use fixtures in tests, use mocks', 0],
    ['Always commit lockfiles. Never commit bundles.', 'Never commit lockfiles. Always commit bundles.', 0],
    ['設計では継承より合成を優先する', '設計では合成より継承を優先する', 0],
    ['Run the linter before committing code', 'Before committing code, run the linter', 1],
    ['Check links and images in every review', 'Check images and links in every review', 1],
    ['When committing, never add a co-author line', "Don't add a co-author line when committing", 1],
  ])('%j and %j make %i lessons', ([one, another, lessons]) => {
    const w = world({ 'M/a.md': one });
    other(w, '~/x', { 'a.md': another });
    expect(lessonsOf(w)).toHaveLength(lessons);
  });

  test('two topics with one description and different bodies are two facts', () => {
    const description = 'How the integration tests reach the database';
    const w = world({ 'M/a.md': topic('a', 'Start a real one in a container.', { description }) });
    other(w, '~/x', { 'a.md': topic('a', 'Mock every query, since the schema is private.', { description }) });
    expect(lessonsOf(w)).toEqual([]);
  });
});
