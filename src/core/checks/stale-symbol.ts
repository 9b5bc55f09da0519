import { defineCheck } from './shared/check';
import { findStale } from './shared/stale';

export const staleSymbol = defineCheck({
  name: 'stale-symbol',
  help: 'A name or value that was removed from the code',
  severity: 'warning',
  group: 'stale',
  word: 'stale',
  needsHistory: true,
  isPrunable: true,
  run: findStale('symbol', 'value'),
});
