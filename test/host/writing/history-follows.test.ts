// A file's versions through time, links, renames and moves, and what Delete for Good does with them.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DAY_MS } from '../../../src/core/base/words';
import { parseEntryRef } from '../../../src/core/edits/entry-ref';
import { planMoveEntries } from '../../../src/core/edits/move/move';
import { planAdoptStore } from '../../../src/core/edits/move/whole-store';
import { planPrune } from '../../../src/core/edits/prune/prune';
import { planRenameTopic } from '../../../src/core/edits/topics/rename';
import { permanentDeletionOfEntries } from '../../../src/core/features/archive/permanent-deletion';
import { unseenChangesOf } from '../../../src/core/features/history/changes';
import { planRestoreVersions } from '../../../src/core/features/history/restore';
import { planRevertChanges } from '../../../src/core/features/history/revert';
import { historyScopesOf } from '../../../src/core/features/history/scopes';
import { describeVersion, fileVersionsOf } from '../../../src/core/features/history/versions';
import { archiveFiles, readArchiveEntries } from '../../../src/core/model/archived-entries';
import { textContent } from '../../../src/core/plan/plan';
import { saveContentByHash } from '../../../src/host/state/objects';
import { applyPlan, planJournalUndo } from '../../../src/host/writing/apply';
import { markVersionsSeen, recordChangedVersions, recordOwnVersions } from '../../../src/host/writing/history';
import { previewPurge, purgeFromStateFolder } from '../../../src/host/writing/purge';
import { trimHistory } from '../../../src/host/writing/trim-history';
import { readFiles } from '../../support/files';
import { topic, world } from '../../support/world';

const OTHER = '~/.claude/projects/-old/memory';

/** A world with another project's store open beside its own. */
function watched(files) {
  const w = world(files);
  const externalStores = [{ dir: w.at(OTHER), name: 'old', remark: undefined, projects: [w.at('/old')] }];
  const now = () => w.look({ folder: w.repo, folders: [], externalStores } as never);
  const on = (days) => ({ ...w.context, machine: { ...w.context.machine, now: () => Date.now() + days * DAY_MS } });
  const look = (days = 0) => historyScopesOf(now(), true).flatMap((scope) => recordChangedVersions(on(days), scope));
  const versions = (name) => fileVersionsOf(now(), w.at(name));
  const context = { ...w.context, scopes: () => historyScopesOf(now(), true) };
  return {
    ...w,
    now,
    on,
    look,
    versions,
    save: (more, days = 0) => (w.write(more), look(days)),
    texts: (name) =>
      versions(name).map(({ object }) => object && w.read(`/state/objects/${object.slice(0, 2)}/${object.slice(2)}`)),
    run: (plan, ...names) =>
      applyPlan(
        context,
        w.repo,
        () => plan(now(), ...names.map((name) => parseEntryRef(now(), w.at(name)))),
        () => true,
      ),
    state: () => JSON.stringify(readFiles(w.at('/state'))),
  };
}
const prune = (w, ...names) => w.run((now, ...refs) => planPrune(now, refs), ...names);

test("a version's 90 days count from when it was replaced", async () => {
  const w = watched({});
  for (const days of [-120, -110, -100, 0]) w.save({ 'M/a.md': `day ${days}` }, days);
  markVersionsSeen(w.context, w.versions('M/a.md').slice(-1));
  await trimHistory(w.on(89));
  expect(w.texts('M/a.md')).toEqual(['day -100', 'day 0']);
  await trimHistory(w.on(91));
  expect(w.texts('M/a.md')).toEqual(['day 0']);
});

test('a copy that no record names expires, and those of the journal stay', async () => {
  const w = watched({ 'M/a.md': 'pruned' });
  await prune(w, 'M/a.md');
  saveContentByHash(w.context, Buffer.from('left by a kill'));
  await trimHistory(w.on(89));
  expect(w.state()).toContain('left by a kill');
  await trimHistory(w.on(91));
  expect(w.state()).not.toContain('left by a kill');
  await w.undo();
  expect(w.read('M/a.md')).toBe('pruned');
});

test('a file that was made private comes back private in every version, and that is no change', async () => {
  const w = watched({ 'M/a.md': 'one' });
  fs.chmodSync(w.at('M/a.md'), 0o644);
  w.look();
  w.save({ 'M/a.md': 'two' });
  fs.chmodSync(w.at('M/a.md'), 0o600);
  expect(w.look()).toEqual([]);
  fs.rmSync(w.at('M/a.md'));
  const versions = w.versions('M/a.md');
  await w.run((now) => planRestoreVersions(now, [{ versions, version: versions[0] }]));
  expect([versions.length, fs.statSync(w.at('M/a.md')).mode & 0o777]).toEqual([2, 0o600]);
});

