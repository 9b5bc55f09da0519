import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readProposals } from '../../src/core/model/proposals';
import { drawn } from '../support/credentials';
import { readFiles } from '../support/files';
import { claude, sessionId, transcriptName, transcriptOf, user, writeConversation } from '../support/transcripts';
import { topic, world } from '../support/world';
import { connect } from './support';

/** A world with one conversation for each list of rows, numbered from 1, and a server that may read them. */
async function serve(conversations, files = {}) {
  const w = world({ 'M/MEMORY.md': '', ...files });
  for (const [at, rows] of conversations.entries()) writeConversation(w, at + 1, rows);
  const server = await connect(w, { args: ['--conversations'] });
  return { w, ...server, search: (query, offset = 0) => server.call('conversations', { query, offset }) };
}

const sessionsIn = (answer) => [...answer.matchAll(/^session (\d+)-.*, /gm)].map(([, number]) => Number(number));

const addition = (evidence, more = {}) => ({
  action: 'add',
  title: 'Deploy days',
  type: 'feedback',
  text: 'Do not deploy on a Friday.',
  reason: 'The user said so.',
  evidence,
  ...more,
});

test('without the flag there is no such tool, and a conversation can be cited but not quoted', async () => {
  const w = world({ 'M/MEMORY.md': '' });
  writeConversation(w, 1, [user('Never deploy on a Friday.')]);
  const { client, call, refusal } = await connect(w);
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain('conversations');
  const quoting = (quote) => refusal('propose', addition([{ session: sessionId(1), quote }]));
  expect(await quoting('Never deploy')).toContain('may not read conversations');
  expect(await quoting('Always deploy')).toBe(await quoting('Never deploy'));
  expect(await call('propose', addition([{ session: sessionId(1) }]))).toContain('waits for the user');
});

test('a passage has its session, date, speaker and context, and nothing is written', async () => {
  const { w, search } = await serve([
    [claude('I will install it with npm.'), user('No, use pnpm\r\nin this repository.')],
    [user('Hello there.')],
  ]);
  const before = readFiles(w.root);
  expect((await search('PNPM')).split('\n')).toEqual([
    '1 result. A message has all of the words in 1 of 2 conversations.',
    '',
    expect.stringMatching(`^session ${sessionId(1)}, 2026-03-0[45] \\d\\d:\\d\\d$`),
    '  Claude, just before: I will install it with npm.',
    '  User: No, use pnpm in this repository.',
  ]);
  await search('');
  expect(readFiles(w.root)).toEqual(before);
});

test("the user's words come first, each conversation has a turn, and some of the words come last", async () => {
  const { search } = await serve([
    [user('Never skip the staging deploy.'), user('Always test the staging deploy.')],
    [user('How did the last staging deploy go, by the way?')],
    [claude('The staging deploy is done.')],
    [user('Never touch staging.')],
  ]);
  const answer = await search('staging deploy');
  expect(sessionsIn(answer)).toEqual([1, 2, 1, 3, 4]);
  expect(answer).toContain('in 3 of 4 conversations');
  expect(answer).toContain(`With only some of the words:\nsession ${sessionId(4)}`);
});

test('results come in pages, and a long message is cut around its match', async () => {
  const filler = 'Lorem ipsum dolor sit amet. '.repeat(500);
  const { search, refusal } = await serve(Array.from({ length: 13 }, () => [user(`${filler}The walrus. ${filler}`)]));
  const [first, second] = [await search('walrus'), await search('walrus', 10)];
  expect(first).toContain('again with offset 10');
  expect(first.match(/User: … .* The walrus\. .* …$/gm)).toHaveLength(10);
  expect(first.length).toBeLessThan(7500);
  expect(second).not.toContain('There is more');
  expect(new Set([...sessionsIn(first), ...sessionsIn(second)]).size).toBe(13);
  expect(await refusal('conversations', { query: 'walrus', offset: 13 })).toContain('less than 13');
});

