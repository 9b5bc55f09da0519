import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { DAY_MS } from '../../../src/core/base/words';
import { planEditIndexText } from '../../../src/core/edits/topics/change-topic';
import { planRenameTopic } from '../../../src/core/edits/topics/rename';
import {
  permanentDeletionOfEntries,
  permanentDeletionOfSecrets,
} from '../../../src/core/features/archive/permanent-deletion';
import { unseenChangesOf } from '../../../src/core/features/history/changes';
import { planRestoreVersions } from '../../../src/core/features/history/restore';
import { planRevertChanges } from '../../../src/core/features/history/revert';
import { historyScopesOf } from '../../../src/core/features/history/scopes';
import { fileVersionsOf } from '../../../src/core/features/history/versions';
import { archiveFiles, readArchiveEntries } from '../../../src/core/model/archived-entries';
import { textContent } from '../../../src/core/plan/plan';
import {
  markVersionsSeen,
  recordChangedVersions,
  recordOwnVersions,
  setHistoryOn,
} from '../../../src/host/writing/history';
import { previewPurge, purgeFromStateFolder } from '../../../src/host/writing/purge';
import { trimHistory } from '../../../src/host/writing/trim-history';
import { readFiles } from '../../support/files';
import { forAllMachines, pick } from '../../support/generated';
import { topic, world } from '../../support/world';

const FILES = {
  'M/MEMORY.md': '## One\r\n- [A](a.md) — a\r\n- [B](b.md) — b\r\n\r\n## Two\r\n- [C](c.md)\r\n- note\r\n',
  'M/a.md': topic('a', 'one\n\ntwo\n\nthree'),
  'M/b.md': 'b',
  'M/c.md': 'c',
  'CLAUDE.local.md': 'local',
};

const look = (w, context = w.context) =>
  historyScopesOf(w.look()).forEach((scope) => recordChangedVersions(context, scope));
const changes = (w) => (look(w), unseenChangesOf(w.look()));
const listed = (w) =>
  changes(w)
    .map(({ kind, title }) => `${kind} ${title}`)
    .sort();
const revert = (w, ...titles) =>
  w.apply(
    (now) =>
      planRevertChanges(
        now,
        changes(w).filter(({ title }) => titles.length === 0 || titles.includes(title)),
      ),
    { yes: true },
  );
const texts = (w, name) =>
  fileVersionsOf(w.look(), w.at(name)).map(
    ({ object }) => object && w.read(`/state/objects/${object.slice(0, 2)}/${object.slice(2)}`),
  );

function watched(files = FILES) {
  const w = world(files, { history: true });
  expect(listed(w)).toEqual([]);
  return w;
}

