// A git that notes its calls, and whose log never ends.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { makeWorld } from '../support/world';
import { startEditor } from './window';

const w = makeWorld({ 'M/MEMORY.md': '- See `a.ts` and [[idea]]\n' });
const env = { ...w.env, PATH: `${w.at('/bin')}:${process.env.PATH}` };
w.write({
  '/calls': '',
  '/bin/git': `#!/bin/sh\necho "$$ $*" >> '${w.at('/calls')}'\ncase "$*" in *" log "*) exec sleep 100;; esac\nPATH='${process.env.PATH}' exec git "$@"\n`,
});
fs.chmodSync(w.at('/bin/git'), 0o755);
execFileSync(
  'git',
  ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--allow-empty', '-m', 'Start'],
  { cwd: w.repo, env },
);
afterAll(w.remove);

async function open(trusted) {
  w.write({ '/calls': '' });
  const editor = await startEditor(env, {
    trusted,
    settings: { 'security.workspace.trust.startupPrompt': 'never' },
  });
  onTestFinished(editor.stop);
  const ui = await editor.open(w.repo);
  await ui.expand('Review', true);
  const review = ui.in('Review');
  await expect.poll(review.rows).toContain('Tidy up (1)');
  return { ui, review, message: () => review.sidebar.locator('.message').textContent() };
}

test('the views never wait for git, and cancelling ends it and says what is unchecked', async () => {
  const { ui, review, message } = await open(true);
  await expect.poll(message).toContain('Reading git history');
  await expect.poll(ui.rows).toContain('Auto memory (1 / 200 lines)');
  await ui.shot('review-running');
  await review.sidebar.getByRole('button', { name: 'Cancel Checks' }).click();
  await expect.poll(message).toMatch(/^Cancelled, so stale paths/);
  const logs = w
    .read('/calls')
    .split('\n')
    .filter((call) => call.includes(' log '));
  expect(logs.length).toBeGreaterThan(0);
  for (const call of logs) expect(() => process.kill(parseInt(call), 0)).toThrow();
});

test('in Restricted Mode git is never run, and the view says so', async () => {
  const { message } = await open(false);
  await expect.poll(message).toContain("git doesn't run in Restricted Mode");
  expect(w.read('/calls')).toBe('');
});
