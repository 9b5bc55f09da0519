import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { keptFindingIds } from '../../../src/core/checks/shared/kept';
import { unseenChangesOf } from '../../../src/core/features/history/changes';
import { planKeepChanges } from '../../../src/core/features/history/keep';
import { historyScopesOf } from '../../../src/core/features/history/scopes';
import { recordChangedVersions } from '../../../src/host/writing/history';
import { recentPromotions } from '../../../src/host/writing/journal';
import { CLI, topic, world } from '../../support/world';

const files = {
  'M/MEMORY.md': '- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n',
  'M/a.md': topic('a', 'Fact A'),
  'M/b.md': topic('b', 'Fact B'),
  'M/c.md': topic('c', 'Fact C'),
};
const topicsOf = (w) => fs.readdirSync(w.at('M/')).filter((name) => name !== 'MEMORY.md');

describe('Redo', () => {
  test('goes forward through what Undo went back through, any number of times', async () => {
    const w = world(files);
    const now = () => [w.files(), w.archive()];
    const states = [now()];
    await w.prune('M/a.md');
    states.push(now());
    await w.promote('M/b.md', { to: { kind: 'rule', name: 'deep/b' } });
    states.push(now());
    for (let round = 0; round < 2; round++) {
      for (const at of [1, 0]) {
        await w.undo();
        expect(now()).toEqual(states[at]);
      }
      for (const at of [1, 2]) {
        await w.redo();
        expect(now()).toEqual(states[at]);
      }
      await expect(w.redo()).rejects.toThrow('nothing to redo');
    }
    expect(recentPromotions(w.context.machine, w.repo)).toHaveLength(1);
    expect(w.cli('undo').stdout).toMatch(/^Undone: Promote "B"/);
    expect(w.cli('redo').stdout).toMatch(/^Redone: Promote "B"/);
  });

  test('ends with a new edit, even one that is undone and redone', async () => {
    const w = world(files);
    await w.prune('M/a.md');
    const { id } = await w.undo();
    await w.prune('M/b.md');
    await expect(w.redo({ id })).rejects.toThrow('another edit has been made since');
    await w.undo();
    await w.redo();
    await expect(w.redo()).rejects.toThrow('nothing to redo');
    expect(topicsOf(w)).toEqual(['a.md', 'c.md']);
  });

  test("keeps others' lines", async () => {
    const w = world(files);
    await w.prune('M/b.md');
    await w.undo();
    fs.appendFileSync(w.at('M/MEMORY.md'), '- theirs\n');
    await w.redo();
    expect(w.read('M/MEMORY.md')).toBe('- [A](a.md)\n- [C](c.md)\n- theirs\n');
  });

  test.for([
    ['the topic was rewritten', (w) => w.write({ 'M/a.md': 'Newer' }), 'a.md'],
    ['the destination is gone', (w) => fs.rmSync(w.at('CLAUDE.md')), 'CLAUDE.md'],
    ['its place in the archive is taken', (w, entry) => w.write({ [`/state/archive/${entry}`]: 'Other' }), 'archive'],
  ] as const)('changes nothing if %s', async ([, change, named]) => {
    const w = world({ ...files, 'CLAUDE.md': '# Shop\n' });
    await w.promote('M/a.md');
    const [entry] = Object.keys(w.archive());
    await w.undo();
    change(w, entry);
    const before = w.files();
    await expect(w.redo()).rejects.toThrow(new RegExp(`Can't redo Promote.*${named}`));
    expect(w.files()).toEqual(before);
  });
});

