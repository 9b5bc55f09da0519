import fs from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import { demoWindow } from './demo-window';

const demo = demoWindow();
const { undoFromNotice } = demo;
const original = demo.files();
const labels = () => demo.ui.labels();

// Every test ends by undoing what it did. The tree follows a moment later, and its rows move as it does.
afterEach(async () => {
  await expect.poll(demo.files).toEqual(original);
  await expect
    .poll(() => demo.ui.rows())
    .toEqual(expect.arrayContaining(['Local (none)', 'Auto memory (203 / 200 lines)', 'On demand (3 files)']));
  await demo.ui.still();
});

test('prune, undo and promote to CLAUDE.md, by click', async () => {
  const { ui } = demo;
  await ui.act('Hero gradient', 'Prune');
  await expect.poll(labels).not.toContain('Hero gradient');
  expect(demo.read('M/hero-gradient.md')).toBeUndefined();
  expect(demo.read('M/MEMORY.md')).not.toContain('hero-gradient');
  await expect
    .poll(ui.rows)
    .toEqual(expect.arrayContaining(['Auto memory (202 / 200 lines)', '    Small commits (feedback · 1 day)']));
  await ui.notice('Pruned "Hero gradient".').waitFor();
  await ui.shot('pruned');

  await undoFromNotice('Pruned');
  await expect.poll(() => ui.rows()).toContain('    Hero gradient (project · 5 months)');
  expect(demo.files()).toEqual(original);

  await ui.act('Use pnpm', 'Promote');
  await expect
    .poll(() => ui.picker.locator('.monaco-list-rows').first().textContent())
    .toMatch(/The team sees it · adds ≈\d+ tokens to every start.*no other worktree.*every project/);
  await ui.shot('promote-destination');
  await ui.pick(/^\s*Project/);
  await ui.picker.getByText('Show diff').waitFor();
  await ui.shot('promote-review');
  await ui.pick('Promote to CLAUDE.md');
  await expect.poll(labels).not.toContain('Use pnpm');
  expect(demo.read('CLAUDE.md')).toMatch(
    /\n\n## Notes from memory\n\n- Use pnpm for every install and script, never npm\.\n$/,
  );
  expect(demo.read('M/use-pnpm.md')).toBeUndefined();
  await ui.toggle('CLAUDE.md', 2);
  await ui.toggle('Notes from memory');
  await expect.poll(labels).toContain('Use pnpm for every install and script, never npm.');
  await ui.shot('promoted');
  await undoFromNotice('Promoted "Use pnpm" to CLAUDE.md.');
  await expect.poll(labels).toContain('Use pnpm');
});

test('a selection of a topic, a note and an instruction is pruned as one, and undone after a restart', async () => {
  const chosen = ['A storefront and its API, in one pnpm workspace.', 'Background', 'Prices'];
  for (const [at, label] of chosen.entries()) {
    await demo.ui
      .row(label)
      .locator('.label-name')
      .click({ modifiers: at > 0 ? ['ControlOrMeta'] : [] });
  }
  await demo.ui.act('Prices', 'Prune');
  await demo.ui.notice('Pruned 3 entries.').waitFor();
  await expect.poll(async () => (await labels()).filter((label) => chosen.includes(label))).toEqual([]);
  expect(demo.read('M/MEMORY.md')).toContain('\n- [返答の言語](reply-language.md) — 設計は日本語で\n');
  expect(demo.read('CLAUDE.md')).not.toContain('storefront');
  await demo.ui.closeEditors();
  await demo.reopen();
  await demo.ui.run('Memory Lens: Undo');
  await expect.poll(labels).toContain('Background');
});

