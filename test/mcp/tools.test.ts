import fs from 'node:fs';
import { expect, test } from 'vitest';
import { PROPOSAL_LIMITS } from '../../src/core/model/proposals';
import { project } from '../core/checks/support';
import { topic, world } from '../support/world';
import { connect } from './support';

const UPLOADS = 'An upload retries three times. Each try waits a second.\n\nThe queue is in `src/queue.ts`.';
const FILES = {
  'M/MEMORY.md': '# Memory\n\n- [Uploads](uploads.md) — how uploads work\n',
  'M/uploads.md': topic('uploads', UPLOADS, { type: 'project' }),
};
const COMMITS = [{ 'src/upload.ts': 'const RETRIES = 5;\n', 'src/queue.ts': 'queue\n' }, { 'src/queue.ts': undefined }];
const change = (action, more) => ({
  action,
  path: 'uploads.md',
  reason: 'The code says otherwise.',
  evidence: [{ path: 'src/upload.ts', quote: 'RETRIES = 5' }],
  ...more,
});

const pathsIn = (answer: string) => answer.split('\n').filter((line) => line.startsWith('/'));
const textIn = (answer: string) => answer.split('to the end of this answer.\n')[1];

/** Every page of an answer, got as its own words say. */
async function pagesOf(call, tool, input = {}) {
  const page = await call(tool, input);
  const next = /again with offset (\d+)/.exec(page)?.[1];
  return next ? [page, ...(await pagesOf(call, tool, { ...input, offset: Number(next) }))] : [page];
}

const manyTopics = (amount, body) =>
  Object.fromEntries(Array.from({ length: amount }, (_, at) => [`M/t${at}.md`, topic(`t${at}`, body)]));

test('search covers every layer, store and the archive, and read takes each path that it gives', async () => {
  const names = [
    '/managed/CLAUDE.md',
    '~/.claude/CLAUDE.md',
    '~/.claude/rules/a.md',
    'CLAUDE.local.md',
    'docs/imported.md',
    'web/CLAUDE.md',
    '.claude/rules/b.md',
    '.claude/memory/c.md',
    '.claude/agent-memory/tester/d.md',
    'M/MEMORY.md',
    'M/e.md',
  ];
  const w = world({
    ...Object.fromEntries(names.map((name, at) => [name, `Walrus number ${at}.\n`])),
    'CLAUDE.md': '@docs/imported.md\n\n- An old walrus rule.\n- Another rule.\n',
    'M/old.md': topic('old', 'An old walrus.'),
  });
  await w.prune(['old.md', 'CLAUDE.md:3'], { yes: true });
  const { call } = await connect(w);
  const pages = await pagesOf(call, 'search', { query: 'walrus' });
  const paths = pages.flatMap(pathsIn);
  expect(pages.map((page) => pathsIn(page).length)).toEqual([10, 3]);
  expect(paths.slice(0, -2).sort()).toEqual(names.map(w.at).sort());
  expect(pages[1].match(/archived, so it may no longer be true/g)).toHaveLength(2);
  for (const path of paths) expect(textIn(await call('read', { path }))).toBe(fs.readFileSync(path, 'utf8'));
});

test('read without a path gives the index, and names what that does not lead to', async () => {
  const w = world({
    ...FILES,
    ...manyTopics(25, 'A fact.'),
    'CLAUDE.md': 'A rule.',
    '.claude/memory/MEMORY.md': '- A note\n',
  });
  const answer = await (await connect(w)).call('read');
  expect(textIn(answer)).toBe(FILES['M/MEMORY.md']);
  for (const name of ['CLAUDE.md', '.claude/memory/MEMORY.md', 'M/t0.md']) {
    expect(answer).toContain(`- ${w.at(name)}\n`);
  }
  expect(answer).toContain('- and 5 more');
  expect(await (await connect(world())).call('read')).toBe("This project's auto memory has no index.");
});

test('the pages of a long file add up to its text, whatever its line ends and characters', async () => {
  const text = `${'A line of the text.\n'.repeat(1000)}x${'🦭'.repeat(9000)}\n`;
  const { call } = await connect(world({ 'M/long.md': `\uFEFF${text.replaceAll('\n', '\r\n')}` }));
  const parts = (await pagesOf(call, 'read', { path: 'long.md' })).map(textIn);
  expect(parts.join('')).toBe(text);
  expect(parts.map((part) => part.length <= 16_000 && part.isWellFormed())).toEqual([true, true, true, true]);
});

test('one read gives a topic with its index line, its doubt and its proposals', async () => {
  const p = project(FILES, COMMITS);
  const { call, refusal } = await connect(p);
  const prune = change('prune', { quote: 'waits a second' });
  await call('propose', prune);
  await p.keep((await p.findings('proposal'))[0]);
  const answer = await call('propose', change('reword', { quote: 'three times', text: 'five times' }));
  const [{ id }] = await p.findings('proposal');
  expect(answer).toBe(`Proposal ${id} waits for the user, in the Review view of Memory Lens. Nothing has changed yet.`);
  expect(await refusal('propose', prune)).toContain('The user has rejected this.');

  const read = await call('read', { path: 'M/uploads.md' });
  expect(read).toContain(`Its line in ${p.at('M/MEMORY.md')}:\n- [Uploads](uploads.md) — how uploads work`);
  expect(read).toContain('Reasons for doubt:\n- Line 10, "The queue is in `src/queue.ts`.": ');
  expect(read).toContain('wait for the user:\n- reword "three times", by Claude');
  expect(read).toContain('has rejected:\n- prune "waits a second", by Claude');
  expect(textIn(read)).toBe(FILES['M/uploads.md']);
  expect(await call('doubtful')).toContain('Uploads (1 proposal waiting)\n- Line 10');

  p.write({ 'M/uploads.md': FILES['M/uploads.md'].replace('src/queue.ts', 'src/upload.ts') });
  expect(await call('read', { path: 'M/uploads.md' })).not.toContain('Reasons for doubt');
});

