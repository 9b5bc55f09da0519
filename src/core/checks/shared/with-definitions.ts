import { cached } from '../../base/cache';
import { definitionsToCheck } from '../claims/files-to-check';
import type { CheckFunction, CheckInput } from './check';
import { gapsNotedBy, noteGap } from './for-each-file';

const widened = cached((input: CheckInput): CheckInput => ({
  ...input,
  docs: [...input.docs, ...definitionsToCheck(input.snapshot)],
}));

/**
 * Makes a check's function also look at skills, commands, subagents' definitions and unloaded AGENTS.md files. No other
 * check finds those among its `docs`.
 */
export const withDefinitions =
  (run: CheckFunction): CheckFunction =>
  (input) => {
    const wider = widened(input);
    const notedBefore = gapsNotedBy(wider).length;
    const reports = run(wider);
    for (const gap of gapsNotedBy(wider).slice(notedBefore)) noteGap(input, gap);
    return reports;
  };
