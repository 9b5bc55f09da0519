import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { keptFindingsFile } from '../../../src/core/checks/shared/kept';
import { topic } from '../../support/world';
import { project } from './support';

const work = (body, description = 'Some work') => topic('a', body, { type: 'project', description });
/** The line of a topic at which its body starts. */
const BODY = 7;

type Commit = [subject: string, changes: Record<string, string | undefined>];

/** A project whose topics were saved in 2020, with these commits after that. */
function after(topics: Record<string, string>, code: Record<string, string>, commits: Commit[] = []) {
  const p = project();
  p.write(code);
  p.git('add', '-A');
  execFileSync(
    'git',
    ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--amend', '-qm', 'Start'],
    {
      cwd: p.repo,
      env: { ...p.env, GIT_COMMITTER_DATE: '2019-06-01T12:00:00Z' },
    },
  );
  const save = (files: Record<string, string>) => {
    p.write(files);
    for (const name of Object.keys(files)) fs.utimesSync(p.at(name), new Date(2020, 0, 1), new Date(2020, 0, 1));
  };
  save(topics);
  for (const [subject, changes] of commits) p.commit(changes, subject);
  const doubtful = async () => (await p.check()).doubtful;
  const reasons = async () => (await doubtful()).flatMap((one) => one.reasons);
  async function confirm() {
    for (const { id } of await reasons()) {
      const file = keptFindingsFile(p.context.machine, id);
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(file, '{}');
    }
  }
  return { ...p, save, doubtful, reasons, confirm };
}

const CODE = {
  'src/cart.ts': 'export function sumCart() {\n  const isGift = 1;\n}\nexport const MAX_ITEMS = 9;\n',
  'src/pay.ts': 'export function chargeCard() {}\n',
};
const edits = (file: string, amount: number, from = 0): Commit[] =>
  Array.from({ length: amount }, (_, at) => [`Step ${at + from}`, { [file]: `${CODE[file] ?? ''}// ${at + from}\n` }]);

