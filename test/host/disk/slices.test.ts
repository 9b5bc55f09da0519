import { expect, test } from 'vitest';
import { readText } from '../../../src/core/base/files';
import { outlineOf } from '../../../src/core/markdown/outline';
import { takeSnapshot } from '../../../src/core/model/snapshot';
import { listEntries } from '../../../src/core/model/stores/entries';
import { inSlices } from '../../../src/host/disk/slices';
import { topic, world } from '../../support/world';

const topics = Object.fromEntries([...'abcdefgh'].map((name) => [`M/${name}.md`, topic(name, 'A fact.')]));
const read = (w) => (machine) => takeSnapshot(machine, { folder: w.repo, folders: [] }, () => false);

test('a snapshot taken in slices lets others run, keeps what it has parsed, and is of its last moment', async () => {
  const w = world({ ...topics, 'M/MEMORY.md': '- [A](a.md)\n' });
  const { disk } = w.context.machine;
  const reads = [];
  const counting = (path) => {
    if (path.endsWith('e.md') && !reads.includes(path)) {
      setImmediate(() => w.write({ 'M/a.md': topic('a', 'Now [[b]].') }));
    }
    reads.push(path);
    return disk.read(path);
  };
  const snapshot = await inSlices(
    { ...w.context.machine, cache: new Map(), disk: { ...disk, read: counting } },
    read(w),
    0,
  );
  expect(listEntries(snapshot.stores[0].store)).toEqual(listEntries(w.look().stores[0].store));
  expect(listEntries(snapshot.stores[0].store)[0].links).toHaveLength(1);
  expect(reads.filter((path) => path.endsWith('b.md')).length).toBeLessThan(3);
  w.write({ 'new.txt': 'Its machine pauses no more.' });
  expect(readText(snapshot.setup.machine, w.at('new.txt'))).toBe('Its machine pauses no more.');
});

test('a long index is read in several slices, to the same entries', async () => {
  const lines = Array.from({ length: 1000 }, (_, at) => `- [Line ${at}](${at === 900 ? 'a' : 'gone'}.md)\n`);
  const attemptsAt = async (index) => {
    const w = world({ ...topics, 'M/MEMORY.md': index });
    let attempts = 0;
    const { stores } = await inSlices(
      { ...w.context.machine, cache: new Map() },
      (own) => (attempts++, read(w)(own)),
      0,
    );
    expect(listEntries(stores[0].store)).toEqual(listEntries(w.look().stores[0].store));
    expect(stores[0].store.index.outline).toEqual(outlineOf(index));
    return attempts;
  };
  expect(await attemptsAt(lines.join(''))).toBeGreaterThan((await attemptsAt(lines[0])) + 3);
});

test('it ends though no file can be read', async () => {
  const w = world(topics);
  const disk = { ...w.context.machine.disk, read: () => ({ kind: 'failed', cause: 'it is locked' }) };
  const { stores } = await inSlices({ ...w.context.machine, disk }, read(w), 0);
  expect([...stores[0].store.topics.values()].map(({ problem }) => problem)).toEqual(
    Array(8).fill("It can't be read: it is locked."),
  );
});
