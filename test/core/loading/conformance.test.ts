import { expect, test } from 'vitest';
import { comparable, predict, readCases } from '../../support/cases';

test.for(readCases())('loads what Claude Code loaded: $name', (recorded) => {
  expect(predict(recorded)).toEqual(comparable(recorded.expect));
});
