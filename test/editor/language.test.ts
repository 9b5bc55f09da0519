import fs from 'node:fs';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { demoWindow } from './demo-window';

const demo = demoWindow();
const original = demo.files();
const keys = async (...names) => {
  for (const name of names) await demo.ui.page.keyboard.press(name);
};
const typeSlowly = (text) => demo.ui.page.keyboard.type(text, { delay: 40 });
const suggestions = () =>
  demo.ui.page.locator('.suggest-widget.visible .monaco-list-row .label-name').allTextContents();
const editorText = async () =>
  (await demo.ui.page.locator('.editor-instance .view-lines').first().innerText()).replace(/\u00a0/g, ' ');
const lens = async () =>
  (await demo.ui.page.locator('.codelens-decoration').allTextContents()).join().replace(/\u00a0/g, ' ');
const hover = async () => {
  await demo.ui.run('Show or Focus Hover');
  return demo.ui.page.locator('.editor-instance .monaco-hover:not(.hidden)').first();
};

/** The text of each line that has a note after it, with that note. */
const notes = () =>
  demo.ui.page.locator('.editor-instance .view-line span span').evaluateAll((spans) =>
    spans.flatMap((span) => {
      const { content } = getComputedStyle(span, '::after');
      return /\w/.test(content) && content !== 'none'
        ? `${span.closest('.view-line').textContent} ← ${JSON.parse(content)}`.replace(/\u00a0/g, ' ')
        : [];
    }),
  );

/** The text of each row that has the cut's dashed line under it. */
const ruled = () =>
  demo.ui.page
    .locator('.editor-instance .view-line span span')
    .evaluateAll((spans) =>
      spans
        .filter((span) => getComputedStyle(span, '::after').borderBottomStyle === 'dashed')
        .map((span) => span.closest('.view-line').textContent.replace(/\u00a0/g, ' ')),
    );

const opacity = (text) =>
  demo.ui.page
    .locator('.view-line span span', { hasText: text })
    .first()
    .evaluate((span) => getComputedStyle(span).opacity);

beforeAll(demo.startMarkdownSupport);
afterEach(async () => {
  await keys('Escape');
  if ((await demo.ui.page.locator('.tab.dirty').count()) > 0) await demo.ui.discardChanges();
  await demo.ui.closeEditors();
  await expect.poll(demo.files).toEqual(original);
});

test('the cut line follows typing, and what lies past it is dimmed', async () => {
  const { ui } = demo;
  await ui.goTo(demo.at('M/MEMORY.md'), 198);
  await expect.poll(ruled).toEqual(['- The cart keeps items for 30 days.']);
  await expect.poll(lens).toContain('Claude stops reading here, at 200 lines · 3 lines cut | Fit to Budget');
  await expect.poll(async () => [await opacity('Gift'), await opacity('cart')]).toEqual(['0.5', '1']);
  await ui.shot('cut-line');
  await typeSlowly('New\n');
  await expect.poll(ruled).toEqual(['- Feature flags live in `flags.json`.']);
  await expect.poll(lens).toContain('at 200 lines · 4 lines cut');
  await keys('ControlOrMeta+Home');
  await expect.poll(lens).toMatch(/^Loads at start · 204 \/ 200 lines · ≈[\d.]+k tokens \| Fit to Budget/);
});

test('the cut is drawn once, under the last row of a line that wraps', async () => {
  const { ui } = demo;
  await ui.goTo(demo.at('M/MEMORY.md'), 200, 99);
  await ui.page.keyboard.insertText(`${' and more'.repeat(30)} at last.`);
  await expect.poll(ruled).toEqual([expect.stringMatching(/last\.$/)]);
});

test('text that does not load is marked, and a rule counts the files that its paths match', async () => {
  const { ui } = demo;
  await ui.goTo(demo.at('CLAUDE.md'));
  await expect
    .poll(notes)
    .toEqual(["<!-- Keep this file short: it loads in every session. --> ← comment doesn't load"]);
  await expect.poll(lens).toMatch(/^Loads at start, 3 of 6 · ≈\d+ tokens$/);
  await ui.page.keyboard.insertText('---\nowner: web\n---\n');
  await expect.poll(notes).toContain("--- ← frontmatter doesn't load");
  await ui.discardChanges();
  await ui.goTo(demo.at('.claude/rules/database.md'), 3, 99);
  await typeSlowly('\n- "*.json"');
  await expect
    .poll(editorText)
    .toMatch(/\*\.sql"\s*1 file[^]*\*\.json"\s*4 files|\*\.json"\s*4 files[^]*\*\.sql"\s*1 file/);
  await expect.poll(async () => [await opacity(/4\sfiles/), await notes()]).toEqual(['1', []]);
  await ui.shot('rule-paths');
});

