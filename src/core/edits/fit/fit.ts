import { cutIndex } from '../../loading/cut';
import { FIT_SHARE, FIT_STEPS, INDEX_LIMITS, isWithinBudget, type FitStep, type IndexSize } from '../../loading/limits';
import { titleOf, withoutTitle } from '../../markdown/outline';
import type { Snapshot } from '../../snapshot';
import { allItems, outermost } from '../../stores/index-items';
import type { Store } from '../../stores/store';
import { count, figure, listed, quotedTitles } from '../../words';
import { blockRef, storeAt, type EntryRef } from '../entry-ref';
import { withIndex } from '../index-lines';
import { inWritingOrder, Refusal, type Plan } from '../../plan/plan';
import { planPrune } from '../prune';
import { prunedIndex } from '../prune-index';
import { reviewed } from '../../plan/validate';
import { inOneStep, snapshotAfter } from '../../plan/steps';
import { detailMoves, extractMoves, gatherMoves, leastMissedFirst } from './candidates';
import { mover, type Move } from './moves';

/** One kind of change in a proposal. */
interface Step {
  readonly step: FitStep;
  readonly title: string;
  /** What it touches. Empty while it isn't chosen. */
  readonly about: string;
  readonly isChosen: boolean;
}

export interface FitPlan extends Plan {
  /** Of the index afterwards. */
  readonly size: IndexSize;
  readonly steps: readonly Step[];
}

/** The fewest of the first `most` for which `isEnough` holds, or all. */
function fewest(most: number, isEnough: (amount: number) => boolean): number {
  let [tooFew, enough] = [-1, most];
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (isEnough(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/** The least missed entries whose going would be enough. */
function toArchive(store: Store): { refs: EntryRef[]; titles: { title: string }[] } {
  const { index, indexPath, dir: storeDir } = store;
  if (!index) return { refs: [], titles: [] };
  const items = leastMissedFirst(store, outermost(withoutTitle(index.items, ({ block }) => block)));
  const pathsOf = (own: typeof items): string[] => own.flatMap(({ listings }) => listings.map(({ link }) => link.path));
  const isEnough = (own: typeof items): boolean => {
    const notes = new Set(own.filter(({ listings }) => listings.length === 0));
    return isWithinBudget(cutIndex(prunedIndex(store, index, new Set(pathsOf(own)), notes)));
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
        : [blockRef(indexPath, index.outline, item.block)],
    ),
    titles: chosen.map(
      (item) => store.topics.get(pathsOf([item])[0] ?? '') ?? { title: titleOf(index.outline, item.block) },
    ),
  };
}

function describe(step: Move['kind'], moves: readonly Move[]): Pick<Step, 'title' | 'about'> {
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
 * The least that brings an index within its budget, by the steps that are `chosen`. Each step is used only as far as
 * the gentler ones fall short, and nothing is archived unless that is chosen too.
 */
export function planFit(snapshot: Snapshot, dir: string, chosen: readonly FitStep[] = FIT_STEPS.slice(0, -1)): FitPlan {
  const { setup } = snapshot;
  const store = storeAt(snapshot, dir);
  const { index } = store;
  if (!index) throw new Refusal(`${setup.label(dir)} has no index.`);
  if (isWithinBudget(index.cut)) {
    throw new Refusal(`The index is within ${FIT_SHARE * 100}% of both limits, so there is nothing to move.`);
  }

  const carryOut = mover(setup, store, index);
  const extracts = chosen.includes('extract') ? extractMoves(index) : [];
  const extracted = new Set(allItems(extracts.flatMap((move) => ('items' in move ? move.items : []))));
  const lists: Record<Move['kind'], Move[]> = {
    detail: chosen.includes('detail') ? detailMoves(setup, store, index) : [],
    extract: extracts,
    gather: chosen.includes('gather') ? gatherMoves(setup, store, index, extracted) : [],
  };
  const sizeWith = (own: typeof lists): IndexSize => cutIndex(carryOut(Object.values(own).flat()).index);
  // Where all of it is not enough, only what helps with a limit that is passed is kept.
  const best = sizeWith(lists);
  const isEnough = (size: IndexSize): boolean =>
    (['lines', 'characters'] as const).every(
      (limit) => size[limit] <= Math.max(best[limit], INDEX_LIMITS[limit] * FIT_SHARE),
    );
  for (const step of ['gather', 'extract', 'detail'] as const) {
    const all = lists[step];
    lists[step] = all.slice(
      0,
      fewest(all.length, (some) => isEnough(sizeWith({ ...lists, [step]: all.slice(0, some) }))),
    );
  }
  const gathered = new Set(lists.gather.flatMap((move) => ('items' in move ? allItems(move.items) : [])));
  lists.detail = lists.detail.filter((move) => move.kind === 'detail' && !gathered.has(move.item));

  const outcome = carryOut(Object.values(lists).flat());
  const wording = { title: 'Fit the index to its budget', questions: [], remarks: [] };
  const moved = reviewed(snapshot, {
    ...wording,
    summary: '',
    changes: [...outcome.topics(), withIndex(setup, store, outcome.index)],
  });
  const later = snapshotAfter(snapshot, moved.changes);
  const { refs, titles } = toArchive(storeAt(later, dir));
  const pruned = refs.length > 0 && chosen.includes('archive') ? planPrune(later, refs) : undefined;
  const { lines, characters } =
    (pruned && storeAt(snapshotAfter(later, pruned.changes), dir).index?.cut) ?? cutIndex(outcome.index);

  const steps = FIT_STEPS.flatMap((step): Step[] => {
    const isChosen = chosen.includes(step);
    if (step !== 'archive') {
      return isChosen && lists[step].length === 0 ? [] : [{ step, isChosen, ...describe(step, lists[step]) }];
    }
    const title = `Archive ${count(refs.length, 'entry', 'entries')}, the least missed first`;
    return refs.length > 0 ? [{ step, isChosen, title, about: quotedTitles(titles) }] : [];
  });
  const sizes = [count(lines, 'line'), `${figure(characters)} characters`];
  return {
    ...wording,
    summary: `The index now has ${listed(sizes)}.`,
    changes: inWritingOrder(inOneStep(moved.changes, pruned?.changes ?? [])),
    questions: [...moved.questions, ...(pruned?.questions ?? [])],
    size: { lines, characters },
    steps,
  };
}
