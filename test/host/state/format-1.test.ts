// A state folder as version 0.4.0 wrote it, spelled out here so that no change to the writer can change it.
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { keptFindingIds } from '../../../src/core/checks/shared/kept';
import { unseenChangesOf } from '../../../src/core/features/history/changes';
import { fileVersionsOf } from '../../../src/core/features/history/versions';
import { readArchiveEntries } from '../../../src/core/model/archived-entries';
import { world } from '../../support/world';

const sha = (text) => createHash('sha256').update(text).digest('hex');
const INDEXES = ['- [A](a.md)\n- [B](b.md)\n', '- [A](a.md)\n- [B](c.md)\n', '- [B](c.md)\n'];

/** The user saves over two of Claude's changes, renames b.md, prunes a.md, and keeps one of two later changes. */
function oldWorld() {
  const w = world({ 'M/MEMORY.md': INDEXES[2], 'M/c.md': 'b3', 'M/d.md': 'd2', 'M/e.md': 'e2' }, { history: true });
  const store = w.at('M/.');
  const start = Date.now() - 60_000;
  const time = (step) => new Date(start + step * 1000).toISOString();
  const id = (step) => `${start + step * 1000}-0000000${step}`;
  const put = (name, value) =>
    w.write({ [`/state/${name}`]: typeof value === 'string' ? value : JSON.stringify(value) });
  const hash = (text) => (text === null ? null : (put(`objects/${sha(text).replace(/../, '$&/')}`, text), sha(text)));

  const history = `history/${sha(JSON.stringify([store])).slice(0, 16)}`;
  const look = (step, by, ...changes) => {
    const files = changes.map(([name, was, now]) => ({ path: w.at(`M/${name}`), object: hash(now), was: hash(was) }));
    put(`${history}/${id(step)}.json`, { scope: store, by, files, time: time(step) });
  };
  const key = sha(w.repo).slice(0, 16);
  const edit = (number, step, title, ...own) => {
    const stored = (text) => (text === null ? null : { object: hash(text) });
    const changes = own.map(([name, role, was, now]) => ({
      path: w.at(name),
      role,
      before: stored(was),
      after: stored(now),
    }));
    const record = { id: `${key}/0000000${number}`, project: w.repo, time: time(step), title, token: '0123456789ab' };
    put(`journal/${record.id}.json`, { ...record, folders: [], changes });
  };
  const origin = JSON.stringify({ kind: 'topic', title: 'A', path: w.at('M/a.md'), store, archived: time(5) });

  put('format', '1\n');
  const first = { 'MEMORY.md': INDEXES[0], 'a.md': 'a1', 'b.md': 'b1', 'd.md': 'd1', 'e.md': 'e1' };
  look(0, 'first', ...Object.entries(first).map(([name, text]) => [name, null, text]));
  look(1, 'other', ['b.md', 'b1', 'b2'], ['e.md', 'e1', 'e0']);
  look(2, 'user', ['b.md', 'b2', 'b3'], ['e.md', 'e0', 'saved']);
  edit(
    1,
    3,
    'Rename "B"',
    ['M/c.md', 'topic', null, 'b3'],
    ['M/MEMORY.md', 'links', INDEXES[0], INDEXES[1]],
    ['M/b.md', 'topic', 'b3', null],
  );
  look(4, 'lens', ['c.md', null, 'b3'], ['MEMORY.md', INDEXES[0], INDEXES[1]], ['b.md', 'b3', null]);
  put('archive/a.md', 'a1');
  put('archive/a.json', origin);
  edit(
    2,
    5,
    'Prune "A"',
    ['/state/archive/a.md', 'archive', null, 'a1'],
    ['/state/archive/a.json', 'archive', null, origin],
    ['M/MEMORY.md', 'source', INDEXES[1], INDEXES[2]],
    ['M/a.md', 'topic', 'a1', null],
  );
  look(6, 'lens', ['MEMORY.md', INDEXES[1], INDEXES[2]], ['a.md', 'a1', null]);
  look(7, 'other', ['d.md', 'd1', 'd2'], ['e.md', 'saved', 'e2']);
  put(`${history}/seen.json`, { [w.at('M/d.md')]: id(7) });
  put('kept/0123456789abcdef.json', { rule: 'duplicate', path: w.at('M/d.md'), kept: time(8) });
  put(`journal/${key}/00000003.purged`, '');
  return w;
}

test('its history, unseen changes, archive and kept findings are read', () => {
  const w = oldWorld();
  expect(fileVersionsOf(w.look(), w.at('M/c.md')).map(({ object }) => object)).toEqual(
    ['b1', 'b2', 'b3', 'b3'].map(sha),
  );
  expect(unseenChangesOf(w.look())).toMatchObject([{ path: w.at('M/e.md'), versions: [{ was: sha('saved') }] }]);
  expect(readArchiveEntries(w.context.machine).map(({ origin }) => origin.title)).toEqual(['A']);
  expect([...keptFindingIds(w.context.machine)]).toEqual(['0123456789abcdef']);
});

test('its edits are undone and redone', async () => {
  const w = oldWorld();
  const before = [w.files(), w.archive()];
  await w.undo();
  await w.undo();
  expect(['MEMORY.md', 'a.md', 'b.md', 'c.md'].map((name) => w.read(`M/${name}`))).toEqual([
    INDEXES[0],
    'a1',
    'b3',
    undefined,
  ]);
  await w.redo();
  await w.redo();
  expect([w.files(), w.archive(), w.notices]).toEqual([...before, []]);
});