describe('changes since the user last looked', () => {
  test.for([
    ['the new topic', ['B', 'MEMORY.md'], ['a.md', 'b.md', 'new.md']],
    ['the deletion', ['New', 'MEMORY.md'], ['a.md']],
  ])('keep their part of the index when %s is kept and the rest reverted', async ([, titles, links]) => {
    const w = watched({ 'M/MEMORY.md': '- [A](a.md)\n- [B](b.md)\n', 'M/a.md': 'a', 'M/b.md': 'b' });
    fs.rmSync(w.at('M/b.md'));
    w.write({ 'M/MEMORY.md': '- [A](a.md)\n- [New](new.md)\n', 'M/new.md': 'new' });
    expect((await revert(w, ...titles)).plan.questions).toEqual([]);
    expect(
      w
        .read('M/MEMORY.md')
        .match(/\w+\.md/g)
        .sort(),
    ).toEqual(links);
  });

  test('ask before a new instruction file goes with the rest of them', async () => {
    const w = watched({ 'M/a.md': 'a' });
    await setTimeout(20);
    w.write({ 'M/a.md': 'changed', 'CLAUDE.local.md': 'mine' });
    expect((await revert(w)).plan.questions).toEqual([{ kind: 'removes-file', file: 'CLAUDE.local.md' }]);
  });

  test("are those of others, not ours or the user's saves", async () => {
    const w = watched();
    await w.prune('M/c.md');
    w.write({ 'M/b.md': 'saved' });
    look(w);
    recordOwnVersions(w.context, historyScopesOf(w.look()), 'user', new Map([[w.at('M/b.md'), textContent('saved')]]));
    expect(listed(w)).toEqual([]);
    w.write({ 'M/new.md': 'new', 'CLAUDE.local.md': 'other', '~/.claude/CLAUDE.md': 'global' });
    fs.rmSync(w.at('M/a.md'));
    expect(listed(w)).toEqual(['added CLAUDE.md', 'added new', 'deleted A', 'edited CLAUDE.local.md']);
  });

  test('outlast an edit of ours to the same file, which Revert then keeps', async () => {
    const w = watched();
    w.write({ 'M/MEMORY.md': FILES['M/MEMORY.md'].replace('- note\r\n', '') });
    await w.edit('M/a.md', (now, [ref]) => planEditIndexText(now, ref, 'mine'));
    expect(listed(w)).toEqual(['edited MEMORY.md']);
    await revert(w);
    expect(w.read('M/MEMORY.md')).toBe(FILES['M/MEMORY.md'].replace('— a', '— mine'));
  });

  test('go when kept, come back with the next change, and go when that is changed back', () => {
    const w = watched();
    w.write({ 'M/b.md': '2' });
    const [{ versions }] = changes(w);
    w.write({ 'M/b.md': '3' });
    look(w);
    markVersionsSeen(w.context, versions);
    expect(changes(w).map(({ base }) => base.object)).toEqual([versions[0].object]);
    w.write({ 'M/b.md': '2' });
    expect(listed(w)).toEqual([]);
  });

  test('name the entries that were pushed past the cut', () => {
    const w = watched({ ...FILES, 'M/MEMORY.md': `${'- x\n'.repeat(199)}- [C](c.md)\n- cut before\n` });
    w.write({ 'M/MEMORY.md': `- new\n${w.read('M/MEMORY.md')}` });
    expect(changes(w)).toMatchObject([{ title: 'MEMORY.md', pastCut: ['C'] }]);
  });

  test('leave out what git tracks, imports that are no Markdown, and links', () => {
    const files = {
      'CLAUDE.md': '@.env',
      '.env': 'KEY=1',
      '~/x.md': 'x',
      'M/link.md': { link: '../../../../x.md' },
    };
    const w = world(files, { history: true });
    execFileSync('git', ['add', 'CLAUDE.md'], { cwd: w.repo, env: { ...w.env, PATH: process.env.PATH } });
    look(w);
    expect(['CLAUDE.md', '.env', '~/x.md'].flatMap((name) => texts(w, name))).toEqual([]);
  });
});

test('reverting a deleted topic brings back its line, its heading and its age, and an added one goes to the archive', async () => {
  const w = world(FILES, { history: true });
  fs.utimesSync(w.at('M/a.md'), 1000, 1000);
  look(w);
  w.write({ 'M/MEMORY.md': '## Two\r\n- [C](c.md)\r\n- [N](n.md)\r\n- note\r\n', 'M/n.md': 'n' });
  look(w);
  for (const name of ['M/a.md', 'M/b.md']) fs.rmSync(w.at(name));
  await revert(w, 'A', 'N');
  expect(w.read('M/MEMORY.md')).toBe('## One\r\n- [A](a.md) — a\r\n## Two\r\n- [C](c.md)\r\n- note\r\n');
  expect([w.read('M/a.md'), fs.statSync(w.at('M/a.md')).mtimeMs, w.read('M/n.md')]).toEqual([
    FILES['M/a.md'],
    1_000_000,
    undefined,
  ]);
  expect(Object.values(w.archive())).toContain('n');
});

