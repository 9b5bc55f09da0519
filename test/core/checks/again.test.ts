// A run of the checks that builds on earlier ones must say what a first one would.
import fc from 'fast-check';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { stableId } from '../../../src/core/base/ids';
import { CHECK_NAMES } from '../../../src/core/checks/checks';
import { takeSnapshot } from '../../../src/core/model/snapshot';
import { checkProject } from '../../../src/host/checks/check-project';
import { changedBetween, withReadSet } from '../../../src/host/disk/read-set';
import { listProjectFiles } from '../../../src/host/git/code';
import { findNamesInCode } from '../../../src/host/git/names';
import { findStartLocation } from '../../../src/host/machine/start';
import { topic } from '../../support/world';
import { project } from './support';

const COMMITS = [{ 'src/old.ts': 'a', 'src/kept.ts': 'b' }, { 'src/old.ts': undefined }];
const FACTS = [
  'Always run the whole test suite with pnpm before pushing to the main branch.',
  'Always run the whole test suite with yarn before pushing to the main branch.',
  'Never run the whole test suite with pnpm before pushing to the main branch.',
  'The parser lives in `src/old.ts`.',
  'The lexer lives in `src/kept.ts`.',
  'The release freeze lasts until 2026-03-01.',
  'Status: resolved.',
  'See [[a]] and [[renamed]].',
  `Deploy with ghp_${'Zq7Xw3'.repeat(6)}.`,
];
const NAMES = ['a', 'b', 'c'];
const facts = fc.array(fc.constantFrom(...FACTS), { maxLength: 3 });
const step = fc.oneof(
  fc.tuple(fc.constantFrom(...NAMES), fc.constantFrom('renamed', undefined), facts).map(([file, name, body]) => ({
    write: { [`M/${file}.md`]: topic(name ?? file, body.join('\n\n'), { type: 'project' }) },
  })),
  fc
    .tuple(fc.shuffledSubarray(NAMES), fc.constantFrom('a hook', 'DONE'), facts, fc.boolean())
    .map(([names, indexText, notes, isCut]) => ({
      write: {
        'M/MEMORY.md': [
          ...(isCut ? Array(199).fill('#') : []),
          ...names.map((name) => `- [Of ${indexText}](${name}.md) — ${indexText}`),
          ...notes.map((note) => `- ${note}`),
        ].join('\n'),
      },
    })),
  fc
    .tuple(fc.constantFrom('CLAUDE.md', '.claude/rules/r.md'), fc.constantFrom('', '---\npaths: [lib/*]\n---\n'), facts)
    .map(([file, head, lines]) => ({
      write: { [file]: head + lines.map((line) => `- ${line}\n`).join('') },
    })),
  fc.constantFrom(...NAMES).map((name) => ({ remove: `M/${name}.md` })),
  fc.constantFrom(
    { write: { 'src/old.ts': 'a' }, isCode: true },
    { write: { 'lib/a.ts': 'a' }, isCode: true },
    { remove: 'src/old.ts', isCode: true },
  ),
  fc.constant({ days: 40 }),
);

test('after any changes, both answers of the checks are those of a machine that has read nothing yet', async () => {
  const checks = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 12 }), async (steps) => {
      const p = project({ 'M/first.md': topic('first', FACTS[0]) }, COMMITS);
      let now = Date.UTC(2026, 1, 1);
      const machine = { ...p.context.machine, now: () => now };
      const look = (own) => takeSnapshot(own, { folder: p.repo, folders: [] }, () => false);
      const run = (snapshot, early?) => checkProject(snapshot, CHECK_NAMES, p.checkOptions, early);
      await run(look(machine));
      for (const { write = {}, remove, days = 0, isCode } of steps) {
        p.write(write);
        if (remove) fs.rmSync(p.at(remove), { force: true });
        now += days * 86_400_000;
        let first;
        const { findings } = await run(look(machine), (early) => (first = early.findings));
        expect(findings).toEqual((await run(look({ ...machine, cache: new Map() }))).findings);
        if (!isCode) expect(first).toEqual(findings);
        for (const { check } of findings) checks.add(check);
      }
    }),
    { numRuns: 8, seed: Number(process.env.SEED ?? 1), endOnFailure: true },
  );
  expect(checks.size).toBeGreaterThan(8);
});

test('two readings differ in the files that were saved, added or removed', () => {
  const p = project(Object.fromEntries(['same', 'saved', 'gone'].map((name) => [`M/${name}.md`, topic(name, 'a')])));
  const read = () =>
    withReadSet(p.context.machine, (own) => takeSnapshot(own, { folder: p.repo, folders: [] }, () => false))[1];
  const before = read();
  expect(changedBetween(before, read())).toEqual([]);
  p.write({ 'M/saved.md': topic('saved', 'longer'), 'M/new.md': topic('new', 'a') });
  fs.rmSync(p.at('M/gone.md'));
  expect(changedBetween(before, read()).sort()).toEqual(['gone', 'new', 'saved'].map((name) => p.at(`M/${name}.md`)));
});

