import { count, formatList, formatNumber, quotedTitles } from '../../base/words';
import { cutIndex } from '../../loading/cut';
import {
  FIT_STEPS,
  FIT_TARGET_FRACTION,
  INDEX_LIMITS,
  isWithinBudget,
  type FitStep,
  type IndexSize,
} from '../../loading/limits';
import { spanOfBlock, titleOfBlock } from '../../markdown/outline';
import { indexPage } from '../../model/page';
import type { Snapshot } from '../../model/snapshot';
import { flattenIndexItems } from '../../model/stores/index-items';
import type { Store } from '../../model/stores/store';
import { Refusal, type Plan, type PlanReport } from '../../plan/plan';
import { combinePlans, validatePlan } from '../../plan/validate';
import { blockEntryRef, requireOpenStore, type EntryRef } from '../entry-ref';
import { rewriteIndex } from '../index-lines';
import { applyPageEdits } from '../page-edits';
import { planPrune } from '../prune/prune';
import {
  indexTextShorteningMoves,
  leastImportantFirst,
  lineGroupingMoves,
  movableIndexItems,
  noteExtractionMoves,
} from './candidates';
import { createFitMoveApplier, type FitMove } from './moves';

/** One kind of change that Fit to Budget offers. */
interface Step {
  readonly step: FitStep;
  readonly title: string;
  /** What it touches. Empty while it isn't chosen. */
  readonly about: string;
  readonly isChosen: boolean;
}

/** A plan for Fit to Budget, with the steps that the user can switch on and off. */
export interface FitToBudgetPlan extends Plan {
  /** The size of the index afterwards. */
  readonly size: IndexSize;
  readonly steps: readonly Step[];
}

