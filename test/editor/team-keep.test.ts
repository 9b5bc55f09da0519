// Findings in skills and commands, and keeping a finding for the whole team.
import fs from 'node:fs';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { writeFiles } from '../support/files';
import { demoWindow } from './demo-window';

const SKILL = '.claude/skills/ship/SKILL.md';
const COMMAND = '.claude/commands/tag.md';
const MOVED = 'tools/ moved to bin/';
const COMMENT = '<!-- memory-lens-ignore stale-path -->';

const demo = demoWindow({
  prepare({ at, git }) {
    writeFiles(at('.'), {
      'tools/pack.sh': 'tar c dist\n'.repeat(9),
      [SKILL]: '---\nname: ship\ndescription: Ships a release\n---\n\nRun `tools/pack.sh` first.\n',
      [COMMAND]: 'Tag the release.\n',
    });
    git('add', 'tools', SKILL, COMMAND);
    git('commit', '-m', 'Add the packer');
    git('mv', 'tools', 'bin');
    git('commit', '-m', 'Rename the folder of tools');
  },
});
const review = () => demo.ui.in('Review');
const rows = async () => (await review().rows()).join('\n');

beforeAll(demo.startMarkdownSupport);
beforeEach(async () => {
  await demo.ui.expand('Review', true);
  await demo.ui.expand('Memory', false);
});

test("a skill's finding is kept for the team by a quick fix", async () => {
  const { ui } = demo;
  const before = demo.read(SKILL);
  await expect.poll(rows).toContain('tools/pack.sh (ship/SKILL.md · was renamed to bin/pack.sh');
  await ui.goTo(demo.at(SKILL), 6, 9);
  await ui.page.locator('.lightBulbWidget:visible, [class*="gutter-lightbulb"]').first().waitFor();
  await ui.page.keyboard.press('ControlOrMeta+.');
  const choice = ui.page.locator('.action-widget .monaco-list-row', { hasText: 'Keep it for the whole team' });
  await choice.waitFor();
  await ui.shot('keep-for-team');
  for (let step = 0; step < 3; step++) await ui.page.keyboard.press('ArrowDown');
  await ui.page.keyboard.press('Enter');
  await expect.poll(() => demo.read(SKILL)).toBe(before.replace('Run', `${COMMENT}\nRun`));
  await expect.poll(rows).not.toContain('tools/pack.sh');
  await ui.shot('kept-for-team');
  await demo.undoFromNotice('for the whole team');
  expect(demo.read(SKILL)).toBe(before);
  await ui.closeEditors();
});

test('a changed command is checked again, and its cause is kept for the team from the menu', async () => {
  fs.appendFileSync(demo.at(COMMAND), '\nThen run `tools/pack.sh`.\n');
  await expect.poll(rows).toContain(`${MOVED} (2 paths in 2 files)`);
  await review().still();
  await review().menu(MOVED, 'Keep for the Whole Team');
  await demo.ui.notice('Kept 2 findings for the whole team.').waitFor();
  expect(demo.read(COMMAND)).toBe(`Tag the release.\n\n${COMMENT}\nThen run \`tools/pack.sh\`.\n`);
  await expect.poll(rows).not.toContain(MOVED);
});
