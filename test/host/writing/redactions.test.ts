import fs from 'node:fs';
import { expect, test } from 'vitest';
import { planFixEdit } from '../../../src/core/checks/shared/plan-fix';
import { excerptOf } from '../../../src/core/edits/excerpt';
import {
  permanentDeletionOfEntries,
  permanentDeletionOfSecrets,
} from '../../../src/core/features/archive/permanent-deletion';
import { archiveFiles } from '../../../src/core/model/archived-entries';
import { purgeFromStateFolder } from '../../../src/host/writing/purge';
import { purgeRedactedSecrets } from '../../../src/host/writing/redactions';
import { readFiles } from '../../support/files';
import { topic, world } from '../../support/world';

const SECRET = ['hT7q', 'Lm29', 'xKd4'].join('');
const files = {
  'M/MEMORY.md': `- [A](a.md)\n- [B](b.md)\n- Staging password: ${SECRET}\n`,
  'M/a.md': topic('a', `Log in with ${SECRET}.`),
  'M/b.md': topic('b', 'Fact B'),
};

function redact(w) {
  const [path, source] = [w.at('M/MEMORY.md'), w.read('M/MEMORY.md')];
  const from = source.indexOf(SECRET);
  const replacements = [{ ...excerptOf(path, source, { from, to: from + SECRET.length }), text: 'REDACTED' }];
  return w.apply((now) => planFixEdit(now, 'Redact it', { kind: 'replace', replacements, summary: 'Redacted it.' }));
}

const after = (w, minutes) =>
  purgeRedactedSecrets({ ...w.context, machine: { ...w.context.machine, now: () => Date.now() + minutes * 60_000 } });
const hasSecret = (w) => new RegExp(SECRET, 'i').test(JSON.stringify(readFiles(w.at('/state'))));

test('a redacted secret leaves the state folder after ten minutes, and the edits before it can still be undone', async () => {
  const w = world(files, { history: true });
  await w.prune('M/a.md');
  await redact(w);
  for (const name of [
    'rescued/x.txt',
    'cache/check-0123456789abcdef.json',
    'journal/pending.json.damaged-1',
    'objects/ab/x.1-0.tmp',
  ]) {
    w.write({ [`/state/${name}`]: `"${SECRET}"` });
  }
  await after(w, 9);
  expect(hasSecret(w)).toBe(true);
  await after(w, 10);
  expect([hasSecret(w), fs.readdirSync(w.at('/state/redacted'))]).toEqual([false, []]);

  const redacted = w.files();
  expect((await w.undo()).plan.summary).toContain('can no longer be undone');
  expect(w.files()).toEqual(redacted);
  await w.undo();
  expect([w.read('M/MEMORY.md'), w.read('M/a.md'), w.archive()]).toEqual([
    files['M/MEMORY.md'].replace(SECRET, 'REDACTED'),
    files['M/a.md'].replace(SECRET, 'REDACTED'),
    {},
  ]);
});

test('a redaction that is undone removes nothing, and one that is redone does', async () => {
  const w = world(files, { history: true });
  await w.prune('M/a.md');
  await redact(w);
  await w.undo();
  await after(w, 10);
  expect(Object.values(w.archive())).toContain(files['M/a.md']);
  await w.redo();
  await after(w, 10);
  expect(hasSecret(w)).toBe(false);
});

test.for([['list'], ['snapshot'], ['context']])('memory-lens %s removes it when that is due', async (args) => {
  const w = world({ 'M/MEMORY.md': files['M/MEMORY.md'] }, { history: true });
  await redact(w);
  w.write({ [`/state/redacted/${fs.readdirSync(w.at('/state/redacted'))[0]}`]: '2020-01-01T00:00:00.000Z' });
  expect([w.cli(...args).status, hasSecret(w)]).toEqual([0, false]);
});

test("it goes at once if Delete for Good removes the redaction's record", async () => {
  const w = world({ ...files, 'M/a.md': 'a' }, { history: true });
  await redact(w);
  await w.prune('M/b.md');
  await purgeFromStateFolder(w.context, permanentDeletionOfEntries(w.context.machine, archiveFiles(w.context.machine)));
  expect(hasSecret(w)).toBe(false);
});

test('a password that is an ordinary word stays where it is no secret', () => {
  expect(permanentDeletionOfSecrets(['postgres']).scrub('We run postgres 16.')).toBe('We run postgres 16.');
});
