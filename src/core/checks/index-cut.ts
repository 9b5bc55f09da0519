import { cached } from '../base/cache';
import { lineOffsets } from '../base/text';
import { quotedTitles } from '../base/words';
import { describeIndexUsage } from '../loading/cut';
import { storeName, whyCutDoesNotApply } from '../model/snapshot';
import { entriesPastCut } from '../model/stores/cost';
import { defineCheck, type CheckFunction } from './shared/check';
import type { CheckReport } from './shared/report';

const lostEntriesOf = cached(entriesPastCut, ({ topics }, index) => [
  index,
  ...[...topics.values()].map(({ title }) => title),
]);

const findCutIndexes: CheckFunction = ({ snapshot }) =>
  snapshot.stores.flatMap((one): CheckReport[] => {
    const { store, dir: storeDir } = one;
    const line = store?.index?.cut.line;
    if (!store?.index || line === undefined || whyCutDoesNotApply(snapshot, one)) return [];
    const { cut, outline } = store.index;
    const lost = lostEntriesOf(store, store.index);
    const from = lineOffsets(outline.source)[cut.midLine ? line - 1 : line] ?? 0;
    return [
      {
        path: store.indexPath,
        source: outline.source,
        span: { from, to: from },
        subject: `${storeName(one)} is cut`,
        message: `The index has ${describeIndexUsage(cut)}, so Claude never gets ${lost.length > 0 ? quotedTitles(lost) : 'its end'}.`,
        identity: lost.map(({ title }) => title).join(),
        fixes: [
          { title: 'Fit it to the budget', action: { kind: 'fit', storeDir } },
          { title: 'Choose what to prune', action: { kind: 'budget', storeDir } },
        ],
      },
    ];
  });

export const indexCut = defineCheck({
  name: 'index-cut',
  help: "An index that Claude doesn't get whole",
  severity: 'warning',
  group: 'fix',
  word: 'cut',
  run: findCutIndexes,
});
