import { defineCheck } from './shared/check';
import { findStale } from './shared/stale';
import { withDefinitions } from './shared/with-definitions';

export const stalePath = defineCheck({
  name: 'stale-path',
  help: 'A path that was deleted or renamed',
  severity: 'warning',
  group: 'stale',
  word: 'stale',
  needsHistory: true,
  isPrunable: true,
  run: withDefinitions(findStale('path')),
});
