// Delete for Good, where memory is synced.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import {
  permanentDeletionOfEntries,
  permanentDeletionOfSecrets,
} from '../../../src/core/features/archive/permanent-deletion';
import { archiveFiles } from '../../../src/core/model/archived-entries';
import { readSyncStatus } from '../../../src/core/model/sync-state';
import { turnSyncOff } from '../../../src/host/sync/settings';
import { previewPurge, purgeFromStateFolder } from '../../../src/host/writing/purge';
import { readFiles } from '../../support/files';
import { emptyRemote, machine } from '../../support/machines';
import { topic } from '../../support/world';

const salaries = (amount: string) => ({ 'M/pay.md': topic('pay', `Ask first.\n\n- The quokka team earns ${amount}`) });
const STORE = {
  'M/MEMORY.md': '- [Pay](pay.md) — who gets what\n- [Style](style.md) — how\n',
  'M/style.md': topic('style', 'Write short commit subjects.'),
  ...salaries('little'),
};

const wholeArchive = ({ context }) => permanentDeletionOfEntries(context.machine, archiveFiles(context.machine));
const clonesOf = async (w, traces = wholeArchive(w)) => (await previewPurge(w.context.machine, traces)).clones;
const deleteForGood = (w) => purgeFromStateFolder(w.context, wholeArchive(w));
const stateOf = (w) => JSON.stringify(readFiles(w.at('/state')));

test('the clone is named for a store that is or was synced, and for nothing else', async () => {
  const a = machine(emptyRemote(), { ...STORE, 'CLAUDE.md': '- Use tabs\n- Be brief\n' }, { withInstructions: true });
  const secretIn = (name: string) => permanentDeletionOfSecrets(['k8Jq2vLx9TzR4m'], [a.at(name)]);
  expect(await clonesOf(a, secretIn('M/pay.md'))).toEqual([]);
  await a.sync();
  await a.prune('CLAUDE.md:1');
  expect(await clonesOf(a)).toEqual([]);
  expect(await clonesOf(a, secretIn('~/.claude/projects/other/memory/pay.md'))).toEqual([]);
  expect(await clonesOf(a, secretIn('M/pay.md'))).toHaveLength(1);
  await a.prune('M/pay.md');
  turnSyncOff(a.context, a.look().setup);
  expect(await clonesOf(a)).toEqual([expect.stringContaining('remotes')]);
});

test("a conflict's record loses the text, and the topic doesn't come back", async () => {
  const remote = emptyRemote();
  const [a, b] = [machine(remote, STORE), machine(remote)];
  await a.sync();
  await b.sync();
  a.write(salaries('much'));
  b.write(salaries('enough'));
  await a.sync();
  expect((await b.sync()).status.conflicts).toHaveLength(1);
  await b.prune('M/pay.md');
  await deleteForGood(b);
  expect(stateOf(b)).not.toContain('quokka');
  await b.sync();
  expect(b.read('M/pay.md')).toBeUndefined();
  expect(stateOf(b)).not.toContain('quokka');
});

test("a waiting file's record loses the text, and the next sync finds the change again", async () => {
  const remote = emptyRemote();
  const GLOBAL = '~/.claude/CLAUDE.md';
  const text = '- Be brief\n- The quokka team earns little\n- Use tabs\n';
  const [a, b] = [1, 2].map(() => machine(remote, { [GLOBAL]: text }, { withInstructions: true }));
  await a.sync();
  await b.sync();
  a.write({ [GLOBAL]: `${text}- Test first\n` });
  await a.sync();
  await b.sync();
  await b.prune(`${GLOBAL}:2`);
  expect(await clonesOf(b)).toHaveLength(1);
  await deleteForGood(b);
  expect(stateOf(b)).not.toContain('quokka');
  await b.sync();
  expect(readSyncStatus(b.look().setup).waitingFiles).toMatchObject([
    { after: '- Be brief\n- Use tabs\n- Test first\n' },
  ]);
});

test("the guide's steps take the text out of the remote and of every clone", async () => {
  const remote = emptyRemote();
  const [a, b] = [machine(remote, STORE), machine(remote)];
  const objectsIn = (dir: string) => remote.git('--git-dir', dir, 'cat-file', '--batch-all-objects', '--batch');
  const cloneOf = (w) => w.at(`/state/sync/remotes/${fs.readdirSync(w.at('/state/sync/remotes'))[0]}/git`);
  const everywhere = () => [remote.url, cloneOf(a), cloneOf(b)].map((dir) => objectsIn(dir).includes('quokka'));
  await a.sync();
  await b.sync();
  await a.prune('M/pay.md');
  for (const w of [a, b]) {
    await w.sync();
    await deleteForGood(w);
  }
  expect(everywhere()).toEqual([true, true, true]);

  fs.rmSync(remote.url, { recursive: true });
  remote.git('init', '--quiet', '--bare', '--initial-branch=main');
  for (const w of [a, b]) await w.sync({ startsAfresh: true });
  expect(everywhere()).toEqual([false, false, false]);
  expect([Object.keys(b.store()), b.store()]).toEqual([['MEMORY.md', 'style.md'], a.store()]);
  expect(stateOf(a) + stateOf(b)).not.toContain('quokka');
});
