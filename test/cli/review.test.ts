// What the Review view does, from a terminal.
import { describe, expect, test } from 'vitest';
import { project } from '../core/checks/support';
import { topic, world } from '../support/world';

const json = ({ stdout }) => JSON.parse(stdout);
const source = (name) => `export function ${name}() {\n  return '${name.repeat(20)}';\n}\n`;
const inFolder = (folder, text = source) =>
  Object.fromEntries(['cart', 'price', 'stock'].map((name) => [`${folder}/${name}.ts`, text(name)]));

const MEMORY = {
  'CLAUDE.md': '# Shop\n\n- Totals come from `lib/price.ts`.\n- Use tabs.\n',
  'M/MEMORY.md': '- [Cart](cart.md) — how the cart works\n- [Stock](stock.md) — how stock is counted\n',
  'M/cart.md': topic('cart', 'The cart is in `lib/cart.ts`. It calls `lib/price.ts` for totals.', { type: 'project' }),
  'M/stock.md': topic('stock', 'Stock is counted in `lib/stock.ts`.\n\nCount it nightly.', { type: 'project' }),
};
/** A project whose `lib` has moved to `packages/core`. */
const moved = (more = {}) =>
  project({ ...MEMORY, ...more }, [inFolder('lib'), { lib: undefined, ...inFolder('packages/core') }]);

const findingsOf = (w) => json(w.cli('check', '--json')).findings;

describe('a moved folder', () => {
  test('is one cause with a finding for each line, those in files that load at start first', () => {
    const w = moved();
    const findings = findingsOf(w);
    expect(findings.map(({ path }) => path)).toEqual(['CLAUDE.md', 'M/cart.md', 'M/cart.md', 'M/stock.md'].map(w.at));
    expect(new Set(findings.map(({ cause }) => cause.id)).size).toBe(1);
    expect(w.cli('check').stdout).toMatch(
      /^No longer true\n {2}\w{8} {2}lib\/.*packages\/core.* · 4 paths in 3 files\n {4}\w{8} {2}CLAUDE\.md:3: warning: /,
    );
  });

  test.for([
    ['fix with the id of the cause', (w) => w.cli('fix', findingsOf(w)[0].cause.id.slice(0, 8))],
    ['check --fix', (w) => w.cli('check', '--fix')],
  ])('is followed everywhere by %s, as one step', ([, run]) => {
    const w = moved();
    const { stdout, status } = run(w);
    expect([stdout.split('\n')[0], status]).toEqual(['Fixed 4 findings.', 0]);
    for (const [name, text] of Object.entries(MEMORY)) {
      expect(w.read(name)).toBe(text.replaceAll('lib/', 'packages/core/'));
    }
    w.cli('undo');
    for (const [name, text] of Object.entries(MEMORY)) expect(w.read(name)).toBe(text);
  });

  test('is hidden as a whole by keep', () => {
    const w = moved();
    expect(w.cli('keep', findingsOf(w)[0].cause.id).stdout).toContain('Kept 4 findings.');
    expect(json(w.cli('check', '--json'))).toMatchObject({ findings: [], kept: 4 });
  });
});

test('check --fix never prunes and never makes less load, and a dry run writes nothing', () => {
  const more = {
    '.claude/rules/api.md': '---\nglobs: packages/**\n---\nReturn JSON.\n',
    'M/MEMORY.md': `${MEMORY['M/MEMORY.md']}- [Gone](gone.md) — its file is missing\n`,
  };
  const w = moved(more);
  const preview = json(w.cli('check', '--fix', '--dry-run', '--json'));
  expect([preview.fixed.applied, preview.fixed.changes.length]).toEqual([false, 3]);
  expect(w.read('CLAUDE.md')).toBe(MEMORY['CLAUDE.md']);

  const run = w.cli('check', '--fix', '--json');
  expect(json(run).findings.map(({ rule }) => rule)).toEqual(['index-dead-link', 'rule-always-loads']);
  expect(run.status).toBe(1);
  for (const [name, text] of Object.entries(more)) expect(w.read(name)).toBe(text);
  expect(json(w.cli('check', '--fix', '--json')).fixed).toBeNull();
});

test('an id stays while lines move, and fix takes a choice or says what it takes', () => {
  const w = moved();
  const { id } = findingsOf(w)[0];
  w.write({ 'CLAUDE.md': MEMORY['CLAUDE.md'].replace('\n\n', '\n\n- Be brief.\n') });
  expect(w.cli('fix', id, '--choice', '3').stderr).toMatch(
    /is done by hand, at CLAUDE\.md:4\. --choice 1 is "Use packages/,
  );
  expect(w.cli('fix', id, '--choice', '9').stderr).toContain('It has no fix 9.');
  expect(w.cli('fix', id, '--choice', '2').status).toBe(0);
  expect(w.read('CLAUDE.md')).toBe('# Shop\n\n- Be brief.\n- Use tabs.\n');
  expect(w.cli('fix', id)).toMatchObject({ status: 1, stderr: expect.stringContaining('No finding has the id') });
});

test('verify takes a topic, one of its lines or an instruction', () => {
  const w = moved({ 'M/both.md': topic('both', 'See `lib/cart.ts`.\n\nSee `packages/core/price.ts`.') });
  const claims = (ref) => json(w.cli('verify', ref, '--json')).claims.map(({ text, status }) => `${text} ${status}`);
  expect(claims('both.md')).toEqual(['lib/cart.ts gone', 'packages/core/price.ts confirmed']);
  expect(claims('both.md:10')).toEqual(['packages/core/price.ts confirmed']);
  expect(claims('CLAUDE.md:3')).toEqual(['lib/price.ts gone']);
  expect(w.cli('verify', 'CLAUDE.md:4').stdout).toContain('It names no path');
});

