import fs from 'node:fs';
import { expect, test } from 'vitest';
import { unseenChangesOf } from '../../../src/core/features/history/changes';
import { emptyRemote, machine } from '../../support/machines';
import { topic } from '../../support/world';

const STORE = {
  'M/MEMORY.md': '- [Deploys](deploys.md) — when\n- [Style](style.md) — how\n',
  'M/deploys.md': topic('deploys', 'Deploy from Monday to Thursday.'),
  'M/style.md': topic('style', 'Write short commit subjects.'),
};

async function twoMachines() {
  const remote = emptyRemote();
  const [a, b] = [machine(remote, STORE), machine(remote)];
  await a.sync();
  await b.sync();
  return { remote, a, b };
}

test('a store arrives on another machine as a change that the user has not seen', async () => {
  const { a, b } = await twoMachines();
  expect(b.store()).toEqual(a.store());
  expect(
    unseenChangesOf(b.look())
      .map(({ title }) => title)
      .sort(),
  ).toEqual(['Deploys', 'MEMORY.md', 'Style']);
});

test('a sync with nothing to do makes no commit', async () => {
  const { remote, a, b } = await twoMachines();
  await a.sync();
  await b.sync();
  expect(remote.git('rev-list', '--count', 'main').trim()).toBe('1');
});

test('a prune arrives in the archive, and can be undone there', async () => {
  const { a, b } = await twoMachines();
  const before = b.store();
  await a.prune('M/style.md');
  await a.sync();
  await b.sync();
  expect(b.store()).toEqual(a.store());
  expect(Object.values(b.archive())).toContain(STORE['M/style.md']);
  await b.undo();
  expect(b.store()).toEqual(before);
});

test('a missing store is not a deletion', async () => {
  const { a, b } = await twoMachines();
  fs.rmSync(a.at('M/'), { recursive: true });
  await a.sync();
  expect(a.store()).toEqual(b.store());
});
