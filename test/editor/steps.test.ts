import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readFiles, writeFiles } from '../support/files';
import { topic } from '../support/world';
import { demoWindow } from './demo-window';

const TOKEN = `ghp_${'Zq7Xw3Kp9Lm2'.repeat(3)}`;
const demo = demoWindow({
  prepare({ at }) {
    fs.rmSync(at('M/'), { recursive: true });
    writeFiles(at('M/'), {
      'MEMORY.md': '- [Deploy](deploy.md) — how\n- [Style](style.md) — tabs\n- [Gone](gone.md) — lost\n',
      'deploy.md': topic('deploy', `Deploy with ${TOKEN}`),
      'style.md': topic('style', 'Indent with tabs.\n\nWrap long lines.'),
    });
  },
});
const review = () => demo.ui.in('Review');
const rows = async () => (await review().rows()).join('\n');
const button = (notice, name) => demo.ui.notice(notice).getByRole('button', { name, exact: true });
const state = (name = '') => path.join(demo.home, '.memory-lens', name);

test('Undo after Redact and Keep brings back the finding, and Redo hides it again', async () => {
  const { ui } = demo;
  await ui.expand('Review', true);
  await ui.expand('Memory', false);
  await review().act('GitHub token', 'Apply Fix');
  await ui.notice('You can undo this for 10 minutes').waitFor();
  await expect.poll(rows).not.toContain('GitHub token');
  await ui.shot('steps-redacted');
  await ui.clearNotices();

  await review().act('Gone', 'Keep');
  await expect.poll(rows).toContain('Kept');
  await ui.run('Memory Lens: Undo Last Edit');
  await ui.notice('Undone: Keep the finding').waitFor();
  await expect.poll(rows).not.toContain('Kept');
  expect(demo.read('M/deploy.md')).toContain('REDACTED');
  await ui.shot('steps-undone');
  await button('Undone: Keep the finding', 'Redo').click();
  await expect.poll(rows).toContain('Kept');
  await ui.clearNotices();
});

test('the redacted secret leaves the state folder by itself when that is due', async () => {
  const stored = () => JSON.stringify(readFiles(state()));
  expect(stored()).toContain(TOKEN);
  const [reminder] = fs.readdirSync(state('redacted'));
  fs.writeFileSync(state(`redacted/${reminder}`), new Date(0).toISOString());
  await expect.poll(() => fs.readdirSync(state('redacted')), { timeout: 60_000 }).toEqual([]);
  expect(stored()).not.toContain(TOKEN);
});

test("a save leaves Claude's change on the list, and keeping that can be undone", async () => {
  const { ui } = demo;
  fs.writeFileSync(demo.at('M/style.md'), demo.read('M/style.md').replace('with tabs', 'with spaces'));
  await expect.poll(rows).toContain('Style (edited');
  await ui.goTo(demo.at('M/style.md'), 10, 99);
  await ui.page.keyboard.type(' Always.');
  await ui.page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => demo.cli('history', 'style.md')).toContain('edited by you');
  await ui.shot('steps-saved');

  await review().act('Style', 'Keep');
  await expect.poll(rows).not.toContain('Style (edited');
  await button('Kept the change to "Style"', 'Undo').click();
  await expect.poll(rows).toContain('Style (edited');
});