test('reverting some deleted topics and then the rest gives each line back once', async () => {
  const w = watched();
  const before = w.files();
  for (const name of ['M/a.md', 'M/b.md']) fs.rmSync(w.at(name));
  w.write({ 'M/MEMORY.md': FILES['M/MEMORY.md'].replace(/- \[[AB].*\r\n/g, '') });
  await revert(w, 'B');
  await revert(w);
  expect(w.files()).toEqual(before);
});

test('whatever another program does to a store, Revert brings back every byte', () =>
  forAllMachines(
    pick('wipe', 'rewrite', 'add'),
    async (w, deed) => {
      look(w);
      const before = w.files();
      if (deed === 'wipe') fs.rmSync(w.at('M/'), { recursive: true });
      if (deed === 'rewrite') w.write({ 'M/a.md': { base64: '6Q==' }, 'M/MEMORY.md': '- [a](a.md)' });
      if (deed === 'add') w.write({ 'M/z.md': 'z', 'M/MEMORY.md': `${w.read('M/MEMORY.md')}\n- [Z](z.md)\n` });
      look(w);
      if (deed === 'rewrite') fs.rmSync(w.at('M/b.md'));
      await revert(w);
      expect(w.files()).toEqual(before);
      fs.rmSync(w.at('/state/journal'), { recursive: true });
    },
    30,
  ));

test('any version can be restored, and that is undone like any edit', async () => {
  const w = watched();
  for (const text of ['2', '3']) {
    w.write({ 'M/b.md': text });
    look(w);
  }
  const versions = fileVersionsOf(w.look(), w.at('M/b.md'));
  await w.apply((now) => planRestoreVersions(now, [{ versions, version: versions[0] }]));
  expect(texts(w, 'M/b.md')).toEqual(['b', '2', '3', 'b']);
  await w.undo();
  expect(w.read('M/b.md')).toBe('3');
});

test('with history off, nothing is recorded', async () => {
  const w = watched();
  setHistoryOn(w.context, false);
  w.write({ 'M/b.md': '2' });
  await w.prune('M/c.md');
  expect([listed(w), texts(w, 'M/c.md'), w.cli('snapshot').stderr]).toEqual([
    [],
    ['c'],
    expect.stringContaining('turned off'),
  ]);
});

describe('the limits', () => {
  async function aged(limits) {
    const w = watched();
    for (const text of ['22', '333', '4444']) {
      w.write({ 'M/b.md': text });
      look(w);
    }
    fs.rmSync(w.at('M/a.md'));
    w.write({ 'M/MEMORY.md': '- note\n' });
    await w.prune('M/c.md');
    markVersionsSeen(
      w.context,
      changes(w).flatMap(({ versions }) => versions.at(-1)),
    );
    await trimHistory(
      { ...w.context, machine: { ...w.context.machine, now: () => Date.now() + limits.after * DAY_MS } },
      { days: 90, bytes: limits.bytes },
    );
    return w;
  }

  test("drop what is old, but never a deleted file's last version, its line, the archive or an undo", async () => {
    const w = await aged({ after: 91, bytes: 1e9 });
    expect([texts(w, 'M/b.md'), texts(w, 'M/a.md'), listed(w)]).toEqual([['4444'], [FILES['M/a.md'], null], []]);
    expect(JSON.stringify(readFiles(w.at('/state/objects')))).not.toContain('"333"');
    await w.undo();
    const versions = fileVersionsOf(w.look(), w.at('M/a.md'));
    await w.apply((now) => planRestoreVersions(now, [{ versions, version: versions[0] }]));
    expect([w.read('M/c.md'), w.read('M/MEMORY.md')]).toEqual(['c', expect.stringContaining('- [A](a.md) — a')]);
  });

  test('drop the oldest first when history is too large', async () => {
    expect(texts(await aged({ after: 1, bytes: 4 }), 'M/b.md')).toEqual(['333', '4444']);
  });

  test('keep what Revert needs', async () => {
    const w = watched();
    for (const text of ['2', '3', '4']) {
      w.write({ 'M/b.md': text });
      look(w);
    }
    await trimHistory(w.context, { days: -1, bytes: 0 });
    await revert(w);
    expect(w.read('M/b.md')).toBe('b');
  });
});

describe('damage', () => {
  const records = (w) =>
    Object.keys(readFiles(w.at('/state/history')))
      .filter((name) => name.endsWith('.json'))
      .filter((name) => w.read(`/state/history/${name}`).includes('b.md'))
      .sort();

  test.for([0, 1, 2])('to record %i costs only its own versions', async (at) => {
    const w = watched();
    for (const name of ['M/b.md', 'M/b.md']) {
      w.write({ [name]: `${w.read(name)}+` });
      look(w);
    }
    const file = `/state/history/${records(w)[at]}`;
    w.write({ [file]: w.read(file).slice(0, 40), [`${file}.1.tmp`]: '{' });
    expect(listed(w)).toEqual(['edited B']);
    expect([texts(w, 'M/b.md').at(-1), texts(w, 'M/c.md')]).toEqual(['b++', ['c']]);
    expect(w.cli('history').stderr).toContain('is damaged, and was passed over');
  });

  test('to one content is named, and the others come back', async () => {
    const w = watched();
    const [{ object }] = fileVersionsOf(w.look(), w.at('M/b.md'));
    w.write({ [`/state/objects/${object.slice(0, 2)}/${object.slice(2)}`]: '', 'M/b.md': '2', 'M/c.md': '2' });
    await expect(revert(w, 'B')).rejects.toThrow('b.md is damaged or no longer kept');
    await revert(w, 'C');
    expect([w.read('M/b.md'), w.read('M/c.md')]).toEqual(['2', 'c']);
  });

  test.for([['snapshot'], ['history'], ['restore', 'b.md']])('a newer format is left alone by %s', (args) => {
    const w = watched();
    w.write({ '/state/format': '2\n', 'M/b.md': '2' });
    const before = readFiles(w.at('/state'));
    expect(w.cli(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining('was left alone') });
    expect(readFiles(w.at('/state'))).toEqual(before);
  });
});

test.for([
  ['feedback_a.md', '- [[alpha]] — hook\n'],
  ['設.md', '- [設](%E8%A8%AD.md)\n'],
  ['a (b).md', '- [A](a%20(b).md)\n'],
])('%s comes back with its line %j', async ([name, line]) => {
  const w = watched({ 'M/MEMORY.md': `${line}- note\n`, [`M/${name}`]: topic('alpha', 'x') });
  fs.rmSync(w.at(`M/${name}`));
  w.write({ 'M/MEMORY.md': '- note\n' });
  look(w);
  const versions = fileVersionsOf(w.look(), w.at(`M/${name}`));
  await w.apply((now) => planRestoreVersions(now, [{ versions, version: versions[0] }]));
  expect(w.read('M/MEMORY.md')).toBe(`${line}- note\n`);
});

describe('Delete for Good', () => {
  const state = (w) => JSON.stringify(readFiles(w.at('/state')));

  test('removes a topic with all its versions and its line, says which undos end, and keeps the rest', async () => {
    const w = watched({
      ...FILES,
      'M/MEMORY.md': '- [Walrus](a.md) — walrus hook\n- [B](b.md)\n',
      'M/a.md': topic('a', 'walrus one'),
      'CLAUDE.md': '- x\n- y\n',
    });
    w.write({ 'M/a.md': topic('a', 'walrus two'), '/state/cache/check-0123456789abcdef.json': 'walrus' });
    await w.prune('CLAUDE.md:1');
    await w.prune('M/b.md');
    await w.prune('M/a.md');
    const traces = permanentDeletionOfEntries(
      w.context.machine,
      archiveFiles(w.context.machine).filter((file) => file.includes('walrus')),
    );
    expect((await previewPurge(w.context.machine, traces)).undos).toEqual(['Prune "Walrus"', 'Prune "B"']);
    await purgeFromStateFolder(w.context, traces);
    expect(state(w)).not.toMatch(/walrus/i);
    expect([texts(w, 'M/MEMORY.md')[0], texts(w, 'M/b.md'), listed(w)]).toEqual(['- [B](b.md)\n', ['b', null], []]);
    expect((await w.undo()).plan.title).toBe('Undo Prune "x"');
  });

  test('removes a secret everywhere, and leaves what stood around it', async () => {
    const secret = 'hT7qLm29xKd4';
    const w = watched({
      'M/MEMORY.md': `- [A](a.md) — ${secret}\n`,
      'M/a.md': `Café password: ${secret}`,
      'M/b.md': { base64: Buffer.from(`é ${secret}`, 'latin1').toString('base64') },
    });
    await w.prune(['M/a.md', 'M/b.md']);
    await purgeFromStateFolder(w.context, permanentDeletionOfSecrets([secret]));
    const all = Object.values(readFiles(w.at('/state'))).map((one) =>
      one?.base64 ? Buffer.from(one.base64, 'base64').toString('latin1') : one,
    );
    expect(all.join()).not.toContain(secret);
    expect(all).toEqual(expect.arrayContaining(['Café password: REDACTED', 'é REDACTED']));
    await w.undo();
    expect([w.read('M/a.md'), w.archive()]).toEqual(['Café password: REDACTED', {}]);
  });

  const forGood = (w) =>
    purgeFromStateFolder(w.context, permanentDeletionOfEntries(w.context.machine, archiveFiles(w.context.machine)));

  test('leaves the versions of another file that still holds the text, so that Revert loses nothing', async () => {
    const body = 'Deploy only from main after staging.';
    const w = watched({ 'M/a.md': topic('a', body), 'M/b.md': topic('b', body) });
    await w.prune('M/a.md');
    w.write({ 'M/b.md': `${topic('b', body)}More\n` });
    look(w);
    await forGood(w);
    await revert(w);
    expect(w.read('M/b.md')).toBe(topic('b', body));
  });

  test.for(['[[door]]', '[W](my%20a.md)', '[W](<my a.md>)'])(
    'removes each wording of the line %s, and no other',
    async (link) => {
      const other = '[Data](datamy%20a.md) — kept';
      const w = watched({
        'M/MEMORY.md': `- ${link} — walrus\n- ${other}\n`,
        'M/my a.md': topic('door', 'x'),
        'M/datamy a.md': 'y',
      });
      w.write({ 'M/MEMORY.md': `- ${link} — narwhal · ${other}\n` });
      await w.prune('M/my a.md');
      await forGood(w);
      expect(state(w)).not.toMatch(/walrus|narwhal/);
      expect(texts(w, 'M/MEMORY.md').filter((text) => !text.includes(other))).toEqual([]);
    },
  );

  test('tells a topic from a later one of the same name', async () => {
    const w = watched({ 'M/a.md': 'walrus one' });
    w.write({ 'M/a.md': 'walrus two' });
    await w.prune('M/a.md');
    await setTimeout(5);
    for (const text of ['new one', 'new two']) {
      w.write({ 'M/a.md': text });
      look(w);
    }
    await forGood(w);
    expect(state(w)).not.toMatch(/walrus/);
    expect(texts(w, 'M/a.md')).toEqual(['new one', 'new two']);
  });

  const onDisk = (w) => fs.renameSync(w.at('M/a.md'), w.at('M/b.md'));
  test.for([
    ['on disk', (w) => (onDisk(w), look(w))],
    ['on disk, unseen by history', onDisk],
    ['by Rename', (w) => w.edit('M/a.md', (now, [ref]) => planRenameTopic(now, ref, 'b.md'))],
  ] as const)('removes the versions and the line of a topic from before it was renamed %s', async ([, rename]) => {
    const w = watched({ 'M/MEMORY.md': '- [A](a.md) — narwhal\n- note\n', 'M/a.md': topic('a', 'walrus one') });
    w.write({ 'M/MEMORY.md': '- note\n', 'M/a.md': topic('a', 'walrus two') });
    look(w);
    await rename(w);
    await w.prune('M/b.md');
    await forGood(w);
    expect(state(w)).not.toMatch(/walrus|narwhal/);
  });

  test('leaves the versions of a file that the topic was copied from, or that went as it came', async () => {
    const w = watched({ 'M/a.md': 'a one', 'M/c.md': 'c one' });
    w.write({ 'M/a.md': 'walrus' });
    look(w);
    w.write({ 'M/b.md': 'walrus' });
    fs.rmSync(w.at('M/c.md'));
    look(w);
    await w.prune('M/b.md');
    await forGood(w);
    expect([texts(w, 'M/a.md'), texts(w, 'M/c.md')]).toEqual([
      ['a one', 'walrus'],
      ['c one', null],
    ]);
  });

  test('removes a secret from the name of an archived entry, which stays', async () => {
    const w = watched({ 'M/MEMORY.md': '- the door is hT7qLm29xKd4\n' });
    await w.prune('M/MEMORY.md:1');
    await purgeFromStateFolder(w.context, permanentDeletionOfSecrets(['hT7qLm29xKd4']));
    expect(state(w)).not.toMatch(/hT7qLm29xKd4/i);
    expect(readArchiveEntries(w.context.machine).map(({ origin }) => origin.title)).toEqual(['the door is REDACTED']);
  });

  test('takes a short note for a copy only where it has a line to itself', async () => {
    const w = watched({ 'M/MEMORY.md': '- tabs\n- x\n', 'M/a.md': 'Use - tabs here' });
    await w.prune('M/MEMORY.md:1');
    await purgeFromStateFolder(
      w.context,
      permanentDeletionOfEntries(w.context.machine, archiveFiles(w.context.machine)),
    );
    expect([texts(w, 'M/MEMORY.md'), texts(w, 'M/a.md')]).toEqual([['- x\n'], ['Use - tabs here']]);
  });
});
