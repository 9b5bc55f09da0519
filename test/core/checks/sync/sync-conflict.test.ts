import { expect, test } from 'vitest';
import { mechanicalFixesOf } from '../../../../src/core/checks/findings/plan-fixes';
import { isEdit } from '../../../../src/core/checks/shared/report';
import { planRestoreFromArchive } from '../../../../src/core/features/archive/restore';
import { mergeFolder } from '../../../../src/core/features/sync/merge-folder';
import { archiveFiles } from '../../../../src/core/model/archived-entries';
import { openSyncDecisions } from '../../../../src/core/model/sync-decisions';
import { emptyRemote, machine } from '../../../support/machines';
import { topic, world } from '../../../support/world';
import { applyFix, findingsOn, writeStatus } from './support';

const INDEX = '- [Deploys](deploys.md) — when\n';
const inTopic = (body: string) => ({ 'M/MEMORY.md': INDEX, 'M/deploys.md': topic('deploys', body) });

/** Two machines have each put their own day into these files, and all have synced. Monday reached the remote first. */
async function inConflict(filesFor: (day: string) => Record<string, string>) {
  const remote = emptyRemote();
  const [a, b] = [machine(remote, filesFor('Friday')), machine(remote)];
  await a.sync();
  await b.sync();
  a.write(filesFor('Monday'));
  b.write(filesFor('Tuesday'));
  await a.sync();
  await b.sync();
  return { a, b };
}

/** The same without git, which is much quicker. */
function merged(filesFor: (day: string) => Record<string, string>) {
  const w = world();
  const bytesFor = (day: string) =>
    new Map(Object.entries(filesFor(day)).map(([name, text]) => [name.slice('M/'.length), Buffer.from(text)]));
  const versions = { base: bytesFor('Friday'), remote: bytesFor('Monday'), local: bytesFor('Tuesday') };
  const folder = { kind: 'store', dir: w.at('M/'), prefix: 'shop' } as const;
  const { files, conflicts } = mergeFolder(w.look().setup, folder, versions, false);
  w.write(Object.fromEntries([...files].map(([name, bytes]) => [`M/${name}`, Buffer.from(bytes).toString()])));
  writeStatus(w, { conflicts: conflicts.map((one) => ({ ...one, path: w.at(`M/${one.path}`) })) });
  return w;
}

const onWindows = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, `\uFEFF${text.replaceAll('\n', '\r\n')}`]));

const PLACES: [string, (day: string) => Record<string, string>][] = [
  ['a sentence', (day) => inTopic(`Ask first. We deploy on ${day}. Then rest.\n\nRoll back by tag.`)],
  ['an item with items under it', (day) => inTopic(`- Ask first\n- We deploy on ${day}\n  - at noon\n- Then rest`)],
  ['a heading', (day) => inTopic(`Ask first.\n\n## How we deploy on ${day}\n\n- Build\n- Tag`)],
  ['a lead-in', (day) => inTopic(`Ask first.\n\nDo this on ${day}:\n\n- Build\n- Tag\n\nThen rest.`)],
  ['a wrapped sentence', (day) => inTopic(`Ask first.\nWe deploy the shop\non ${day} at noon.\nThen rest.`)],
  ['an item under another', (day) => inTopic(`- Deploys\n  - We deploy on ${day}\n- Then rest`)],
  ['a numbered item', (day) => inTopic(`1. Ask first\n2. We deploy on ${day}\n3. Then rest`)],
  ['a row', (day) => inTopic(`| Part | Day |\n|---|---|\n| The web shop | ${day} |\n| Jobs | Never |`)],
  ['several lines', (day) => inTopic(`Run this:\n\n\`\`\`sh\nmake\ndeploy --day ${day}\n\`\`\`\n\nThen rest.`)],
  ['an index text', (day) => ({ ...inTopic('Ask first.'), 'M/MEMORY.md': INDEX.replace('when', `only on ${day}`) })],
  [
    'a field',
    (day) => ({ 'M/MEMORY.md': INDEX, 'M/deploys.md': `---\nmetadata:\n  type: ${day}\n  by: us\n---\nAsk.\n` }),
  ],
  [
    'a description',
    (day) => ({ 'M/MEMORY.md': INDEX, 'M/deploys.md': topic('deploys', 'Ask.', { description: `On "${day}" only` }) }),
  ],
];

test.for(PLACES)('keeping a version of %s gives what its machine wrote, and can be undone', async ([, plain]) => {
  for (const filesFor of [plain, (day) => onWindows(plain(day))]) {
    const b = merged(filesFor);
    const before = b.files();
    const findings = await findingsOn(b);
    expect(findings).toMatchObject([
      {
        check: 'sync-conflict',
        severity: 'warning',
        versions: [expect.stringContaining('Monday'), expect.stringContaining('Tuesday')],
      },
    ]);
    for (const [at, day] of ['Monday', 'Tuesday'].entries()) {
      expect(await applyFix(b, findings[0].fixes[at + 1])).toMatchObject({ kind: 'applied' });
      for (const [name, text] of Object.entries(filesFor(day))) expect(b.read(name)).toBe(text);
      expect(await findingsOn(b)).toEqual([]);
      await b.undo();
      expect(b.files()).toEqual(before);
    }
  }
});