test('an empty query gives what was repeated, then decisions, and neither small talk nor pasted output', async () => {
  const log = '    at readConfig (src/config.ts:12:3)\n```\nthe build is not ready\n```';
  const { search } = await serve([
    [user('Add a login page. Do not put emoji in commit messages.'), user('go on'), user(log)],
    [user('No emoji in the commit messages, please!'), user('go on'), user(log), claude('We always do so here.')],
    [user('We decided on Postgres for the queue.'), user('Rename the button.')],
  ]);
  const answer = await search('');
  expect(answer).toContain('2 results from 3 of 3 conversations');
  expect(answer).toMatch(
    /said much the same 2 times, in 2 conversations:\n.*\n.*emoji.*\n.*\n.*emoji.*\n\n.*\n.*Postgres/,
  );
});

test.for([
  ['コミットメッセージは日本語で書いて。', 'コミットメッセージを日本語で書いてね', '日本語 コミット'],
  ['提交信息请用中文写', '我说了，提交信息用中文写。', '提交信息'],
  ['Пиши сообщения коммитов по-русски.', 'Сообщения коммитов пиши по-русски!', 'КОММИТОВ'],
  ['Viết thông điệp commit bằng tiếng Việt.', 'Hãy viết thông điệp commit bằng tiếng Việt', 'thong diep'],
])('"%s" is found, and found to be repeated', async ([first, second, query]) => {
  const { search } = await serve([[user(first)], [user(second)]]);
  expect(await search(query)).toContain('in 2 of 2 conversations');
  expect(await search('')).toContain('2 times, in 2 conversations');
});

test('the rows that a fork copies count once', async () => {
  const said = user('Never deploy on a Friday.');
  const copy = { ...said, uuid: 'another', forkedFrom: { messageUuid: said.uuid } };
  const { search } = await serve([[said], [said, user('Now the logo.')], [copy]]);
  expect(sessionsIn(await search('friday'))).toEqual([1]);
  expect(await search('')).not.toContain('said much the same');
});

test('subfolders and worktrees count, and folders with a like name, inner repositories and subagents do not', async () => {
  const { w, search, refusal } = await serve([[user('walrus')]], { 'vendor/lib/.git/HEAD': 'ref: refs/heads/main\n' });
  w.write({
    '.git/worktrees/fix/gitdir': `${w.at('~/fix/.git')}\n`,
    '.git/worktrees/fix/commondir': '../..\n',
    '~/fix/.git': `gitdir: ${w.at('.git/worktrees/fix')}\n`,
    [transcriptName(1, w.repo).replace('.jsonl', '/subagents/agent-1.jsonl')]: transcriptOf([user('walrus')], w.repo),
  });
  const folders = ['src/api', '~/fix', '.claude/worktrees/removed', '~/shop-other', '~/shop-src/api', 'vendor/lib'];
  for (const [at, folder] of folders.entries()) writeConversation(w, at + 2, [user('walrus')], w.at(folder));
  expect(sessionsIn(await search('walrus')).sort()).toEqual([1, 2, 3, 4]);
  expect(await refusal('propose', addition([{ session: sessionId(5) }]))).toContain('has no conversation');
});

test('a conversation counts only up to a prompt of Memory Lens', async () => {
  const { search } = await serve([
    [user('Memory Lens: check the walrus.'), claude('Memory names a walrus.'), user('Drop the walrus.')],
    [user('Feed the walrus.'), user('Check it.\n\nUse the tools of the memory-lens server.'), claude('A walrus.')],
  ]);
  expect(sessionsIn(await search('walrus'))).toEqual([2]);
});

test('damaged rows, a huge row, a BOM and CRLF cost no message, and a row counts once it is whole', async () => {
  const { w, search } = await serve([]);
  const rows = [user('first walrus'), '{"type":"user"', 'null', user('x'.repeat(50e6)), user('second walrus')];
  const last = transcriptOf([user('third walrus')], w.repo);
  const text = `\uFEFF${transcriptOf(rows, w.repo).replaceAll('\n', '\r\n')}${last.slice(0, 99)}`;
  w.write({ [transcriptName(1, w.repo)]: text, [transcriptName(2, w.repo)]: null });
  expect((await search('walrus')).match(/\w+ walrus/g).sort()).toEqual(['first walrus', 'second walrus']);
  fs.appendFileSync(w.at(transcriptName(1, w.repo)), last.slice(99, -1));
  expect(await search('walrus')).toContain('third walrus');
});

