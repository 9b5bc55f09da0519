// Promoting and moving text to AGENTS.md, for Claude Code and Codex.
import { expect, test } from 'vitest';
import { planMoveInstructions } from '../../../src/core/edits/move/move-instruction';
import { world } from '../../support/world';

const NOTE = { 'M/MEMORY.md': '- Count money in cents.\n' };
const CODEX = { '.codex/config.toml': '' };
const ADDED = '## Notes from memory\n\n- Count money in cents.\n';
const promoteTo = (w, to: string, options = {}) => w.promote('M/MEMORY.md:1', { to, ...options });

test('an AGENTS.md that CLAUDE.md would hide is imported in the same step', async () => {
  const w = world({ ...NOTE, 'CLAUDE.md': '# Shop\n\n- Think first.\n' });
  const before = w.files();
  const { plan } = await promoteTo(w, 'agents');
  expect([w.read('AGENTS.md'), w.read('CLAUDE.md')]).toEqual([ADDED, '# Shop\n\n@AGENTS.md\n\n- Think first.\n']);
  expect(plan.remarks).toEqual(['Claude Code and Codex will see it.', expect.stringMatching(/^CLAUDE.md now imports/)]);
  await w.undo();
  expect(w.files()).toEqual(before);
});

test.for([
  ['loads by itself', {}, undefined],
  ['is imported', { 'CLAUDE.md': 'See @AGENTS.md\n' }, 'See @AGENTS.md\n'],
  ['a local file hides', { 'CLAUDE.local.md': 'Mine\n' }, '@AGENTS.md\n'],
] as const)('Claude Code loads the text from an AGENTS.md that %s', async ([, files, claude]) => {
  const w = world({ ...NOTE, ...files, 'AGENTS.md': '- Return early.\n' });
  await promoteTo(w, 'agents');
  expect(w.read('CLAUDE.md')).toBe(claude);
  expect(w.look().startup.find(({ path }) => path === w.at('AGENTS.md')).text).toContain('cents');
});

test("the text stays out of a file that AGENTS.md imports, which Codex doesn't follow", async () => {
  const w = world({ ...NOTE, 'AGENTS.md': '@docs/rules.md\n', 'docs/rules.md': '## Notes from memory\n\n- Lint.\n' });
  await promoteTo(w, 'agents');
  expect(w.read('AGENTS.md')).toBe(`@docs/rules.md\n\n${ADDED}`);
});

test.for([
  [
    'past the cut',
    { 'AGENTS.md': `${'x'.repeat(32_760)}\n` },
    /only 32,768 bytes, so it would miss AGENTS.md from line 3/,
  ],
  ['behind an override', { 'AGENTS.override.md': 'Mine\n' }, /reads AGENTS.override.md instead of AGENTS.md/],
] as const)('it asks before text lands %s', async ([, files, question]) => {
  const { questions, plan } = await promoteTo(world({ ...NOTE, ...files }), 'agents');
  expect(questions).toEqual([expect.stringMatching(question)]);
  expect(plan.destination.agents).toBe('Only Claude Code');
});

test.for([
  ['repeats CLAUDE.md', '- Return early.\n- Lint first.\n', [/"Return early." twice, from CLAUDE.md and AGENTS.md/]],
  [
    'contradicts it',
    '- Install with yarn.\n',
    [/"Install with pnpm." in CLAUDE.md, and "Install with yarn." in AGENTS/],
  ],
  ['is long', 'The barn holds crates. '.repeat(200), []],
] as const)('Promote and Move ask before they import an AGENTS.md that %s', async ([, agents, more]) => {
  const files = {
    ...NOTE,
    'CLAUDE.md': '- Think first.\n- Return early.\n- Install with pnpm.\n',
    'AGENTS.md': agents,
  };
  const expected = [/CLAUDE.md must import all of AGENTS.md/, ...more].map((one) => expect.stringMatching(one));
  expect((await promoteTo(world(files), 'agents')).questions).toEqual(expected);
  const move = (snapshot, refs) => planMoveInstructions(snapshot, refs, { kind: 'agents' });
  expect((await world(files).edit('CLAUDE.md:1', move)).questions).toEqual(expected);
});

test('which agents see CLAUDE.md is only said where Codex is used', async () => {
  const remarksIn = async (files) =>
    (await promoteTo(world({ ...NOTE, 'CLAUDE.md': 'Mine\n', ...files }), 'project')).plan.remarks;
  expect(await remarksIn({})).toEqual([]);
  expect(await remarksIn(CODEX)).toEqual(['Only Claude Code will see it.']);
  expect(await remarksIn({ ...CODEX, 'AGENTS.md': { link: 'CLAUDE.md' } })).toEqual([
    'Claude Code and Codex will see it.',
  ]);
});

test('an instruction moves out of the CLAUDE.md that then imports it', async () => {
  const w = world({ 'CLAUDE.md': '- Think first.\n- Return early.\n' });
  await w.edit('CLAUDE.md:2', (snapshot, refs) => planMoveInstructions(snapshot, refs, { kind: 'agents' }));
  expect([w.read('AGENTS.md'), w.read('CLAUDE.md')]).toEqual(['- Return early.\n', '@AGENTS.md\n\n- Think first.\n']);
});

test('the terminal takes agents as a destination', () => {
  const w = world({ ...NOTE, 'CLAUDE.md': '- Think first.\n- Return early.\n' });
  expect(w.cli('move', 'CLAUDE.md:2', '--to', 'agents').stdout).toContain('CLAUDE.md now imports it');
  expect(w.cli('promote', 'M/MEMORY.md:1', '--to', 'agents').stdout).toContain('Claude Code and Codex will see it.');
  expect(w.read('AGENTS.md')).toBe(`- Return early.\n\n${ADDED}`);
});