test('prune takes the statements on a line of a topic, and nothing of its frontmatter', () => {
  const w = world(MEMORY);
  for (const line of [2, 9, 99]) {
    expect(w.cli('prune', `stock.md:${line}`).stderr).toContain('There is no statement at line');
  }
  expect(w.cli('prune', 'stock.md:8').status).toBe(0);
  expect(w.read('M/stock.md')).toBe(topic('stock', 'Count it nightly.', { type: 'project' }));
  expect(w.read('M/MEMORY.md')).toBe(MEMORY['M/MEMORY.md']);
});

test('move takes an instruction to a rule or a skill, and a topic up its index or to a subagent', () => {
  const w = world({
    ...MEMORY,
    'lib/a.ts': '',
    '.claude/agents/tester.md': '---\nname: tester\nmemory: project\n---\n',
  });
  expect(w.cli('move', 'CLAUDE.md:3', '--to', 'rule:lib', '--paths', 'lib/**').status).toBe(0);
  expect(w.read('.claude/rules/lib.md')).toMatch(/paths:\n.*lib\/\*\*[^]*Totals come from/);
  expect(w.cli('move', 'CLAUDE.md:3', '--to', 'skill:tabs').status).toBe(2);
  expect(w.cli('move', 'CLAUDE.md:3', '--to', 'skill:tabs', '--description', 'Use when indenting').status).toBe(0);
  expect(w.read('.claude/skills/tabs/SKILL.md')).toMatch(/Use when indenting[^]*Use tabs\./);

  expect(w.cli('move', 'stock.md', '--to', 'top').status).toBe(0);
  expect(w.read('M/MEMORY.md')).toMatch(/^- \[Stock\]/);
  expect(w.cli('move', 'stock.md', '--to', 'project').stderr).toContain('use promote');
  expect(w.cli('move', 'stock.md', '--to', 'agent:other').stderr).toContain('Those with one are tester.');
  expect(w.cli('move', 'stock.md', '--to', 'agent:tester', '--yes').status).toBe(0);
  expect(w.read('.claude/agent-memory/tester/stock.md')).toBe(MEMORY['M/stock.md']);
});

test('fit, and the fix for a cut index, bring all of an index within its limits', () => {
  const names = Array.from({ length: 210 }, (_, at) => `fact-${at}`);
  const w = world({
    'M/MEMORY.md': names.map((name) => `- [${name}](${name}.md) — a fact\n`).join(''),
    ...Object.fromEntries(names.map((name) => [`M/${name}.md`, topic(name, `The ${name} holds.`)])),
  });
  const isCut = () => json(w.cli('context', '--json')).startup[0].truncated === true;
  const { id } = findingsOf(w).find(({ rule }) => rule === 'index-cut');
  for (const args of [['fit'], ['fix', id]]) {
    expect(isCut()).toBe(true);
    expect(w.cli(...args).stdout).toMatch(/^The index now has \d+ lines/);
    expect(isCut()).toBe(false);
    w.cli('undo');
  }
});

test.for([
  ['a lead-in', 'Never do these:\n- push to main\n- skip tests', 'Never do these:'],
  ['an item that leads in', "- Don't:\n  - force push\n- Be brief.", "Don't:"],
  ['a heading', '## Only on Windows\nUse PowerShell.', 'Only on Windows'],
])('a line of a topic is not parted from %s without a question', ([, body, parent]) => {
  const w = world({ 'M/MEMORY.md': '- [Rules](rules.md) — rules\n', 'M/rules.md': topic('rules', body) });
  const before = w.files();
  expect(w.cli('promote', 'rules.md:9', '--to', 'project').stderr).toContain(`It stands under "${parent}"`);
  expect(w.cli('prune', 'rules.md:8').stderr).toContain('may then mean something else');
  expect(w.files()).toEqual(before);
});

test('promote takes the paragraph at a line of a topic', () => {
  const w = world(MEMORY);
  expect(w.cli('promote', 'stock.md:10', '--to', 'project').status).toBe(0);
  expect(w.read('CLAUDE.md')).toMatch(/- Use tabs\.\n[^]*Count it nightly\./);
  expect(w.read('CLAUDE.md')).not.toContain('Stock is counted');
});

test('a password in a UTF-16 file is masked wherever its garbled text is printed', () => {
  const w = world({
    'CLAUDE.md': { base64: Buffer.from('\uFEFF- db password: Xk9fP2qLm7Zt4Rw8\n', 'utf16le').toString('base64') },
  });
  const { id } = findingsOf(w).find(({ rule }) => rule === 'not-utf8');
  const printed = w.cli('fix', id, '--dry-run').stdout + w.cli('context', '--json').stdout;
  const readable = printed.replaceAll(/\\u0000|�/g, '');
  expect(readable).toContain('db password');
  expect(readable).not.toContain('Lm7Zt4');
});

test('hints that are often wrong are only given on request', () => {
  const w = project({ 'CLAUDE.md': '- Start it with `npm run serve`.\n' }, [{ 'package.json': '{ "scripts": {} }' }]);
  expect(findingsOf(w)).toEqual([]);
  const [{ id, rule, severity }] = json(w.cli('check', '--all-hints', '--json')).findings;
  expect([rule, severity]).toEqual(['stale-script', 'hint']);
  expect(w.cli('keep', id).stderr).toContain('--all-hints');
  expect(w.cli('keep', id, '--all-hints').status).toBe(0);
});
