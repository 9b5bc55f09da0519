import { diffArrays } from 'diff';
import { stableId } from '../../base/ids';
import { totalTokens } from '../../base/words';
import { planPrune } from '../../edits/prune/prune';
import type { IndexSize } from '../../loading/limits';
import type { Snapshot } from '../../model/snapshot';
import type { Store } from '../../model/stores/store';
import { Refusal } from '../../plan/plan';
import { describeQuestion } from '../../plan/questions';
import { type PanelTargetsById } from '../panel-targets';
import { indexEntryCosts, type IndexEntryCost } from './index-budget';

/** An index as it would be after a prune. */
export interface IndexForecast extends IndexSize {
  /** The id of its store. */
  readonly id: string;
  /** The ids of the entries that would come back above the cut. */
  readonly returning: readonly string[];
  /** The ids of the entries that aren't ticked, but go with a section or an item that is. */
  readonly going: readonly string[];
  /** How many entries would still lie past the cut. */
  readonly stillCut: number;
}

/** What pruning some entries would do. */
export type PruneForecast =
  | {
      readonly kind: 'forecast';
      /** The tokens that would load at start. */
      readonly tokens: number;
      /** Only those that change. */
      readonly indexes: readonly IndexForecast[];
      /** What the prune will ask. */
      readonly questions: readonly string[];
    }
  | { readonly kind: 'refused'; readonly message: string };

/**
 * Finds the entries that come back above the cut, and those that go. It compares the two lists in order, since pruning
 * can change a note's text and so its id.
 */
function movements(
  before: readonly IndexEntryCost[],
  after: readonly IndexEntryCost[],
): Pick<IndexForecast, 'returning' | 'going'> {
  const same = (a: IndexEntryCost, b: IndexEntryCost): boolean =>
    a.id === b.id || (a.kind === b.kind && a.title === b.title);
  const rest = [...before];
  const returning: string[] = [];
  const going: string[] = [];
  for (const { added, removed, value } of diffArrays([...before], [...after], { comparator: same })) {
    for (const [at, { id, reach }] of (added ? [] : rest.splice(0, value.length)).entries()) {
      if (removed) going.push(id);
      else if (reach !== 'loaded' && value[at]?.reach === 'loaded') returning.push(id);
    }
  }
  return { returning, going };
}

/** Makes the real plan and loads the disk as it would leave it, so the figures are those that the prune will give. */
export function forecastPrune(snapshot: Snapshot, ids: readonly string[], handles: PanelTargetsById): PruneForecast {
  let plan;
  try {
    plan = planPrune(
      snapshot,
      ids.flatMap((id) => handles.get(id)?.prune ?? []),
    );
  } catch (error) {
    if (error instanceof Refusal) return { kind: 'refused', message: error.message };
    throw error;
  }
  const { after } = plan.report;
  const entriesOf = (store: Store): IndexEntryCost[] =>
    store.index ? indexEntryCosts(store, store.index, 0, new Map()) : [];

  const indexes = snapshot.stores.flatMap(({ dir, store }): IndexForecast[] => {
    const next = after.stores.find((one) => one.dir === dir)?.store;
    if (!store || !next?.index || next.index.outline.source === store.index?.outline.source) return [];
    const { lines, characters } = next.index.cut;
    const left = entriesOf(next);
    const staying = entriesOf(store).filter(({ id }) => !ids.includes(id));
    const stillCut = left.filter(({ reach }) => reach !== 'loaded').length;
    return [{ id: stableId(dir), lines, characters, stillCut, ...movements(staying, left) }];
  });
  return {
    kind: 'forecast',
    tokens: totalTokens(after.startup),
    indexes,
    questions: plan.questions.map(describeQuestion),
  };
}
