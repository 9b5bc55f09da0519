import { stableId } from '../../base/ids';
import type { Setup } from '../../loading/setup';
import { defineCheck } from '../shared/check';
import { openFileFix, type CheckReport } from '../shared/report';
import type { LeftStore } from '../shared/store-facts';
import { adoptFix, describeLeftStore, locationOfStore, originOf } from './store-reports';

const NAME = 'stranded-store';

/** One project may decline a store that is another's, so the project is part of the finding's identity. */
const idPartsOf = (setup: Setup, { external, store }: Pick<LeftStore, 'external' | 'store'>) => ({
  ...locationOfStore(store),
  subject: `Memory left behind in ${originOf(setup, external)}`,
  identity: setup.project?.root ?? '',
});

/** The id that the finding of a store gets, by which a kept one is known before the checks run. */
export function strandedFindingId(setup: Setup, left: Pick<LeftStore, 'external' | 'store'>): string {
  const { path, subject, identity } = idPartsOf(setup, left);
  return stableId(NAME, path, subject, identity);
}

const reportOf = (setup: Setup, left: LeftStore): CheckReport => ({
  ...idPartsOf(setup, left),
  message: describeLeftStore(setup, left),
  isHint: !left.isProven,
  fixes: [adoptFix(left), openFileFix('Open it')],
});

export const strandedStore = defineCheck({
  name: NAME,
  help: 'A store that this project left behind',
  severity: 'warning',
  group: 'fix',
  word: 'left behind',
  run: ({ snapshot, storeFacts }) => storeFacts.leftBehind.map((left) => reportOf(snapshot.setup, left)),
});
