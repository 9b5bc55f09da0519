import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { recoverPendingPlanWithLock } from '../../../src/host/writing/recover';
import { topic, world } from '../../support/world';

const INDEX = '- [A](a.md)\n- [B](b.md)\n';
const files = { 'M/MEMORY.md': INDEX, 'M/a.md': topic('a', 'Fact A'), 'M/b.md': topic('b', 'Fact B') };

describe('a file with hard links', () => {
  const TEXT = '- Indent with tabs.\n- Deploy on Fridays.\n- Use pnpm.\n';
  function linked() {
    const w = world({ ...files, 'CLAUDE.md': TEXT });
    fs.linkSync(w.at('CLAUDE.md'), w.at('/other-name'));
    return w;
  }
  const EDITS = {
    shrinks: (w, ownFs) => w.prune('CLAUDE.md:1', { fs: ownFs }),
    grows: (w, ownFs) => w.promote('M/a.md', { fs: ownFs }),
  };

  test.for(Object.entries(EDITS))('%s under all its names, and is undone under all', async ([, edit]) => {
    const w = linked();
    const before = w.files();
    await edit(w, fs);
    expect(w.read('CLAUDE.md')).not.toBe(TEXT);
    expect(w.read('/other-name')).toBe(w.read('CLAUDE.md'));
    await w.undo();
    expect([w.files(), fs.statSync(w.at('CLAUDE.md')).nlink]).toEqual([before, 2]);
  });

  /** Node's fs, whose first write to an open file stops `short` bytes early. If it `dies`, nothing is written after that. */
  function breaking(short, dies) {
    let isBroken = false;
    const guarded = Object.entries(fs)
      .filter(([name]) => /^(?:writeFile|ftruncate|rename|rm|link|mkdir)Sync$/.test(name))
      .map(([name, call]: [string, (...args) => unknown]) => [
        name,
        (...args) => {
          if (isBroken && dies) throw new Error('dead');
          if (isBroken || name !== 'writeFileSync' || typeof args[0] !== 'number') return call(...args);
          isBroken = true;
          call(args[0], args[1].subarray(0, args[1].length - short));
          throw Object.assign(new Error('full'), { code: 'ENOSPC' });
        },
      ]);
    return { ...fs, ...Object.fromEntries(guarded) };
  }

  test.for([
    ['shrinks', 0, true],
    ['shrinks', 9, true],
    ['grows', 4, true],
    ['grows', 4, false],
  ] as const)('that %s and breaks off %i bytes early is mended (its process dies: %s)', async ([how, short, dies]) => {
    const w = linked();
    const before = w.files();
    await expect(EDITS[how](w, breaking(short, dies))).rejects.toThrow();
    await recoverPendingPlanWithLock(w.context);
    expect(w.files()).toEqual(before);
  });
});

describe('a prune takes its index line, although another program', () => {
  test('has emptied the index to write it in place', async () => {
    const w = world(files);
    await setTimeout(30);
    fs.truncateSync(w.at('M/MEMORY.md'));
    const script = 'sleep 0.2; printf %s "$1" >> "$0"';
    const writer = once(spawn('sh', ['-c', script, w.at('M/MEMORY.md'), `${INDEX}- theirs\n`]), 'exit');
    await w.prune('M/a.md');
    await writer;
    expect(w.read('M/MEMORY.md')).toBe('- [B](b.md)\n- theirs\n');
  });

  test('wrote the index in place while the plan was made', async () => {
    const w = world({ ...files, 'M/MEMORY.md': '' });
    let plans = 0;
    await w.prune('M/a.md', { between: () => plans++ === 0 && w.write({ 'M/MEMORY.md': INDEX }) });
    expect(w.read('M/MEMORY.md')).toBe('- [B](b.md)\n');
  });

  test.for([
    ['three times', [1, 2, 3].map((n) => `${INDEX}- theirs ${n}\n`), '- [B](b.md)\n- theirs 3\n'],
    ['with that line reworded', ['- [A](a.md) — new\n- [B](b.md)\n'], '- [B](b.md)\n'],
  ] as const)('overwrites it from an older reading %s', async ([, texts, wanted]) => {
    const w = world(files);
    const left = [...texts];
    const renameSync = (from, to) => {
      fs.renameSync(from, to);
      if (to === w.at('M/MEMORY.md') && left.length > 0) fs.writeFileSync(to, left.shift());
    };
    await w.prune('M/a.md', { fs: { ...fs, renameSync } });
    expect([w.read('M/MEMORY.md'), w.read('M/a.md')]).toEqual([wanted, undefined]);
  });
});
