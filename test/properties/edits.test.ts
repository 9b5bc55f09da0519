// An edit either asks, or keeps the text, the references and the reach, and reports what it did.
import { test } from 'vitest';
import { faultsOf } from './checker';
import { OPERATIONS } from './operations';
import { forAll, judged } from './run';

const keepsTheRules = (operation) => (before, choose) => {
  const { plan, about = '', ...picked } = operation(before, choose);
  return judged(plan, [before], (after) => faultsOf(before.view, after.view, picked, plan.report), about);
};

const { 'fit an index': fit, ...others } = OPERATIONS;

test.each(Object.keys(others))('%s', (name) => forAll(keepsTheRules(others[name])));

test('fit an index', () => forAll(keepsTheRules(fit), { isCut: true, runs: 6 }));

test('any edit of an index that reaches the cut', () =>
  forAll((state, choose) => keepsTheRules(others[choose(Object.keys(others))])(state, choose), {
    isCut: true,
    done: 0.5,
  }));