test('a wiki link completes, previews and opens, and a type completes', async () => {
  const { ui } = demo;
  await ui.goTo(demo.at('M/no-emoji.md'), 9, 99);
  await expect
    .poll(lens)
    .toMatch(/^Loads when Claude opens it · ≈\d+ tokens · its index line is past the cut \| Promote \| Prune$/);
  await typeSlowly(' [[');
  await expect.poll(suggestions).toContain('real-database');
  await typeSlowly('Release p');
  await expect.poll(suggestions).toEqual(['release-process']);
  await ui.shot('complete-link');
  await keys('Enter');
  await expect.poll(editorText).toContain('text. [[release-process]]');
  await keys('ArrowLeft', 'ArrowLeft', 'ArrowLeft');
  await (await hover()).getByText('Releases go out on Tuesday').waitFor();
  await ui.shot('hover-link');
  await keys('Escape');

  await ui.goTo(demo.at('M/no-emoji.md'), 6, 99);
  await keys(...Array(9).fill('Backspace'));
  await typeSlowly(' ');
  await expect.poll(suggestions).toEqual(['feedback', 'user', 'project', 'reference']);
  await keys('Escape');
  await ui.discardChanges();

  await ui.goTo(demo.at('M/checkout-bug.md'));
  // The lens pushes the lines down when it comes.
  await expect.poll(lens).toContain('Loads when Claude opens it');
  await ui.followLink('release-process');
  await expect.poll(ui.activeTab).toBe('release-process.md');
});

test('an import completes, says why it does not load, and opens', async () => {
  const { ui } = demo;
  await ui.goTo(demo.at('CLAUDE.md'), 24, 70);
  await (await hover()).getByText("It doesn't load. It is imported or linked from outside").waitFor();
  await keys('Escape');
  await ui.goTo(demo.at('CLAUDE.md'), 3, 99);
  await typeSlowly(' @');
  await expect.poll(suggestions).toEqual(['.claude/', 'AGENTS.md', 'docs/', 'package.json', 'packages/']);
  await typeSlowly('do');
  await keys('Enter');
  await expect.poll(suggestions).toEqual(['api.md']);
  await keys('Enter', 'ArrowLeft');
  await (await hover()).getByText('Gives the cart').waitFor();
  await ui.shot('hover-import');
  await keys('Escape');
  await ui.discardChanges();
  await ui.goTo(demo.at('CLAUDE.md'));
  await expect.poll(lens).toContain('Loads at start');
  await ui.followLink('docs/api.md');
  await expect.poll(ui.activeTab).toBe('api.md');
});

test('Find References gives the backlinks of a topic', async () => {
  const { ui } = demo;
  await ui.goTo(demo.at('M/release-process.md'), 9);
  await keys('Shift+F12');
  await ui.page.locator('.peekview-title', { hasText: 'References (3)' }).waitFor();
  await expect
    .poll(async () => (await ui.page.locator('.reference-file .label-name').allTextContents()).sort())
    .toEqual(['MEMORY.md', 'checkout-bug.md']);
  await ui.shot('backlinks');
});

test('F2 on a link renames its topic everywhere, and the lens prunes', async () => {
  const { ui } = demo;
  await ui.goTo(demo.at('M/feedback_real_database.md'), 13, 88);
  await keys('F2');
  await expect.poll(() => ui.page.locator('.rename-box input').inputValue()).toBe('use-pnpm');
  await ui.page.locator('.rename-box input').fill('only-pnpm');
  await keys('Enter');
  await ui.notice('Renamed "Use pnpm" to only-pnpm.md, and updated 2 links.').waitFor();
  await expect.poll(editorText).toContain('[[only-pnpm]]');
  expect(demo.read('M/only-pnpm.md')).toContain('name: only-pnpm\n');
  expect(demo.read('M/MEMORY.md')).toContain('- [Use pnpm](only-pnpm.md) — never npm');
  await demo.undoFromNotice('Renamed');
  await expect.poll(editorText).toContain('[[use-pnpm]]');
  await ui.clearNotices();
  await ui.page.locator('.codelens-decoration').getByText('Prune').click();
  await demo.undoFromNotice('Pruned "Real database in tests"');
});

test('a code action acts on the entry under the cursor', async () => {
  const { ui } = demo;
  await ui.goTo(demo.at('CLAUDE.md'), 9, 4);
  // The editor drops the request if it draws the findings meanwhile.
  await ui.page.locator('.editor-instance .squiggly-warning').first().waitFor();
  await expect.poll(lens).toContain('Loads at start');
  await keys('ControlOrMeta+.');
  const actions = ui.page.locator('.action-widget .monaco-list-row.action');
  await expect
    .poll(async () => (await actions.allTextContents()).join())
    .toMatch(/Move "pnpm dev runs both packages."….*Prune "pnpm dev/);
  await ui.shot('code-actions');
  await keys('ArrowDown');
  await actions.and(ui.page.locator('.focused', { hasText: 'Prune' })).waitFor();
  await keys('Enter');
  await ui.notice('Pruned "pnpm dev runs both packages."').waitFor();
  expect(demo.read('CLAUDE.md')).not.toContain('pnpm dev');
  await demo.undoFromNotice('Pruned');
});

test('an ordinary Markdown file gets none of it', async () => {
  const { ui } = demo;
  const file = demo.at('docs/guide.md');
  fs.writeFileSync(file, `---\npaths: "*.sql"\n---\n<!-- aside -->\n\n[[use-pnpm]] @api.md\n${'- line\n'.repeat(210)}`);
  await ui.goTo(demo.at('CLAUDE.md'));
  await expect.poll(lens).toContain('Loads at start');
  await ui.goTo(file, 6, 99);
  await typeSlowly(' @ [[');
  await ui.page.waitForTimeout(1500);
  expect([await lens(), await notes(), await suggestions()]).toEqual(['', [], []]);
  expect(await ui.page.locator('.view-line .detected-link').count()).toBe(0);
  expect(await editorText()).not.toContain('file');
  await keys('ControlOrMeta+.');
  await ui.page.getByText('No code actions available').first().waitFor();
  await ui.discardChanges();
  fs.rmSync(file);
});
