// Proposals in the Review view, from their arrival to the user's decision.
import fs from 'node:fs';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { takeSnapshot } from '../../src/core/model/snapshot';
import { createRealMachine } from '../../src/host/machine/machine';
import { createWriteContext } from '../../src/host/state/write-context';
import { writeFiles } from '../support/files';
import { propose } from '../support/proposals';
import { topic } from '../support/world';
import { demoWindow } from './demo-window';

const UPLOADS =
  'An upload retries three times. Each try waits a second.\n\n- The login test is flaky.\n- Files go to disk.';
const REASON = 'It was raised. $(zap) [Run](command:workbench.action.quit) ![x](https://example.com/x.png) **now**';
const CODE = { path: 'src/upload.ts', quote: 'RETRIES = 5' };
const GROUP = 'Proposed by Claude';
const FIVE = 'three → five';

const demo = demoWindow({
  prepare({ at, git }) {
    writeFiles(at('.'), { 'src/upload.ts': '// Uploads\n\nexport const RETRIES = 5;\n' });
    git('add', 'src');
    git('commit', '-m', 'Retry more often');
    fs.rmSync(at('M/'), { recursive: true });
    writeFiles(at('M/'), {
      'MEMORY.md': '- [Uploads](uploads.md) — how uploads work\n',
      'uploads.md': topic('uploads', UPLOADS, { type: 'project' }),
    });
  },
});
const review = () => demo.ui.in('Review');
const rows = async () => (await review().rows()).join('\n');
const click = (label: string, options = {}) => review().row(label).locator('.label-name').click(options);
const badge = async () =>
  Number(await demo.ui.page.getByRole('tab', { name: 'Memory Lens' }).locator('.badge').textContent());

function send(request, by = 'Claude') {
  const machine = createRealMachine({ ...demo.env, PATH: process.env.PATH }, demo.home);
  const look = () => takeSnapshot(machine, { folder: demo.at('.'), folders: [] }, () => false);
  const world = { at: demo.at, look, context: createWriteContext(machine, () => {}) };
  return propose(world, { path: 'M/uploads.md', evidence: [CODE], ...request }, { by });
}

beforeAll(demo.startMarkdownSupport);
beforeEach(async () => {
  await demo.ui.expand('Review', true);
  await demo.ui.expand('Memory', false);
});

