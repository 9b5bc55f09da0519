// The work that a run of the checks leaves out, or takes from the run before it, must change no finding.
import { expect, test } from 'vitest';
import { CHECK_NAMES } from '../../../src/core/checks/checks';
import {
  mechanicalFixesOf,
  NothingToRepairError,
  planMechanicalFixes,
} from '../../../src/core/checks/findings/plan-fixes';
import { parseBlocks } from '../../../src/core/markdown/blocks';
import { checkProject } from '../../../src/host/checks/check-project';
import { topic } from '../../support/world';
import { naming, storeOf } from './stores/support';
import { project } from './support';

const STEPS = Array.from(
  { length: 12 },
  (_, at) => `${at + 1}. Run \`npm run stage-${at}\` and wait for its report on part ${at} of the bundle.\n`,
).join('');
const RELEASING = `# Shop\n\n## Releasing\n\n${STEPS}`;

/** The first findings of a run, which must be the same as its last. */
async function firstFindingsOf(p) {
  let first;
  const { findings } = await checkProject(await p.snapshot(), CHECK_NAMES, p.checkOptions, (early) => (first = early));
  expect(first.findings).toEqual(findings);
  return first.findings;
}

const namesOf = (findings) => findings.map(({ check }) => check);

test('the first offers after a save follow the instructions and the skills', async () => {
  const p = project({ 'CLAUDE.md': RELEASING, 'M/MEMORY.md': '- Prices are in cents.\n' });
  await p.check();
  p.write({ 'M/MEMORY.md': '- Prices are in euros.\n' });
  expect(namesOf(await firstFindingsOf(p))).toEqual(['procedure']);
  p.write({ '.claude/skills/ship/SKILL.md': `---\nname: ship\ndescription: Ships\n---\n${STEPS}` });
  expect(await firstFindingsOf(p)).toMatchObject([{ check: 'duplicate', subject: expect.stringMatching(/repeats/) }]);
  p.write({ 'CLAUDE.md': '# Shop\n' });
  expect(await firstFindingsOf(p)).toEqual([]);
});

test('a store that was left behind is gone from the first findings once it is adopted', async () => {
  const p = project({ 'src/pay.ts': '', 'M/MEMORY.md': '- A note of its own\n', '~/old/other.txt': '' });
  storeOf(p, '~/old/shop', naming('src/pay.ts'));
  const [stranded] = await p.findings('stranded-store');
  await p.check();
  expect(namesOf(await firstFindingsOf(p))).toContain('stranded-store');
  await p.fix(stranded.fixes[0]);
  expect(namesOf(await firstFindingsOf(p))).not.toContain('stranded-store');
});

test('a run for findings alone gives the same ones, without doubt', async () => {
  const body = 'The parser lives in `src/old.ts`.';
  const p = project({ 'M/a.md': topic('a', body, { type: 'project' }) }, [
    { 'src/old.ts': 'a', 'src/kept.ts': 'b' },
    { 'src/old.ts': undefined },
  ]);
  const all = await p.check();
  expect(all.doubtful).toHaveLength(1);
  expect(await p.check(CHECK_NAMES, { wantsOnlyFindings: true })).toEqual({ ...all, doubtful: [], promotable: [] });
});

test('the mechanical repairs leave out one that no longer fits, and say so if none does', async () => {
  const broken = (name) => `---\nname: ${name}\ndescription: Money: in cents\n---\nAbout ${name}.\n`;
  const p = project({ 'M/a.md': broken('a'), 'M/b.md': broken('b') });
  const fixes = mechanicalFixesOf(await p.findings('bad-frontmatter'));
  const changedPaths = async () => planMechanicalFixes(await p.snapshot(), fixes).changes.map(({ path }) => path);
  expect(await changedPaths()).toEqual([p.at('M/a.md'), p.at('M/b.md')]);
  p.delete('M/a.md');
  expect(await changedPaths()).toEqual([p.at('M/b.md')]);
  p.delete('M/b.md');
  await expect(changedPaths()).rejects.toThrow(NothingToRepairError);
});

test('two files with the same body, parsed one after the other, each have their own line numbers', () => {
  const starts = [parseBlocks('One.\n'), parseBlocks('---\na: b\n---\nOne.\n', 3)].map(([block]) => block.start);
  expect(starts).toEqual([0, 3]);
});
