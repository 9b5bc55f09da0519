import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { autoMemoryOf } from '../../../../src/core/model/snapshot';
import { gitFolder } from '../../../support/files';
import { topic } from '../../../support/world';
import { project } from '../support';
import { expectFixed, MEMORY, naming, storeOf } from './support';

const topicsOf = (p) => [...autoMemoryOf(p.look()).store.topics.values()].map(({ name }) => name);

describe('shared-store', () => {
  const twins = (files = {}) => project({ '~/web/app/src/x': '', ...files }, [], { cwd: '~/web-app' });

  test.for([
    [0, ['tax']],
    [1, []],
  ] as const)('gives the project its own store with fix %i', async ([choice, topics]) => {
    const p = twins();
    const shared = storeOf(p, '~/web/app');
    const [finding] = await p.findings('shared-store');
    expect(finding).toMatchObject({ severity: 'warning', subject: 'Shared with ~/web/app' });
    const inspect = async () => {
      expect([topicsOf(p), p.read(`${shared}/tax.md`)]).toEqual([topics, MEMORY['tax.md']]);
      expect((await p.check()).findings).toEqual([]);
    };
    await expectFixed(p, finding, inspect, choice);
  });

  test("counts a conversation in the other repository's subfolder", async () => {
    const p = twins(gitFolder('~/web/app'));
    storeOf(p, '~/web-app');
    storeOf(p, '~/web/app/src', {});
    expect(await p.findings('shared-store')).toHaveLength(1);
  });

  test.for([
    ['Claude never ran in', {}, false],
    ['is part of a repository', gitFolder('~/web'), true],
    ['has a store of its own', { '~/web/app/.claude/settings.local.json': '{"autoMemoryDirectory":"~/own"}' }, true],
  ] as const)('leaves alone a folder that %s', async ([, files, isRecorded]) => {
    const p = twins(files);
    storeOf(p, '~/web/app', MEMORY, { isRecorded });
    expect(await p.findings('shared-store')).toEqual([]);
  });
});

describe('inherited-store', () => {
  test('archives a store that was only used in a folder that is gone', async () => {
    const p = project({}, [], { cwd: '~/東京' });
    storeOf(p, '~/大阪');
    const [finding] = await p.findings('inherited-store');
    expect(finding).toMatchObject({ severity: 'warning', subject: 'Inherited from ~/大阪' });
    await expectFixed(p, finding, () => expect(topicsOf(p)).toEqual([]));
  });

  test('keeps what Claude has learned here since', async () => {
    const p = project({}, [], { cwd: '~/東京' });
    const store = storeOf(p, '~/大阪');
    storeOf(p, '~/東京', { 'trains.md': topic('trains', 'They run on time.') });
    const tomorrow = new Date(Date.now() + 86_400_000);
    fs.utimesSync(p.at(`${store}/trains.md`), tomorrow, tomorrow);
    const [finding] = await p.findings('inherited-store');
    await expectFixed(p, finding, () => expect(topicsOf(p)).toEqual(['trains']));
  });

  test.for([
    ['only the punctuation changed', '~/my_app', '~/my-app', MEMORY, 0],
    ['the paths fit', '~/大阪', '~/東京', naming('src/pay.ts'), 0],
    ["the paths are another project's", '~/my_app', '~/my-app', naming('app/a.rb', 'app/b.rb'), 1],
  ] as const)('tells a rename from another project where %s', async ([, old, cwd, files, amount]) => {
    const p = project({ [`${cwd}/src/pay.ts`]: '' }, [], { cwd });
    storeOf(p, old, files);
    expect(await p.findings('inherited-store')).toHaveLength(amount);
  });
});
