import fs from 'node:fs';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/files';
import { topic } from '../support/world';
import { demoWindow } from './demo-window';

const demo = demoWindow();
const graph = () => demo.ui.panel('Memory Graph');
const details = async () => (await graph()).getByRole('complementary');
const title = async () => (await details()).locator('.title').textContent();
const button = async (name) => (await graph()).getByRole('button', { name }).first();
const listed = async () => (await graph()).getByRole('listbox').locator('.label').allTextContents();

/** Where the selected node is on the screen, once it is at rest. */
async function spot() {
  const panel = await graph();
  await panel.locator('canvas[aria-busy="false"]').waitFor();
  await panel.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const { x, y, width, height } = await panel.locator('.selection').boundingBox();
  return [Math.round(x + width / 2), Math.round(y + height / 2)];
}

async function find(text, name = text) {
  const box = (await graph()).getByRole('searchbox');
  await box.fill(text);
  await expect.poll(async () => (await graph()).locator('.narrowed').textContent()).toMatch(/^1 of/);
  await box.press('Enter');
  await expect.poll(title).toBe(name);
  await box.fill('');
  await expect.poll(async () => (await graph()).locator('.narrowed').textContent()).toBe('');
}

test('opens from the view, and its list has the topics of the command line', async () => {
  await demo.ui.sidebar.getByRole('button', { name: 'Open Graph' }).click();
  await (await button('Show as List')).click();
  const topics = JSON.parse(demo.cli('list', '--json')).entries.filter(
    ({ kind, subagent }) => kind === 'topic' && !subagent,
  );
  await expect
    .poll(async () => (await listed()).sort())
    .toEqual(['MEMORY.md', 'Old CSV export', 'design-tokens', ...topics.map((one) => one.title)].sort());
  const list = (await graph()).getByRole('listbox');
  await expect
    .poll(() => list.getByRole('option', { name: 'MEMORY.md' }).textContent())
    .toContain(
      /MEMORY\.md +(≈\S+)/.exec(
        demo
          .cli('context')
          .split('\n')
          .find((line) => line.includes(' auto ')),
      )[1],
    );
  await list.press('End');
  await expect.poll(title).toBe('返答の言語');
  await demo.ui.shot('graph-list');
});

test('filters by type, place and text, and focuses on neighbours', async () => {
  await (await button(/^feedback/)).click();
  await (await button(/^past the cut/)).click();
  await expect.poll(listed).toEqual(['No emoji', 'Small commits']);
  await (await button('Show all')).click();
  await find('bank transfers', 'Release process');
  await (await button('Focus on Neighbours')).click();
  await expect.poll(listed).toEqual(['MEMORY.md', '[BUG] Double charge', 'Release process', 'Staging']);
  await (await button('Show as List')).click();
  await spot();
  await demo.ui.shot('graph-focus');
  await (await button('Show all')).click();
});

test('shows the selected memory with working links and backlinks', async () => {
  const pane = await details();
  await expect.poll(() => pane.textContent()).toContain('project · 21 days old');
  await expect.poll(() => pane.locator('th').allTextContents()).toEqual(['Step', 'Takes', 'Can be undone']);
  await pane.getByRole('link', { name: 'staging' }).click();
  await expect.poll(title).toBe('Staging');
  await pane.getByRole('region', { name: 'Backlinks' }).getByRole('button', { name: 'Release process' }).click();
  await expect.poll(title).toBe('Release process');
});

test('pans, zooms, fits, drags and selects, by mouse and by keyboard', async () => {
  const { mouse, keyboard } = demo.ui.page;
  const canvas = (await graph()).getByRole('application');
  const [x, y] = await spot();
  const corner = await canvas.boundingBox();
  async function drag(fromX, fromY, dx, dy) {
    await mouse.move(fromX, fromY);
    await mouse.down();
    await mouse.move(fromX + dx, fromY + dy, { steps: 4 });
    await mouse.up();
  }
  await drag(corner.x + 10, corner.y + 10, 40, 20);
  await expect.poll(spot).toEqual([x + 40, y + 20]);
  await keyboard.press('Shift+ArrowRight');
  await expect.poll(spot).toEqual([x - 40, y + 20]);
  await mouse.wheel(0, -100);
  await expect.poll(async () => (await spot())[1]).toBeGreaterThan(y + 40);
  await keyboard.press('0');
  await expect.poll(spot).toEqual([x, y]);

  await keyboard.press(x > corner.x + corner.width / 2 ? 'ArrowLeft' : 'ArrowRight');
  await expect.poll(title).not.toBe('Release process');
  await keyboard.press('Escape');
  await expect.poll(title).toBe('Auto memory');
  await mouse.click(x, y);
  await expect.poll(title).toBe('Release process');
  await drag(x, y, 12, -24);
  await expect.poll(spot).toEqual([x + 12, y - 24]);
});

