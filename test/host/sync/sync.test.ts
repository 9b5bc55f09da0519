// What arrives on another machine, and how.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { planFitToBudget } from '../../../src/core/edits/fit/fit';
import { planRenameTopic } from '../../../src/core/edits/topics/rename';
import { planRestoreFromArchive } from '../../../src/core/features/archive/restore';
import { unseenChangesOf } from '../../../src/core/features/history/changes';
import { topicPathHistory } from '../../../src/core/features/history/renames';
import { planRevertChanges } from '../../../src/core/features/history/revert';
import { projectFolderName } from '../../../src/core/loading/project';
import { archiveFiles } from '../../../src/core/model/archived-entries';
import { syncProject } from '../../../src/host/sync/sync';
import { gitFolder } from '../../support/files';
import { manyLines, placedAt } from '../../support/full-stores';
import { emptyRemote, indexLine, storeWith, syncedPair } from '../../support/machines';
import { topic } from '../../support/world';

const STORE = storeWith('deploys', 'style');
const DAY = 86_400_000;

const rename = (w, from, to) => w.edit(from, (snapshot, [ref]) => planRenameTopic(snapshot, ref, to));

test('a store arrives as changes that the user has not seen, and a sync with nothing to do makes no commit', async () => {
  const remote = emptyRemote();
  const { a, b, carry } = await syncedPair(STORE, { remote });
  expect(b.store()).toEqual(a.store());
  const titles = unseenChangesOf(b.look()).map(({ title }) => title);
  expect(titles.sort()).toEqual(['MEMORY.md', 'On deploys', 'On style']);
  await carry();
  expect(remote.git('rev-list', '--count', 'main').trim()).toBe('1');
});

test('a prune arrives in the archive, and undoing it there brings the topic back everywhere', async () => {
  const { a, b, carry } = await syncedPair(STORE);
  const before = b.store();
  await a.prune('M/style.md');
  await carry();
  expect(b.store()).toEqual(a.store());
  expect(Object.values(b.archive())).toContain(STORE['M/style.md']);
  await b.undo();
  await b.sync();
  await a.sync();
  expect([a.store(), b.store()]).toEqual([before, before]);
});

test('a prune that arrives can be restored with its index line, also where the config folder is a link', async () => {
  const there = { '/config': null, '~/.claude': { link: '../config' } };
  const { a, b, carry } = await syncedPair(STORE, { there });
  const before = b.store();
  await a.prune('M/deploys.md');
  await carry();
  await b.apply((snapshot) => planRestoreFromArchive(snapshot, archiveFiles(b.context.machine)));
  expect(b.store()).toEqual(before);
});

test('an edit that arrives can be reverted', async () => {
  const { a, b, carry } = await syncedPair(STORE, { there: STORE });
  a.write({ 'M/style.md': topic('style', 'Write long subjects.') });
  await carry();
  expect(b.read('M/style.md')).toContain('long subjects');
  await b.apply((snapshot) => planRevertChanges(snapshot, unseenChangesOf(snapshot)));
  expect(b.read('M/style.md')).toBe(STORE['M/style.md']);
});

test('a renamed topic keeps its age, its mode and its history, and a clock that runs ahead makes none newer than now', async () => {
  const { a, b, carry } = await syncedPair({});
  const old = Math.floor((Date.now() - 40 * DAY) / 1000);
  Object.assign(a.context.machine, { now: () => Date.now() + 3 * DAY });
  a.write(STORE);
  fs.utimesSync(a.at('M/style.md'), old, old);
  fs.utimesSync(a.at('M/deploys.md'), old, (Date.now() + 3 * DAY) / 1000);
  await carry();
  expect(fs.statSync(b.at('M/deploys.md')).mtimeMs).toBeLessThanOrEqual(Date.now() + 1);
  expect(fs.statSync(b.at('M/deploys.md')).mode & 0o777).toBe(0o600);
  fs.chmodSync(b.at('M/style.md'), 0o640);
  await rename(a, 'M/style.md', 'commits.md');
  await carry();
  const { mtimeMs, mode } = fs.statSync(b.at('M/commits.md'));
  expect([mtimeMs, mode & 0o777, b.archive()]).toEqual([old * 1000, 0o640, {}]);
  const names = topicPathHistory(b.context.machine, { path: b.at('M/commits.md'), time: '9999' });
  expect(names.map((one) => path.basename(one.path))).toEqual(['commits.md', 'style.md']);
});

test('a promotion and a Fit arrive whole', async () => {
  const { a, b, carry } = await syncedPair(placedAt('M', manyLines()));
  const before = a.store();
  await a.promote('M/style-1.md', { yes: true });
  await a.apply((snapshot) => planFitToBudget(snapshot, a.at('M/')), { yes: true });
  await carry();
  expect(Object.keys(a.store()).filter((name) => !(name in before))).not.toEqual([]);
  expect(b.store()).toEqual(a.store());
});

