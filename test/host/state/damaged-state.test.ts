import fs from 'node:fs';
import { expect, test } from 'vitest';
import { historyScopesOf } from '../../../src/core/features/history/scopes';
import { Refusal } from '../../../src/core/plan/plan';
import { recordChangedVersions } from '../../../src/host/writing/history';
import { trimHistory } from '../../../src/host/writing/trim-history';
import { readFiles } from '../../support/files';
import { makeWorld, topic, world } from '../../support/world';

const files = {
  'M/MEMORY.md': '- [A](a.md)\n- [B](b.md)\n',
  'M/a.md': topic('a', 'Fact A'),
  'M/b.md': topic('b', 'Fact B'),
};
const finding = (id) => ({ id, check: 'duplicate', path: '/a.md', subject: id });

/** Makes two steps, and gives one file or folder of each kind that the state folder then has or may have. */
async function used(w) {
  await w.keep(finding('f1'));
  await w.prune('M/a.md');
  const names = [...Object.keys(readFiles(w.at('/state'))), 'lock', 'journal/pending.json'];
  return [...new Map(names.sort().map((name) => [name.replace(/(?<=\/)[\da-f-]+/g, ''), name])).values()];
}

const DAMAGE = {
  'is gone': () => {},
  'holds other bytes': (path) => fs.writeFileSync(path, Buffer.from([0, 255, 123])),
  'is a folder': (path) => fs.mkdirSync(`${path}/x`, { recursive: true }),
  'is a dead link': (path) => fs.symlinkSync(`${path}-nowhere`, path),
};

test.for(Object.entries(DAMAGE))(
  'whichever part of the state folder %s, edits work, and Undo works or names the way on',
  { timeout: 120_000 },
  async ([, damage]) => {
    const { length } = await used(world(files, { history: true }));
    for (let at = 0; at < length; at++) {
      const w = makeWorld(files, { history: true });
      try {
        const name = (await used(w))[at];
        if (name === undefined) continue;
        fs.rmSync(w.at(`/state/${name}`), { recursive: true, force: true });
        damage(w.at(`/state/${name}`));

        const before = w.files();
        await w.prune('M/b.md');
        await w.keep(finding('f2'));
        await w.undo();
        await w.undo();
        expect([name, w.files()]).toEqual([name, before]);
        for (const scope of historyScopesOf(w.look())) recordChangedVersions(w.context, scope);
        await trimHistory(w.context);

        const refusal = await w.undo().then(
          () => undefined,
          (error) => error,
        );
        if (refusal) expect([name, refusal]).toEqual([name, expect.any(Refusal)]);
        if (refusal) expect(refusal.message).toMatch(/nothing to undo|Delete \S+\/state\/\S+ to pass over that step/);
        else expect([name, w.read('M/b.md')]).toEqual([name, files['M/b.md']]);
      } finally {
        w.remove();
      }
    }
  },
);

test.for([
  ['format', 'format was damaged, and has been written again'],
  ['journal/pending.json', 'pending.json was damaged, and has been renamed'],
  ['archive', 'archive was damaged, and has been renamed'],
  ['lock', 'lock was damaged, and has been renamed'],
])('a repair of %s is said', async ([name, notice]) => {
  const w = world({ ...files, '/state/format': '1\n', [`/state/${name}`]: '' });
  await w.prune('M/a.md');
  expect(w.notices).toEqual([expect.stringContaining(notice)]);
});

test('a lock from the future is not waited for', async () => {
  const w = world({ ...files, '/state/lock': null });
  fs.utimesSync(w.at('/state/lock'), new Date(2999, 0), new Date(2999, 0));
  expect((await w.prune('M/a.md')).kind).toBe('applied');
});

test('a file in place of the state folder is named, with the way on', async () => {
  await expect(world({ ...files, '/state': 'x' }).prune('M/a.md')).rejects.toThrow(/state is a file.*Move it away/);
});

test('a pending plan whose copies are lost blocks no edit, and following the advice reaches earlier steps', async () => {
  const w = world(files);
  await w.keep(finding('f1'));
  const copies = readFiles(w.at('/state/objects'));
  const { id } = await w.prune('M/a.md');
  fs.renameSync(w.at(`/state/journal/${id}.json`), w.at('/state/journal/pending.json'));
  for (const name of Object.keys(readFiles(w.at('/state/objects')))) {
    if (name.length > 2 && !(name in copies)) fs.rmSync(w.at(`/state/objects/${name}`));
  }
  await w.prune('M/b.md');
  expect(w.notices).toEqual([expect.stringMatching(/objects\S+ is missing or damaged/)]);
  await w.undo();
  const { message } = await w.undo().catch((error) => error);
  fs.rmSync(/Delete (\S+)/.exec(message)[1]);
  expect((await w.undo()).plan.summary).toContain('Keep');
});
