// The global CLAUDE.md and rules only ever wait for the user's approval.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { syncDecisionFile } from '../../../src/core/model/sync-state';
import { writeFiles } from '../../support/files';
import { storeWith, syncedPair } from '../../support/machines';

const GLOBAL = '~/.claude/CLAUDE.md';
const FILES = { [GLOBAL]: '- Be brief.\n', '~/.claude/rules/git.md': '- Rebase.\n' };
const choices = { withInstructions: true };

function decide(w, name: string, takes: boolean) {
  const file = w.status().waitingFiles.find(({ path }) => path === w.at(name));
  writeFiles('', { [syncDecisionFile(w.context.machine, file)]: '', ...(takes && { [file.path]: file.after }) });
}
const waitingTexts = (w) => w.status().waitingFiles.map(({ after }) => after);

test('they wait on an empty home too, and hold up nothing else', async () => {
  const { a, b } = await syncedPair({ ...FILES, ...storeWith('style') }, { choices });
  expect([b.read(GLOBAL), b.store()]).toEqual([undefined, a.store()]);
  expect((await b.sync()).sent.size).toBe(0);
  expect(waitingTexts(b).sort()).toEqual(['- Be brief.\n', '- Rebase.\n']);
});

test('a change that was taken is no conflict with the next one, and its decision is cleaned up', async () => {
  const { a, b, carry } = await syncedPair(FILES, { choices, there: FILES });
  a.write({ [GLOBAL]: '- Be very brief.\n' });
  await carry();
  decide(b, GLOBAL, true);
  a.write({ [GLOBAL]: '- Be exact.\n' });
  await carry();
  expect([waitingTexts(b), b.read(GLOBAL)]).toEqual([['- Be exact.\n'], '- Be very brief.\n']);
  expect(fs.readdirSync(b.at('/state/sync/decided'))).toEqual([]);
});

test('a new file that was declined stops waiting, and the other machine is asked before it loses its own', async () => {
  const { a, b } = await syncedPair({ [GLOBAL]: FILES[GLOBAL] }, { choices });
  decide(b, GLOBAL, false);
  await b.sync();
  await a.sync();
  await b.sync();
  expect([waitingTexts(b), waitingTexts(a), a.read(GLOBAL)]).toEqual([[], [null], FILES[GLOBAL]]);
});

test('one that is missing is offered again, and is not deleted elsewhere', async () => {
  const { b } = await syncedPair(FILES, { choices, there: FILES });
  fs.rmSync(b.at(GLOBAL));
  expect([(await b.sync()).sent.size, waitingTexts(b)]).toEqual([0, [FILES[GLOBAL]]]);
});

test('a linked CLAUDE.md and a linked folder of rules are named, and left alone', async () => {
  const there = {
    '~/dotfiles/own.md': '- Mine.\n',
    [GLOBAL]: { link: '../dotfiles/own.md' },
    '~/.claude/rules': { link: '../dotfiles' },
  };
  const { remote, b } = await syncedPair(FILES, { choices, there });
  expect(b.status().heldBack.map(({ path }) => path)).toEqual([b.at(GLOBAL), b.at('~/.claude/rules')]);
  expect([waitingTexts(b), remote.objects().includes('Mine')]).toEqual([[], false]);
});
