import fs from 'node:fs';
import { expect, test } from 'vitest';
import { planJournalUndo } from '../../../src/host/writing/apply';
import { topic, world } from '../../support/world';

const files = {
  'M/MEMORY.md': '- [A](a.md)\n- [B](b.md)\n',
  'M/a.md': topic('a', 'Fact A'),
  'M/b.md': topic('b', 'Fact B'),
};

test('takes edits back newest first, and empties the archive of them', async () => {
  const w = world(files);
  const states = [w.files()];
  await w.prune('M/a.md');
  states.push(w.files());
  await w.promote('M/b.md', { to: { kind: 'rule', name: 'deep/b' } });
  for (const state of states.reverse()) {
    await w.undo();
    expect(w.files()).toEqual(state);
  }
  expect(w.archive()).toEqual({});
  await expect(w.undo()).rejects.toThrow('nothing to undo');
});

test("takes back a named edit once, and never another project's", async () => {
  const w = world(files);
  const { id } = await w.prune('M/a.md');
  await w.prune('M/b.md');
  expect(() => planJournalUndo(w.look(), w.at('~/other'), {})).toThrow('nothing to undo');
  await w.undo({ id });
  expect(w.read('M/MEMORY.md')).toBe('- [A](a.md)\n');
  await expect(w.undo({ id })).rejects.toThrow('undone already');
});

test.for([
  ['appended', '- [A](a.md)\n- new\n', '- [A](a.md)\n- [B](b.md)\n- new\n'],
  ['reworded the line above', '- [A](a.md) — better\n', '- [A](a.md) — better\n- [B](b.md)\n'],
  ['changed the line ends', '- top\r\n- [A](a.md)', '- top\r\n- [A](a.md)\r\n- [B](b.md)\r\n'],
  ['put the line back elsewhere', '- [B](b.md)\n- [A](a.md)\n', '- [B](b.md)\n- [A](a.md)\n'],
])('keeps what another writer %s', async ([, theirs, merged]) => {
  const w = world(files);
  await w.prune('M/b.md');
  w.write({ 'M/MEMORY.md': theirs });
  await w.undo();
  expect([w.read('M/MEMORY.md'), w.read('M/b.md')]).toEqual([merged, files['M/b.md']]);
});

test('keeps a created file, still ignored, that others have added to', async () => {
  const w = world(files);
  await w.promote('M/a.md', { to: 'local' });
  fs.appendFileSync(w.at('CLAUDE.local.md'), '- mine\n');
  await w.undo();
  expect([w.read('CLAUDE.local.md'), w.read('.git/info/exclude')]).toEqual([
    '## Notes from memory\n\n- mine\n',
    '/CLAUDE.local.md\n',
  ]);
});

test.for([
  ['the promoted line was reworded', 'CLAUDE.md', '## Notes from memory\n\n- Fact A, reworded\n'],
  ['a new topic took the name', 'M/a.md', 'A new fact'],
])('stops and gives both sides when %s, and can undo the rest', async ([, name, theirs]) => {
  const w = world(files);
  await w.promote('M/a.md');
  w.write({ [name]: theirs });
  const before = w.files();
  await expect(w.undo()).rejects.toMatchObject({
    conflicts: [{ path: w.at(name), theirs: { bytes: Buffer.from(theirs) } }],
  });
  expect(w.files()).toEqual(before);
  await w.undo({ skipConflicts: true });
  expect([w.read(name), w.read('M/MEMORY.md')]).toEqual([theirs, files['M/MEMORY.md']]);
  expect(Object.values(w.archive())).toContain(files['M/a.md']);
});

test('keeps its state private and out of the store', async () => {
  const w = world(files);
  await w.prune('M/a.md');
  const state = ['', ...fs.readdirSync(w.at('/state'), { recursive: true })];
  expect(state.filter((name) => fs.statSync(w.at(`/state/${name}`)).mode & 0o077)).toEqual([]);
  expect(fs.readdirSync(w.at('M/'))).toEqual(['MEMORY.md', 'b.md']);
});

test('leaves a state folder of a newer format alone', async () => {
  const w = world({ ...files, '/state/format': '2\n' });
  await expect(w.prune('M/a.md')).rejects.toThrow('Update Memory Lens');
  expect(fs.readdirSync(w.at('/state'))).toEqual(['format']);
});

test('names a damaged copy instead of writing it', async () => {
  const w = world(files);
  await w.prune('M/a.md');
  for (const name of fs.readdirSync(w.at('/state/objects'), { recursive: true })) {
    if (name.length > 2) w.write({ [`/state/objects/${name}`]: 'damaged' });
  }
  await expect(w.undo()).rejects.toThrow(/objects.* is missing or damaged/);
  expect(w.read('M/a.md')).toBeUndefined();
});

test('says when the promoted text could not be taken out', async () => {
  const w = world(files);
  await w.promote('M/a.md');
  fs.renameSync(w.at('CLAUDE.md'), w.at('AGENTS.md'));
  expect((await w.undo()).plan.remarks).toEqual(['~/shop/CLAUDE.md is gone, so nothing was taken out of it.']);
});
