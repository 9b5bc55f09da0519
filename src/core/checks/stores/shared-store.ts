import { shortPath } from '../../base/paths';
import { formatList } from '../../base/words';
import { autoMemoryOf } from '../../model/snapshot';
import { defineCheck, type CheckInput } from '../shared/check';
import type { CheckReport } from '../shared/report';
import { describeSharing, hasMemory, locationOfStore } from './store-reports';

function findSharedStore({ snapshot, storeFacts: { sharedWith } }: CheckInput): CheckReport[] {
  const { setup } = snapshot;
  const store = autoMemoryOf(snapshot)?.store;
  if (sharedWith.length === 0 || !hasMemory(store)) return [];
  return [
    {
      ...locationOfStore(store),
      subject: `Shared with ${formatList(sharedWith.map((folder) => shortPath(setup.machine, folder)))}`,
      message: describeSharing(setup, sharedWith),
      fixes: [
        { title: 'Give this project its own copy', action: { kind: 'own-store', copies: true } },
        { title: 'Give this project an empty store', action: { kind: 'own-store', copies: false } },
      ],
    },
  ];
}

export const sharedStore = defineCheck({
  name: 'shared-store',
  help: 'Auto memory that another folder also reads and writes',
  severity: 'warning',
  group: 'fix',
  word: 'shared',
  run: findSharedStore,
});
