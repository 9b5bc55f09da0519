// No edit takes, moves, changes or copies a marker of a merge conflict.
import { describe, expect, test } from 'vitest';
import { planFitToBudget } from '../../../src/core/edits/fit/fit';
import { planMoveEntries } from '../../../src/core/edits/move/move';
import { planEditIndexText } from '../../../src/core/edits/topics/change-topic';
import { planExtractToTopic } from '../../../src/core/edits/topics/extract';
import { planRenameTopic } from '../../../src/core/edits/topics/rename';
import { planRestoreFromArchive } from '../../../src/core/features/archive/restore';
import { archiveFiles } from '../../../src/core/model/archived-entries';
import { topic, world } from '../../support/world';

const REFUSAL = /merge conflict.*Resolve the conflict first/;
const NAMES = ['a', 'b', 'c', 'd'];
const line = (name) => `- [${name}](${name}.md) — about ${name}`;
const conflict = (ours, theirs) => `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> laptop`;
const INDEX = `${line('a')}\n${line('b')}\n${conflict(line('c'), line('d'))}\n`;
const TOPICS = Object.fromEntries(NAMES.map((name) => [`M/${name}.md`, topic(name, `Always check ${name} first.`)]));
const dirOf = (w) => w.at('M/').replace(/\/$/, '');
const markersOf = (text) => text.split(/\r?\n/).filter((one) => /<<<|===|>>>/.test(one));
const yes = { yes: true };

const EDITS = {
  prune: (w, ref) => w.prune(ref, yes),
  promote: (w, ref) => w.promote(ref, yes),
  'promote and archive': (w, ref) => w.promote(ref, { ...yes, archive: true }),
  'a new index text': (w, ref) => w.edit(ref, (now, [one]) => planEditIndexText(now, one, 'new words'), yes),
  rename: (w, ref) => w.edit(ref, (now, [one]) => planRenameTopic(now, one, 'other'), yes),
};

describe.for([
  ['LF', INDEX],
  ['CRLF', `\uFEFF${INDEX.replaceAll('\n', '\r\n')}`],
])('in an index with %s', ([, index]) => {
  test.for(Object.keys(EDITS))('%s keeps the markers or is refused, and works away from them', async (edit) => {
    for (const name of NAMES) {
      const w = world({ ...TOPICS, 'M/MEMORY.md': index });
      const outcome = await EDITS[edit](w, `M/${name}.md`).then(
        ({ kind }) => kind,
        ({ message }) => message,
      );
      expect(outcome).toMatch(name === 'a' ? /^applied$/ : /^applied$|merge conflict/);
      expect(markersOf(w.read('M/MEMORY.md'))).toEqual(markersOf(INDEX));
      expect(markersOf(w.read('CLAUDE.md') ?? '')).toEqual([]);
    }
  });
});

test('an entry does not carry the marker below it to another place', async () => {
  const w = world({ ...TOPICS, 'M/MEMORY.md': INDEX });
  const move = (now, [one, ref]) => planMoveEntries(now, [one], dirOf(w), { kind: 'before', ref });
  await expect(w.edit(['M/b.md', 'M/a.md'], move, yes)).rejects.toThrow(REFUSAL);
});

test('neither Fit nor Extract takes a marker into a topic', async () => {
  const long = `- [b](b.md) — ${'Some more words. '.repeat(1600).trim()}`;
  const w = world({ ...TOPICS, 'M/MEMORY.md': `- A note\n${conflict(long, line('c'))}\n` });
  await expect(w.apply((now) => planFitToBudget(now, dirOf(w)), yes)).rejects.toThrow(REFUSAL);
  await expect(w.edit('M/MEMORY.md:1', (now, [one]) => planExtractToTopic(now, one, 'notes'), yes)).rejects.toThrow(
    REFUSAL,
  );
});

test.for([{}, { 'CLAUDE.md': '# Rules\n' }])('markers are not promoted', async (files) => {
  const text = conflict('Ship daily.', 'Ship weekly.');
  const w = world({ ...files, 'M/a.md': topic('a', text) });
  await expect(w.promote('M/a.md', { ...yes, text })).rejects.toThrow(REFUSAL);
});

test('a whole topic with a conflict can be pruned and restored', async () => {
  const text = topic('a', conflict('Ship daily.', 'Ship weekly.'));
  const w = world({ 'M/a.md': text });
  await w.prune('M/a.md');
  expect(w.read('M/a.md')).toBeUndefined();
  await w.apply((now) => planRestoreFromArchive(now, archiveFiles(now.setup.machine)));
  expect(w.read('M/a.md')).toBe(text);
});

test('an example in code can be pruned', async () => {
  const w = world({ 'CLAUDE.md': `# A\n\nText.\n\n# B\n\n\`\`\`\n${conflict('a', 'b')}\n\`\`\`\n` });
  await w.prune('CLAUDE.md:5', yes);
  expect(w.read('CLAUDE.md').trim()).toBe('# A\n\nText.');
});

test('code that runs from one side of a conflict into the other is not pruned with its marker', async () => {
  const w = world({ 'CLAUDE.md': `# A\n\n${conflict('\n# B\n\n```sh\nmake', 'just\n```\n\n# C\n')}\n` });
  await expect(w.prune('CLAUDE.md:5', yes)).rejects.toThrow(REFUSAL);
});