const inList = (day: string) => inTopic(`- Ask first\n- We deploy on ${day}\n- Then rest`);

test('every machine asks until one has picked a version, and the other version can be restored', async () => {
  const { a, b } = await inConflict(inList);
  await a.sync();
  const [finding] = await findingsOn(a);
  expect(finding).toMatchObject({ line: 8, endLine: 9, message: expect.stringMatching(/Monday" and ".*Tuesday"/) });
  await applyFix(a, finding.fixes[1]);
  await a.sync();
  await b.sync();
  expect([await findingsOn(a), await findingsOn(b), b.store()]).toEqual([[], [], a.store()]);
  await a.apply((now) => planRestoreFromArchive(now, archiveFiles(a.context.machine)));
  expect(a.read('M/deploys.md')).toContain('Monday\n- We deploy on Tuesday\n- Then rest');
});

function withVersions(body: string, versions: string[]) {
  const w = world(inTopic(body));
  writeStatus(w, { conflicts: [{ path: w.at('M/deploys.md'), versions }] });
  return w;
}

const ALIKE = [
  '- The staging deploy script waits 30 seconds for the database before it runs migrations',
  '- The staging deploy script waits 60 seconds for the database before it runs migrations',
];

test('no version goes by one click or by check --fix', async () => {
  const findings = await findingsOn(withVersions(ALIKE.join('\n'), ALIKE));
  expect([isEdit(findings[0].fixes[0].action), mechanicalFixesOf(findings)]).toEqual([false, []]);
});

test('the fixes quote long versions where they differ', async () => {
  const versions = ['Monday', 'Tuesday'].map((day) => `${'Ask first. '.repeat(30)}We deploy the web shop on ${day}.`);
  const [{ fixes }] = await findingsOn(withVersions(versions.join('\n\n'), versions));
  expect(fixes[2].title).toBe('Keep the second: "…We deploy the web shop on Tuesday."');
});

test('Keep leaves both versions, and no other check reports them', async () => {
  const w = world({ 'M/MEMORY.md': `${ALIKE.join('\n')}\n` });
  const checks = ['conflict', 'duplicate', 'sync-conflict'] as const;
  expect(await findingsOn(w, [...checks])).toMatchObject([{ check: 'conflict' }]);
  writeStatus(w, { conflicts: [{ path: w.at('M/MEMORY.md'), versions: ALIKE }] });
  expect(openSyncDecisions(w.look().setup).conflicts).toHaveLength(1);
  await w.keep((await findingsOn(w))[0]);
  expect(await findingsOn(w, [...checks])).toMatchObject([{ check: 'sync-conflict', isKept: true }]);
  expect(openSyncDecisions(w.look().setup).conflicts).toEqual([]);
});

test.for([
  ['both are there', '- Use pnpm\n- Use pnpm 9', 1],
  ['their list has been numbered', '1. Use pnpm\n2. Use pnpm 9', 1],
  ['the longer one is left', '- Use pnpm 9', 0],
  ['the shorter one is only part of another line', '- Use pnpm 9\n- Use pnpm workspaces', 0],
  ['one has been rewritten', '- Use pnpm in CI\n- Use pnpm 9', 0],
] as const)('of two versions that start alike, where %s', async ([, body, amount]) => {
  expect(await findingsOn(withVersions(body, ['- Use pnpm', '- Use pnpm 9']))).toHaveLength(amount);
});

test('where other text has come between the versions, the one that stays keeps its place and its items', async () => {
  const w = withVersions('- On Monday\n- Ask first\n- On Tuesday\n  - at noon', ['- On Monday', '- On Tuesday']);
  await applyFix(w, (await findingsOn(w))[0].fixes[2]);
  expect(w.read('M/deploys.md')).toBe(topic('deploys', '- Ask first\n- On Tuesday\n  - at noon'));
});

test('a fix is refused once the text has changed', async () => {
  const w = withVersions(ALIKE.join('\n'), ALIKE);
  const [finding] = await findingsOn(w);
  w.write(inTopic(ALIKE[1]));
  await expect(applyFix(w, finding.fixes[1])).rejects.toThrow('has changed');
});

test('the terminal shows both versions, and takes a choice', () => {
  const w = withVersions('- On Monday\n- On Tuesday', ['- On Monday', '- On Tuesday']);
  const { stdout } = w.cli('check');
  expect(stdout).toMatch(/^Fix now\n.*deploys\.md:8: warning: .*two machines.*\n +1> - On Monday\n +2> - On Tuesday\n/);
  const [{ id, versions }] = JSON.parse(w.cli('check', '--json').stdout).findings;
  expect(versions).toEqual(['- On Monday', '- On Tuesday']);
  expect(w.cli('fix', id).stderr).toContain('--choice 3 is "Keep the second');
  w.cli('fix', id, '--choice', '3');
  expect(w.read('M/deploys.md')).toBe(topic('deploys', '- On Tuesday'));
});
