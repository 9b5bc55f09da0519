// A renamed project, which commits while its first check runs.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { projectName } from '../../src/core/loading/project';
import { makeWorld, topic } from '../support/world';
import { startEditor } from './window';

const w = makeWorld({ 'CLAUDE.md': '- Prices are rounded in `src/round.ts`.\n', 'src/round.ts': 'export {};\n' });
const env = { ...w.env, PATH: `${w.at('/bin')}:${process.env.PATH}` };
const old = `~/.claude/projects/${projectName(w.at('~/store'))}`;
w.write({
  [`${old}/1.jsonl`]: `${JSON.stringify({ cwd: w.at('~/store') })}\n`,
  [`${old}/memory/MEMORY.md`]: '- [Tone](tone.md) — be brief\n',
  [`${old}/memory/tone.md`]: topic('tone', 'Answer briefly.'),
  // The editor takes its PATH from a login shell where it can.
  '~/.profile': `export PATH='${env.PATH}'\n`,
  // A git that commits once, after a check has read the files and HEAD, and before it reads the log.
  '/bin/git': `#!/bin/sh
PATH='${process.env.PATH}'
case "$*" in *" log "*"--diff-filter"*) rm '${w.at('/commit-next')}' 2>/dev/null && git -C '${w.repo}' rm -q src/round.ts && git -C '${w.repo}' commit -qm 'Stop rounding';; esac
exec git "$@"
`,
  '/commit-next': '',
  '~/.gitconfig': '[user]\nname = Test\nemail = test@example.com\n',
});
fs.chmodSync(w.at('/bin/git'), 0o755);
for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) execFileSync('git', args, { cwd: w.repo, env });

let editor, ui;
beforeAll(async () => {
  editor = await startEditor(env);
  ui = await editor.open(w.repo);
});
beforeEach(({ onTestFailed, task }) => onTestFailed(() => ui.shot(`failed ${task.name.replace(/\W+/g, ' ')}`)));
afterAll(async () => {
  await editor?.stop();
  w.remove();
});

test('the findings follow a commit that was made during the first check', async () => {
  await ui.expand('Review', true);
  await expect.poll(ui.in('Review').rows).toContainEqual(expect.stringContaining('src/round.ts'));
  expect(w.read('/commit-next')).toBeUndefined();
  await ui.expand('Review', false);
});

test('a project whose old memory names no path is pointed to it, and adopts it', async () => {
  await expect.poll(ui.rows).toContain('Was this project renamed? (1 stranded store)');
  await ui.toggle('Was this project renamed?');
  await expect.poll(ui.rows).toContain('  Adopt the memory of store? (same parent folder · 1 entry)');
  await ui.shot('renamed-pointer');
  await ui.act('Adopt the memory of store?', 'Adopt');
  await ui.notice('Adopted the store of store, with 1 topic.').waitFor();
  await ui.row('Was this project renamed?').waitFor({ state: 'detached' });
  expect(w.read('M/tone.md')).toContain('Answer briefly.');
});
