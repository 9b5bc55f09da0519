import type { Cut } from '../../loading/cut';
import { nearerLimit, NEARLY_FULL, shareOf } from '../../loading/limits';
import { ownStores, storeName, whyUnlimited, type Snapshot } from '../../model/snapshot';

/** The indexes that load and are near or over a limit, the fullest first. */
export const fullIndexes = (snapshot: Snapshot): { name: string; isSubagent: boolean; cut: Cut; share: number }[] =>
  ownStores(snapshot)
    .flatMap((one) => {
      const cut = one.store?.index?.cut;
      return cut && !whyUnlimited(snapshot, one)
        ? [{ name: storeName(one), isSubagent: one.subagent !== undefined, cut, share: shareOf(cut, nearerLimit(cut)) }]
        : [];
    })
    .filter(({ share }) => share >= NEARLY_FULL)
    .sort((a, b) => b.share - a.share);
