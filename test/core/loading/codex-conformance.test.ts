import { expect, test } from 'vitest';
import { comparableForCodex, predictCodex, readCodexCases } from '../../support/codex-cases';

test.for(readCodexCases())('loads what Codex loaded: $name', (recorded) => {
  expect(predictCodex(recorded)).toEqual(comparableForCodex(recorded.expect));
});
