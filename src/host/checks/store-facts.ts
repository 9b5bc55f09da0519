// Gathers what the checks of whole stores need to know of the rest of the machine.
import { cached } from '../../core/base/cache';
import { withLf, withoutBom } from '../../core/base/text';
import { keptFindingIds } from '../../core/checks/shared/kept';
import type { LeftStore, StoreFacts } from '../../core/checks/shared/store-facts';
import { hasMemory } from '../../core/checks/stores/store-reports';
import { strandedFindingId } from '../../core/checks/stores/stranded-store';
import { adoptingStoreOf } from '../../core/edits/move/whole-store';
import type { AdoptionCandidate } from '../../core/features/projects/adoption-candidates';
import { findRelatedStores } from '../../core/features/projects/related-stores';
import type { Setup } from '../../core/loading/setup';
import type { Snapshot } from '../../core/model/snapshot';
import { readExternalStore } from '../../core/model/stores/known-store';
import type { Store } from '../../core/model/stores/store';

const plain = (text = ''): string => withLf(withoutBom(text)).trim();

/**
 * Whether `own` lacks anything that `old` has. A store that the user has copied by hand lacks nothing, or only the
 * earlier wording of what has changed since.
 */
function whatIsLacking({ machine: { paths } }: Setup, old: Store, own: Store): 'entries' | 'wording' | undefined {
  const pairs = [...old.topics.values()].map((topic) => ({
    topic,
    copy: own.topics.get(paths.join(own.dir, paths.relative(old.dir, topic.path))),
  }));
  if (pairs.some(({ copy }) => !copy)) return 'entries';
  const ownLines = new Set(plain(own.index?.outline.source).split('\n'));
  const lacking = plain(old.index?.outline.source)
    .split('\n')
    .filter((line) => line !== '' && !ownLines.has(line));
  if (lacking.some((line) => !line.includes('.md'))) return 'entries';
  const isChanged = pairs.some(({ topic, copy }) => plain(topic.content?.text) !== plain(copy?.content?.text));
  return isChanged || lacking.length > 0 ? 'wording' : undefined;
}

function asLeftStore(snapshot: Snapshot, { store: known, certainty, evidence }: AdoptionCandidate): LeftStore[] {
  const { setup } = snapshot;
  const { dir, name, remark, projects } = known;
  const own = adoptingStoreOf(snapshot, dir)?.store;
  if (!own) return [];
  const external = { dir, name, remark, projects };
  const store = readExternalStore(setup.machine, external);
  const lacking = hasMemory(store) && whatIsLacking(setup, store, own);
  if (!lacking) return [];
  const isProven = certainty === 'proven' && lacking === 'entries';
  const isDeclined = keptFindingIds(setup.machine).has(strandedFindingId(setup, { external, store }));
  return [{ external, store, into: own.dir, isProven, evidence, isDeclined }];
}

const relatedStoresOf = cached(({ setup, start }: Snapshot) => findRelatedStores(setup, start.folders));

const relatedStoresAt = cached(
  (_reading: object, snapshot: Snapshot) => relatedStoresOf(snapshot),
  (reading, { setup }) => [reading, JSON.stringify(setup.autoMemory)],
);

/**
 * Searching the machine for related stores is slow, so it is done once for each `reading`, which stands for one look at
 * the project's surroundings. What the stores hold is always read anew.
 */
export function storeFactsOf(snapshot: Snapshot, reading: object = snapshot): StoreFacts {
  const { candidates, ...folders } = relatedStoresAt(reading, snapshot);
  return { leftBehind: candidates.flatMap((one) => asLeftStore(snapshot, one)), ...folders };
}
