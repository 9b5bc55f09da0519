import { defineCheck } from './shared/check';
import { findStale } from './shared/stale';
import { withDefinitions } from './shared/with-definitions';

export const staleScript = defineCheck({
  name: 'stale-script',
  help: 'A command whose script was removed',
  severity: 'warning',
  group: 'stale',
  word: 'stale',
  needsHistory: true,
  isPrunable: true,
  run: withDefinitions(findStale('script')),
});