test("a file with a merge conflict's markers, or that is no text, arrives like any other", async () => {
  const { a, b, carry } = await syncedPair(STORE);
  a.write({
    'M/style.md': '<<<<<<< ours\nTabs\n=======\nSpaces\n>>>>>>> theirs\n',
    'M/deploys.md': { base64: '/wD+gA==' },
  });
  await carry();
  expect(b.store()).toEqual(a.store());
});

test('what Claude writes while a sync runs stays, and goes with a sync', async () => {
  const { remote, a, b } = await syncedPair(STORE);
  a.write(storeWith('deploys', 'style', 'tax'));
  await a.sync();
  let hasWritten = false;
  function linkSync(from, to) {
    if (!hasWritten) b.write(storeWith('mail', 'deploys', 'style'));
    hasWritten = true;
    fs.linkSync(from, to);
  }
  await syncProject({ ...b.context, fs: { ...fs, linkSync } }, () => b.look(), b.settings, { fetch: remote.fetch });
  await b.sync();
  await a.sync();
  expect(a.read('M/MEMORY.md')).toBe(['mail', 'deploys', 'style', 'tax'].map(indexLine).join(''));
  expect(b.store()).toEqual(a.store());
});

test('a rename that only changes case arrives on a disk that folds case', async () => {
  const { a, b, carry } = await syncedPair(STORE);
  const { disk } = b.context.machine;
  function spelledAsOnDisk(file: string) {
    const own = fs.existsSync(path.dirname(file)) ? fs.readdirSync(path.dirname(file)) : [];
    const name = own.find((one) => one.toLowerCase() === path.basename(file).toLowerCase());
    return name ? path.join(path.dirname(file), name) : file;
  }
  const stat = (file) => disk.stat(spelledAsOnDisk(file));
  Object.assign(b.context.machine, { disk: { ...disk, stat, read: (file) => disk.read(spelledAsOnDisk(file)) } });
  fs.renameSync(a.at('M/style.md'), a.at('M/Style.md'));
  a.write({ 'M/MEMORY.md': a.read('M/MEMORY.md').replace('style.md', 'Style.md') });
  b.write({ 'M/style.md': `${b.read('M/style.md')}\nNo emoji.\n` });
  await carry();
  await a.sync();
  expect([b.store(), b.status().heldBack]).toEqual([a.store(), []]);
  expect(a.read('M/Style.md')).toContain('No emoji.');
});

test('two clones of a project share its memory on one machine, and another project keeps its own', async () => {
  const { remote, a } = await syncedPair({ ...STORE, ...gitFolder('~/clone'), ...gitFolder('~/blog') });
  const memoryOf = (name) => `~/.claude/projects/${projectFolderName(a.at(`~/${name}`))}/memory`;
  function syncIn(folder: string, name: string) {
    const root = a.at(`~/${folder}`);
    const look = () => a.look({ folder: root, folders: [] });
    return syncProject(a.context, look, { ...a.settings, root, name }, { savesSettings: true, fetch: remote.fetch });
  }
  a.write({
    [`${memoryOf('clone')}/tax.md`]: 'Rates change in January.\n',
    [`${memoryOf('blog')}/posts.md`]: 'Weekly.\n',
  });
  await syncIn('clone', 'shop');
  await syncIn('blog', 'blog');
  expect((await a.sync()).status.projects).toEqual(['blog', 'shop']);
  for (const folder of ['shop', 'clone']) {
    expect(fs.readdirSync(a.at(memoryOf(folder))).sort()).toEqual(['MEMORY.md', 'deploys.md', 'style.md', 'tax.md']);
  }
  expect(fs.readdirSync(a.at(memoryOf('blog')))).toEqual(['posts.md']);
});

test.each(['src/api', '~/feature'])(
  "a sync that starts in %s carries the same stores as one at the project's top",
  async (start) => {
    const worktree = {
      'src/api': null,
      '~/feature/.git': 'gitdir: ../shop/.git/worktrees/feature\n',
      '.git/worktrees/feature/commondir': '../..\n',
      '.git/worktrees/feature/gitdir': '../../../../feature/.git\n',
    };
    const { remote, a, b } = await syncedPair({}, { there: worktree });
    a.write({ ...STORE, '.claude/agent-memory/tester/MEMORY.md': '- Run the fast tests first.\n' });
    await a.sync();
    await syncProject(b.context, () => b.look({ folder: b.at(start), folders: [] }), b.settings, {
      fetch: remote.fetch,
    });
    expect(b.store()).toEqual(a.store());
    expect(b.read('.claude/agent-memory/tester/MEMORY.md')).toContain('fast tests');
  },
);
