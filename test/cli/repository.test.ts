import sarifSchema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv-draft-04';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { project } from '../core/checks/support';
import { drawn } from '../support/credentials';
import { CLI } from '../support/world';

const START = {
  'src/cart.ts': 'export const cart = [];\n',
  'src/tax.ts': 'export const rate = 0.2;\n',
  'CLAUDE.md': '- The cart is in `src/cart.ts`.\n- Tax is in `src/tax.ts`.\n',
};

/** The command of the pre-commit framework's hook, installed as git's own hook. */
function withHook() {
  const p = project({}, [START]);
  const [{ entry }] = parse(fs.readFileSync('.pre-commit-hooks.yaml', 'utf8'));
  const command = entry.replace('memory-lens', `'${process.execPath}' '${CLI}'`);
  p.write({ '.git/hooks/pre-commit': `#!/bin/sh\nexec ${command}\n` });
  fs.chmodSync(p.at('.git/hooks/pre-commit'), 0o755);
  return p;
}

test('a hook stops the commit that makes a line false, however it is staged, and no other', () => {
  const p = withHook();
  p.delete('src/tax.ts');
  const message = 'CLAUDE.md:2: warning: src/tax.ts was deleted in the staged change.';
  expect(() => p.git('commit', '--all', '-m', 'Drop tax')).toThrow(message);
  expect(() => p.git('commit', '-m', 'Drop tax', 'src/tax.ts')).toThrow(message);
  p.git('add', '-A');
  p.write({ 'CLAUDE.md': '- The cart is in `src/cart.ts`.\n' });
  expect(() => p.git('commit', '-m', 'Drop tax')).toThrow('stage your corrections');

  p.git('checkout', 'CLAUDE.md');
  p.git('commit', '--no-verify', '-m', 'Drop tax');
  p.commit({ 'notes.txt': 'Later\n' }, 'Add notes');
  expect(p.git('log', '--format=%s', '-2')).toBe('Add notes\nDrop tax');
});

test('in a worktree, --fix follows a staged rename, and the hook then passes', () => {
  const p = withHook();
  p.git('worktree', 'add', '--detach', p.at('/tree'));
  p.git('-C', p.at('/tree'), 'mv', 'src/tax.ts', 'src/vat.ts');
  expect(() => p.git('-C', p.at('/tree'), 'commit', '-m', 'Rename')).toThrow('Add --fix');

  p.git('mv', 'src/tax.ts', 'src/vat.ts');
  expect([p.cli('check', '--staged', '--fix').status, p.read('CLAUDE.md')]).toEqual([
    1,
    START['CLAUDE.md'].replace('tax.ts', 'vat.ts'),
  ]);
  p.git('commit', '--all', '-m', 'Rename');
  expect(p.cli('check', '--repo')).toMatchObject({ status: 0, stdout: 'No findings in 1 committed file.\n' });
});

const ODD_RULE = '.claude/rules/50%, tax: {rates}.md';
const secret = `ghp_${drawn(36)}`;
const withFindings = () =>
  project({ 'M/MEMORY.md': '- [Gone](gone.md)\n' }, [
    { ...START, [ODD_RULE]: `- Push with ${secret}.\n` },
    { 'src/tax.ts': undefined },
  ]);

test('file names limit the output and the exit status', () => {
  const p = withFindings();
  const rulesIn = (...args) => JSON.parse(p.cli('check', '--json', ...args).stdout).findings.map(({ rule }) => rule);
  expect(rulesIn('CLAUDE.md')).toEqual(['stale-path']);
  expect(rulesIn('MEMORY.md')).toEqual(['index-dead-link']);
  expect(rulesIn('--repo', '.claude', 'src/cart.ts')).toEqual(['secret']);
  expect(p.cli('check', 'src/cart.ts')).toMatchObject({ status: 0, stdout: 'No findings in 0 files.\n' });
  expect(p.cli('check', 'CLAUD.md')).toMatchObject({ status: 1, stderr: expect.stringContaining('named CLAUD.md') });
});

test('--format github gives an annotation for each finding', () => {
  const { status, stdout } = withFindings().cli('check', '--repo', '--format', 'github');
  expect([status, ...stdout.split('\n')]).toEqual([
    1,
    expect.stringContaining('::error file=.claude/rules/50%25%2C tax%3A {rates}.md,line=1,endLine=1,title=secret::'),
    expect.stringContaining('::warning file=CLAUDE.md,line=2,endLine=2,title=stale-path::CLAUDE.md:2: src/tax.ts was'),
    '1 error and 1 warning in 2 committed files.',
    '',
  ]);
  expect(stdout).not.toContain(secret);
});

test('--format sarif fits the schema, with findings and without', () => {
  const validate = new Ajv({ strict: false, unicodeRegExp: false, validateFormats: false }).compile(sarifSchema);
  const p = withFindings();
  const logs = [[], ['--staged']].map((more) => JSON.parse(p.cli('check', '--format', 'sarif', ...more).stdout));
  expect(logs.map((log) => validate(log) || validate.errors)).toEqual([true, true]);
  const [all, none] = logs.map(({ runs }) => runs[0].results);
  expect(all.map(({ ruleId, locations }) => [ruleId, locations[0].physicalLocation.artifactLocation.uri])).toEqual([
    ['secret', '.claude/rules/50%25%2C%20tax%3A%20%7Brates%7D.md'],
    ['index-dead-link', expect.stringMatching(/^file:.*MEMORY\.md$/)],
    ['stale-path', 'CLAUDE.md'],
  ]);
  expect([none, JSON.stringify(logs).includes(secret)]).toEqual([[], false]);
});

test.for([
  ['--staged', '--since', 'HEAD'],
  ['--format', 'sarif', '--json'],
  ['--format', 'xml'],
])('%s with %s is wrong usage', (args) => {
  expect(project().cli('check', ...args).status).toBe(2);
});
