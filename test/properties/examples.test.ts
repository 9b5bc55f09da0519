// The smallest inputs of faults that the properties found.
import { expect, test } from 'vitest';
import { parseEntryRef } from '../../src/core/edits/entry-ref';
import { planFitToBudget } from '../../src/core/edits/fit/fit';
import { planMoveEntries } from '../../src/core/edits/move/move';
import { planMoveToSkill, planReorderInstructions } from '../../src/core/edits/move/move-instruction';
import { planAdoptStore } from '../../src/core/edits/move/whole-store';
import { planPromote } from '../../src/core/edits/promote/promote';
import { planPrune } from '../../src/core/edits/prune/prune';
import { planExtractToTopic } from '../../src/core/edits/topics/extract';
import { threeWayMerge } from '../../src/core/plan/merge';
import { textContent } from '../../src/core/plan/plan';
import { BOT_MEMORY, MEMORY, OLD_MEMORY, REPO } from './generator';
import { applied, stateOf } from './run';

const INDEX = `${MEMORY}/MEMORY.md`;
const BOT_INDEX = `${BOT_MEMORY}/MEMORY.md`;
const CLAUDE = `${REPO}/CLAUDE.md`;
const STEPS = '1. One\n2. Two\n3. Three\n';

/** The files after a plan that must not ask. `plan` gets the snapshot and a function that names entries. */
function edited(files, plan) {
  const state = stateOf(files);
  const made = plan(state.snapshot, (ref) => parseEntryRef(state.snapshot, ref));
  expect(made.questions).toEqual([]);
  return applied(state, made).files;
}

test('a numbered item that leaves its list counts from 1, or on from the list that it joins', () => {
  const toTop = edited({ [INDEX]: `- Note\n\n${STEPS}` }, (now, at) =>
    planMoveEntries(now, [at(`${INDEX}:5`)], MEMORY),
  );
  expect(toTop[INDEX]).toBe('1. Three\n- Note\n\n1. One\n2. Two\n');
  const joined = edited({ [INDEX]: STEPS, [BOT_INDEX]: '1. A\n2. B\n' }, (now, at) =>
    planMoveEntries(now, [at(`${INDEX}:2`)], BOT_MEMORY),
  );
  expect(joined[BOT_INDEX]).toBe('1. A\n2. B\n3. Two\n');
  const skill = edited({ [CLAUDE]: STEPS }, (now, at) =>
    planMoveToSkill(now, [at(`${CLAUDE}:3`)], { name: 's', description: 'd' }),
  );
  expect(skill[`${REPO}/.claude/skills/s/SKILL.md`]).toContain('\n1. Three\n');
});

test('what is dropped into a numbered list goes after it', () => {
  const files = edited({ [CLAUDE]: `- Note\n\nText\n\n${STEPS}` }, (now, at) =>
    planReorderInstructions(now, [at(`${CLAUDE}:1`)], at(`${CLAUDE}:5`)),
  );
  expect(files[CLAUDE]).toBe(`Text\n\n${STEPS}- Note\n`);
});

test('what goes to the top leaves a lead-in with its code', () => {
  const files = edited({ [INDEX]: 'Run:\n\n```\nmake\n```\n\n- Note\n' }, (now, at) =>
    planMoveEntries(now, [at(`${INDEX}:7`)], MEMORY),
  );
  expect(files[INDEX].trimEnd()).toBe('- Note\n\nRun:\n\n```\nmake\n```');
});

test('notes that Fit gathers keep their lead-in', () => {
  const notes = Array.from({ length: 200 }, (_, at) => `- Note ${at}\n`).join('');
  const files = edited({ [INDEX]: `Only on iOS:\n${notes}` }, (now) => planFitToBudget(now, MEMORY));
  expect(files[`${MEMORY}/more-notes.md`]).toContain('\n- Only on iOS:\n  - Note 0\n  - Note 1\n');
});

test('a promoted numbered item counts from 1', () => {
  const files = edited({ [INDEX]: '1. One\n2. Two\n   - Detail\n' }, (now, at) =>
    planPromote(now, { ref: at(`${INDEX}:2`), to: { kind: 'project' } }, []),
  );
  expect(files[CLAUDE]).toContain('\n1. Two\n   - Detail\n');
});

test('a lead-in goes with its code, and does not pass to the table after that', () => {
  const table = '| Key |\n|---|\n| one |\n';
  const files = edited({ [CLAUDE]: `Run:\n\n~~~\nmake\n~~~\n\n${table}` }, (now, at) =>
    planPrune(now, [at(`${CLAUDE}:3`)]),
  );
  expect(files[CLAUDE]).toBe(table);
});

test("taking back a rewording leaves the line in someone else's item", () => {
  const [base, ours, theirs] = ['See b.md\n', 'See a.md\n', '- Theirs\nSee b.md\n'].map(textContent);
  expect(threeWayMerge({ path: CLAUDE, role: 'links' }, base, ours, theirs)).toEqual(
    textContent('- Theirs\nSee a.md\n'),
  );
});

test('an adopted subsection stays under its heading', () => {
  const theirs = '## Web\n\n### Tests\n- Use a browser\n\n## API\n\n### Deploy\n- On Mondays\n';
  const ours = '## API\n\n### Tests\n- Use curl\n\n## Other\n- Note\n';
  const files = edited({ [INDEX]: ours, [`${OLD_MEMORY}/MEMORY.md`]: theirs }, (now) =>
    planAdoptStore(now, OLD_MEMORY),
  );
  expect(files[INDEX].split('\n').filter(Boolean)).toEqual([
    ...['## API', '### Tests', '- Use curl', '### Deploy', '- On Mondays'],
    ...['## Other', '- Note', '## Web', '### Tests', '- Use a browser'],
  ]);
});

test.each([
  ['- For iOS:\n  - Use Xcode.\n  - Sign it.\n', '- [For iOS](for-ios.md) — Use Xcode and Sign it'],
  ['See [the notes][n].\n\n[n]: a.md\n', '- [See the notes](see-the-notes.md) — See [the notes][n].'],
])('the line that Extract leaves for %j reads well', (index, line) => {
  const files = edited({ [INDEX]: index, [`${MEMORY}/a.md`]: 'A' }, (now, at) =>
    planExtractToTopic(now, at(`${INDEX}:1`)),
  );
  expect(files[INDEX].split('\n')[0]).toBe(line);
});
