// A sync that would delete many topics waits for the user's answer.
import { count, formatList } from '../../base/words';
import { storesThatAreOpen } from '../../model/snapshot';
import { readSyncStatus } from '../../model/sync-state';
import { defineCheck, type CheckInput } from '../shared/check';
import type { CheckReport } from '../shared/report';

const SIDES = [
  { isHere: true, words: 'on this machine' },
  { isHere: false, words: 'on the remote and your other machines' },
];

function findDeletions({ snapshot }: CheckInput): CheckReport[] {
  const { paths, disk } = snapshot.setup.machine;
  const { deletions } = readSyncStatus(snapshot.setup);
  const [first] = deletions;
  if (!first) return [];
  const sides = SIDES.flatMap(({ isHere, words }) => {
    const names = deletions.filter((one) => one.isHere === isHere).map(({ path }) => paths.basename(path));
    return names.length > 0 ? `${count(names.length, 'topic')} ${words} (${formatList(names, 8)})` : [];
  });
  const store = storesThatAreOpen(snapshot).find(({ dir }) => paths.within(first.path, disk.realPath(dir)));
  return [
    {
      path: store?.indexPath ?? first.path,
      source: '',
      subject: `Sync would delete ${count(deletions.length, 'topic')}`,
      message: `Sync waits for your answer, since it would delete ${formatList(sides)}.`,
      fixes: [{ title: 'Sync now, and decide', action: { kind: 'sync' } }],
    },
  ];
}

export const syncDeletions = defineCheck({
  name: 'sync-deletions',
  help: 'A sync that waits, since it would delete more than five topics',
  severity: 'warning',
  group: 'fix',
  word: 'sync waits',
  isAboutSync: true,
  needsAnswer: true,
  run: findDeletions,
});
