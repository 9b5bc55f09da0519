// The packaged command line points the real Claude Code at a committed store.
import { expect, test } from 'vitest';
import { gitFolder } from '../support/files';
import { CLI, topic } from '../support/world';
import { observe } from './observe';
import { installClaude, runNode, withRoot } from './sandbox';

const main = '/home/dev/shop';
const worktree = '/home/dev/feature';
const memory = '/home/dev/.claude/projects/-home-dev-shop/memory';
const committedIn = (folder: string) => ({
  [`${folder}/.claude/memory/MEMORY.md`]: '- [Tax](tax.md) — rates\n',
  [`${folder}/.claude/memory/tax.md`]: topic('tax', 'Round each line.'),
});
const files = {
  ...gitFolder(main),
  ...committedIn(main),
  ...committedIn(worktree),
  [`${worktree}/.git`]: `gitdir: ${main}/.git/worktrees/feature\n`,
  [`${main}/.git/worktrees/feature/HEAD`]: 'ref: refs/heads/feature\n',
  [`${main}/.git/worktrees/feature/commondir`]: '../..\n',
  [`${main}/.git/worktrees/feature/gitdir`]: `${worktree}/.git\n`,
  [`${memory}/MEMORY.md`]: '- [Builds](builds.md) — slow\n- [Role](role.md) — billing\n',
  [`${memory}/builds.md`]: topic('builds', 'Builds queue up.'),
  [`${memory}/role.md`]: topic('role', 'Works on billing.', { type: 'user' }),
};

test.for([main, worktree])('Claude Code loads the committed index after the fix in %s, and not before', (cwd) => {
  const machine = { cwd, files };
  const program = installClaude();
  withRoot(machine, (root) => {
    const cli = (...args) => runNode(root, ['/opt/cli.js', ...args], { cwd, mounts: { '/opt/cli.js': CLI } });
    const before = observe(program, root, machine);
    expect(before.startup).toMatchObject([{ path: `${memory}/MEMORY.md` }]);

    const { id } = JSON.parse(cli('check', '--json')).findings.find(({ rule }) => rule === 'committed-store');
    cli('fix', id, '--yes');
    const text = '- [Tax](tax.md) — rates\n- [Builds](builds.md) — slow';
    expect(observe(program, root, machine)).toMatchObject({
      memoryDir: `${main}/.claude/memory`,
      startup: [{ path: `${main}/.claude/memory/MEMORY.md`, layer: 'auto', text }],
    });

    cli('undo');
    expect(observe(program, root, machine)).toEqual(before);
  });
});