test('on the way to a promotion, one can pick a section, reword the text and see the diff', async () => {
  const { ui } = demo;
  await ui.act('Release process', 'Promote');
  await ui.pick(/^\s*Project/);
  await ui.pick('Section');
  await ui.picker.getByText('New section').waitFor();
  await ui.shot('promote-section');
  await ui.pick('Testing');
  await ui.pick(/^\s*Text/);
  await ui.pick(/^\s*Description/);
  await ui.pick(/^\s*Text/);
  await ui.picker.getByText('Reword').waitFor();
  await ui.shot('promote-text');
  await ui.pick('Reword');
  await ui.type('Reword the text', 'Release on Tuesdays only.');
  await ui.pick('select to archive');
  await ui.picker.getByText('goes to the archive').waitFor();
  await ui.pick('Show diff');
  await ui.page.locator('.multiDiffEditor').getByText('Tuesdays only').first().waitFor();
  await ui.shot('promote-diff');
  await ui.page.getByRole('button', { name: 'Close and Continue' }).click();
  await ui.pick('Promote to CLAUDE.md');
  await ui.notice('Promoted').waitFor();
  expect(demo.read('CLAUDE.md')).toContain('```\n\n- Release on Tuesdays only.\n\n## Reference');
  expect(demo.read('M/release-process.md')).toBeUndefined();
  await undoFromNotice('Promoted');
});

test('a reworded text stays when one goes back to choose another destination', async () => {
  const { ui } = demo;
  await ui.act('Use pnpm', 'Promote');
  await ui.pick('Local');
  await ui.pick(/^\s*Text/);
  await ui.pick('Reword');
  await ui.type('Reword the text', 'Only pnpm.');
  await ui.picker.getByText('reworded').waitFor();
  await ui.picker.getByRole('button', { name: 'Back' }).click();
  await ui.pick(/^\s*Project/);
  await ui.pick('Promote to CLAUDE.md');
  await ui.notice('Promoted').waitFor();
  expect(demo.read('CLAUDE.md')).toMatch(/\n- Only pnpm\.\n$/);
  await undoFromNotice('Promoted');
});

test('longer text is reworded in an editor, and can go to a new rule with paths', async () => {
  const { ui } = demo;
  await ui.act('Real database in tests', 'Promote');
  await ui.pick('New rule');
  await ui.type('Name the rule', 'testing');
  await ui.type('Give the paths', '**/*.test.{ts,js}, e2e/**');
  await ui.picker.getByText('Promote to .claude/rules/testing.md (new)').waitFor();
  await ui.picker.getByRole('button', { name: 'Back' }).click();
  await ui.pick('New rule');
  for (const typed of ['testing', '**/*.test.{ts,js}, e2e/**']) {
    await expect.poll(() => ui.picker.locator('.quick-input-box input').inputValue()).toBe(typed);
    await ui.page.keyboard.press('Enter');
  }
  await ui.pick(/^\s*Text/);
  await ui.pick('Whole text');
  await ui.pick(/^\s*Text/);
  await ui.pick('Reword');
  await ui.page.locator('.view-line', { hasText: 'Integration' }).click();
  await ui.page.keyboard.press('End');
  await ui.page.keyboard.type(' Always.');
  await ui.shot('promote-draft');
  await ui.page.getByRole('button', { name: 'Close and Continue' }).click();
  await ui.pick('Promote to .claude/rules/testing.md (new)');
  await ui.notice('The topic stays in memory, for Claude to look up.').waitFor();
  expect(demo.read('.claude/rules/testing.md')).toMatch(
    /^---\npaths:\n {2}- "\*\*\/\*\.test\.\{ts,js\}"\n {2}- "e2e\/\*\*"\n---\n[^]*database\. Always\.[^]*\\@\.env[^]*See Use pnpm\./,
  );
  await expect.poll(() => ui.rows()).toContain('On demand (4 files)');
  await undoFromNotice('Promoted');
});

