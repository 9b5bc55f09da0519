import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { planImportStore } from '../../../src/core/edits/move/whole-store';
import {
  isImportedFromZip,
  namesNotExported,
  namesOfFilesWithSecrets,
  redactZippedFile,
  storeToZipFiles,
} from '../../../src/core/features/projects/store-zip';
import { listEntries } from '../../../src/core/model/stores/entries';
import { createZip, readStoreZip } from '../../../src/host/disk/zip';
import { readFiles } from '../../support/files';
import { entriesOf, forAllMachines, pick, words } from '../../support/generated';
import { topic, world } from '../../support/world';

const pack = (w) => storeToZipFiles(w.look().setup, w.look().stores[0].store);

async function importInto(w, bytes) {
  fs.writeFileSync(w.at('/state.zip'), bytes);
  const { files, skipped } = await readStoreZip(w.at('/state.zip'));
  return (await w.apply((now) => planImportStore(now, now.stores[0].dir, files, skipped), { yes: true })).plan;
}

test('export and import under another home give the same entries and bytes, and a second import changes nothing', async () => {
  const from = world({
    'M/MEMORY.md': '\uFEFF# T\r\n- [A](feedback_a.md) — hook\r\n- A note\r\n',
    'M/feedback_a.md': topic('alpha', '[[記録]]'),
    'M/plans/記録.md': '[[alpha]] [[nowhere]]',
    'M/latin.md': { base64: '6Q==' },
  });
  for (const name of ['feedback_a.md', 'plans/記録.md', 'latin.md']) {
    fs.utimesSync(from.at(`M/${name}`), 1_700_000_001, 1_700_000_001);
  }
  const files = pack(from);
  expect(Buffer.from(files.find(({ name }) => name === 'Link names/alpha.md').bytes).toString()).toBe(
    '![[feedback_a]]\n',
  );
  const [to, zip] = [world(), await createZip(files)];
  await importInto(to, zip);
  const entries = (w) => JSON.stringify(listEntries(w.look().stores[0].store)).replaceAll(w.at('M/'), '');
  expect([entries(to), readFiles(to.at('M/'))]).toEqual([entries(from), readFiles(from.at('M/'))]);
  expect(await importInto(to, zip)).toMatchObject({ changes: [], summary: 'Auto memory has all of it already.' });
});

test('importing into a store with the same names loses no word, and a second time changes nothing', async () => {
  const from = world({
    'M/MEMORY.md': '## In\n- [wz1w](a.md) — wz2w · [wz3w](new.md)\n- wz4w [[n]]\n',
    'M/a.md': topic('n', 'wz5w [[b]] [[n]]'),
    'M/b.md': 'wz6w [a](a.md)',
    'M/new.md': 'wz7w [[n]]',
  });
  const zip = await createZip(pack(from));
  await forAllMachines(
    pick(0),
    async (w) => {
      const before = words(JSON.stringify([w.files(), from.files()]));
      await importInto(w, zip);
      expect(words(JSON.stringify(w.files()))).toEqual(expect.arrayContaining(before));
      expect(entriesOf(w).find(({ path }) => path === w.at('M/new.md')).links[0].path).toBe(w.at('M/a-2.md'));
      expect((await importInto(w, zip)).changes).toEqual([]);
    },
    25,
  );
});

test('the files of a store that an export leaves out are named', () => {
  const w = world({
    'M/a.md': 'x',
    'M/.draft.md': 'x',
    'M/data.json': '{}',
    'M/plans/b.md': 'x',
    'M/plans/chart.png': 'x',
    'M/scripts/one.sh': 'x',
    'M/scripts/two.sh': 'x',
    'M/shared': { link: '..' },
  });
  const { setup, stores } = w.look();
  expect(namesNotExported(setup, stores[0].store, pack(w))).toEqual([
    '.draft.md',
    'data.json',
    'plans/chart.png',
    'scripts/',
    'shared',
  ]);
});

test('secrets are named, and can be left out', () => {
  const files = pack(world({ 'M/a.md': 'Café password: hT7qLm29xKd4', 'M/b.md': 'x' }));
  expect([namesOfFilesWithSecrets(files), Buffer.from(redactZippedFile(files[0]).bytes).toString()]).toEqual([
    ['a.md'],
    'Café password: REDACTED',
  ]);
});

