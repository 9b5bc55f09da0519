import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { cached, forgetFilesBelow } from '../../../src/core/base/cache';
import { readParsed } from '../../../src/core/base/files';
import { readStore } from '../../../src/core/model/stores/store';
import { topic, world } from '../../support/world';

/** A world whose machine counts the files that it reads and parses. */
function reader(files) {
  const w = world(files);
  const { disk } = w.context.machine;
  const read = vi.fn((path) => disk.read(path));
  const parse = vi.fn(({ text }) => ({ text }));
  const machine = { ...w.context.machine, cache: new Map(), disk: { ...disk, read } };
  return { w, machine, read, parse, parsed: (name) => readParsed(machine, w.at(name), parse) };
}

/** Saves a file as many editors do: a new file with the same bytes, and here another time, takes its place. */
function saveUnchanged(path, seconds) {
  fs.copyFileSync(path, `${path}.new`);
  fs.utimesSync(`${path}.new`, seconds, seconds);
  fs.renameSync(`${path}.new`, path);
}

test('a file whose stat is unchanged is not read again', () => {
  const { read, parsed } = reader({ 'a.md': 'one' });
  expect(parsed('a.md').value).toBe(parsed('a.md').value);
  expect(read).toHaveBeenCalledTimes(1);
});

test('a file that is saved unchanged is read once more, and gives the same object with its new time', () => {
  const { w, read, parse, parsed } = reader({ 'a.md': 'one' });
  const first = parsed('a.md').value;
  saveUnchanged(w.at('a.md'), 1000);
  expect(parsed('a.md').value).toBe(first);
  expect(parsed('a.md').modified).toBe(1_000_000);
  expect(read).toHaveBeenCalledTimes(2);
  expect(parse).toHaveBeenCalledTimes(1);
});

test('a file with other bytes is parsed again, even if they decode to the same text', () => {
  const { w, parse, parsed } = reader({ 'a.md': '\uFFFD' });
  parsed('a.md');
  fs.writeFileSync(w.at('a.md'), Uint8Array.of(0xff));
  parsed('a.md');
  expect(parse.mock.calls.flat()).toEqual([
    { text: '\uFFFD', utf8: true },
    { text: '\uFFFD', utf8: false },
  ]);
});

test("a store that is saved unchanged keeps its index and its topics' content, and twins keep their own paths", () => {
  const { w, machine } = reader({
    'M/MEMORY.md': '- [A](a.md)\n',
    'M/a.md': topic('a', 'x'),
    'M/b.md': topic('a', 'x'),
  });
  const [dir, a, b] = ['M/', 'M/a.md', 'M/b.md'].map((name) => machine.paths.resolve(w.at(name)));
  const before = readStore(machine, dir);
  for (const path of [before.indexPath, a]) saveUnchanged(path, 1000);
  const after = readStore(machine, dir);
  expect(after.index).toBe(before.index);
  expect(after.topics.get(a).content).toBe(before.topics.get(a).content);
  expect([...after.topics.values()]).toMatchObject([{ path: a, modified: 1_000_000 }, { path: b }]);
});

test('only the files below a folder are forgotten with it', () => {
  const { w, machine, parsed } = reader({ 'docs/a.md': 'one', 'docs-2/a.md': 'two' });
  const [inside, outside] = [parsed('docs/a.md').value, parsed('docs-2/a.md').value];
  forgetFilesBelow(machine, w.at('docs'));
  expect(parsed('docs/a.md').value).not.toBe(inside);
  expect(parsed('docs-2/a.md').value).toBe(outside);
});

test('a cached function runs again only for another owner or other inputs', () => {
  const wrap = cached((owner, input) => ({ owner, input }));
  const owner = {};
  const first = wrap(owner, 1);
  expect(wrap({}, 1)).not.toBe(first);
  expect(wrap(owner, 1)).toBe(first);
  expect(wrap(owner, 2).input).toBe(2);
});

test('with a key of its own, a cached function ignores the rest of its arguments', () => {
  const nameOf = cached(
    ({ name }) => name,
    ({ file }) => [file],
  );
  const file = {};
  expect([nameOf({ file, name: 'first' }), nameOf({ file, name: 'second' })]).toEqual(['first', 'first']);
});