test('personal data is pointed out before it goes to the team, and a new local file is ignored by git', async () => {
  const { ui } = demo;
  await ui.run('Memory Lens: Promote');
  await ui.picker.locator('.quick-input-box input').fill('Staging');
  await ui.pick('Staging');
  await ui.pick('The team sees it');
  await ui.pick('Promote to');
  await expect.poll(() => ui.dialog.textContent()).toContain('ops@example.com and 10.20.0.14');
  await ui.shot('question');
  await ui.answer('Cancel');
  expect(demo.files()).toEqual(original);

  await ui.act('Staging', 'Promote');
  await ui.pick('Local');
  await ui.pick('Promote to CLAUDE.local.md (new)');
  await expect.poll(labels).toContain('6 CLAUDE.local.md');
  expect(demo.read('.git/info/exclude')).toContain('\n/CLAUDE.local.md\n');
  await undoFromNotice('Promoted');
});

test('an index section is promoted from its menu into a rule that exists', async () => {
  const { ui } = demo;
  await ui.openMenu('Shipping rates', 'Promote');
  await ui.shot('menu');
  await ui.page.keyboard.press('Enter');
  await ui.pick('packages/api/**/*.sql');
  await ui.pick('Promote to .claude/rules/database.md');
  await ui.notice('It loads when Claude reads packages/api/**/*.sql.').waitFor();
  expect(demo.read('.claude/rules/database.md')).toContain('way back.\n\n## Shipping rates\n\nCopied from');
  await expect.poll(() => ui.rows()).toContainEqual(expect.stringMatching(/^Auto memory \(\d\d \/ 200 lines/));
  await undoFromNotice('Promoted');
});

test('unsaved changes are saved first, after asking', async () => {
  const { ui } = demo;
  const index = demo.read('M/MEMORY.md');
  await ui.row('Prices').click();
  await ui.page.locator('.view-line', { hasText: 'Shop' }).first().click();
  await ui.page.keyboard.press('End');
  await ui.page.keyboard.type(' typed');
  await ui.act('Prices', 'Prune');
  await ui.dialog.waitFor();
  await ui.shot('unsaved');
  await ui.answer('Save and Continue');
  await ui.notice('Pruned').waitFor();
  expect(demo.read('M/MEMORY.md')).toBe(index.replace('# Shop memory', '$& typed').replace(/- \*\*Prices.*\n/, ''));
  await undoFromNotice('Pruned');
  await ui.closeEditors();
  fs.writeFileSync(demo.at('M/MEMORY.md'), demo.read('M/MEMORY.md').replace(' typed', ''));
});

test('an undo that overlaps a later change stops and shows both', async () => {
  const { ui } = demo;
  await ui.act('Dashboards', 'Prune');
  await ui.notice('Pruned').waitFor();
  fs.writeFileSync(demo.at('M/dashboards.md'), 'Written since\n');
  await undoFromNotice('Pruned');
  await ui.dialog.waitFor();
  await ui.shot('conflict');
  await ui.answer('Show Both');
  await expect.poll(() => ui.page.locator('.multiDiffEditor').textContent()).toMatch(/Latency[^]*Written\ssince/);
  await ui.page.getByRole('button', { name: 'Close and Continue' }).click();
  await ui.answer('Cancel');
  fs.rmSync(demo.at('M/dashboards.md'));
  await ui.run('Memory Lens: Undo');
  await ui.notice('Undone').waitFor();
});

test('a file that cannot be edited is named with the cause', async () => {
  const { ui } = demo;
  const text = demo.read('CLAUDE.md');
  fs.writeFileSync(demo.at('CLAUDE.md'), Buffer.from('Café', 'latin1'));
  await expect.poll(async () => (await ui.rows()).join()).toContain('CLAUDE.md (not UTF-8');
  await ui.act('Use pnpm', 'Promote');
  await ui.pick(/^\s*Project/);
  await ui.notice("Can't edit CLAUDE.md: it is not valid UTF-8").waitFor();
  await ui.shot('refused');
  fs.writeFileSync(demo.at('CLAUDE.md'), text);
});
