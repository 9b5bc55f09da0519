// Names, paths and values that the code doesn't have, where that is no proof against the text.
import { codeClaimsOf } from '../claims/claims';
import { isConstant, isInCapitals, withAnyNumber, withoutNumber } from '../claims/constants';
import { isExample, isInLog, isInStory, isSaidOfToday } from '../claims/may-be-right';
import { describeCommit } from '../claims/verdicts';
import { timeCommitted } from '../claims/written';
import { MAX_FINDINGS_PER_FILE } from '../shared/check';
import { describeStale, staleClaimsOf } from '../shared/stale-claims';
import type { Signal } from './signal';

/** A commit removed it, but the text may be right as it stands. */
export const removedThings: Signal = (input, doc) =>
  staleClaimsOf(input, doc).flatMap((stale) => {
    const { claim, gone, isProven, isWorded } = stale;
    if (isProven) return [];
    // A story that was written after the removal is told in the knowledge of it.
    const isLater = (timeCommitted(input.codebase, doc, claim) ?? 0) > (gone?.removal.commit.time ?? Infinity);
    if (isWorded && isLater) return [];
    return [{ place: claim, message: `${describeStale(doc, stale)}.`, weight: isWorded || !gone ? 0.35 : 0.7 }];
  });

/** The code once used a name, such as a field or a local variable, and no longer does. */
export const unusedNames: Signal = ({ codebase, judge }, doc) =>
  codeClaimsOf(doc)
    .flatMap((claim) => {
      const removal = claim.kind === 'symbol' ? codebase?.history?.uses.get(claim.name) : undefined;
      return removal && judge?.(doc, claim)?.status === 'not found' ? { claim, removal } : [];
    })
    .slice(0, MAX_FINDINGS_PER_FILE)
    .filter(({ claim }) => isSaidOfToday(doc, claim))
    .map(({ claim, removal }) => {
      const message = `${claim.name} is nowhere in the code now. It was last in ${removal.path}, until ${describeCommit(removal.commit)}.`;
      return { place: claim, message, weight: 0.5 };
    });

/** The factors between usual units, such as seconds and milliseconds. */
const UNIT_FACTORS = [60, 100, 1000, 1024, 3600, 60_000, 1024 * 1024];

/** The code gives a constant another number, though no commit is known to have changed it. */
export const otherValues: Signal = ({ codebase, judge }, doc) =>
  codeClaimsOf(doc).flatMap((claim) => {
    const { name } = claim;
    const now = isConstant(name) && !judge?.(doc, claim) ? codebase?.names.get(withAnyNumber(name)) : undefined;
    if (now?.value === undefined || !(isInCapitals(name) || codebase?.history?.uses.has(name))) return [];
    const stated = Number(name.slice(name.indexOf('=') + 1));
    const isOtherUnit = UNIT_FACTORS.some((factor) => stated * factor === now.value || stated / factor === now.value);
    if (isOtherUnit || isInLog(doc, claim.passage) || isInStory(doc, claim) || isExample(doc, claim)) return [];
    const message = `${withoutNumber(name)} is ${now.value} in ${now.path}:${now.line + 1}, and not ${stated}.`;
    return [{ place: claim, message, weight: 0.5 }];
  });
