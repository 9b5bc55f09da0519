// Undo and Redo keep what others wrote since, or stop.
import { expect, test } from 'vitest';
import { planUndo } from '../../src/core/plan/undo';
import { faultsOfTakingBack } from './checker';
import { withForeignEdit } from './foreign-edits';
import { OPERATIONS } from './operations';
import { applied, forAll, judged } from './run';

const NAMES = Object.keys(OPERATIONS).filter((name) => name !== 'fit an index');

/** Redo is the undo of an undo. */
const undoOf = (state, plan) => planUndo(state.snapshot, { ...plan, id: 'edit' });

function takenBack(plan, [older, newer], choose) {
  const once = withForeignEdit(older, newer, choose, 9000);
  const before = choose([true, false]) ? once : withForeignEdit(older, once, choose, 9100);
  const undo = undoOf(before, plan);
  const edit = { older: older.view, newer: newer.view };
  return judged(undo, [older, newer, before], (after) =>
    faultsOfTakingBack(edit, before.view, after.view, undo.report),
  );
}

test('undo and redo are exact, and ask nothing, where nobody else wrote', () =>
  forAll(
    (start, choose) => {
      const { plan } = OPERATIONS[choose(NAMES)](start, choose);
      const edited = applied(start, plan);
      const undo = undoOf(edited, plan);
      const undone = applied(edited, undo);
      const redo = undoOf(undone, undo);
      expect(undone.files).toEqual(start.files);
      expect(applied(undone, redo).files).toEqual(edited.files);
      const faults = [...undo.questions, ...redo.questions].map((one) => `${one.kind}: ${JSON.stringify(one)}`);
      return { outcome: 'done', note: plan.title, faults, steps: [start, edited] };
    },
    { runs: 30, done: 0.85 },
  ));

test('undo keeps what others wrote since', () =>
  forAll(
    (start, choose) => {
      const { plan } = OPERATIONS[choose(NAMES)](start, choose);
      return takenBack(plan, [start, applied(start, plan)], choose);
    },
    { runs: 50, done: 0.5 },
  ));

test('redo keeps what others wrote since', () =>
  forAll(
    (start, choose) => {
      const { plan } = OPERATIONS[choose(NAMES)](start, choose);
      const edited = applied(start, plan);
      const undo = undoOf(edited, plan);
      return takenBack(undo, [edited, start], choose);
    },
    { runs: 30, done: 0.5 },
  ));

test('undo of Fit keeps what others wrote since', () =>
  forAll(
    (start, choose) => {
      const { plan } = OPERATIONS['fit an index'](start);
      return takenBack(plan, [start, applied(start, plan)], choose);
    },
    { runs: 4, done: 0.2, isCut: true },
  ));