test('after a wipe, restoring the topics and then the index gives the index that was lost', () => {
  const index = '- [A](a.md)\n- [B](b.md)\n- note\n';
  const w = watched({ 'M/MEMORY.md': index, 'M/a.md': 'a', 'M/b.md': 'b' });
  w.look();
  fs.rmSync(w.at('M/'), { recursive: true });
  w.look();
  for (const name of ['a.md', 'b.md', 'MEMORY.md']) w.cli('restore', name);
  expect(w.read('M/MEMORY.md')).toBe(index);
});

test('snapshot names what it leaves out', () => {
  const w = world({ 'M/log.md': { repeat: 'A line.\n', times: 600_000 }, 'M/link.md': { link: 'log.md' } });
  expect(w.cli('snapshot').stderr).toMatch(/link\.md is a symbolic link\.\n[^]*log\.md.*4 MiB/);
  w.write({ '/notes/a.md': 'a', '.claude/settings.json': JSON.stringify({ autoMemoryDirectory: w.at('/notes') }) });
  expect(w.cli('snapshot').stderr).toContain('Add --yes');
  w.cli('snapshot', '--yes');
  expect(w.cli('history', '/notes/a.md').stdout).toContain('version 1');
});

test("saving a file leaves Claude's unseen change on the list, and Revert keeps what was saved", async () => {
  const w = watched({ 'M/a.md': 'one\n\ntwo\n\nthree\n' });
  w.look();
  w.save({ 'M/a.md': 'Claude\n\ntwo\n\nthree\n' });
  const saved = 'Claude\n\ntwo\n\nmine\n';
  w.save({ 'M/a.md': saved });
  recordOwnVersions(w.context, historyScopesOf(w.now()), 'user', new Map([[w.at('M/a.md'), textContent(saved)]]));
  await w.run((now) => planRevertChanges(now, unseenChangesOf(now)));
  expect(w.read('M/a.md')).toBe('one\n\ntwo\n\nmine\n');
});

describe('history follows', () => {
  const moveAndLink = (w, name) => {
    fs.renameSync(w.at(name), w.at('/dotfiles'));
    fs.symlinkSync(w.at('/dotfiles'), w.at(name));
  };

  test.for([
    ['M/a.md', 'M/a.md'],
    ['M/.', 'M/a.md'],
    ['~/.claude', 'M/a.md'],
    ['~/.claude', '~/.claude/CLAUDE.md'],
    ['~/.claude/CLAUDE.md', '~/.claude/CLAUDE.md'],
  ])('%s becoming a link, for %s', ([linked, file]) => {
    const w = watched({ [file]: 'one' });
    w.look();
    w.save({ [file]: 'two' });
    moveAndLink(w, linked);
    expect(w.texts(file)).toEqual(['one', 'two']);
    w.look();
    w.save({ [file]: 'three' });
    expect(w.texts(file)).toEqual(['one', 'two', 'three']);
  });

  test('a store that is linked and put back, with its unseen changes', () => {
    const w = watched({ 'M/a.md': 'one', 'M/b.md': 'b' });
    w.look();
    w.save({ 'M/b.md': 'unseen' });
    moveAndLink(w, 'M/.');
    w.save({ 'M/a.md': 'two' });
    fs.unlinkSync(w.at('M/.'));
    fs.renameSync(w.at('/dotfiles'), w.at('M/.'));
    w.look();
    expect([w.texts('M/a.md'), unseenChangesOf(w.now()).map(({ title }) => title)]).toEqual([
      ['one', 'two'],
      ['a', 'b'],
    ]);
  });
});