/** A `§` in a name becomes a dot after the library has checked it. */
async function zipOf(entries) {
  const zip = new ZipFile();
  for (const [name, content = 'x', options = {}] of entries) {
    zip.addBuffer(Buffer.from(content), name.replaceAll('§', 'Q'), options);
  }
  zip.end();
  return Buffer.from(
    (await buffer(zip.outputStream)).toString('latin1').replaceAll('QQ/', '../').replaceAll('Qroot/', '/root/'),
    'latin1',
  );
}

test.for([
  ['a symbolic link', [['a.md', '../x', { mode: 0o120777 }]], 'symbolic link'],
  ['a path out of the store', [['§§/a.md']], 'leads out of the store'],
  ['an absolute path', [['§root/a.md']], 'leads out of the store'],
  ['names that differ in case', [['a.md'], ['A.md']], 'would be one file'],
  ['folders that differ in case', [['x/a.md'], ['X/b.md']], 'would be one file'],
  ['the same name twice', [['a.md'], ['a.md']], 'would be one file'],
  ['a second index', [['memory.md']], 'would be one file'],
  ['too much', [['a.md', Buffer.alloc(65 * 1024 * 1024)]], 'more than 64 MiB'],
  ['no Markdown', [['a.txt']], 'no Markdown'],
])('a zip with %s is refused', async ([, entries, message]) => {
  const w = world();
  await expect(importInto(w, await zipOf(entries))).rejects.toThrow(message);
  expect(w.read('M/MEMORY.md')).toBeUndefined();
});

test('a file that inflates to more than it declares, and one that is no zip, are refused', async () => {
  const zip = await zipOf([['a.md', Buffer.alloc(100_000)]]);
  zip.writeUInt32LE(10, zip.lastIndexOf('PK\x01\x02') + 24);
  await expect(importInto(world(), zip)).rejects.toThrow(/Can't read state.zip as a zip: too many bytes/);
  await expect(importInto(world(), 'text')).rejects.toThrow("Can't read state.zip as a zip");
});

test('a vault that was zipped with its folder gives only its Markdown', async () => {
  const w = world();
  const plan = await importInto(
    w,
    await zipOf([['v/MEMORY.md', '- x'], ['v/a.md'], ['v/.obsidian/x.md'], ['__MACOSX/v/._a.md'], ['v/run.sh']]),
  );
  expect([Object.keys(readFiles(w.at('M/'))), plan.remarks]).toEqual([
    ['MEMORY.md', 'a.md'],
    ['Only Markdown is taken, so not v/run.sh.'],
  ]);
});

test.for([
  ['[[sprint-12]]', '[[sprint-13]]'],
  ['[p](plan-2024.md)', '[p](plan-2025.md)'],
  ['[a](v1/api.md)', '[a](v2/api.md)'],
  ['---\nname: now\n---\nx', '---\nname: Never deploy on Friday\n---\nx'],
])('a topic with %j is not taken for one with %j', async ([ours, theirs]) => {
  const targets = Object.fromEntries(['sprint-13', 'plan-2025', 'v2/api'].map((name) => [`M/${name}.md`, 'x']));
  const [to, zip] = [world({ 'M/now.md': ours }), await createZip(pack(world({ 'M/now.md': theirs, ...targets })))];
  await importInto(to, zip);
  expect([to.read('M/now.md'), to.read('M/now-2.md')]).toEqual([ours, theirs]);
  expect((await importInto(to, zip)).changes).toEqual([]);
});

test('a note is taken in under its own heading, though another heading has it', async () => {
  const to = world({ 'M/MEMORY.md': '## Dev\n- Migrate\n\n## Prod\n- Wait\n' });
  await importInto(to, await createZip(pack(world({ 'M/MEMORY.md': '# T\n- Wait\n\n## Prod\n- Migrate\n' }))));
  expect(to.read('M/MEMORY.md')).toBe('## Dev\n- Migrate\n\n## Prod\n- Wait\n- Migrate\n');
});

test.for(['why? 10:30.md', 'CON.md', 'dir./x.md'])('%s is refused by export as it is by import', (name) => {
  expect(() => pack(world({ [`M/${name}`]: 'x' }))).toThrow(`"${name}" can't be a file's name on every system`);
  expect(() => isImportedFromZip(name)).toThrow("can't be a file's name on every system");
});