describe('a reason names its line', () => {
  test.for<[string, string, Commit[], RegExp]>([
    [
      'a name that is gone',
      'Totals come from `sumCart`.',
      [['Drop it', { 'src/cart.ts': '' }]],
      /sumCart was removed from src\/cart\.ts/,
    ],
    [
      'a name that only a comment has',
      'Totals come from `sumCart`.',
      [['Drop it', { 'src/cart.ts': '// Works like sumCart did\n' }]],
      /left only in comments/,
    ],
    ['a local name', 'Check `isGift` first.', [['Drop it', { 'src/cart.ts': '' }]], /isGift is nowhere in the code/],
    [
      'names that the code never had',
      'Use `loadRates`, `RateTable` and `src/rates.ts`.',
      [],
      /don't have loadRates, RateTable and src\/rates\.ts/,
    ],
    ['another number', '`MAX_ITEMS` is 12.', [], /MAX_ITEMS is 9 in src\/cart\.ts:4, and not 12/],
    [
      'a line that moved',
      '`chargeCard` is at `src/pay.ts:1`.',
      [['Grow', { 'src/pay.ts': '\n'.repeat(30) + CODE['src/pay.ts'] }]],
      /nearest chargeCard is at line 31/,
    ],
    ['a line past the end', 'See `src/pay.ts:80`.', [], /has only 1 line/],
    [
      'an item that a commit closes',
      'TODO: refunds lose their coupon.',
      [['Keep the coupon of a refund', { 'src/x.ts': '' }]],
      /still open, but \w{7} \("Keep the coupon/,
    ],
    [
      'an item whose file changed',
      'Retries are not yet handled in `src/pay.ts`.',
      edits('src/pay.ts', 1),
      /has changed src\/pay\.ts since/,
    ],
    ['an item in Chinese', '待办：退款丢失优惠券。', [['修复退款的优惠券', { 'src/x.ts': '' }]], /still open/],
    ['a day that was awaited', 'The audit happens on 2020-06-01.', [], /looks ahead to 2020-06-01/],
    ['a marker below the opening', '**Update:** fixed in the May release.', [], /Below its opening/],
    ['a count', 'The suite has 412 tests.', edits('src/x.ts', 10), /a count from 10 commits ago/],
    ['a file that keeps changing', 'Cards go through `src/pay.ts`.', edits('src/pay.ts', 2), /changed in 2 commits/],
  ])('%s', async ([, statement, commits, message]) => {
    const text = work(`Prices are cents.\n\n${statement}`);
    const p = after({ 'M/a.md': text, 'M/b.md': `\uFEFF${text.replaceAll('\n', '\r\n')}` }, CODE, commits);
    const reasons = [{ line: BODY + 2, message: expect.stringMatching(message), isFinding: false }];
    expect(await p.doubtful()).toMatchObject([{ reasons }, { reasons }]);
  });
});

test('sound topics raise no doubt', async () => {
  const bodies = [
    '`sumCart` is at `src/cart.ts:1`, and `MAX_ITEMS` is 9.',
    'TODO: refunds lose their coupon.',
    'We decided this on 2019-03-01.',
    'The old `chargeCard` was removed.',
    'Prefer `useMemo` to `useEffect`.',
    'With React 19.1, use `useActionState`, `useFormStatus` and `useOptimistic`.',
    'Historical record of the first design.\n\n`chargeCard` calls `loadRates`, `RateTable` and `saveRates`.',
    'Rounding.\n\nResolved: always round last.',
  ];
  const topics = Object.fromEntries(bodies.map((body, at) => [`M/t${at}.md`, work(body)]));
  expect(await after(topics, CODE, [['Tidy the payments', { 'src/pay.ts': '' }]]).doubtful()).toEqual([]);
});

test('a later topic closes an item', async () => {
  const p = after({ 'M/a.md': work('## Next steps\n\n- Ship PAY-12') }, CODE);
  p.write({ 'M/b.md': topic('b', 'Notes.\n\nPAY-12 is MERGED.') });
  expect(await p.reasons()).toMatchObject([{ line: BODY + 2, message: expect.stringContaining('later topic "b"') }]);
});

test("in a committed store, git gives each line's age, whatever the file's time", async () => {
  const path = '.claude/agent-memory/helper/a.md';
  const old = work('TODO: refunds lose their coupon.');
  const p = after({}, { ...CODE, [path]: old }, [['Keep the coupon of a refund', { 'src/x.ts': '' }]]);
  expect(await p.reasons()).toMatchObject([{ line: BODY }]);
  p.commit({ [path]: `${old}\nTODO: a second coupon breaks a refund.\n` });
  expect(await p.reasons()).toMatchObject([{ line: BODY }]);
});

test('a topic with proof comes before one with doubt, and its finding is a reason', async () => {
  const topics = { 'M/a.md': work('Cards go through `src/pay.ts`.'), 'M/b.md': work('Sums.\n\nSee `src/cart.ts`.') };
  const p = after(topics, CODE, [...edits('src/pay.ts', 2), ['Drop', { 'src/cart.ts': undefined }]]);
  const { findings, doubtful } = await p.check(['stale-path']);
  expect(doubtful).toMatchObject([
    { path: p.at('M/b.md'), reasons: [{ id: findings[0].id, isFinding: true }] },
    { path: p.at('M/a.md'), reasons: [{ isFinding: false }] },
  ]);
});

test('kept reasons stay away after more commits and moved lines, and a changed statement or another kind shows', async () => {
  const body =
    'Cards go through `src/pay.ts`.\n\nSums are in `src/cart.ts`.\n\nUse `chargeCard`.\n\n`MAX_ITEMS` is 12.';
  const p = after({ 'M/a.md': work(body) }, CODE, edits('src/pay.ts', 2));
  expect(await p.reasons()).toHaveLength(2);
  await p.confirm();
  for (const [subject, changes] of edits('src/cart.ts', 4)) p.commit(changes, subject);
  p.save({ 'M/a.md': work(`Prices are cents.\n\n${body}`) });
  expect(await p.reasons()).toEqual([]);

  p.save({ 'M/a.md': work(body.replace('12', '14')) });
  p.commit({ 'src/pay.ts': '' });
  expect((await p.reasons()).map(({ line }) => line - BODY)).toEqual([4, 6]);
});

test('a reason shows no secret', async () => {
  const token = `ghp_${'Zq7Xw3'.repeat(6)}`;
  const p = after({ 'M/a.md': work(`Login fails.\n\nFixed: ${token}`) }, CODE);
  expect(await p.reasons()).toHaveLength(1);
  expect(JSON.stringify(await p.doubtful())).not.toContain('Zq7Xw3');
});