describe('Keep is a step', () => {
  test('for a finding, as is taking it back', async () => {
    const w = world(files);
    const finding = { id: 'f1', check: 'duplicate', path: w.at('M/b.md'), subject: 'Fact B' };
    const kept = () => [...keptFindingIds(w.context.machine)];
    await w.prune('M/a.md');
    await w.keep(finding);
    await w.keep(finding);
    await w.keep(finding, false);
    expect(kept()).toEqual([]);
    await w.undo();
    expect(kept()).toEqual(['f1']);
    expect((await w.undo()).plan.summary).toBe('Undone: Keep the finding "Fact B".');
    expect([kept(), topicsOf(w)]).toEqual([[], ['b.md', 'c.md']]);
    await w.redo();
    expect(kept()).toEqual(['f1']);
  });

  test('for a change, and an older one can be undone alone', async () => {
    const w = world(files, { history: true });
    const changes = () => (
      historyScopesOf(w.look()).forEach((scope) => recordChangedVersions(w.context, scope)),
      unseenChangesOf(w.look())
    );
    const keep = (title) =>
      w.apply((now) =>
        planKeepChanges(
          now,
          changes().filter((one) => one.title === title),
        ),
      );
    changes();
    w.write({ 'M/a.md': 'Newer', 'M/b.md': 'Newer too' });
    const { id } = await keep('A');
    await keep('B');
    expect(changes()).toEqual([]);
    await w.undo({ id });
    expect(changes()).toMatchObject([{ title: 'A' }]);
  });
});

describe('a process that gets a signal at one of its renames', () => {
  /** The arguments and options of a command that signals itself right after the first rename from or to `name`. */
  function signalled(w, signal, name, ...args) {
    w.write({
      '/state-signal.cjs': `const fs = require('fs'), rename = fs.renameSync;
        fs.renameSync = (from, to) => {
          rename(from, to);
          if (![from, to].some((path) => path.endsWith('${name}'))) return;
          fs.renameSync = rename;
          fs.writeFileSync(${JSON.stringify(w.at('/state-signalled'))}, '');
          process.kill(process.pid, '${signal}');
        };`,
    });
    return [process.execPath, ['-r', w.at('/state-signal.cjs'), CLI, ...args], { cwd: w.repo, env: w.env }] as const;
  }
  const ageLock = (w) => fs.utimesSync(w.at('/state/lock'), 1, 1);
  const MOMENTS = ['pending.json', 'MEMORY.md', 'a.md'];

  test.for(MOMENTS)('and dies in a prune after %s leaves one step to undo', async (name) => {
    const w = world(files);
    await w.prune('M/c.md');
    const before = w.files();
    expect(spawnSync(...signalled(w, 'SIGKILL', name, 'prune', 'a.md')).signal).toBe('SIGKILL');
    ageLock(w);
    expect(w.cli('undo')).toMatchObject({ status: 0, stdout: 'Undone: Prune "A".\n' });
    expect(w.files()).toEqual(before);
  });

  test.for(['pending.json', 'MEMORY.md'])('and dies in an undo after %s has that undo made once', async (name) => {
    const w = world(files);
    await w.prune('M/c.md');
    const before = w.files();
    await w.prune('M/a.md');
    expect(spawnSync(...signalled(w, 'SIGKILL', name, 'undo')).signal).toBe('SIGKILL');
    ageLock(w);
    expect(w.cli('undo').stdout).toBe('Undone: Prune "A".\n');
    expect(w.files()).toEqual(before);
  });

  test.for(MOMENTS)('and stalls after %s until it has lost the lock stops, or can be undone', async (name) => {
    const w = world(files);
    const before = w.files();
    const child = spawn(...signalled(w, 'SIGSTOP', name, 'prune', 'a.md'));
    onTestFinished(() => void child.kill('SIGKILL'));
    let said = '';
    child.stderr.on('data', (text) => (said += text));
    await vi.waitUntil(() => fs.existsSync(w.at('/state-signalled')), 20_000);
    ageLock(w);
    await w.prune('M/b.md');
    child.kill('SIGCONT');
    await once(child, 'close');
    expect(said).toContain('stalled');
    await w.undo();
    if (said.includes('can be undone')) await w.undo();
    expect(w.files()).toEqual(before);
  });
});
