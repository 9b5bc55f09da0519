// Names, paths and values that the code doesn't have, where that is no proof against the text.
import { cached } from '../../base/cache';
import { count, formatList } from '../../base/words';
import { codeClaimsOf, type CodeClaim } from '../claims/claims';
import { isConstant, isInCapitals, withAnyNumber, withoutNumber } from '../claims/constants';
import { textAt, type TopicToCheck } from '../claims/files-to-check';
import { isLesson } from '../claims/finished-wording';
import { isExample, isInLog, isInStory, isOnlyMentioned } from '../claims/may-be-right';
import { describesRemoval } from '../claims/removal-wording';
import { describeCommit } from '../claims/verdicts';
import { timeCommitted } from '../claims/written';
import { MAX_FINDINGS_PER_FILE, type CheckInput } from '../shared/check';
import { describeStale, staleClaimsOf } from '../shared/stale-claims';
import type { Sign, Signal } from './signal';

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

/** The claims that the code doesn't confirm, that no commit is known to have removed, and that the text means. */
function notFoundIn({ codebase, judge }: CheckInput, doc: TopicToCheck, isOwn: (claim: CodeClaim) => boolean) {
  // Without history, the code hasn't been searched for names.
  if (!codebase?.history) return [];
  return codeClaimsOf(doc)
    .filter((claim) => isOwn(claim) && judge?.(doc, claim)?.status === 'not found')
    .slice(0, MAX_FINDINGS_PER_FILE)
    .filter((claim) => !isInLog(doc, claim.passage) && !isOnlyMentioned(doc, claim) && !isExample(doc, claim))
    .filter((claim) => !describesRemoval(doc, claim, undefined));
}

/** The code once used a name, such as a field or a local variable, and no longer does. */
export const unusedNames: Signal = (input, doc) => {
  const uses = input.codebase?.history?.uses;
  return notFoundIn(input, doc, ({ kind, name }) => kind === 'symbol' && uses?.has(name) === true).flatMap((claim) => {
    const removal = uses?.get(claim.name);
    if (!removal || isInStory(doc, claim)) return [];
    const message = `${claim.name} is nowhere in the code now. It was last in ${removal.path}, until ${describeCommit(removal.commit)}.`;
    return [{ place: claim, message, weight: 0.5 }];
  });
};

/** Fewer unknown names than this are most often a library's. A lesson is more often about one, and needs another. */
const MIN_UNKNOWN = 3;

/** A topic in which fewer of the names are unknown only mentions some of a library's in passing. */
const MIN_UNKNOWN_SHARE = 0.15;

/** Words at a topic's top that show it to be about another project's code, such as "Bevy 0.18" or "upstream". */
const ABOUT_A_LIBRARY = /[a-z][ @]v?\d+\.\d|\b(?:upstream|third-party|librar(?:y|ies)|SDK|decompil\w+)\b/i;

/** A name of several words, such as `sumCart` or `sum_cart`. A single word or an option could be anyone's. */
const COMPOUND_NAME = /[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]/;

/** A file whose name is no placeholder, such as `YYYY-MM-DD.md`, and which isn't among Claude's own. */
const PLAIN_FILE = /^(?!\.|.*(?:YYYY|XX|NN)).*[^/]$/;

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
const foldersOf = cached((files: readonly string[]) => new Set(files.map(folderOf)));

/** Several names and paths that the code never had, as in a plan that was carried out another way. */
export const unknownNames: Signal = (input, doc) => {
  const { codebase } = input;
  if (!codebase) return [];
  const couldBeOurs = ({ kind, name, isSure }: CodeClaim): boolean => {
    if (kind !== 'path') return kind === 'symbol' && COMPOUND_NAME.test(name);
    return isSure && PLAIN_FILE.test(name) && foldersOf(codebase.files).has(folderOf(name));
  };
  const all = new Set(codeClaimsOf(doc).filter(couldBeOurs));
  const isUnknown = (claim: CodeClaim): boolean => all.has(claim) && !codebase.history?.uses.has(claim.name);
  const unknown = notFoundIn(input, doc, isUnknown);
  const names = new Set(unknown.map(({ name }) => name));
  const share = names.size / new Set([...all].map(({ name }) => name)).size;
  const isEnough = names.size >= MIN_UNKNOWN + Number(isLesson(doc)) && share >= MIN_UNKNOWN_SHARE;
  if (!isEnough || ABOUT_A_LIBRARY.test(doc.source.slice(0, doc.passages[0]?.to))) return [];
  // A lesson's names are still more likely a library's, so one reason will do.
  return unknown.slice(0, isLesson(doc) ? 1 : undefined).map((claim): Sign => {
    const own = unknown.filter(({ sentence }) => sentence === claim.sentence).map((one) => textAt(doc, one));
    const message = `The code and its history don't have ${formatList([...new Set(own)])}. The topic has ${count(names.size, 'such name')}.`;
    return { place: claim, message, weight: 0.2 };
  });
};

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
