// The findings for deletions that wait, and for files that are held back.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { emptyRemote, machine } from '../../../support/machines';
import { topic } from '../../../support/world';
import { project } from '../support';
import { applyFix, findingsOn, writeStatus } from './support';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
const STORE = {
  'M/MEMORY.md': NAMES.map((name) => `- [${name}](${name}.md)\n`).join(''),
  ...Object.fromEntries(NAMES.map((name) => [`M/${name}.md`, topic(name, `All about ${name}.`)])),
};

test('many deletions are one finding, which names the topics and the side', async () => {
  const remote = emptyRemote();
  const [a, b] = [machine(remote, STORE), machine(remote)];
  await a.sync();
  await b.sync();
  for (const name of NAMES.slice(1)) fs.rmSync(a.at(`M/${name}.md`));
  await a.sync();
  const findings = await findingsOn(a);
  expect(findings).toMatchObject([{ message: expect.stringMatching(/6 topics on the remote.*b\.md.*and g\.md/) }]);
  await expect(a.keep(findings[0])).rejects.toThrow("can't be hidden");
  expect(a.cli('fix', findings[0].id).stderr).toContain('memory-lens sync --yes');

  await a.sync({ deletions: 'delete' });
  await b.sync();
  expect(await findingsOn(a)).toEqual([]);
  expect(await findingsOn(b)).toMatchObject([{ message: expect.stringContaining('6 topics on this machine') }]);
});

test('a file with a secret only gets a finding of its own if that of the secret is hidden', async () => {
  const a = machine(emptyRemote(), { ...STORE, 'M/a.md': topic('a', 'DB_PASSWORD=k8Jq2vLx9TzR4m') });
  const findings = () => findingsOn(a, ['secret', 'sync-held-back']);
  await a.sync();
  const [secret, ...others] = await findings();
  expect([secret.check, others]).toEqual(['secret', []]);
  await a.keep(secret);
  expect((await findings())[1]).toMatchObject({ check: 'sync-held-back', path: a.at('M/a.md') });
  await applyFix(a, secret.fixes[0]);
  expect(await findings()).toEqual([]);
});

test('a file that is held back for another reason says why', async () => {
  const a = machine(emptyRemote(), { ...STORE, 'M/what?.md': topic('what', 'Ask.') });
  await a.sync();
  expect(await findingsOn(a)).toMatchObject([{ message: expect.stringContaining('since its name') }]);
});

test('check --repo knows nothing of sync', () => {
  const p = project({}, [{ 'CLAUDE.md': '- One\n- Two\n' }]);
  writeStatus(p, { conflicts: [{ path: p.at('CLAUDE.md'), versions: ['- One', '- Two'] }] });
  expect([p.cli('check').status, p.cli('check', '--repo').status]).toEqual([1, 0]);
});
