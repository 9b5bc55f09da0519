import { describe, expect, test } from 'vitest';
import { projectFolderName } from '../../../../src/core/loading/project';
import { storeFactsOf } from '../../../../src/host/checks/store-facts';
import { gitFolder } from '../../../support/files';
import { topic } from '../../../support/world';
import { project } from '../support';
import { expectFixed, inFolder, MEMORY, naming, storeOf } from './support';

const CODE = { 'src/pay.ts': '', 'src/cart.ts': '', '~/old/other.txt': '' };
const OWN = { 'M/MEMORY.md': '- A note of its own\n' };
const levels = async (p) => (await p.findings('stranded-store')).map(({ severity }) => severity);

describe('a store whose folder is gone', () => {
  test.for([
    ['the same name and a path', '~/old/shop', naming('src/pay.ts'), ['warning']],
    ['the same parent and two paths', '~/store', naming('src/pay.ts', 'src/cart.ts'), ['warning']],
    ['a removed worktree', '.claude/worktrees/w', MEMORY, ['warning']],
    ['only the same name', '~/old/shop', MEMORY, ['hint']],
    ['only two paths', '~/old/store', naming('src/pay.ts', 'src/cart.ts'), ['hint']],
    ["the same name and another project's paths", '~/old/shop', naming('app/a.rb', 'app/b.rb'), []],
    ["the same name in another person's home", '/someone/shop', MEMORY, []],
    ['only the same parent', '~/blog', MEMORY, []],
    ['a drive that is not mounted', '~/CloudStorage/Drive/shop', naming('src/pay.ts', 'src/cart.ts'), []],
    ['nothing but a heading', '~/old/shop', { 'MEMORY.md': '# Memory\n' }, []],
  ] as const)('with %s', async ([, folder, files, expected]) => {
    const p = project({ ...CODE, '.claude/settings.json': '{}' });
    storeOf(p, folder, files);
    expect(await levels(p)).toEqual(expected);
  });

  test('is known by its name once its transcripts are deleted, unless it may be on another drive', async () => {
    const p = project(CODE);
    storeOf(p, '/usb/shop', naming('src/pay.ts'), { isRecorded: false });
    expect(await levels(p)).toEqual([]);
    storeOf(p, '~/old/shop', naming('src/pay.ts'), { isRecorded: false });
    expect(await levels(p)).toEqual(['warning']);
  });

  test('is adopted by the fix', async () => {
    const p = project({ ...CODE, ...OWN });
    const old = storeOf(p, '~/old/shop', naming('src/pay.ts'));
    const [finding] = await p.findings('stranded-store');
    expect(finding).toMatchObject({ path: p.at(`${old}/MEMORY.md`), subject: 'Memory left behind in ~/old/shop' });
    await expectFixed(p, finding, () => {
      expect(p.read('M/MEMORY.md')).toBe('- A note of its own\n- [Tax](tax.md) — rates\n');
    });
  });

  test('is no finding once it has been copied by hand, and a hint once the copy has changed', async () => {
    const p = project({ ...CODE, ...inFolder('M', naming('src/pay.ts')) });
    storeOf(p, '~/old/shop', naming('src/pay.ts'));
    expect(await levels(p)).toEqual([]);
    p.write({ 'M/tax.md': topic('tax', 'Round the total.') });
    expect(await levels(p)).toEqual(['hint']);
  });

  test('counts as declined once its finding is kept', async () => {
    const p = project(CODE);
    storeOf(p, '~/old/shop');
    await p.keep((await p.findings('stranded-store'))[0]);
    expect(storeFactsOf(await p.snapshot()).leftBehind).toMatchObject([{ isDeclined: true }]);
  });
});

