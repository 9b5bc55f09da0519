import { shortPath } from '../../base/paths';
import { count } from '../../base/words';
import { autoMemoryOf } from '../../model/snapshot';
import { defineCheck, type CheckInput } from '../shared/check';
import { openFileFix, pruneFix, type CheckReport, type Fix } from '../shared/report';
import { describeEarlierFolder, hasMemory, locationOfStore } from './store-reports';

/** Claude may save a memory a moment after the last row of its transcript. */
const SLACK_MS = 60_000;

function findInheritedStore({ snapshot, storeFacts: { earlier } }: CheckInput): CheckReport[] {
  const { setup } = snapshot;
  const store = autoMemoryOf(snapshot)?.store;
  if (!earlier || earlier.wasRenamed || !hasMemory(store)) return [];
  const isInherited = (path: string): boolean => {
    const stat = setup.machine.disk.stat(path);
    return stat.kind !== 'file' || stat.modified <= (earlier.until ?? Infinity) + SLACK_MS;
  };
  const topics = [...store.topics.keys()].filter(isInherited);
  const isWhole = topics.length === store.topics.size && isInherited(store.indexPath);
  if (!isWhole && topics.length === 0) return [];
  const refs = topics.map((path) => ({ kind: 'topic' as const, path, storeDir: store.dir }));
  const archive: Fix = isWhole
    ? { title: 'Archive the store and start afresh', action: { kind: 'archive-store', storeDir: store.dir } }
    : pruneFix(`Archive the ${count(topics.length, 'topic')} from there`, refs);
  const extent = isWhole ? 'All of it is' : count(topics.length, 'topic is', 'topics are');
  return [
    {
      ...locationOfStore(store),
      subject: `Inherited from ${shortPath(setup.machine, earlier.folder)}`,
      message: `${describeEarlierFolder(setup, earlier)} ${extent} from there.`,
      fixes: [archive, openFileFix('Open it')],
    },
  ];
}

export const inheritedStore = defineCheck({
  name: 'inherited-store',
  help: 'Auto memory that was written for another folder, which is gone',
  severity: 'warning',
  group: 'fix',
  word: 'inherited',
  run: findInheritedStore,
});
