import { expect, test } from 'vitest';
import { world } from '../support/world';

const FILES = {
  '~/.codex/AGENTS.md': 'Answer briefly.\n',
  '~/.codex/config.toml': 'project_doc_max_bytes = 14\n',
  'AGENTS.override.md': 'Use pnpm.\nRun the tests.\nNever push.\n',
  'AGENTS.md': 'Use npm.\n',
  'api/AGENTS.md': 'Validate input.\n',
  'CLAUDE.md': 'Use yarn.\n',
};

test('context --agent codex gives bytes, the cut, and why each other file is passed over', () => {
  expect(world(FILES).cli('context', '--agent', 'codex').stdout.split('\n')).toEqual([
    'Codex gets at start: 30 bytes',
    '  1  global   ~/.codex/AGENTS.md  16 bytes',
    '  2  project  AGENTS.override.md  14 of 37 bytes  Cut at line 2. Codex misses the rest.',
    '',
    'Not loaded',
    '  AGENTS.md      Codex takes one file from each folder, and AGENTS.override.md comes first.',
    '  api/AGENTS.md  Codex loads it only when it starts in api/ or below.',
    '',
    "Codex takes up to 14 bytes from the project's files together (project_doc_max_bytes in ~/.codex/config.toml), and silently drops the rest.",
    "It follows no imports. Codex's own prompt, skills and tools are not counted.",
    '',
  ]);
});

test('its JSON has the text that Codex gets', () => {
  const w = world(FILES);
  expect(JSON.parse(w.cli('context', '--agent', 'codex', '--json').stdout)).toEqual({
    startup: [
      { path: w.at('~/.codex/AGENTS.md'), layer: 'global', text: 'Answer briefly.', bytes: 16, loadedBytes: 16 },
      {
        path: w.at('AGENTS.override.md'),
        layer: 'project',
        text: 'Use pnpm.\nRun ',
        bytes: 37,
        loadedBytes: 14,
        truncated: true,
        firstLostLine: 2,
      },
    ],
    onRead: [],
    notLoaded: [
      { path: w.at('AGENTS.md'), code: 'hidden', reason: expect.any(String) },
      { path: w.at('api/AGENTS.md'), code: 'other-folder', reason: expect.any(String) },
    ],
    limit: 14,
    limitSetIn: w.at('~/.codex/config.toml'),
    problems: [],
  });
});

test('a secret is masked even where the cut goes through it', () => {
  const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  const w = world({ 'AGENTS.md': `Use ${token} here.\n`, '~/.codex/config.toml': 'project_doc_max_bytes = 30\n' });
  const [{ text }] = JSON.parse(w.cli('context', '--agent', 'codex', '--json').stdout).startup;
  expect(text).toMatch(/^Use •+$/);
});

test('a configuration that keeps Codex from starting is said first, without quoting it', () => {
  const w = world({ 'AGENTS.md': 'Use pnpm.\n', '~/.codex/config.toml': 'model = "a"\nkey = "private\n' });
  expect(w.cli('context', '--agent', 'codex').stdout.split('\n').slice(0, 3)).toEqual([
    "Codex won't start until ~/.codex/config.toml is repaired: it is not valid TOML near line 2.",
    '',
    'Otherwise, Codex would get at start: 10 bytes',
  ]);
});

test('Claude Code is the default agent, and an unknown one is wrong usage', () => {
  const w = world(FILES);
  expect(w.cli('context', '--agent', 'claude').stdout).toBe(w.cli('context').stdout);
  expect(w.cli('context', '--agent', 'other').status).toBe(2);
});