describe('a store whose folder is there', () => {
  test('is left alone while it is in use, by its own folder or through a link', async () => {
    const p = project({ ...CODE, '~/copy/shop/x': '', '~/blog/x': '' });
    storeOf(p, '~/copy/shop', naming('src/pay.ts'));
    const old = storeOf(p, '~/old/shop', naming('src/pay.ts'));
    p.write({ [storeOf(p, '~/blog', {})]: { link: p.at(old) } });
    expect(await levels(p)).toEqual([]);
  });

  test('is found for a subfolder, a worktree and a link to the project', async () => {
    const p = project(CODE);
    p.git('worktree', 'add', p.at('~/feature'));
    p.write({ '~/alias': { link: p.repo } });
    for (const folder of ['src', '~/feature', '~/alias']) storeOf(p, folder);
    expect(await levels(p)).toEqual(['warning', 'warning', 'warning']);
  });

  test('is not taken for that of a folder that only holds its repository', async () => {
    const p = project({ ...gitFolder('~/code/app'), '~/code/app/sub/x': '' }, [], { cwd: '~/code' });
    storeOf(p, '~/code/app/sub');
    expect(await levels(p)).toEqual([]);
  });

  test('is found where autoMemoryDirectory has moved the memory', async () => {
    const p = project({ ...inFolder('M', MEMORY), '~/.claude/settings.json': '{"autoMemoryDirectory":"~/notes"}' });
    const [finding] = await p.findings('stranded-store');
    expect(finding.message).toContain('~/notes by autoMemoryDirectory in ~/.claude/settings.json');
    await expectFixed(p, finding, () => expect(p.read('~/notes/tax.md')).toBe(MEMORY['tax.md']));
  });

  const keepingMarks = (path: string) => path.replaceAll('/', '-');
  test.for([
    ['its underscore', '~/my_app', keepingMarks, false],
    ['its own letters', '~/東京', keepingMarks, false],
    ['a decomposed accent', '~/café', (path) => projectFolderName(path.normalize('NFD')), false],
    ['another hash', `~/${'deep/'.repeat(45)}end`, (path) => `${projectFolderName(path).slice(0, 200)}-x1`, true],
  ] as const)('is found under a name with %s', async ([, cwd, spell, isRecorded]) => {
    const p = project({}, [], { cwd });
    storeOf(p, cwd, MEMORY, { spell, isRecorded });
    const [finding] = await p.findings('stranded-store');
    expect(finding).toMatchObject({ severity: 'warning', message: expect.stringContaining('spells') });
    const adopted = `~/.claude/projects/${projectFolderName(p.at(cwd))}/memory/tax.md`;
    await expectFixed(p, finding, () => expect(p.read(adopted)).toBe(MEMORY['tax.md']));
  });

  test("is left alone under the older name of another folder that now has this one's name", async () => {
    const p = project({ '~/my_app/x': '' }, [], { cwd: '~/my-app' });
    storeOf(p, '~/my_app', MEMORY, { spell: keepingMarks });
    expect(await levels(p)).toEqual([]);
  });
});

describe("a subagent's store in a subfolder", () => {
  const AGENT = '---\nname: tester\nmemory: project\n---\n';
  const STRAY = inFolder('api/.claude/agent-memory/tester', MEMORY);

  test("is merged into that subagent's store", async () => {
    const p = project({ '.claude/agents/tester.md': AGENT, ...STRAY });
    const [finding] = await p.findings('stranded-store');
    expect(finding.message).toContain('only gets this store when Claude starts in api/');
    await expectFixed(p, finding, () => expect(p.read('.claude/agent-memory/tester/tax.md')).toBe(MEMORY['tax.md']));
  });

  test.for([
    ['the subfolder defines the subagent', { 'api/.claude/agents/tester.md': AGENT }],
    ['the subfolder is another repository', gitFolder('api')],
  ] as const)('is left alone where %s', async ([, more]) => {
    expect(await levels(project({ '.claude/agents/tester.md': AGENT, ...STRAY, ...more }))).toEqual([]);
  });
});

describe('a link to a topic that was left behind', () => {
  function split() {
    const p = project({
      ...CODE,
      'M/MEMORY.md': '- [Cart](cart.md)\n- [Tax](tax.md)\n',
      'M/cart.md': topic('cart', 'After [[tax]] and [[refunds]].'),
    });
    storeOf(p, '~/old/shop', naming('src/pay.ts'));
    const links = async () =>
      (await p.check(['stranded-link', 'dangling-link', 'index-dead-link'])).findings.map(
        ({ check, subject }) => `${check} ${subject}`,
      );
    return { p, links };
  }

  test('is reported once, with that store', async () => {
    const { p, links } = split();
    expect(await links()).toEqual(['stranded-link tax.md', 'stranded-link [[tax]]', 'dangling-link [[refunds]]']);
    const [finding] = await p.findings('stranded-link');
    expect(finding.message).toContain('~/old/shop');
    await expectFixed(p, finding, async () => expect(await links()).toEqual(['dangling-link [[refunds]]']));
  });

  test('is an ordinary broken link once the store is declined', async () => {
    const { p, links } = split();
    await links();
    await p.keep((await p.findings('stranded-store'))[0]);
    expect(await links()).toEqual(['index-dead-link Tax', 'dangling-link [[tax]]', 'dangling-link [[refunds]]']);
  });
});