const SECOND = 'The walrus deploys from main, after the tests and before lunch. See [[a]] and [[b]].';
const rename = (w, from, to) => w.run((now, ref) => planRenameTopic(now, ref, to), from);
const WAYS = {
  'a rename that changes the body': { from: 'M', to: 'M/c.md', move: (w) => rename(w, 'M/a.md', 'c.md') },
  'two renames and an undo': {
    from: 'M',
    to: 'M/c.md',
    move: async (w) => (
      await rename(w, 'M/a.md', 'c.md'),
      await rename(w, 'M/c.md', 'd.md'),
      w.run((snapshot) => planJournalUndo(snapshot, w.repo, {}))
    ),
  },
  "another program's rename with an edit": {
    from: 'M',
    to: 'M/c.md',
    move: (w) => (
      fs.rmSync(w.at('M/a.md')),
      w.save({ 'M/MEMORY.md': '- [B](b.md)\n', 'M/c.md': topic('c', `${SECOND} Always.`) })
    ),
  },
  'a move between stores': {
    from: OTHER,
    to: 'M/a.md',
    move: (w) => w.run((now, ref) => planMoveEntries(now, [ref], w.at('M/.')), `${OTHER}/a.md`),
  },
  'an Adopt that finds its name taken': {
    from: OTHER,
    to: 'M/a-2.md',
    more: { 'M/a.md': topic('a', 'Another'), 'M/MEMORY.md': '- [Another](a.md)\n' },
    move: (w) => w.run((now) => planAdoptStore(now, w.at(OTHER))),
  },
};

describe.for(Object.entries(WAYS))('after %s', ([, { from, to, move, ...way }]) => {
  async function moved() {
    const w = watched({
      'M/MEMORY.md': '- note\n',
      ...('more' in way && way.more),
      [`${from}/MEMORY.md`]: '- [A](a.md) — narwhal\n- [B](b.md)\n',
      [`${from}/a.md`]: topic('a', 'First walrus'),
      [`${from}/b.md`]: topic('b', 'First b'),
    });
    w.look();
    w.save({ [`${from}/a.md`]: topic('a', SECOND), [`${from}/b.md`]: topic('b', 'Second b') });
    await move(w);
    return w;
  }

  test('a topic has its earlier versions, and one is restored under the new name', async () => {
    const w = await moved();
    const versions = w.versions(to);
    expect(w.texts(to).slice(0, 2)).toEqual([topic('a', 'First walrus'), topic('a', SECOND)]);
    expect(w.texts(to)).not.toContain(null);
    expect(describeVersion(versions[0])).toMatch(/at \S*a\.md$/);
    expect(describeVersion(versions.at(-1))).toMatch(/^moved by/);
    await w.run((now) => planRestoreVersions(now, [{ versions, version: versions[0] }]));
    expect([w.read(to), w.read(`${from}/a.md`)]).toEqual([topic('a', 'First walrus'), undefined]);
  });

  test("Delete for Good removes them, and not its neighbour's", async () => {
    const w = await moved();
    await prune(w, to);
    const own = readArchiveEntries(w.context.machine).filter(({ origin }) => origin.kind === 'topic');
    await purgeFromStateFolder(w.context, permanentDeletionOfEntries(w.context.machine, [own[0].file]));
    expect(w.state()).not.toMatch(/walrus|narwhal/);
    expect(w.texts(w.read('M/b.md') ? 'M/b.md' : `${from}/b.md`)[0]).toBe(topic('b', 'First b'));
  });
});

test('Delete for Good leaves the versions of the topic that had the name before', async () => {
  const w = watched({ 'M/a.md': 'old one' });
  w.look();
  w.save({ 'M/a.md': 'old two' });
  await rename(w, 'M/a.md', 'c.md');
  w.save({ 'M/a.md': 'walrus' });
  await prune(w, 'M/a.md');
  await purgeFromStateFolder(w.context, permanentDeletionOfEntries(w.context.machine, archiveFiles(w.context.machine)));
  expect(w.state()).not.toContain('walrus');
  expect(w.texts('M/c.md').slice(0, 2)).toEqual(['old one', 'old two']);
});

test('Delete for Good of one archived copy leaves and names the other copies, with their history', async () => {
  const copy = topic('a', 'Use pnpm, and never npm or yarn.');
  const names = ['M/a.md', 'M/twin.md', `${OTHER}/a.md`];
  const w = watched(Object.fromEntries(names.map((name) => [name, copy])));
  w.look();
  await prune(w, ...names);
  const { machine } = w.context;
  const { file } = readArchiveEntries(machine).find(({ origin }) => origin.path === w.at('M/a.md'));
  const traces = permanentDeletionOfEntries(machine, [file]);
  const { keepers, losers } = await previewPurge(machine, traces);
  expect([losers, keepers.filter((name) => name.startsWith('the archived')).length]).toEqual([[], 2]);
  await purgeFromStateFolder(w.context, traces);
  expect(archiveFiles(machine).map((one) => fs.readFileSync(one, 'utf8'))).toEqual([copy, copy]);
  expect(names.map(w.texts)).toEqual([[], [copy, null], [copy, null]]);
});