/** Runs the checks as the command line does: each time with nothing in memory, but with the caches on disk. */
function commandLine() {
  const p = project({ 'M/a.md': topic('a', `${FACTS[3]}\n\n${FACTS[8]}`) }, COMMITS);
  const found = async ({ env = {}, checks = CHECK_NAMES } = {}) => {
    const machine = { ...p.context.machine, env: { ...p.env, ...env }, cache: new Map() };
    const snapshot = takeSnapshot(machine, await findStartLocation(machine, p.repo), () => false);
    const { findings } = await checkProject(snapshot, checks, p.checkOptions);
    return findings.flatMap(({ check, isKept }) => (isKept ? [] : check)).join();
  };
  return { p, found };
}

test('a second run finds the same, and the caches on disk hold neither a finding nor a secret', async () => {
  const { p, found } = commandLine();
  expect([await found(), await found()]).toEqual(['secret,stale-path', 'secret,stale-path']);
  const stored = fs
    .readdirSync(p.at('/state/cache'))
    .map((name) => p.read(`/state/cache/${name}`))
    .join();
  expect(stored).toContain('src/old.ts');
  expect(stored).not.toMatch(/was deleted|ghp_/);
});

test.for([
  ['a topic is saved', (p) => p.write({ 'M/a.md': topic('a', FACTS[3]) }), 'stale-path'],
  [
    'a topic is added',
    (p) => p.write({ 'M/b.md': topic('b', FACTS[6], { type: 'project' }) }),
    'secret,stale-path,finished',
  ],
  [
    'a nested instruction file is added',
    (p) => p.write({ 'src/CLAUDE.md': FACTS[3] }),
    'secret,duplicate,stale-path,stale-path',
  ],
  ['the file is back', (p) => p.write({ 'src/old.ts': 'a' }), 'secret'],
  ['another commit is checked out', (p) => p.git('checkout', '-q', 'HEAD~'), 'secret'],
  [
    'history is rewritten',
    (p) => void (p.git('checkout', '--orphan', 'new'), p.git('commit', '-m', 'First')),
    'secret',
  ],
  ['a finding is kept', async (p) => void (await p.keep((await p.findings('secret'))[0])), 'stale-path'],
  ['the config folder is another', (p) => ({ env: { CLAUDE_CONFIG_DIR: p.at('/other') } }), ''],
  ['a check is turned off', () => ({ checks: ['secret'] }), 'secret'],
])('a second run notices that %s', async ([, change, expected]) => {
  const { p, found } = commandLine();
  await found();
  expect(await found((await change(p)) || {})).toBe(expected);
});

test('after the code changes, few files are searched again, and a name that moved, came or went is known as it is now', async () => {
  const filler = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`src/f${at}.ts`, 'nothing']));
  const p = project({}, [{ ...filler, 'src/a.ts': 'firstName', 'src/b.ts': 'secondName' }]);
  const { disk } = p.context.machine;
  const search = async () => {
    let reads = 0;
    const machine = { ...p.context.machine, disk: { ...disk, read: (path) => (reads++, disk.read(path)) } };
    const files = await listProjectFiles(machine, p.repo, undefined);
    const found = await findNamesInCode(
      machine,
      p.repo,
      files,
      ['firstName', 'secondName', 'thirdName'],
      p.checkOptions,
    );
    return {
      isAll: reads > 20,
      ...Object.fromEntries([...found].map(([name, { path, line }]) => [name, `${path}:${line}`])),
    };
  };
  expect(await search()).toEqual({ isAll: true, firstName: 'src/a.ts:0', secondName: 'src/b.ts:0' });
  p.write({ 'src/a.ts': '\nfirstName', 'src/c.ts': 'thirdName' });
  expect(await search()).toEqual({
    isAll: false,
    firstName: 'src/a.ts:1',
    secondName: 'src/b.ts:0',
    thirdName: 'src/c.ts:0',
  });
  p.write({ 'src/f7.ts': 'secondName' });
  await search();
  p.delete('src/b.ts');
  p.write({ 'src/a.ts': '' });
  expect(await search()).toEqual({ isAll: true, secondName: 'src/f7.ts:0', thirdName: 'src/c.ts:0' });
});

test('findings on equal lines keep the ids under which they may have been kept', async () => {
  const p = project({ 'CLAUDE.md': `- ${FACTS[5].replace('2026', '2020')}\n`.repeat(3) });
  const [first, ...rest] = (await p.findings('expired')).map(({ id }) => id);
  expect(rest).toEqual([stableId(first), stableId(stableId(first))]);
});
