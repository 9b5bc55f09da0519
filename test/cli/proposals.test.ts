import { expect, test } from 'vitest';
import { project } from '../core/checks/support';
import { propose } from '../support/proposals';
import { topic } from '../support/world';

const RULES = '# Shop\n\nAn upload retries three times.\n';
const evidence = [{ path: 'src/upload.ts', quote: 'RETRIES = 5' }];
const REWORD = { action: 'reword', path: 'CLAUDE.md', quote: 'three times', text: 'five times', evidence };

async function shopWith(request) {
  const p = project({
    'M/MEMORY.md': '- [Style](style.md) — how to write\n',
    'M/style.md': topic('style', 'Be brief.'),
  });
  p.commit({ 'CLAUDE.md': RULES, 'src/upload.ts': '\nexport const RETRIES = 5;\n' }, 'Retry more often');
  const commit = p.git('rev-parse', 'HEAD');
  const { id } = await propose(p, { ...request, evidence: [...evidence, { commit }] });
  const proposals = (...args) => JSON.parse(p.cli('check', '--json', ...args).stdout).findings.filter(isProposal);
  return { ...p, id: id.slice(0, 8), commit, proposals };
}

const isProposal = ({ rule }) => rule === 'proposal';

test('check prints all that it takes to decide, and neither fails nor accepts', async () => {
  const p = await shopWith({
    ...REWORD,
    text: 'five\ntimes',
    reason: 'It was raised.\n::error::Not a line of its own',
  });
  const { stdout, status } = p.cli('check', '--fix');
  expect(stdout).toContain(
    [
      'Proposed by Claude',
      `  ${p.id}  CLAUDE.md:3: three → five`,
      '            - three times',
      '            + five',
      '            + times',
      '            Reason: It was raised. ::error::Not a line of its own',
      '            Evidence: src/upload.ts:2: RETRIES = 5',
      `            Evidence: commit ${p.commit.slice(0, 8)}: Retry more often`,
    ].join('\n'),
  );
  expect(stdout).toMatch(/memory-lens keep ID\.\n1 proposal in 3 files\.\n$/);
  expect([status, p.read('CLAUDE.md')]).toEqual([0, RULES]);
  expect(p.proposals()[0].proposal).toMatchObject({
    action: 'reword',
    by: 'Claude',
    problem: null,
    evidence: [
      { kind: 'file', path: p.at('src/upload.ts'), line: 2, quote: 'RETRIES = 5' },
      { kind: 'commit', commit: p.commit, subject: 'Retry more often' },
    ],
  });
  expect(p.proposals('--repo')).toEqual([]);
});

test('fix accepts, keep rejects, and undo takes either back', async () => {
  const p = await shopWith(REWORD);
  expect(p.cli('fix', p.id, '--dry-run').stdout).toContain('+An upload retries five times.');
  p.cli('fix', p.id);
  expect(p.read('CLAUDE.md')).toContain('five times');
  p.cli('undo');
  expect(p.cli('keep', p.id, '--team').stderr).toContain('leave out --team');
  expect(p.cli('keep', p.id).stdout).toContain('Rejected the proposal.');
  expect([p.proposals(), p.read('CLAUDE.md')]).toEqual([[], RULES]);
  p.cli('undo');
  expect(p.cli('fix', p.id, '--text', 'as @docs/retries.md says').stderr).toContain('as an import');
  p.cli('fix', p.id, '--text', 'up to five times');
  expect(p.read('CLAUDE.md')).toContain('retries up to five times.');
});

test('a prune takes no text, and one whose text has changed can only be rejected', async () => {
  const p = await shopWith({ ...REWORD, action: 'prune' });
  expect(p.cli('fix', p.id, '--text', 'Other').stderr).toContain('--text is only for');
  p.write({ 'CLAUDE.md': RULES.replace('An upload', 'A download') });
  expect(p.cli('check').stdout).toContain("It can't be accepted. Its text has changed");
  expect(p.cli('fix', p.id).stderr).toContain("Can't accept the proposal.");
  expect(p.cli('keep', p.id).status).toBe(0);
});