test('a secret is masked wherever it is repeated, and neither a query nor a quote can test a guess at it', async () => {
  const [fromMemory, fromTalk] = [`Qz7${drawn(13)}`, `Wk4${drawn(13)}`];
  const { search, refusal } = await serve(
    [
      [user(`The password is ${fromTalk}`)],
      [
        claude(`I tried ${fromMemory} there.`),
        user(`Never retry ${fromTalk.slice(0, 5)}\u200B${fromTalk.slice(5)} now.`),
      ],
    ],
    { 'M/db.md': topic('db', `password: ${fromMemory}`) },
  );
  for (const query of ['retry', '']) {
    expect(await search(query)).toContain('I tried •••••••• there.\n  User: Never retry •••••••• now.');
  }
  const nothing = await search('Yy9');
  for (const guess of ['Wk4', 'Qz7', '"retry Wk4"', '"retry W"', '\0\0']) expect(await search(guess)).toBe(nothing);
  expect(await search('retry Wk4')).toBe(await search('retry Yy9'));
  for (const quote of ['retry Wk4', 'retry Yy9']) {
    expect(await refusal('propose', addition([{ session: sessionId(2), quote }]))).toContain('was not said');
  }
});

test('no cut leaves a part of a secret', async () => {
  const token = `ghp_${drawn(36)}`;
  const { search } = await serve([560, 575, 590].map((length) => [user(`walrus ${'-'.repeat(length)} ${token} end`)]));
  const answer = await search('walrus');
  expect(sessionsIn(answer)).toHaveLength(3);
  expect(answer).not.toContain('ghp_');
});

test('a quote must have been said in the cited conversation, and an addition needs evidence', async () => {
  const { w, call, refusal } = await serve([
    [user('Never deploy\n  on a Fri\u200Bday.'), user([{ type: 'tool_result', content: 'From a file' }])],
    [user('Hello there.')],
  ]);
  const citing = (number, quote) => addition([{ session: sessionId(number), quote }]);
  expect(await refusal('propose', addition([]))).toContain('Give evidence');
  expect(await refusal('propose', citing(2, 'Never deploy'))).toContain('was not said');
  expect(await refusal('propose', citing(1, 'From a file'))).toContain('was not said');
  await call('propose', citing(1, 'deploy on a Friday.'));
  expect(readProposals(w.look().setup, 'waiting')[0].evidence).toEqual([
    { kind: 'session', session: sessionId(1), path: w.at(transcriptName(1, w.repo)), quote: 'deploy on a Friday.' },
  ]);
});

test('a second run is told which proposals cite a conversation, also once they are rejected', async () => {
  const { w, call, search, refusal } = await serve([[user('Never deploy on a Friday.')]]);
  const evidence = [{ session: sessionId(1), quote: 'Never deploy' }];
  await call('propose', addition(evidence));
  expect(await search('')).toContain(`${sessionId(1)}\n- waiting, add "Deploy days: Do not deploy on a Friday."`);
  expect(w.cli('keep', readProposals(w.look().setup, 'waiting')[0].id).status).toBe(0);
  expect(await search('')).toContain('- rejected, add "Deploy days');
  expect(await refusal('propose', addition(evidence, { text: 'Friday is no day to deploy.' }))).toContain('rejected');
});

test('a lesson that rests on the same words of the user is a double, however it is worded', async () => {
  const { call, refusal } = await serve([[user('Never deploy on a Friday. Store money as cents.')]]);
  const citing = (quote) => [{ session: sessionId(1), quote }];
  await call('propose', addition(citing('Never deploy on a Friday.')));
  const reworded = { title: 'Releases', text: 'Nothing ships just before the weekend.' };
  expect(await refusal('propose', addition(citing('on a Friday'), reworded))).toContain('proposed already');
  await call('propose', addition(citing('Store money as cents.'), { title: 'Money', text: 'Amounts are cents.' }));
});
