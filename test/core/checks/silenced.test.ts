// Comments that silence a finding: what they cover, how they are written, and what edits do to them.
import { expect, test } from 'vitest';
import { planKeepForTeam } from '../../../src/core/checks/findings/plan-silence';
import { planMoveInstructions, planReorderInstructions } from '../../../src/core/edits/move/move-instruction';
import { loadedText } from '../../../src/core/markdown/loaded-text';
import { drawn } from '../../support/credentials';
import { topic, world } from '../../support/world';
import { project } from './support';

const C = '<!-- memory-lens-ignore stale-path -->';
const A = 'Read `lib/a.ts`.';
const B = 'Read `lib/b.ts`.';
const HISTORY = [
  { 'lib/a.ts': 'export const a = 1;\n', 'lib/b.ts': 'export const b = 2;\n', 'lib/c.ts': '' },
  { 'lib/a.ts': undefined, 'lib/b.ts': undefined },
];
const onWindows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
const BOTH = ['lib/a.ts', 'lib/b.ts'];

test.for<[string, string, string[]?]>([
  ['the next item', `${C}\n- ${A}\n- ${B}`],
  ['all lines of an item, but not those nested in it', `${C}\n- First,\n  ${A}\n  - ${B}`],
  ['a paragraph after a blank line', `${C}\n\nFirst this.\n${A}\n\n${B}`],
  ['a nested item', `- Top\n  ${C}\n  - ${A}\n  - ${B}`],
  ['the line that it ends', `${A} ${C}\n${B}`],
  ['a row', `| What |\n|---|\n| ${A} ${C} |\n| ${B} |`],
  ['a code block', `${C}\n\`\`\`sh\nls\ncat lib/a.ts\n\`\`\`\n${B}`],
  ['a heading, but not its section', `${C}\n## ${A}\n${B}`],
  ['past another comment', `${C}\n<!-- memory-lens-ignore secret -->\n${A}\n\n${B}`],
  ['without names', `<!--memory-lens-ignore-->\n${A}\n\n${B}`],
  ['with only a reason', `<!-- memory-lens-ignore: see below -->\n${A}\n\n${B}`],
  ['with names and a reason', `<!-- memory-lens-ignore secret, stale-path: made\nin CI -->\n${A}\n\n${B}`],
  ['nothing for a misspelt name', `- ${A} <!-- memory-lens-ignore stale-paths: it was removed -->\n- ${B}`, BOTH],
  ['nothing for another check', `<!-- memory-lens-ignore secret: stale-path -->\n${A}\n\n${B}`, BOTH],
  ['nothing from inside code', `${A} Write \`${C}\`.\n\n\`\`\`\n${C}\ncat lib/b.ts\n\`\`\``, BOTH],
])('a comment covers %s', async ([, text, left = ['lib/b.ts']]) => {
  const p = project({}, HISTORY);
  for (const source of [`${text}\n`, onWindows(text)]) {
    p.write({ 'CLAUDE.md': source });
    expect((await p.findings('stale-path')).map(({ subject }) => subject)).toEqual(left);
  }
});

test('a secret must be named', async () => {
  const line = `Use ghp_${drawn(36)}.`;
  const p = project({
    'CLAUDE.md': `<!-- memory-lens-ignore -->\n${line}\n`,
    '.claude/commands/a.md': `<!-- memory-lens-ignore secret: revoked -->\n${line}\n`,
  });
  expect((await p.findings('secret')).map(({ path }) => path)).toEqual([p.at('CLAUDE.md')]);
});

test('a silenced line of a topic raises no doubt', async () => {
  const p = project({ 'M/MEMORY.md': '- [a](a.md) — a\n', 'M/a.md': topic('a', A, { type: 'project' }) }, HISTORY);
  expect((await p.check()).doubtful).toHaveLength(1);
  p.write({ 'M/a.md': topic('a', `${C}\n${A}`, { type: 'project' }) });
  expect(await p.check()).toMatchObject({ findings: [], doubtful: [] });
});

