import {
  describeEarlierFolder,
  describeLeftStore,
  describeSharing,
  hasMemory,
} from '../core/checks/stores/store-reports';
import { findRelatedStores } from '../core/features/projects/related-stores';
import type { StartLocation } from '../core/loading/context';
import type { Setup } from '../core/loading/setup';

const HOW_TO_ADOPT = 'To merge a store that was left behind, run memory-lens adopt with its folder.';

/** Sentences for `context` and `list` on memory that is missing here, or that comes from another folder. */
export async function storeRemarks(setup: Setup, start: StartLocation): Promise<string[]> {
  // There is usually nothing to say, and then no store has to be read.
  const { candidates, sharedWith, earlier } = findRelatedStores(setup, start.folders);
  if (candidates.length === 0 && sharedWith.length === 0 && !earlier) return [];
  const { autoMemoryOf, takeSnapshot } = await import('../core/model/snapshot');
  const { storeFactsOf } = await import('../host/checks/store-facts');
  const snapshot = takeSnapshot(setup.machine, start, () => false);
  const isEmpty = !hasMemory(autoMemoryOf(snapshot)?.store);
  const left = storeFactsOf(snapshot).leftBehind.filter(
    ({ isProven, isDeclined }) => !isDeclined && (isProven || isEmpty),
  );
  return [
    ...left.map((one) => describeLeftStore(setup, one)),
    ...(left.length > 0 ? [HOW_TO_ADOPT] : []),
    ...(sharedWith.length > 0 ? [describeSharing(setup, sharedWith)] : []),
    ...(earlier && !isEmpty ? [describeEarlierFolder(setup, earlier)] : []),
  ];
}