test('read gives a topic though git never answers', async () => {
  const p = project(FILES, COMMITS);
  p.write({
    '/bin/git': `#!/bin/sh\ncase "$*" in *" log "*) exec sleep 100;; esac\nPATH='${process.env.PATH}' exec git "$@"\n`,
  });
  fs.chmodSync(p.at('/bin/git'), 0o755);
  const { call } = await connect(p, { env: { MEMORY_LENS_GIT: p.at('/bin/git') } });
  const answer = await call('read', { path: 'uploads.md' });
  expect([answer, textIn(answer)]).toEqual([expect.stringContaining("doubt aren't known yet"), FILES['M/uploads.md']]);
});

test('doubtful gives the topics in pages, in the order of check, and says what it could not check', async () => {
  const p = project({ ...FILES, ...manyTopics(12, 'See `src/queue.ts`.') }, COMMITS);
  const pages = await pagesOf((await connect(p)).call, 'doubtful');
  expect(pages.map((page) => pathsIn(page).length)).toEqual([10, 3]);
  expect(pages.flatMap(pathsIn)).toEqual((await p.check()).doubtful.map(({ path }) => path));
  const withoutGit = await connect(p, { env: { PATH: p.at('/nothing') } });
  expect(await withoutGit.call('doubtful')).toMatch(/checked, since git /i);
});

test('propose says all that a prune would take, and what confirm would clear is cleared on accepting', async () => {
  const dated = topic('dated', 'The freeze will end on 2020-01-05.\n\nTODO: wait until 2020-01-05.', {
    type: 'project',
  });
  const p = project({ ...FILES, 'M/dated.md': dated }, COMMITS);
  const { call } = await connect(p);
  expect(await call('propose', change('prune', { quote: 'waits a second' }))).toMatch(
    /this text:\n- "Each try waits a second."$/,
  );
  expect(await call('propose', change('prune', { quote: 'name: uploads' }))).toContain(
    `the whole topic ${p.at('M/uploads.md')}`,
  );
  expect(p.read('M/uploads.md')).toBe(FILES['M/uploads.md']);

  expect(await call('doubtful')).toContain('dated.md');
  const [, id] = (await call('propose', change('confirm', { path: 'dated.md' }))).split(' ');
  expect(p.cli('fix', id).status).toBe(0);
  expect(await call('doubtful')).not.toContain('dated.md');
});

test('a waiting proposal is found and read as unconfirmed, here and on the command line, until it is decided', async () => {
  const p = project(FILES, COMMITS);
  const { call, refusal } = await connect(p, { name: 'codex-mcp-client' });
  await call('propose', change('add', { title: 'Ferry', type: 'project', text: 'Parcels go by ferry.' }));
  const [path] = pathsIn(await call('search', { query: 'parcels' }));
  const read = await call('read', { path });
  expect(read).toContain('Unconfirmed, proposed by Codex.');
  expect(textIn(read)).toBe('# Ferry\n\nParcels go by ferry.\n\nReason: The code says otherwise.\n');
  expect(await refusal('propose', change('prune', { path, quote: 'Parcels' }))).toContain('use the action add');

  const found = (...args) => JSON.parse(p.cli('search', '--json', ...args).stdout).results;
  expect(found('--type', 'proposal', 'parcels')).toMatchObject([
    { path, proposedBy: 'Codex', snippet: 'Parcels go by ferry.' },
  ]);
  expect(found('retries')).toMatchObject([{ proposedBy: null }]);
  expect(p.cli('search', 'parcels').stdout).toContain('Ferry (shop · project · unconfirmed, proposed by Codex)');

  await p.keep((await p.findings('proposal'))[0]);
  expect([await call('search', { query: 'parcels' }), found('parcels')]).toEqual([
    expect.stringContaining('Nothing found'),
    [],
  ]);
});

test('the reference gives the limits of a proposal', () => {
  const page = fs.readFileSync(`${__dirname}/../../docs/reference/mcp.md`, 'utf8');
  for (const [name, limit] of Object.entries(PROPOSAL_LIMITS)) {
    expect(page).toMatch(new RegExp(`^\\|[^|]*${name}[^|]*\\| ${limit.toLocaleString('en')}\\b`, 'im'));
  }
});

test('null and an empty string stand for a field that is left out', async () => {
  const { call, refusal } = await connect(project(FILES, COMMITS));
  const evidence = [{ path: 'src/upload.ts', quote: 'RETRIES = 5', commit: null, session: '' }];
  const request = change('reword', { quote: 'three', text: 'five', title: null, type: '', evidence });
  expect(await refusal('propose', { ...request, evidence: null })).toContain('needs evidence');
  expect(await call('propose', request)).toContain('waits for the user');
  expect(await call('read', { path: null })).toContain('how uploads work');
});
