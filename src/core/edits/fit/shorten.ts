import { count } from '../../base/words';
import type { Snapshot } from '../../model/snapshot';
import { Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { requireOpenStore } from '../entry-ref';
import { rewriteIndex } from '../index-lines';
import { indexTextShorteningMoves } from './candidates';
import { createFitMoveApplier } from './moves';

/** Shortens the index lines of these topics. Each topic gets the whole text of its line, and the notes under it. */
export function planShortenIndexLines(snapshot: Snapshot, dir: string, topics: readonly string[]): Plan {
  const { setup } = snapshot;
  const store = requireOpenStore(snapshot, dir);
  const { index } = store;
  const moves = index ? indexTextShorteningMoves(setup, store, index) : [];
  const chosen = moves.filter(({ topic }) => topics.includes(topic.path));
  if (!index || chosen.length === 0) throw new Refusal(`Those lines of ${setup.label(store.indexPath)} are short now.`);

  const outcome = createFitMoveApplier(setup, store, index)(chosen);
  return validatePlan(snapshot, {
    title: 'Shorten index lines',
    summary: `Shortened ${count(chosen.length, 'index line')}. The topics have the rest of the text.`,
    changes: [...outcome.topics(), rewriteIndex(setup, store, outcome.index)],
    intent: { moves: outcome.moved, into: chosen.map(({ topic }) => topic.path) },
  });
}