test('following a rename leaves a silenced row as it is', async () => {
  const rows = (first: string) => `| What |\n|---|\n| \`${first}\` |\n| \`lib/a.ts\` ${C} |\n`;
  const moved = { 'lib/a.ts': undefined, 'core/a.ts': HISTORY[0]['lib/a.ts'] };
  const p = project({ 'CLAUDE.md': rows('lib/a.ts') }, [HISTORY[0], moved]);
  await p.fix((await p.findings('stale-path'))[0].fixes[0]);
  expect(p.read('CLAUDE.md')).toBe(rows('core/a.ts'));
});

const SKILL = '.claude/skills/a/SKILL.md';

/** Each text is as it should be afterwards. Without its comment, it has one finding. */
test.for<[string, string, { isStripped?: boolean; file?: string; check?: string }?]>([
  ['above a paragraph', `# T\n\n${C}\nFirst this.\n${A}\n`, { isStripped: true }],
  ['above an item', `Files:\n- One\n${C}\n- ${A}\n- Three\n`, { isStripped: true }],
  ['above a numbered item', `1. One\n\n${C}\n2. ${A}\n`, { isStripped: true }],
  ['above a fence', `Run:\n${C}\n\`\`\`sh\ncat lib/a.ts\n\`\`\`\n`, { isStripped: true }],
  ['above a quote', `${C}\n> ${A}`, { isStripped: true }],
  ['after a nested item', `- One\n  - ${A} ${C}\n  - Two\n`],
  ['after an item of a list that only counts to one', `1. One\n1. ${A} ${C}\n`],
  ['in a row', `| What | Why |\n|---|---|\n| ${A} | So ${C} |\n| B | C |\n`],
  ['above a nested fence', `- One\n  - Two\n    ${C}\n    \`\`\`\n    cat lib/a.ts\n    \`\`\`\n`],
  ['after an item of a skill', `- One\n- ${A} ${C}\n`, { file: SKILL }],
  ['above a description', `---\nname: a\n# ${C}\ndescription: Reads lib/a.ts\n---\nGo.\n`, { file: SKILL }],
  [
    'at the end of a rule',
    '---\npaths: ["none/**"]\n---\n- Go.\n\n<!-- memory-lens-ignore rule-never-matches -->\n',
    { isStripped: true, file: '.claude/rules/a.md', check: 'rule-never-matches' },
  ],
])('keeping for the team writes a comment %s', async ([, text, options]) => {
  const { isStripped = false, file = 'CLAUDE.md', check = 'stale-path' } = options ?? {};
  const plain = text.replace(/\n<!--.*-->\n$|^[ #]*<!--.*-->\n(?=.)/m, '').replace(` ${C}`, '');
  const p = project({}, HISTORY);
  for (const saved of [(source: string) => source, onWindows]) {
    p.write({ [file]: saved(plain) });
    const findings = await p.findings(check);
    expect(findings).toHaveLength(1);
    expect(await p.apply((now) => planKeepForTeam(now, findings))).toMatchObject({ kind: 'applied' });
    if (plain.includes('\n')) expect(p.read(file)).toBe(saved(text));
    expect(await p.findings(check)).toEqual([]);
    await p.undo();
    expect(p.read(file)).toBe(saved(plain));
  }
  expect(loadedText(text).text.trim() === loadedText(plain).text.trim()).toBe(isStripped || text.includes('# <!--'));
});

test('it is refused outside the repository, and for a line that has changed', async () => {
  const p = project({ 'M/MEMORY.md': `- ${A}\n`, 'CLAUDE.md': `- ${B}\n` }, HISTORY);
  const findings = await p.findings('stale-path');
  const [own, shared] = BOTH.map((name) => findings.find(({ subject }) => subject === name));
  await expect(p.apply((now) => planKeepForTeam(now, [own]))).rejects.toThrow('that the repository shares');
  p.write({ 'CLAUDE.md': `- New.\n- ${B}\n` });
  await expect(p.apply((now) => planKeepForTeam(now, [shared]))).rejects.toThrow('has changed');
});

test.for([
  ['its item', `- One\n${C}\n- Two\n- Three\n`, 3, '- One\n- Three\n'],
  ['the last item', `- One\n${C}\n- Two\n`, 3, '- One\n'],
  ['its item, above another with a comment', `${C}\n- One\n${C}\n- Two\n- Three\n`, 2, `${C}\n- Two\n- Three\n`],
  ['all of a section', `## A\n\n${C}\nOne.\n\n## B\n\nTwo.\n`, 4, '## B\n\nTwo.\n'],
  ['the item before', `Steps:\n1. One\n${C}\n2. Two\n3. Three\n`, 2, `Steps:\n${C}\n1. Two\n2. Three\n`],
  ['the section before', `## A\n\nOne.\n\n${C}\n## B\n\nTwo.\n`, 1, `${C}\n## B\n\nTwo.\n`],
] as const)('a comment covers no other line after pruning %s', async ([, before, line, after]) => {
  const w = world({ 'CLAUDE.md': before });
  expect(await w.prune(`CLAUDE.md:${line}`)).toMatchObject({ kind: 'applied' });
  expect(w.read('CLAUDE.md')).toBe(after);
  await w.undo();
  expect(w.read('CLAUDE.md')).toBe(before);
});

test('a comment at the end of a line goes with its sentence', async () => {
  const comment = '<!-- memory-lens-ignore stale-script: On purpose. Really. -->';
  const p = project({ 'CLAUDE.md': `${A} ${comment}\nStay calm.\n` }, HISTORY);
  await p.fix((await p.findings('stale-path'))[0].fixes[0]);
  expect(p.read('CLAUDE.md')).toBe('Stay calm.\n');
});

test('a comment stays above a line that is reworded', async () => {
  const moved = { 'lib/a.ts': undefined, 'core/a.ts': HISTORY[0]['lib/a.ts'] };
  const comment = '<!-- memory-lens-ignore secret -->';
  const p = project({ 'CLAUDE.md': `${comment}\n- ${A}\n` }, [HISTORY[0], moved]);
  await p.fix((await p.findings('stale-path'))[0].fixes[0]);
  expect(p.read('CLAUDE.md')).toBe(`${comment}\n- Read \`core/a.ts\`.\n`);
});

test.for([
  [3, 1],
  [1, 3],
  [4, 3],
  [3, 4],
])('a comment stays above its item when line %i is dropped on line %i', async ([line, onto]) => {
  const w = world({ 'CLAUDE.md': `- One\n${C}\n- Two\n- Three\n` });
  const refs = [`CLAUDE.md:${line}`, `CLAUDE.md:${onto}`];
  const outcome = await w.edit(refs, (now, [ref, target]) => planReorderInstructions(now, [ref], target));
  expect(outcome.kind).toBe('applied');
  expect(w.read('CLAUDE.md')).toContain(`${C}\n- Two\n`);
  expect(w.read('CLAUDE.md').split(C)).toHaveLength(2);
});

test('a comment does not stay behind when its line is moved or promoted', async () => {
  const text = `${C}\n- Use one tab.\n- Use two eyes.\n`;
  const w = world({ 'CLAUDE.md': text, 'M/MEMORY.md': text.replaceAll('Use', 'Keep') });
  await w.edit('CLAUDE.md:2', (now, refs) => planMoveInstructions(now, refs, { kind: 'rule', name: 'tabs' }));
  await w.promote('M/MEMORY.md:2', { to: 'global' });
  expect([w.read('CLAUDE.md'), w.read('M/MEMORY.md')]).toEqual(['- Use two eyes.\n', '- Keep two eyes.\n']);
});

test('keep --team writes the comment in the terminal', () => {
  const p = project({ 'CLAUDE.md': `- ${A}\n` }, HISTORY);
  const [{ id }] = JSON.parse(p.cli('check', '--json').stdout).findings;
  expect(p.cli('keep', id, '--team').status).toBe(0);
  expect(p.read('CLAUDE.md')).toBe(`${C}\n- ${A}\n`);
  expect(JSON.parse(p.cli('check', '--json').stdout)).toMatchObject({ findings: [], kept: 0 });
});
