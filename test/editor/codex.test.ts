// What Loads for This File, where Codex is used too.
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/files';
import { demoWindow } from './demo-window';

const demo = demoWindow({
  prepare({ at }) {
    writeFiles(at('.'), {
      'AGENTS.md': '# Shop\n\n- Use pnpm.\n- Run the tests.\n',
      'packages/api/AGENTS.md': '- Validate input.\n',
    });
  },
});
const region = async (name) => (await demo.ui.panel('Memory Budget')).getByRole('region', { name });
const codex = () => region('What Codex loads');
const rows = async (kind) =>
  (await (await codex()).locator(`${kind} li`).allInnerTexts()).map((text) => text.replace(/\s+/g, ' '));

test('the panel shows what Codex loads once Codex is used, and follows its files and its configuration', async () => {
  const { ui, at } = demo;
  const codexHome = path.join(demo.home, '.codex');
  await ui.openFile('001.sql');
  await ui.run('Memory Lens: What Loads for This File');
  await expect.poll(async () => (await region('What loads for this file')).textContent()).toContain('001.sql');
  expect(await (await codex()).count()).toBe(0);

  writeFiles(codexHome, { 'AGENTS.md': 'Answer briefly.\n' });
  await expect.poll(() => rows('.adds')).toEqual(['~/.codex/AGENTS.md 16 bytes', 'AGENTS.md 37 bytes']);
  await expect
    .poll(() => rows('.misses'))
    .toEqual(['packages/api/AGENTS.md Codex loads it only when it starts in packages/api/ or below.']);

  writeFiles(codexHome, { 'config.toml': 'project_doc_max_bytes = 24\n' });
  await expect.poll(() => rows('.adds')).toContain('AGENTS.md 24 of 37 bytes Cut at line 4. Codex misses the rest.');
  await ui.run('Memory Lens: What Loads for This File');
  await expect
    .poll(async () => (await codex()).evaluate((section) => section.getBoundingClientRect().bottom <= innerHeight))
    .toBe(true);
  await ui.shot('codex-cut');

  await (await codex()).getByRole('button', { name: 'AGENTS.md', exact: true }).click();
  await expect.poll(ui.activeTab).toBe('AGENTS.md');
  await expect.poll(() => ui.page.locator('.statusbar').textContent()).toContain('Ln 4, Col 1');

  writeFiles(at('.'), { 'AGENTS.override.md': 'Use npm.\n' });
  await expect
    .poll(() => rows('.misses'))
    .toEqual(['AGENTS.md Codex takes one file from each folder, and AGENTS.override.md comes first.']);

  writeFiles(codexHome, { 'config.toml': '[oops\n' });
  await expect
    .poll(async () => (await codex()).textContent())
    .toContain("Codex won't start until ~/.codex/config.toml");
  await (await codex()).scrollIntoViewIfNeeded();
  await ui.shot('codex-wont-start');
});