test('proposals appear as they arrive, with their diff, their reason and their evidence', async () => {
  const { ui } = demo;
  const counted = await badge();
  const commit = demo.git('rev-parse', 'HEAD').stdout.toString().trim();
  await send({
    action: 'reword',
    quote: 'three times',
    text: 'five times',
    reason: REASON,
    evidence: [CODE, { commit }],
  });
  await send({ action: 'reword', quote: 'go to disk', text: 'go to the queue', reason: 'See the code.\n\nIt moved.' });
  await send({ action: 'prune', quote: 'The login test is flaky.' });
  const text = 'Deploy only on weekdays.\n\n**Why:** nobody is on call.';
  await send({ action: 'add', title: 'Deploys', type: 'feedback', text }, 'Codex');
  await expect
    .poll(rows)
    .toMatch(/Proposed by Claude \(3\)\n {2}three → five \(uploads\.md · It was raised\. \$\(zap\)/);
  await expect.poll(rows).toContain('Proposed by Codex (1)\n  Add "Deploys"');
  await expect.poll(rows).toContain('(uploads.md · See the code. It moved.)');
  await expect.poll(badge).toBe(counted + 4);
  expect(await ui.page.locator('.notification-toast').count()).toBe(0);

  await review().toggle(FIVE);
  await click(FIVE);
  await ui.page.locator('.monaco-diff-editor').getByText('five').first().waitFor();
  const hover = await review().hover(FIVE, REASON);
  expect(await hover.locator('a, img, .codicon-zap').count()).toBe(0);
  await ui.shot('proposal');
  await click('upload.ts:3');
  await ui.page.locator('.tab.active', { hasText: 'upload.ts' }).waitFor();
  await click('Retry more often');
  await ui.page.locator('.editor-instance .view-line', { hasText: /^\+export\sconst\sRETRIES/ }).waitFor();
  await review().row(REASON).click();
  await ui.dialog.getByText(REASON).waitFor();
  await ui.shot('proposal-reason');
  await ui.answer('OK');
  await review().toggle(FIVE);
  await ui.closeEditors();
});

test('one is accepted, taken back, and accepted with other words', async () => {
  const { ui } = demo;
  const before = demo.files();
  const diff = ui.page.locator('.tab', { hasText: 'Proposed change to uploads.md' });
  await click(FIVE);
  await diff.waitFor();
  await review().act(FIVE, /^Accept$/);
  await diff.waitFor({ state: 'detached' });
  await expect.poll(() => demo.read('M/uploads.md')).toContain('retries five times.');
  await expect.poll(rows).not.toContain(FIVE);
  await demo.undoFromNotice('Reworded');
  expect(demo.files()).toEqual(before);

  await review().act(FIVE, 'Edit and Accept');
  await ui.type('Reword the text', 'as @docs/api.md says');
  await ui.dialog.getByText('as an import').waitFor();
  await ui.answer('Edit Again');
  await ui.type('Reword the text', 'up to five times');
  await expect.poll(() => demo.read('M/uploads.md')).toContain('retries up to five times.');
  await expect.poll(rows).not.toContain(FIVE);
});

test('a text of several lines is edited in a tab', async () => {
  const { ui } = demo;
  await click('Add "Deploys"');
  await ui.page.locator('.multiDiffEditor').getByText('nobody').first().waitFor();
  await review().sidebar.locator('.monaco-list:focus .focused', { hasText: 'Deploys' }).waitFor();
  await ui.shot('proposal-add');
  await review().press('Add "Deploys"', 'Edit and Accept');
  await ui.page.locator('.editor-instance .monaco-editor.focused[data-uri*="Proposed"]').waitFor();
  await ui.page.keyboard.insertText('Remember: ');
  await ui.page.locator('.tab.active.dirty').waitFor();
  await ui.page.getByRole('button', { name: 'Close and Continue' }).click();
  await ui.pick('Accept');
  await expect.poll(() => demo.read('M/deploys.md')).toContain('Remember: Deploy only on weekdays.\n\n**Why:**');
  await expect.poll(rows).not.toContain('Proposed by Codex');
  await ui.page.locator('.multiDiffEditor').waitFor({ state: 'hidden' });
});

test('a quick fix on its line rejects one', async () => {
  const { ui } = demo;
  await ui.goTo(demo.at('M/uploads.md'), 10, 8);
  await ui.page.locator('.lightBulbWidget:visible, [class*="gutter-lightbulb"]').first().waitFor();
  await ui.page.keyboard.press('ControlOrMeta+.');
  const choices = ui.page.locator('.action-widget');
  await choices.getByText('Reject the proposal').waitFor();
  expect(await choices.getByText('Keep').count()).toBe(0);
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await ui.page.keyboard.press(key);
  await expect.poll(rows).toContain(`${GROUP} (1)`);
  await demo.undoFromNotice('Rejected the proposal.');
  await expect.poll(rows).toContain(`${GROUP} (2)`);
  await ui.closeEditors();
});

test('a selection is accepted by keyboard as one step, and what no longer fits is rejected', async () => {
  const { ui } = demo;
  const { keyboard } = ui.page;
  const before = demo.files();
  await send({ action: 'confirm' });
  await expect.poll(rows).toContain('Still true: ');
  await review().still();
  await click('disk → the queue');
  await ui.page.locator('.monaco-diff-editor').getByText('queue').first().waitFor();
  for (const key of ['Shift+ArrowDown', 'Shift+ArrowDown', 'Shift+F10']) await keyboard.press(key);
  await expect
    .poll(() => ui.page.locator('.monaco-menu').getByRole('menuitem').allInnerTexts())
    .toEqual(['Accept', 'Reject']);
  await keyboard.press('Home');
  await ui.page.locator('.monaco-menu .action-item.focused', { hasText: 'Accept' }).waitFor();
  await keyboard.press('Enter');
  await ui.notice('Accepted 2 proposals. Left 1 that no longer fits.').waitFor();
  await expect.poll(rows).toMatch(/Proposed by Claude \(1\)\n {2}Still true: .* \(no longer fits/);
  const buttons = review()
    .sidebar.getByRole('treeitem')
    .filter({ hasText: /Still\strue/ })
    .locator('.actions .action-label');
  expect(await buttons.evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel))).toEqual(['Reject']);
  await ui.shot('proposal-changed');
  await demo.undoFromNotice('Accepted 2 proposals.');
  expect(demo.files()).toEqual(before);

  await expect.poll(rows).toContain(`${GROUP} (3)`);
  await review().act(GROUP, 'Reject');
  await expect.poll(rows).not.toContain(GROUP);
  await demo.undoFromNotice('Rejected 3 proposals.');
  await expect.poll(rows).toContain(`${GROUP} (3)`);
  expect(demo.files()).toEqual(before);
});
