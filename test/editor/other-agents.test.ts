// A repository in which Codex works too: the row for copies that have drifted, and AGENTS.md as a destination.
import { expect, test } from 'vitest';
import { writeFiles } from '../support/files';
import { demoWindow } from './demo-window';

const SAME = '- Indent with tabs.\n- Keep functions short.\n- Return early.\n- Name files in kebab case.\n';
const PAIR = 'api/CLAUDE.md has drifted from AGENTS.md';

const demo = demoWindow({
  prepare({ at }) {
    writeFiles(at('.'), {
      '.codex/config.toml': '',
      'api/CLAUDE.md': `${SAME}- Leave the ledger tables alone.\n`,
      'api/AGENTS.md': `${SAME}- Squash before merging.\n`,
    });
    writeFiles(at('M/'), { 'MEMORY.md': '- Count money in cents.\n' });
  },
});

test('Promote offers AGENTS.md, says which agents see each place, and imports it', async () => {
  const { ui } = demo;
  await ui.act('Count money in cents.', 'Promote');
  await expect
    .poll(() => ui.page.locator('.quick-input-list').textContent())
    .toMatch(/Project.*Only Claude Code.*All agents.*AGENTS.md, imported from CLAUDE.md.*Claude Code and Codex/);
  await ui.shot('promote-to-agents');
  await ui.pick('All agents');
  await ui.pick('Promote to AGENTS.md');
  await ui.notice('CLAUDE.md now imports it').waitFor();
  expect(demo.read('AGENTS.md')).toContain('- Count money in cents.');
  expect(demo.read('CLAUDE.md')).toContain('\n@AGENTS.md\n');
});

test('copies that have drifted are one row, whose fix can be undone', async () => {
  const { ui } = demo;
  const before = demo.files();
  const review = ui.in('Review');
  const rows = async () => (await review.rows()).join('\n');
  await ui.expand('Review', true);
  await ui.expand('Memory', false);
  await expect.poll(rows).toContain(PAIR);
  await ui.shot('drifted-copies');
  await review.act(PAIR, 'Apply Fix');
  await ui.notice('api/CLAUDE.md now imports api/AGENTS.md').waitFor();
  expect(demo.read('api/CLAUDE.md')).toBe('@AGENTS.md\n\n- Leave the ledger tables alone.\n');
  await demo.undoFromNotice('api/CLAUDE.md now imports');
  expect(demo.files()).toEqual(before);
});
