import { listed } from '../../base/words';
import type { Rule } from '../shared/check';

/** Checks that couldn't run, or not in full. */
export interface Skipped {
  readonly rules: readonly Rule[];
  /** Words that follow "since". */
  readonly reason: string;
}

export const NEED_HISTORY: readonly Rule[] = ['stale-path', 'stale-script', 'stale-symbol'];

export const describeSkipped = ({ rules, reason }: Skipped): string =>
  rules.every((rule) => NEED_HISTORY.includes(rule))
    ? `Stale ${listed(rules.map((rule) => `${rule.replace('stale-', '')}s`))} couldn't be fully checked, since ${reason}.`
    : `Not everything was checked, since ${reason}.`;
