// The claims of a file that the code no longer bears out. Those with proof become findings, and the others hints or doubt.
import { cached } from '../../base/cache';
import type { Splice } from '../../base/text';
import { coversLine, namesCheck, silencesIn } from '../../model/silences';
import { codeClaimsOf, type CodeClaim } from '../claims/claims';
import { isConstant } from '../claims/constants';
import type { Gone } from '../claims/evidence';
import { textAt, type FileToCheck } from '../claims/files-to-check';
import { countsOnIt } from '../claims/in-definitions';
import { wasWrongBefore } from '../claims/left-by-change';
import { isAmongExamples, isExample, isInLog, isInStory, isOnlyMentioned, mayBeRight } from '../claims/may-be-right';
import { newPathSplice } from '../claims/new-path';
import { describesRemoval } from '../claims/removal-wording';
import { describeRemoval } from '../claims/verdicts';
import { lineOf } from '../claims/written';
import { MAX_FINDINGS_PER_FILE, type CheckInput } from './check';
import { noteGap, tooManyFindings } from './for-each-file';

interface Unconfirmed {
  readonly claim: CodeClaim;
  /** Missing for a script that left no trace. */
  readonly gone: Gone | undefined;
  /** What is missing. It is the same however a path to it is written. */
  readonly thing: string;
  /** Whether the text itself says that it is gone. */
  readonly isAcknowledged: boolean;
}

/** A claim that the code doesn't confirm. */
export interface Stale extends Omit<Unconfirmed, 'isAcknowledged'> {
  /** Whether it is gone, and the text speaks as if it weren't. */
  readonly isProven: boolean;
  /** Whether its text has a reason to name it even so, as a story, a log or an example has. */
  readonly isWorded: boolean;
  /** The edit that gives a path's new place. */
  readonly rewrite: Splice | undefined;
}

/** A colour such as `#1a2b3c`, or a length such as `960px`. A small one such as `9px` comes and goes all over the code. */
const DISTINCT_VALUE = /^#|\d{3}/;

const isWorthJudging = ({ kind, inCode, name }: CodeClaim): boolean =>
  kind !== 'value' || isConstant(name) || (inCode && DISTINCT_VALUE.test(name));

/** `isCut` says that a file has more than are looked at. */
function unconfirmedIn({ judge }: CheckInput, doc: FileToCheck): { found: Unconfirmed[]; isCut: boolean } {
  const found: Unconfirmed[] = [];
  const room = { path: MAX_FINDINGS_PER_FILE, script: MAX_FINDINGS_PER_FILE, name: MAX_FINDINGS_PER_FILE };
  for (const claim of codeClaimsOf(doc)) {
    const check = claim.kind === 'path' || claim.kind === 'script' ? claim.kind : 'name';
    const verdict = room[check] > 0 && isWorthJudging(claim) ? judge?.(doc, claim) : undefined;
    if (!verdict || verdict.status === 'confirmed') continue;
    // Scripts are all defined in a few known files, so only there is it worth a hint that one isn't found.
    if (verdict.status === 'not found' && claim.kind !== 'script') continue;
    const gone = verdict.status === 'gone' ? verdict : undefined;
    const thing = claim.kind === 'path' ? (gone?.removal.path ?? '') : claim.name;
    const isAcknowledged = !gone?.isBrokenByChange && describesRemoval(doc, claim, gone);
    if (!isAcknowledged) room[check]--;
    found.push({ claim, gone, thing, isAcknowledged });
  }
  return { found, isCut: Object.values(room).includes(0) };
}

function findStaleClaims(input: CheckInput, doc: FileToCheck): { claims: Stale[]; isCut: boolean } {
  const { codebase, snapshot, judge } = input;
  if (!codebase || !judge || !doc.isAboutProject) return { claims: [], isCut: false };
  const { found: all, isCut } = unconfirmedIn(input, doc);
  // A topic is about one thing, so if it says once that something is gone, it probably knows that throughout.
  const acknowledged = doc.kind === 'topic' ? all.filter(({ isAcknowledged }) => isAcknowledged) : [];
  const known = new Set(acknowledged.map(({ thing }) => thing));
  // A log may name a thing many times, and is reported for it once.
  const logged = new Set<string>();
  // The fix of one line also rewrites the rest of its table or code block, but a silenced line is meant as it stands.
  const silences = all.length > 0 ? silencesIn(doc.source).filter((one) => namesCheck(one, 'stale-path')) : [];
  const isRewritable = (claim: CodeClaim): boolean =>
    doc.editable && !silences.some((one) => coversLine(one, lineOf(doc, claim)));
  const claims = all.flatMap(({ claim, gone, thing, isAcknowledged }) => {
    if (isAcknowledged) return [];
    if (doc.kind === 'definition' && !(gone && countsOnIt({ snapshot, codebase, judge }, doc, claim, gone))) return [];
    const rewrite =
      gone && isRewritable(claim) ? newPathSplice(snapshot.setup, codebase.top, doc, claim, gone) : undefined;
    if (gone?.isBrokenByChange) return [{ claim, gone, thing, isProven: true, isWorded: false, rewrite }];
    const inLog = isInLog(doc, claim.passage);
    if (inLog && logged.has(thing)) return [];
    if (inLog) logged.add(thing);
    const asExample = isExample(doc, claim);
    // Outside a topic it would be a hint, and an example of something that was deleted is most often made up.
    const isMadeUp = asExample && doc.kind !== 'topic' && gone?.removal.to === undefined;
    if (isMadeUp || isOnlyMentioned(doc, claim)) return [];
    const isWorded = inLog || asExample || isAmongExamples(claim) || known.has(thing) || isInStory(doc, claim);
    const isOld = gone && codebase.checkedChange && wasWrongBefore(codebase.checkedChange, doc, claim, gone);
    const isProven = gone !== undefined && !isOld && !isWorded && !mayBeRight(doc, claim, gone, codebase);
    return [{ claim, gone, thing, isProven, isWorded, rewrite }];
  });
  return { claims, isCut };
}

const staleClaimsIn = cached(findStaleClaims, ({ judge }, doc) => [
  doc.passages,
  judge,
  doc.isAboutProject,
  doc.kind === 'topic' ? doc.topic.description : doc.editable,
]);

/** A file's stale claims, in order. They are worked out once for all checks. */
export function staleClaimsOf(input: CheckInput, doc: FileToCheck): Stale[] {
  const { claims, isCut } = staleClaimsIn(input, doc);
  if (isCut) noteGap(input, tooManyFindings(doc.path));
  return claims;
}

const NOT_DEFINED = 'is defined nowhere in this project, though no commit is known to have removed it';

/** The evidence against a claim, as a sentence without its full stop. */
export function describeStale(doc: FileToCheck, { claim, gone }: Stale): string {
  const written = textAt(doc, claim);
  const evidence = gone ? describeRemoval(claim, gone) : NOT_DEFINED;
  if (claim.kind === 'script') return `${written} runs a script that ${evidence}`;
  return `${isConstant(claim.name) ? claim.name.replace('=', ' = ') : written} ${evidence}`;
}
