import fs from 'node:fs';
import { expect, test } from 'vitest';
import { planPrune } from '../../../src/core/edits/prune/prune';
import { world } from '../../support/world';

const files = { 'M/MEMORY.md': '- keep\n- drop\n' };

/** Node's fs, on which another program's save of the index lands `looks` looks at it after our hard link. */
function savingFs(w, looks) {
  const [index, temporary] = [w.at('M/MEMORY.md'), w.at('M/MEMORY.md.tmp.1')];
  let left = Infinity;
  let hasStarted = false;
  const land = () => left-- === 0 && fs.renameSync(temporary, index);
  return {
    ...fs,
    linkSync(from, to) {
      fs.linkSync(from, to);
      if (from !== index || hasStarted) return;
      [hasStarted, left] = [true, looks];
      fs.writeFileSync(temporary, `${files['M/MEMORY.md']}- theirs\n`);
      land();
    },
    lstatSync(...args) {
      land();
      return fs.lstatSync(...args);
    },
  };
}

test.for([
  ['lands right after our hard link', 0],
  ['is still in its temporary file at our hard link', 2],
])('a save that %s is kept', async ([, looks]) => {
  const w = world(files);
  await w.prune('M/MEMORY.md:2', { fs: savingFs(w, looks) });
  expect(w.read('M/MEMORY.md')).toBe('- keep\n- theirs\n');
});

test("another program's leftover temporary file stops no edit", async () => {
  const w = world({ ...files, 'M/MEMORY.md.tmp.1': 'left' });
  await w.prune('M/MEMORY.md:2');
  expect([w.read('M/MEMORY.md'), w.read('M/MEMORY.md.tmp.1')]).toEqual(['- keep\n', 'left']);
});

test('a file that another program creates during the planning is not taken for an effect of the edit', async () => {
  const w = world(files);
  const outcome = await w.edit('M/MEMORY.md:2', (snapshot, refs) => {
    w.write({ 'CLAUDE.local.md': '- Mine\n' });
    return planPrune(snapshot, refs);
  });
  expect([outcome.kind, w.read('M/MEMORY.md')]).toEqual(['applied', '- keep\n']);
});
