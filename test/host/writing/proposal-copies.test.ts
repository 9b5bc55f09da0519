import { expect, test } from 'vitest';
import { planFixes } from '../../../src/core/checks/findings/plan-fixes';
import {
  permanentDeletionOfEntries,
  permanentDeletionOfSecrets,
} from '../../../src/core/features/archive/permanent-deletion';
import { archiveFiles } from '../../../src/core/model/archived-entries';
import { readProposals } from '../../../src/core/model/proposals';
import { previewPurge, purgeFromStateFolder } from '../../../src/host/writing/purge';
import { readFiles } from '../../support/files';
import { propose } from '../../support/proposals';
import { topic, world } from '../../support/world';

const evidence = [{ path: 'src/code.ts', quote: 'RETRIES = 5' }];
const reword = (path, quote, text, more = {}) => ({ action: 'reword', path, quote, text, evidence, ...more });
const UNRELATED = reword('M/style.md', 'tabs', 'spaces');

function shop(files) {
  const w = world(
    {
      'src/code.ts': 'export const RETRIES = 5;\n',
      'M/MEMORY.md': '- [Client](client.md) — talks with Zebrafish\n- [Style](style.md) — how to write\n',
      'M/style.md': topic('style', 'Indent with tabs. Keep lines short.'),
      ...files,
    },
    { history: true },
  );
  const ids = (status) => readProposals(w.look().setup, status).map(({ id }) => id);
  return {
    ...w,
    ids,
    state: () => JSON.stringify(readFiles(w.at('/state'))),
    accept: ({ id }) => w.apply((now) => planFixes(now, 'Accept', [{ title: '', action: { kind: 'accept', id } }])),
    reject: (proposal) => w.keep({ id: proposal.id, proposal }),
    archived: () => permanentDeletionOfEntries(w.context.machine, archiveFiles(w.context.machine)),
  };
}

test('a topic that is deleted for good takes every proposal that quotes it along', async () => {
  const w = shop({ 'M/client.md': topic('client', 'Zebrafish pays late. Zebrafish wants a refund. Call on Mondays.') });
  await w.accept(await propose(w, reword('M/client.md', 'Zebrafish pays late', 'Zebrafish pays early')));
  await w.reject(await propose(w, reword('M/client.md', 'Zebrafish wants', 'Zebrafish got')));
  await propose(w, reword('M/MEMORY.md', 'talks with Zebrafish', 'about a client'));
  const citing = { evidence: [{ path: w.at('M/client.md'), quote: 'Zebrafish wants' }] };
  await propose(w, reword('M/style.md', 'short', 'long', citing));
  const unrelated = await propose(w, UNRELATED);
  await w.prune('M/client.md');
  expect((await previewPurge(w.context.machine, w.archived())).losers).toContain('proposals that quote it');
  await purgeFromStateFolder(w.context, w.archived());
  expect(w.state()).not.toContain('Zebrafish');
  expect([w.ids('waiting'), w.ids('decided')]).toEqual([[unrelated.id], []]);
});

test('so does one instruction, and the proposals about the rest of its file stay', async () => {
  const w = shop({ 'CLAUDE.md': '# Shop\n\n- Never ship to Quokka Ltd.\n- Build with make.\n' });
  await w.reject(await propose(w, reword('CLAUDE.md', 'to Quokka', 'abroad for')));
  const other = await propose(w, reword('CLAUDE.md', 'with make', 'with npm'));
  await w.accept(await propose(w, { action: 'prune', path: 'CLAUDE.md', quote: 'Quokka', evidence }));
  await purgeFromStateFolder(w.context, w.archived());
  expect(w.state()).not.toContain('Quokka');
  expect([w.ids('waiting'), w.ids('decided')]).toEqual([[other.id], []]);
});

test('an addition that was accepted, pruned and deleted for good leaves nothing', async () => {
  const w = shop({});
  const text = 'Quokka gets a discount on every order.';
  await w.accept(await propose(w, { action: 'add', title: 'Discount', type: 'project', text }));
  await w.prune('M/discount.md');
  await purgeFromStateFolder(w.context, w.archived());
  expect(w.state()).not.toContain('Quokka');
});

test('a secret leaves waiting and decided proposals, and a rejection can still be undone', async () => {
  const secret = ['hT7q', 'Lm29', 'xKd4'].join('');
  // Nothing gives it away as a secret when the proposals arrive.
  const w = shop({ 'CLAUDE.md': `The box wants ${secret}.\n\nThe staging site takes ${secret} too.\n` });
  await propose(w, reword('CLAUDE.md', `The box wants ${secret}`, 'Ask the team'));
  await w.reject(await propose(w, reword('CLAUDE.md', `takes ${secret} too`, 'is gone')));
  w.write({ 'CLAUDE.md': 'The box wants REDACTED.\n' });
  await purgeFromStateFolder(w.context, permanentDeletionOfSecrets([secret]));
  expect(w.state()).not.toContain(secret);
  await w.undo();
  expect(readProposals(w.look().setup, 'waiting').map(({ quote }) => quote)).toEqual([
    'The box wants REDACTED',
    'takes REDACTED too',
  ]);
});