/** The smallest amount up to `most` for which `isEnough` holds, found by bisection. Gives `most` if none is enough. */
function fewest(most: number, isEnough: (amount: number) => boolean): number {
  let tooFew = -1;
  let enough = most;
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (isEnough(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/** The least important entries that must be archived to bring the index within its budget. */
function toArchive(store: Store): { refs: EntryRef[]; titles: { title: string }[] } {
  const { index, indexPath, dir: storeDir } = store;
  const page = indexPage(store);
  if (!index || !page || isWithinBudget(index.cut)) return { refs: [], titles: [] };
  const items = leastImportantFirst(store, movableIndexItems(index));
  const pathsOf = (own: typeof items): string[] => own.flatMap(({ listings }) => listings.map(({ link }) => link.path));
  const isEnough = (own: typeof items): boolean => {
    const removed = own.map(({ block }) =>
      spanOfBlock(index.outline, block, block.kind === 'item' ? block.ownEnd : block.end),
    );
    return isWithinBudget(cutIndex(applyPageEdits(page, [{ removed }])));
  };
  const enough = items.slice(
    0,
    fewest(items.length, (some) => isEnough(items.slice(0, some))),
  );
  // The last of them may be long enough to spare some of the others.
  const withLast = (some: number) => [...enough.slice(0, -1).slice(0, some), ...enough.slice(-1)];
  const chosen = withLast(fewest(enough.length, (some) => isEnough(withLast(some))));
  return {
    refs: chosen.flatMap((item): EntryRef[] =>
      item.listings.length > 0
        ? pathsOf([item]).map((path) => ({ kind: 'topic', path, storeDir }))
        : [blockEntryRef(indexPath, index.outline, item.block)],
    ),
    titles: chosen.map(
      (item) => store.topics.get(pathsOf([item])[0] ?? '') ?? { title: titleOfBlock(index.outline, item.block) },
    ),
  };
}

function describe(step: FitMove['kind'], moves: readonly FitMove[]): Pick<Step, 'title' | 'about'> {
  const made = [...new Set(moves.flatMap((move) => (move.kind === 'detail' ? [] : move.into)))];
  const topics = count(made.length, 'new topic');
  const some = (noun: string): string => (moves.length > 0 ? count(moves.length, noun) : `${noun}s`);
  const titles = {
    detail: `Move the detail of ${some('long line')} into ${moves.length === 1 ? 'its topic' : 'their topics'}`,
    extract: `Extract ${some('long note')} into ${moves.length > 0 ? topics : 'new topics'}`,
    gather: `Gather ${some('related line')} into ${moves.length > 0 ? topics : 'new topics'}, linked from the index`,
  };
  return {
    title: titles[step],
    about: quotedTitles([...made, ...moves.flatMap((move) => (move.kind === 'detail' ? move.topic : []))]),
  };
}

/**
 * Plans the smallest change that brings an index within its budget, using the `chosen` steps. Each step is used only as
 * far as the gentler ones fall short, and nothing is archived unless that step is chosen too.
 */
export function planFitToBudget(
  snapshot: Snapshot,
  dir: string,
  chosen: readonly FitStep[] = FIT_STEPS.slice(0, -1),
): FitToBudgetPlan {
  const { setup } = snapshot;
  const store = requireOpenStore(snapshot, dir);
  const { index } = store;
  if (!index) throw new Refusal(`${setup.label(dir)} has no index.`);
  if (isWithinBudget(index.cut)) {
    throw new Refusal(`The index is within ${FIT_TARGET_FRACTION * 100}% of both limits, so there is nothing to move.`);
  }

  const carryOut = createFitMoveApplier(setup, store, index);
  const extracts = chosen.includes('extract') ? noteExtractionMoves(index) : [];
  const extracted = new Set(flattenIndexItems(extracts.flatMap((move) => ('items' in move ? move.items : []))));
  const lists: Record<FitMove['kind'], FitMove[]> = {
    detail: chosen.includes('detail') ? indexTextShorteningMoves(setup, store, index) : [],
    extract: extracts,
    gather: chosen.includes('gather') ? lineGroupingMoves(setup, store, index, extracted) : [],
  };
  const sizeWith = (own: typeof lists): IndexSize => cutIndex(carryOut(Object.values(own).flat()).index);
  // If even all the moves are not enough, keep only those that help with a limit that is exceeded.
  const best = sizeWith(lists);
  const isEnough = (size: IndexSize): boolean =>
    (['lines', 'characters'] as const).every(
      (limit) => size[limit] <= Math.max(best[limit], INDEX_LIMITS[limit] * FIT_TARGET_FRACTION),
    );
  for (const step of ['gather', 'extract', 'detail'] as const) {
    const all = lists[step];
    lists[step] = all.slice(
      0,
      fewest(all.length, (some) => isEnough(sizeWith({ ...lists, [step]: all.slice(0, some) }))),
    );
  }
  const gathered = new Set(lists.gather.flatMap((move) => ('items' in move ? flattenIndexItems(move.items) : [])));
  lists.detail = lists.detail.filter((move) => move.kind === 'detail' && !gathered.has(move.item));

  const outcome = carryOut(Object.values(lists).flat());
  const title = 'Fit the index to its budget';
  const sizeIn = ({ after }: PlanReport): IndexSize =>
    requireOpenStore(after, dir).index?.cut ?? { lines: 0, characters: 0 };
  const summary = (report: PlanReport): string => {
    const { lines, characters } = sizeIn(report);
    return `The index now has ${formatList([count(lines, 'line'), `${formatNumber(characters)} characters`])}.`;
  };
  const moved = validatePlan(snapshot, {
    title,
    summary,
    changes: [...outcome.topics(), rewriteIndex(setup, store, outcome.index)],
    intent: {
      moves: outcome.moved,
      into: lists.detail.flatMap((move) => (move.kind === 'detail' ? move.topic.path : [])),
    },
  });
  const { refs, titles } = toArchive(requireOpenStore(moved.report.after, dir));
  const pruned = refs.length > 0 && chosen.includes('archive') ? [planPrune(moved.report.after, refs)] : [];
  const plan = combinePlans(snapshot, [moved, ...pruned], { title, summary });

  const steps = FIT_STEPS.flatMap((step): Step[] => {
    const isChosen = chosen.includes(step);
    if (step !== 'archive') {
      return isChosen && lists[step].length === 0 ? [] : [{ step, isChosen, ...describe(step, lists[step]) }];
    }
    const offer = `Archive ${count(refs.length, 'entry', 'entries')}, the least missed first`;
    return refs.length > 0 ? [{ step, isChosen, title: offer, about: quotedTitles(titles) }] : [];
  });
  const { lines, characters } = sizeIn(plan.report);
  return { ...plan, size: { lines, characters }, steps };
}
