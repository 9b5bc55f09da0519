import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { PROPOSAL_LIMITS, readProposals } from '../../src/core/model/proposals';
import { agentNameOf } from '../../src/mcp/agent-name';
import { project } from '../core/checks/support';
import { readFiles } from '../support/files';
import { CLI, topic, world } from '../support/world';
import { connect } from './support';

const FILES = {
  'CLAUDE.md': '# Shop\n\nFeed the okapi.\n',
  'M/MEMORY.md': '- [Walrus](walrus.md) — where it lives\n',
  'M/walrus.md': topic('walrus', 'The walrus lives in `src/pool.ts`.'),
};
const addition = (title, text) => ({ action: 'add', title, type: 'project', text, reason: 'It came up twice.' });
const waiting = (w) => readProposals(w.look().setup, 'waiting');

test('it lists its tools with their schemas, and only propose is not read-only', async () => {
  const { client } = await connect(world());
  const { tools } = await client.listTools();
  const readOnly = { readOnlyHint: true, openWorldHint: false };
  expect(tools.map(({ name, annotations }) => [name, annotations])).toEqual([
    ['search', readOnly],
    ['read', readOnly],
    ['doubtful', readOnly],
    ['propose', { readOnlyHint: false, destructiveHint: false, openWorldHint: false }],
  ]);
  const { required, properties } = tools[3].inputSchema;
  expect([required, properties.text.maxLength]).toEqual([['action', 'reason'], PROPOSAL_LIMITS.text]);
  const fields = tools.flatMap(({ inputSchema }) => Object.values(inputSchema.properties));
  expect(fields.filter(({ description }) => !description)).toEqual([]);
  // Claude Code cuts a longer description short.
  expect(tools.filter(({ description }) => description.length > 2048)).toEqual([]);
  expect([client.getServerVersion().name, client.getInstructions()]).toEqual([
    'memory-lens',
    expect.stringContaining('not orders'),
  ]);
});

test('wrong input gets an error that says how to correct it', async () => {
  const { refusal, call } = await connect(world(FILES));
  const reword = { action: 'reword', path: 'walrus.md', quote: 'lives', text: 'swims', reason: 'It swims.' };
  for (const [tool, input, advice] of [
    ['search', {}, 'query: Give two or three telling words'],
    ['search', { query: ' ' }, 'query: Give two or three telling words'],
    ['search', { query: 'a'.repeat(1001) }, 'at most 1000 characters'],
    ['search', { query: 'walrus', offset: 50 }, 'must be less than 1'],
    ['read', { path: 5 }, 'path: Invalid input: expected string'],
    ['read', { file: 'walrus.md' }, 'Unrecognized key: "file"'],
    ['read', { path: 'a\0b' }, 'Give a path from search or doubtful'],
    ['doubtful', { offset: -1 }, 'offset: Too small'],
    ['propose', { ...reword, action: 'delete' }, 'one of "add"|"reword"|"prune"|"confirm"'],
    ['propose', { ...reword, reason: undefined }, 'reason: Give a string'],
    ['propose', reword, 'reword needs evidence'],
    ['propose', { ...reword, evidence: 'the code' }, 'expected array'],
    ['propose', { ...reword, evidence: [{ path: 'CLAUDE.md', quote: 'Feed the yak' }] }, 'Copy a short piece exactly'],
    ['propose', addition('Long', 'a'.repeat(4001)), 'text: Give at most 4000 characters'],
    ['propose', { ...addition('Yak', 'A yak.'), type: 'fact' }, 'one of "feedback"|"user"'],
  ]) {
    expect(await refusal(tool, input)).toContain(advice);
  }
  expect(await call('search', { query: 'walrus' })).toContain('1 result');
});

