import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI, world } from '../support/world';

const aliases = Array.from(
  { length: 12 },
  (_, at) => `a${at}: &a${at} [${Array.from({ length: 9 }, () => (at ? `*a${at - 1}` : 'x')).join()}]`,
).join('\n');

const TEXTS = {
  'a line of a megabyte': `- ${'word '.repeat(200_000)}@b.md\n`,
  'a hook of a megabyte': `- [A](a.md) ${'word '.repeat(200_000)}\n`,
  'a megabyte of empty lines': `${'\n'.repeat(1e6)}Text`,
  'a megabyte of names': `Use the files ${'`a.ts` '.repeat(140_000)}\n`,
  'long runs of spaces': `# a${' '.repeat(200_000)}b\n\n|a${' '.repeat(200_000)}b|\n|-|\n`,
  'deep nesting': ['- ', '> ', '[', '[a]('].map((opener) => `${opener.repeat(10_000)}@b.md\n`).join('\n'),
  'an alias bomb': `---\n${aliases}\npaths: *a11\nmetadata: {type: *a11}\n---\nText`,
  'a brace bomb': `---\npaths: "${'{a,b}'.repeat(2000)}"\n---\nText`,
  'unclosed CRLF frontmatter': `---\r\n${'A line\r\n'.repeat(100)}`,
};

/** Each command must end by itself with its own JSON, and still see the sound topic. Gives what they printed. */
function runAll(w) {
  const run = (...args) => {
    const options = { cwd: w.repo, env: w.env, encoding: 'utf8' as const, maxBuffer: Infinity, timeout: 60_000 };
    const { signal, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args, '--json'], options);
    expect([signal, stderr]).toEqual([null, expect.not.stringMatching(/^\s+at /m)]);
    return JSON.parse(stdout);
  };
  const [context, list, check] = [run('context', '--read', 'src/a.ts'), run('list'), run('check')];
  expect(list.entries.map(({ path }) => path)).toContain(w.at('M/sound.md'));
  expect(check.findings.find(({ rule }) => rule === 'unlisted-topic').message).toContain('"sound"');
  expect(JSON.stringify(run('search', 'zebra'))).toContain('sound.md');
  expect(run('prune', w.at('M/a.md'), '--dry-run').changes).toContainEqual(
    expect.objectContaining({ path: w.at('M/a.md'), action: 'remove' }),
  );
  return { context };
}

test.for(Object.entries(TEXTS))('every command copes with %s in a rule, an index and a topic', ([, text]) => {
  runAll(world({ '.claude/rules/a.md': text, 'M/MEMORY.md': text, 'M/a.md': text, 'M/sound.md': 'A zebra' }));
});

test('every command copes with a .gitignore line that is too long to match', () => {
  runAll(
    world({
      '.gitignore': 'a'.repeat(60_000),
      'src/a.ts': '',
      'M/MEMORY.md': '- A note',
      'M/a.md': 'Text',
      'M/sound.md': 'A zebra',
    }),
  );
});

test('every command copes with pipes, devices and loops behind imports and in a store', () => {
  const w = world({
    '~/.claude/CLAUDE.md': '@pipe.md @zero.md @loop.md @CLAUDE.md',
    '~/.claude/zero.md': { link: '/dev/zero' },
    '~/.claude/loop.md': { link: 'loop.md' },
    '.claude/rules/again': { link: '.' },
    'M/MEMORY.md': '- [A](a.md)\n- [Pipe](pipe.md)\n- [Zero](zero.md)\n- [Loop](loop.md)\n',
    'M/a.md': 'See [[pipe]]',
    'M/sound.md': 'A zebra',
    'M/zero.md': { link: '/dev/zero' },
    'M/loop.md': { link: 'loop.md' },
    'M/again': { link: '.' },
  });
  expect(spawnSync('mkfifo', [w.at('~/.claude/pipe.md'), w.at('M/pipe.md')]).status).toBe(0);
  expect(runAll(w).context.notLoaded.map(({ reason }) => reason)).toEqual([
    "It can't be read: it is not a regular file.",
    "It can't be read: it is not a regular file.",
    "It can't be read: its symbolic links form a loop.",
  ]);
});
