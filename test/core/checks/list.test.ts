import { expect, test } from 'vitest';
import manifest from '../../../package.json';
import { CHECK_NAMES, CHECKS } from '../../../src/core/checks/checks';

test('the setting offers every check, with its help', () => {
  const { items } = manifest.contributes.configuration.properties['memoryLens.disabledRules'];
  const advice =
    'package.json differs from the list of checks. Run `npm run format`, which runs test/tools/write-check-setting.ts';
  expect([items.enum, items.enumDescriptions], advice).toEqual([CHECK_NAMES, CHECKS.map(({ help }) => help)]);
});

test('no two checks have the same name', () => {
  expect([...new Set(CHECK_NAMES)]).toEqual(CHECK_NAMES);
});