test('a filter brings its matches to the middle, and clearing it fits the whole graph again', async () => {
  await find('bank transfers', 'Release process');
  const whole = await spot();
  const { x, y, width, height } = await (await graph()).getByRole('application').boundingBox();
  const offCentre = ([left, top]) => Math.hypot(left - x - width / 2, top - y - height / 2);
  expect(offCentre(whole)).toBeGreaterThan(20);
  await (await graph()).getByRole('searchbox').fill('bank transfers');
  await expect.poll(async () => offCentre(await spot())).toBeLessThan(2);
  await (await button('Show all')).click();
  await expect.poll(spot).toEqual(whole);
});

test('keeps its positions and selection when the store changes and the window reloads', async () => {
  await find('bank transfers', 'Release process');
  await (await button('Zoom Out')).click();
  const before = await spot();
  writeFiles(demo.at('M/'), { 'fresh.md': topic('fresh', 'Follows the [[release-process]].') });
  await (await details()).getByRole('button', { name: 'fresh' }).waitFor();
  expect(await spot()).toEqual(before);
  await demo.ui.reload();
  await expect.poll(title).toBe('Release process');
  await expect.poll(spot).toEqual(before);
  fs.rmSync(demo.at('M/fresh.md'));
});

test('a prune in either panel shows in both', async () => {
  const { ui } = demo;
  await ui.run('View: Split Editor Right');
  await ui.run('Memory Lens: Open Budget');
  const budget = await ui.panel('Memory Budget');
  const lines = () => budget.getByRole('meter', { name: 'Lines of Auto memory' }).getAttribute('aria-valuenow');
  await find('Hero gradient');
  await (await button('Prune')).click();
  await ui.notice('Pruned "Hero gradient".').waitFor();
  await expect.poll(lines).toBe('202');
  await expect.poll(async () => (await details()).textContent()).toContain('12 topics');
  await ui.shot('both-panels');

  await ui.clearNotices();
  await budget.getByRole('checkbox', { name: 'No emoji' }).check();
  await budget.getByRole('button', { name: 'Prune 1 Entry' }).click();
  await expect.poll(lines).toBe('201');
  await expect.poll(async () => (await details()).textContent()).toContain('11 topics');
  expect([demo.read('M/hero-gradient.md'), demo.read('M/no-emoji.md')]).toEqual([undefined, undefined]);
  await ui.page.getByRole('tab', { name: 'Memory Budget' }).click({ button: 'middle' });
});

test('opens and promotes, and its selection follows the tree and the editor, into any store', async () => {
  const { ui } = demo;
  await find('every install', 'Use pnpm');
  await (await button(/^Open$/)).click();
  await ui.page.getByRole('tab', { name: 'use-pnpm.md' }).waitFor();
  await (await button('Promote')).click();
  await ui.pick(/^\s*Project/);
  await ui.pick('Promote to CLAUDE.md');
  await expect.poll(() => demo.read('CLAUDE.md')).toContain('Use pnpm for every install');

  await ui.page.getByRole('tab', { name: 'use-pnpm.md' }).click();
  await ui.still();
  await ui.row('Dashboards').locator('.label-name').click();
  await expect.poll(title).toBe('Dashboards');
  await ui.openFile('money.md');
  await expect.poll(title).toBe('Money is in cents');
  await expect
    .poll(async () => (await graph()).getByLabel('Store').locator(':checked').textContent())
    .toBe('reviewer (1)');

  await (await graph()).getByLabel('Instruction files').check();
  await ui.page.getByRole('tab', { name: 'money.md' }).click();
  await ui.openFile('api.md');
  await expect.poll(title).toBe('@docs/api.md');
  await (await details()).getByRole('region', { name: 'Imported by' }).getByText('CLAUDE.md').waitFor();
  await ui.shot('graph-instructions');
});

test('follows a row whose file opens over it, also one whose topic is missing', async () => {
  const { ui } = demo;
  await ui.closeEditors();
  await ui.run('Memory Lens: Open Graph');
  for (const [name, file] of [
    ['Staging', 'staging.md'],
    ['Old CSV export', 'MEMORY.md'],
  ]) {
    await graph();
    await ui.still();
    await ui.row(name).locator('.label-name').click();
    // A tab is there before its editor, and before the extension has heard that the panel is hidden.
    await ui.page.locator(`.monaco-editor[data-uri$="${file}"] .codelens-decoration`).getByText('Loads').waitFor();
    await ui.page.getByRole('tab', { name: 'Memory Graph' }).click();
    await expect.poll(title).toBe(name);
  }
});

test('keeps its view while the list is used, and Enter prefers a title to a mention', async () => {
  const box = (await graph()).getByRole('searchbox');
  await box.fill('staging');
  await expect.poll(async () => (await graph()).locator('.narrowed').textContent()).toMatch(/^2 of/);
  await box.press('Enter');
  await expect.poll(title).toBe('Staging');
  await (await button('Show all')).click();
  await (await button('Zoom Out')).click();
  const before = await spot();
  await (await button('Show as List')).click();
  for (const name of ['Dashboards', 'Staging']) await (await graph()).getByRole('option', { name }).click();
  await (await button('Show as List')).click();
  await expect.poll(spot).toEqual(before);
});
