import type { CodeClaim } from './claims/claims';
import { defineCheck } from './shared/check';
import { findStale } from './shared/stale';

/**
 * A colour such as `#1a2b3c`, or a length such as `960px`. A small one such as `9px` comes and goes all over the code.
 */
const DISTINCT_VALUE = /^#|\d{3}/;

const isSymbolOrValue = ({ kind, inCode, name }: CodeClaim): boolean =>
  kind === 'symbol' || (kind === 'value' && inCode && DISTINCT_VALUE.test(name));

export const staleSymbol = defineCheck({
  name: 'stale-symbol',
  help: 'A name or value that was removed from the code',
  severity: 'warning',
  group: 'stale',
  word: 'stale',
  needsHistory: true,
  isPrunable: true,
  run: findStale(isSymbolOrValue),
});
