import { expect, test } from 'vitest';
import { topic, world } from '../support/world';

const shown = ({ stdout, stderr }) => stdout + stderr;

test('no name, title or argument starts a line of its own, or reaches the terminal as a control character', () => {
  const name = 'a\nFORGED\u009b31m\u2028FORGED.md';
  const w = world(
    {
      [`M/${name}`]: 'zebra',
      'M/b.md': '---\nname: "b\\nFORGED"\ntype: "user\\rFORGED"\n---\nzebra [[gone]]\n',
      'M/MEMORY.md': '- zebra \u009b31m \u202Eder\n',
      '.claude/rules/c\nFORGED.md': '- zebra\n',
      '.claude/rules/d\nFORGED.txt': 'x',
    },
    { history: true },
  );
  const commands = [
    ['list'],
    ['list', '--all'],
    ['search', 'zebra'],
    ['context'],
    ['check'],
    ['snapshot'],
    ['history', '--diff'],
    ['prune', w.at(`M/${name}`), '--dry-run'],
    ['prune', 'none\nFORGED.md'],
    ['prune', w.at(`M/${name}`), '--yes'],
    ['list', '--no\nFORGED'],
  ];
  const plain = commands.map((args) => shown(w.cli(...args))).join('');
  const json = commands.map((args) => shown(w.cli(...args, '--json'))).join('');
  expect(plain).toContain('a\uFFFDFORGED');
  expect((plain + json).match(/^\s*FORGED.*|[^\P{Cc}\n\t]|[\u2028\u202E]/gimu)).toBeNull();
  expect(JSON.parse(w.cli('list', '--json').stdout).entries[0].description).toBe('zebra \u009b31m \u202Eder');
});

test('a password that only one note names is masked in the others', () => {
  const value = ['k7Qm2xVb', '9LpZr5Tn'].join('');
  const w = world({ 'M/MEMORY.md': `- Try ${value} first\n- Builds are slow\n- **Staging**: password: ${value}\n` });
  const output = [['list'], ['list', '--json'], ['search', 'try']].map((args) => shown(w.cli(...args)));
  expect(output.map((text) => [text.includes('Try ••••••••'), text.includes(value)])).toEqual(
    Array(3).fill([true, false]),
  );
});

test('search names what it leaves out, and opens a store outside the project with --yes', () => {
  const large = `zebra\n${'A line of a long log.\n'.repeat(200_000)}`;
  const w = world({ 'M/log.md': large, 'CLAUDE.md': large, '/notes/diary.md': topic('diary', 'zebra') });
  expect(w.cli('search', 'zebra').stderr.split('\n').filter(Boolean)).toEqual([
    expect.stringMatching(/^Not everything was searched, since .*log\.md .*larger than 4 MiB/),
    expect.stringMatching(/^Not everything was searched, since CLAUDE\.md .*larger than 4 MiB/),
  ]);
  w.write({ '.claude/settings.json': JSON.stringify({ autoMemoryDirectory: w.at('/notes') }) });
  expect(shown(w.cli('search', 'zebra'))).toMatch(/Nothing found[^]*notes is a store outside[^]*Add --yes/);
  expect(w.cli('search', 'zebra', '--yes').stdout).toContain('diary.md');
});
