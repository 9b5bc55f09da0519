// Real modes, met by the built command line. Root ignores them, so as root it runs as another user.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { readFiles } from '../support/files';
import { CLI, topic, world } from '../support/world';

const NOBODY = 65534;
const isRoot = process.getuid() === 0;

const COMMANDS = {
  prune: ['prune', 'a.md'],
  promote: ['promote', 'a.md', '--to', 'project'],
  undo: ['undo'],
  snapshot: ['snapshot'],
  restore: ['restore', 'c.md'],
  check: ['check', '--json'],
  context: ['context'],
};

/** A world with a promotion to undo and a change to record or restore. */
function usedWorld() {
  const w = world({
    'CLAUDE.md': '# Shop\n',
    'M/MEMORY.md': '- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n- [D](d.md)\n',
    'M/a.md': topic('a', 'Fact A'),
    'M/b.md': topic('b', 'See [[a]]'),
    'M/c.md': 'First',
    'M/d.md': 'Fact D',
    // That user may not reach this checkout or Node itself, so root starts a copy and then steps down.
    '/user.cjs': isRoot ? `process.setgroups([]); process.setgid(${NOBODY}); process.setuid(${NOBODY});` : '',
  });
  fs.copyFileSync(CLI, w.at('/cli.cjs'));
  if (isRoot) execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, w.root]);
  const options = { cwd: w.repo, env: w.env, encoding: 'utf8' as const, timeout: 60_000 };
  const cli = (args) => spawnSync(process.execPath, ['-r', w.at('/user.cjs'), w.at('/cli.cjs'), ...args], options);
  expect(cli(['promote', 'd.md', '--to', 'project']).status).toBe(0);
  w.write({ 'M/c.md': 'Second' });
  return { w, cli };
}

/** Every file but history's, which may take a look before an edit that then fails. */
const filesOf = (w) =>
  Object.entries(readFiles(w.root)).filter(
    ([name, text]) =>
      (text !== null || name.endsWith('/lock')) && !name.startsWith('state/history') && text !== 'Second',
  );

const EDITS = ['prune', 'promote', 'undo', 'restore'];
const journalOf = (w) => `/state/journal/${fs.readdirSync(w.at('/state/journal'))[0]}`;

test.for([
  { what: 'a read-only store', path: 'M/', named: /memory\/\w+\.md/, refused: EDITS },
  { what: 'a read-only project', path: '.', named: /shop\/CLAUDE\.md/, refused: ['promote', 'undo'] },
  { what: 'a read-only CLAUDE.md', path: 'CLAUDE.md', named: /shop\/CLAUDE\.md/, refused: ['promote', 'undo'] },
  { what: 'a read-only state folder', path: '/state', named: /\/state\b/, refused: [...EDITS, 'snapshot'] },
  { what: "a project's read-only journal", path: journalOf, named: /\/state\/journal/, refused: EDITS },
  { what: 'a closed store', path: 'M/', isClosed: true, named: /memory\/\w+\.md/, refused: EDITS },
  { what: 'a closed state folder', path: '/state', isClosed: true, named: /\/state/, refused: [...EDITS, 'snapshot'] },
  {
    what: 'a closed archive',
    path: '/state/archive',
    isClosed: true,
    named: /\/state\/archive/,
    refused: ['prune', 'promote', 'undo'],
  },
])(
  'with $what, commands work or are refused whole, and work once it is writable',
  ({ path, isClosed, named, refused }) => {
    const { w, cli } = usedWorld();
    const target = w.at(typeof path === 'string' ? path : path(w));
    const open = () => execFileSync('chmod', ['-R', 'u+rwX', w.root]);
    const close = () => execFileSync('chmod', isClosed ? ['0', target] : ['-R', 'a-w', target]);
    onTestFinished(() => void open());

    const before = filesOf(w);
    close();
    for (const name of refused) {
      const { status, stderr } = cli(COMMANDS[name]);
      expect([name, status, stderr]).toEqual([
        name,
        1,
        expect.stringMatching(/^Can't \w+ \S+: permission is denied\.\n$/),
      ]);
      expect(stderr).toMatch(named);
    }
    open();
    expect([filesOf(w), w.read('M/c.md')]).toEqual([before, 'Second']);

    close();
    for (const name of Object.keys(COMMANDS).filter((one) => !refused.includes(one))) {
      const { status, stdout } = cli(COMMANDS[name]);
      if (name === 'check') expect(JSON.parse(stdout)).toHaveProperty('findings');
      else expect([name, status]).toEqual([name, 0]);
    }
    open();
    expect([cli(['prune', 'b.md']).status, w.read('M/b.md')]).toEqual([0, undefined]);
  },
);
