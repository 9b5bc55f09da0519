import { expect, test } from 'vitest';
import { project } from '../core/checks/support';

const json = ({ stdout }) => JSON.parse(stdout);

const withTwoStalePaths = () =>
  project({ 'CLAUDE.md': '- Sums are in `src/total.ts`.\n- Tax is in `src/tax.ts`.\n' }, [
    { 'src/total.ts': 'x', 'src/tax.ts': 'y', 'src/fee.ts': 'z' },
    { 'src/total.ts': undefined, 'src/tax.ts': undefined },
  ]);

test('keep --list gives the ids of kept findings, and --off shows one again', () => {
  const w = withTwoStalePaths();
  const [first, second] = json(w.cli('check', '--json')).findings;
  expect(w.cli('keep', '--list').stdout).toBe('You keep no findings.\n');
  w.cli('keep', first.cause.id);
  expect(json(w.cli('keep', '--list', '--json'))).toEqual({ findings: [first, second] });
  expect(w.cli('keep', '--list').stdout).toContain(`${second.id.slice(0, 8)}  CLAUDE.md:2: warning: src/tax.ts`);

  expect(w.cli('keep', second.id.slice(0, 8), '--off').stdout).toContain('Stopped keeping the finding "src/tax.ts".');
  expect(json(w.cli('check', '--json'))).toMatchObject({ findings: [{ id: second.id }], kept: 1 });
  expect(w.cli('keep', second.id, '--off')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('keep --list'),
  });
});

test('keep takes either an id or --list', () => {
  const w = withTwoStalePaths();
  const wrong = [[], ['--off'], ['abcd', '--list'], ['--list', '--off']];
  expect(wrong.map((words) => w.cli('keep', ...words).status)).toEqual([2, 2, 2, 2]);
});
