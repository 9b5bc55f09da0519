import { beforeAll, beforeEach, expect, test } from 'vitest';
import { readFiles } from '../support/files';
import { demoWindow } from './demo-window';

const demo = demoWindow();
const original = demo.files();
let other;

beforeAll(async () => void (other = await demo.secondWindow()));
beforeEach(() => other.clearNotices());

async function undoIn(ui, title) {
  await ui.run('Memory Lens: Undo Last Edit');
  await ui.notice(`Undone: ${title}`).waitFor();
}

test('an edit in one window shows in the other, whose Undo takes it back', async () => {
  const { ui } = demo;
  await expect.poll(() => other.labels()).toContain('Use pnpm');
  await ui.act('Use pnpm', 'Prune');
  await expect.poll(() => other.labels()).not.toContain('Use pnpm');
  expect(await other.notice('Pruned').count()).toBe(0);

  await undoIn(other, 'Prune "Use pnpm"');
  await expect.poll(() => ui.labels()).toContain('Use pnpm');
  expect(demo.files()).toEqual(original);

  // The first window's notice still offers to undo it.
  await ui.page.getByRole('button', { name: 'Notifications' }).click();
  await ui.page.locator('.notifications-center').getByRole('button', { name: 'Undo' }).click();
  await ui.page
    .getByText(/already/)
    .first()
    .waitFor();
  expect(demo.files()).toEqual(original);
});

test('two prunes at the same moment both land, and both can be undone', async () => {
  const pruned = [
    { ui: demo.ui, title: 'Use pnpm', file: 'use-pnpm.md' },
    { ui: other, title: 'Hero gradient', file: 'hero-gradient.md' },
  ];
  const index = demo.read('M/MEMORY.md').split('\n');
  const texts = pruned.map(({ file }) => demo.read(`M/${file}`));
  for (const { ui, title } of pruned) {
    await ui.still();
    await ui.row(title).hover();
  }
  // A click by pointer would wait for the row to be still, by which time the other window's edit has moved it.
  const buttons = await Promise.all(
    pruned.map(({ ui, title }) => ui.row(title).getByRole('button', { name: 'Prune' }).elementHandle()),
  );
  await Promise.all(buttons.map((button) => button.dispatchEvent('click')));
  for (const { ui, title } of pruned) await ui.notice(`Pruned "${title}"`).waitFor();

  expect(demo.read('M/MEMORY.md').split('\n')).toEqual(
    index.filter((line) => !pruned.some(({ file }) => line.includes(`(${file})`))),
  );
  expect(pruned.map(({ file }) => demo.read(`M/${file}`))).toEqual([undefined, undefined]);
  const archive = Object.values(readFiles(`${demo.home}/.memory-lens/archive`)).join('\n');
  for (const text of texts) expect(archive).toContain(text);
  for (const { ui } of pruned) {
    await expect.poll(async () => (await ui.labels()).join()).not.toMatch(/Use pnpm|Hero gradient/);
  }

  // Newest first, whichever window made it: the older one alone would ask about a line that goes past the cut.
  for (const { ui } of pruned) {
    await ui.clearNotices();
    await undoIn(ui, 'Prune');
  }
  expect(demo.files()).toEqual(original);
});
