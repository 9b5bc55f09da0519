import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import regexp from 'eslint-plugin-regexp';
import globals from 'globals';
import ts from 'typescript-eslint';
import { layers } from './eslint.layers.mjs';

const forbid = (files, group, message) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex: group.join('|'), message }] }] },
});
const vscode = '^vscode$';
const machine = '^(node:)?(fs|os|process|child_process)(/|$)|^(fast-glob|proper-lockfile)$';
const folders = (...names) => `^\\.\\./(.*/)?(${names.join('|')})/`;

export default defineConfig(
  globalIgnores(['dist']),
  js.configs.recommended,
  { rules: { curly: ['error', 'multi-line'] } },
  { files: ['src/**/*.{ts,tsx}'], rules: { 'no-nested-ternary': 'error' } },
  { files: ['**/*.mjs'], languageOptions: { globals: { process: 'readonly' } } },
  {
    files: ['test/**/*.ts', '*.mts'],
    extends: [ts.configs.recommended],
    // The type checker doesn't read the tests, so it can't find an unknown name there.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { 'no-undef': 'error' },
  },
  {
    // The window draws its parts one after another, so a test waits for each. Only that something is absent is read once.
    files: ['test/editor/*.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "CallExpression[callee.object.callee.name='expect'][callee.property.name=/^to(Match|Contain)/]:has(AwaitExpression)," +
            "CallExpression[callee.object.callee.name='expect'] AwaitExpression > CallExpression[callee.property.name=/^(textContent|getAttribute)$/]",
          message: 'Wait for what the window shows, with expect.poll.',
        },
      ],
    },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    // Memory is anyone's text, so no expression may take more than linear time on it.
    files: ['src/**/*.{ts,tsx}'],
    plugins: { regexp },
    rules: {
      'regexp/no-super-linear-backtracking': ['error', { report: 'potential' }],
      'regexp/no-super-linear-move': ['error', { report: 'potential' }],
    },
  },
  layers,
  forbid(['src/core/**'], [vscode, machine], 'The core gets the machine as an argument.'),
  { files: ['src/core/**'], rules: { 'no-restricted-globals': ['error', 'process'] } },
  forbid(['src/host/**'], [vscode], 'The host also serves the command line.'),
  forbid(
    ['src/worker/**'],
    [vscode, machine],
    'The worker reaches the editor by messages, and the disk through the host.',
  ),
  forbid(['src/cli/**'], [vscode, machine], 'The command line reaches the disk through the host.'),
  forbid(['src/editor/**', 'src/extension.ts'], [machine, folders('cli')], 'The editor leaves the disk to the worker.'),
  {
    files: ['src/webview/**'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: [vscode, '^node:', folders('host', 'worker', 'editor', 'cli')].join('|'),
              message: 'A panel knows only the protocol.',
            },
            {
              regex: '/core/(?!(base/words|base/layers|loading/limits)$)',
              allowTypeImports: true,
              message: 'The core runs in the extension. A panel shares only its wording and limits.',
            },
          ],
        },
      ],
    },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['src/host/{state,writing}/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'Identifier[name=/^((write|append|copy)File|rename|rm|unlink|mkdir)Sync$|^applyEdit$/]',
          message: 'Every edit is a plan given to host/writing.',
        },
      ],
    },
  },
);
