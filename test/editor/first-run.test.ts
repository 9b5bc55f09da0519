import fs from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { makeWorld, topic } from '../support/world';
import { startEditor } from './window';

const w = makeWorld({ '~/other/CLAUDE.md': 'Other', '~/work-config/CLAUDE.md': 'One\nTwo' });
const settings = { 'workbench.colorTheme': 'Light Modern' };
const message = (ui) => ui.sidebar.locator('.message').first().textContent();
let editor;

beforeAll(async () => void (editor = await startEditor(w.env, { settings })));
afterAll(() => editor?.stop().finally(w.remove));

test('with no memory it says how to get some, and shows a store as soon as it appears', async () => {
  const ui = await editor.open(w.repo);
  await expect
    .poll(ui.rows)
    .toEqual(['Managed', 'Global', 'Project', 'Local', 'Auto memory'].map((layer) => `${layer} (none)`));
  await expect.poll(() => message(ui)).toContain('run /init');
  await ui.shot('empty');

  // Past the one extra look that follows new watchers, so that only a watcher can see this.
  await ui.page.waitForTimeout(2500);
  w.write({ 'M/a.md': topic('a', 'Fact') });
  await expect.poll(ui.rows).toEqual(expect.arrayContaining(['  Not yet indexed (1)', '    a (feedback · today)']));
  fs.rmSync(w.at('M/'), { recursive: true });
  w.write({ 'M/MEMORY.md': '- First\n' });
  await expect.poll(ui.rows).toContain('  First');
  await ui.page.waitForTimeout(2500);
  fs.appendFileSync(w.at('M/MEMORY.md'), '- Second\n');
  await expect.poll(ui.rows).toContain('  Second');

  await ui.act('Global', 'Create');
  await expect.poll(() => w.read('~/.claude/CLAUDE.md')).toBe('# Global instructions\n');
  await expect.poll(ui.activeTab).toBe('CLAUDE.md');
});

test('the walkthrough leads to the Budget, and the log names the folders in use', async () => {
  const ui = await editor.open(w.repo);
  // The editor shows a step's page only where there is room.
  await ui.page.getByRole('tab', { name: 'Memory Lens' }).click();
  await ui.run('Welcome: Open Walkthrough...');
  await ui.pick('Get Started with Memory Lens');
  await ui.page.getByText('See what it costs').click();
  const open = ui.page.locator('.getting-started-step').getByText('Open Budget');
  await open.waitFor();
  await ui.page.waitForTimeout(2000);
  await ui.shot('walkthrough');
  await open.click();
  await ui.panel('Memory Budget');
  await expect.poll(editor.log).toContain(`Start folder: ${w.repo}. Config folder: ${w.at('~/.claude')}.`);
  await ui.closeEditors();
});

test('with no folder open it shows the machine-wide layers', async () => {
  const ui = await editor.open();
  await expect
    .poll(ui.rows)
    .toEqual([
      'Managed (none)',
      expect.stringMatching(/^Global \(≈/),
      expect.stringMatching(/1 CLAUDE\.md/),
      ...['Project', 'Local', 'Auto memory'].map((layer) => `${layer} (no folder open)`),
    ]);
  await ui.shot('no-folder');
});

test('in a multi-root workspace one folder is the start, and a store placed outside it waits for consent', async () => {
  w.write({
    '~/two.code-workspace': JSON.stringify({ folders: [{ path: 'shop' }, { path: 'other' }] }),
    '~/other/.claude/settings.json': '{"autoMemoryDirectory":"~/diary"}',
    '~/diary/monday.md': 'Private',
  });
  // code-server has missed the folders of a workspace file in an editor that had other windows before.
  const own = await startEditor(w.env, { settings });
  onTestFinished(own.stop);
  const ui = await own.open(w.at('~/two.code-workspace'));
  await expect.poll(() => message(ui)).toContain('in shop');
  await ui.run('Memory Lens: Choose Start Folder');
  await ui.pick('other');
  await expect.poll(ui.rows).toContain('Auto memory (outside the project, at ~/diary)');
  await ui.act('Auto memory', 'Open Store');
  await ui.dialog.waitFor();
  await ui.shot('consent');
  await ui.answer('Open');
  await expect.poll(ui.rows).toContain('    monday (today)');
});

test('in Restricted Mode it browses, from the config folder that the setting names, and refuses to edit', async () => {
  const restricted = await startEditor(w.env, {
    trusted: false,
    settings: {
      ...settings,
      'memoryLens.configDir': '~/work-config',
      'security.workspace.trust.startupPrompt': 'never',
    },
  });
  onTestFinished(restricted.stop);
  const ui = await restricted.open(w.repo);
  await expect.poll(ui.rows).toContainEqual(expect.stringContaining('1 CLAUDE.md (2 lines'));
  await ui.toggle('CLAUDE.md');
  await ui.act('One Two', 'Prune');
  await ui.notice('Restricted Mode').waitFor();
  expect(w.read('~/work-config/CLAUDE.md')).toBe('One\nTwo');
});