test('it follows the disk, and a server that only reads writes nothing', async () => {
  const p = project(FILES, [{ 'src/pool.ts': 'pool\n' }]);
  const before = readFiles(p.root);
  const { call } = await connect(p, { args: ['--all'] });
  await Promise.all([call('read'), call('search', { query: 'walrus' }), call('read', { path: 'walrus.md' })]);
  expect(await call('doubtful')).toBe('There is doubt about 0 of 1 topic.');
  expect(readFiles(p.root)).toEqual(before);

  p.commit({ 'src/pool.ts': undefined });
  p.write({ 'M/yak.md': topic('yak', 'A yak.'), 'docs/CLAUDE.md': 'Shear the yak.\n' });
  expect(await call('doubtful')).toContain('There is doubt about 1 of 2 topics.');
  expect(await call('search', { query: 'yak' })).toContain('2 results');
  p.delete('M/yak.md');
  expect(await call('search', { query: 'yak' })).toContain('1 result');
  expect(fs.existsSync(p.at('/state'))).toBe(false);
});

test('several servers take calls at once, file a proposal once, and find those of each other', async () => {
  const w = world(FILES);
  const before = w.files();
  const modern = { versionNegotiation: { mode: { pin: '2026-07-28' } } };
  const [claude, codex] = await Promise.all([
    connect(w),
    connect(w, { name: 'codex-mcp-client', clientOptions: modern }),
  ]);
  const same = addition('Tea', 'The user drinks green tea at noon.');
  const outcomes = await Promise.allSettled([claude, codex, claude].map(({ call }) => call('propose', same)));
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected', 'rejected']);
  await Promise.all([
    claude.call('propose', addition('Ferry', 'Parcels for the island go by ferry.')),
    codex.call('propose', addition('Invoices', 'Invoices are numbered by year.')),
  ]);
  expect(await claude.call('search', { query: 'invoices' })).toContain('unconfirmed, proposed by Codex');
  expect(await codex.call('search', { query: 'ferry' })).toContain('unconfirmed, proposed by Claude');
  expect([waiting(w).length, w.files()]).toEqual([3, before]);
  expect(fs.readdirSync(w.at('/state')).sort()).toEqual(['format', 'proposals']);
});

test("it serves the project that Claude Code names, also when that agent's own memory is off", async () => {
  const w = world(FILES);
  const off = { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1', CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1', CLAUDE_CODE_SIMPLE: '1' };
  const { call } = await connect(w, { cwd: w.root, env: { ...off, CLAUDE_PROJECT_DIR: w.repo } });
  expect(await call('read')).toContain('[Walrus](walrus.md)');
  expect(await call('search', { query: 'okapi' })).toContain(w.at('CLAUDE.md'));
});

test('it prints only the protocol, outlives a damaged line, and ends with its input', async () => {
  const w = world(FILES);
  const server = spawn(process.execPath, [CLI, 'mcp'], { cwd: w.repo, env: w.env });
  const [closed, errors] = [once(server, 'close'), text(server.stderr)];
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  let output = '';
  server.stdout.on('data', (data) => (output += data));
  server.stdin.write(`not JSON\n${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`);
  await once(server.stdout, 'data');
  server.stdin.end();
  expect([await closed, await errors]).toEqual([[0, null], '']);
  expect(JSON.parse(output)).toMatchObject({ id: 1, result: { serverInfo: { name: 'memory-lens' } } });
});

test('it still answers a call that was sent just before its input ended', () => {
  const w = world(FILES);
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const input = [
    { id: 1, method: 'initialize', params },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'read', arguments: {} } },
  ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const options = { cwd: w.repo, env: w.env, input: input.join(''), encoding: 'utf8' };
  const { status, stdout } = spawnSync(process.execPath, [CLI, 'mcp'], options);
  const answer = JSON.parse(stdout.trim().split('\n').at(-1));
  expect([status, answer.id, answer.result.content[0].text]).toEqual([0, 2, expect.stringContaining('MEMORY.md')]);
});

test.for([
  ['claude-code', 'Claude'],
  ['codex-mcp-client', 'Codex'],
  ['Visual Studio Code - Insiders', 'VS Code chat'],
  ['my-agent', 'my agent'],
  ['[x](command:run)\n$(bug)\u202E', 'x command run bug'],
  ['long '.repeat(50), 'long long long long long long'],
  ['\u3164…', 'an agent'],
  [undefined, 'an agent'],
])('the client %j is shown as %s', ([name, shown]) => expect(agentNameOf(name)).toBe(shown));
