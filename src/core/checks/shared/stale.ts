// What the checks for stale paths, scripts and symbols share. Their evidence is the code's history.
import { cached } from '../../base/cache';
import type { Span } from '../../base/text';
import { formatList } from '../../base/words';
import { subtractSpans } from '../../markdown/spans';
import { codeClaimsOf, type CodeClaim } from '../claims/claims';
import { textAt, type FileToCheck } from '../claims/files-to-check';
import { withoutNames } from '../claims/removal-wording';
import type { CheckFunction, CheckInput } from './check';
import { forEachFile } from './for-each-file';
import { keptText } from './kept-text';
import { leavesLooseEnds } from './leftovers';
import { indexItemOf, isInList, pruneFromList, pruneTopic, pruningFor } from './pruning';
import { locationOf, openFileFix, replaceFix, type CheckReport, type Fix } from './report';
import { causeOf, isMove, withSettledCauses } from './stale-causes';
import { describeStale, staleClaimsOf, type Stale } from './stale-claims';

const MAX_CERTAIN_LENGTH = 200;

/** A semicolon, two commas, or a word that gives an instruction, such as "never". */
const SAYS_MORE = /[;；]|[,、，].*[,、，]|\b(?:never|always|must|don't|do not)\b/i;

/** Whether some text probably says one thing, and gives no instruction that would still hold. */
const saysOneThing = (text: string): boolean =>
  text.length <= MAX_CERTAIN_LENGTH && !SAYS_MORE.test(withoutNames(text));

/** Whether nothing else needs a claim's statement: no code around it, no items under it, and no "It…" after it. */
function standsAlone(doc: FileToCheck, claim: CodeClaim): boolean {
  const { passage, sentence } = claim;
  const hasItems = passage.block.kind === 'item' && passage.block.children.length > 0;
  return sentence.kind !== 'code' && !hasItems && !leavesLooseEnds(doc, passage, sentence, claim);
}

/** Prunes the topic that a claim stands in, or whose index line it stands in. */
function wholeTopic(doc: FileToCheck, { passage }: CodeClaim): Fix[] {
  if (!('store' in doc)) return [];
  if (doc.kind === 'topic') return [pruneTopic(doc.store, doc.topic)];
  const [listing, ...others] = indexItemOf(doc, passage)?.listings ?? [];
  const topic = listing && others.length === 0 && doc.store.topics.get(listing.link.path);
  return topic ? [pruneTopic(doc.store, topic)] : [];
}

/** The stale claims of one sentence. */
type Sentence = readonly [Stale, ...Stale[]];

/**
 * Writes the new paths in place of the old. Once a passage has a new name, it seems to know of the rename and is no
 * longer reported. So the fix also changes the passage's other mentions of the same paths.
 */
function renameFixes({ snapshot }: CheckInput, doc: FileToCheck, sentence: Sentence, inFile: readonly Stale[]): Fix[] {
  const [{ claim: first }] = sentence;
  const things = new Set(sentence.map(({ thing }) => thing));
  const renamed = inFile.filter((one) => one.rewrite && one.claim.passage === first.passage && things.has(one.thing));
  const renames = renamed.flatMap(({ rewrite }) => rewrite ?? []);
  const newPaths = [...new Set(renames.map(({ text }) => text))];
  const [newPath] = newPaths;
  if (newPath === undefined) return [];

  const title = newPaths.length > 1 ? 'Use the new paths' : `Use ${newPath}`;
  const summary = `Updated ${newPaths.length > 1 ? 'the paths' : 'the path'} to ${formatList(newPaths)}.`;
  const { paths } = snapshot.setup.machine;
  const isImport = newPath.startsWith('@');
  const loads = isImport ? paths.resolve(doc.path, '..', newPath.slice(1).replaceAll('\\ ', ' ')) : undefined;
  // A file that only stands where a deleted one stood is a guess.
  const isMechanical = renamed.every(({ isProven, gone }) => isProven && gone?.removal.to !== undefined);
  return [{ ...replaceFix(title, doc, renames, { summary, loads }), isMechanical }];
}

/** The number at the end of "MAX_ITEMS = 9". */
const LAST_NUMBER = /(?<![\w.-])[\w.-]+$/;

/** Writes each constant's new number in place of the old, unless the sentence has other numbers that may follow from it. */
function renumberFixes(doc: FileToCheck, sentence: Sentence): Fix[] {
  const numbers = sentence.flatMap(({ claim, gone }) => {
    const value = gone?.remains?.value;
    const from = claim.from + textAt(doc, claim).search(LAST_NUMBER);
    return value === undefined ? [] : [{ from, to: claim.to, text: String(value) }];
  });
  const rest = subtractSpans(
    sentence[0].claim.sentence,
    sentence.map(({ claim }) => claim),
  );
  const hasOtherNumber = rest.some((span) => /\b\d/.test(textAt(doc, span)));
  if (!doc.editable || numbers.length === 0 || hasOtherNumber) return [];
  const list = formatList(numbers.map(({ text }) => text));
  return [replaceFix(`Use ${list}`, doc, numbers, { summary: `Updated the value to ${list}.` })];
}

/** What the change that is being checked broke comes first. */
function describeSentence(doc: FileToCheck, sentence: Sentence): string {
  const first = sentence.find(({ gone }) => gone?.isBrokenByChange) ?? sentence[0];
  const written = textAt(doc, first.claim);
  const others = [...new Set(sentence.map((one) => textAt(doc, one.claim)))].filter((name) => name !== written);
  if (others.length === 0) return `${describeStale(doc, first)}.`;
  return `${describeStale(doc, first)}; ${formatList(others)} ${others.length > 1 ? 'are' : 'is'} gone too.`;
}

const hasNewNumber = ({ gone }: Stale): boolean => gone?.remains?.value !== undefined;

const hasChanged = ({ gone }: Stale): boolean =>
  (gone?.removal.to ?? gone?.successor ?? gone?.remains?.value) !== undefined;

/** Whether a span also names something that is still in the code. */
function holdsLiveClaim({ judge }: CheckInput, doc: FileToCheck, { from, to }: Span): boolean {
  return codeClaimsOf(doc).some(
    (claim) => claim.from >= from && claim.to <= to && judge?.(doc, claim)?.status === 'confirmed',
  );
}

/** Whether there is proof against a sentence, and nothing of use goes with `span`, which prunes it. */
function isSafeToPrune(doc: FileToCheck, sentence: Sentence, span: Span): boolean {
  const [{ claim, isProven }] = sentence;
  if (!isProven || sentence.some(hasChanged)) return false;
  const isIndexLine = Boolean(indexItemOf(doc, claim.passage)?.listings.length);
  return !isIndexLine && saysOneThing(textAt(doc, span)) && standsAlone(doc, claim);
}

/** All that one sentence gets wrong by one check is one report. */
function reportOf(input: CheckInput, doc: FileToCheck, sentence: Sentence, inFile: readonly Stale[]): CheckReport {
  const [{ claim }] = sentence;
  const prune = pruningFor(input, doc, claim.passage, { statement: claim.sentence, span: claim });
  const span = prune?.span;
  const takesLive = span !== undefined && holdsLiveClaim(input, doc, span);

  const fixes = [...renameFixes(input, doc, sentence, inFile), ...renumberFixes(doc, sentence)];
  let readsWell = true;
  if (prune && span) {
    const names = sentence.map((one) => one.claim);
    const fromList = takesLive ? pruneFromList(doc, claim.sentence, names, prune.fix) : undefined;
    fixes.push(fromList ?? prune.fix);
    const takesList = takesLive && isInList(doc, claim.sentence, claim);
    readsWell = fromList !== undefined || !(takesList || leavesLooseEnds(doc, claim.passage, claim.sentence, claim));
  }
  // Pruning a whole topic comes last.
  const edit = openFileFix();
  fixes.push(edit, ...(prune && !span ? [prune.fix] : wholeTopic(doc, claim)));

  const isHint = !sentence.some(({ isProven }) => isProven);
  // The text may be right as it stands, right but for a number, or needed by the text around it. So the bin is not offered first.
  const needsReading = fixes[0]?.action.kind === 'prune' && (isHint || sentence.some(hasNewNumber) || !readsWell);
  const headings = claim.passage.context.filter((text) => text.startsWith('#'));
  return {
    ...locationOf(doc, claim),
    subject: textAt(doc, claim),
    message: describeSentence(doc, sentence),
    about: sentence.map(({ thing }) => thing),
    isHint,
    isCertain: span !== undefined && !takesLive && isSafeToPrune(doc, sentence, span),
    identity: [...headings, keptText(doc, claim.passage, claim)].join('\n'),
    fixes: needsReading ? [edit, ...fixes.filter((fix) => fix !== edit)] : fixes,
    cause: causeOf(sentence),
  };
}

function sentencesIn(all: readonly Stale[]): Sentence[] {
  const bySentence = new Map<object, Sentence>();
  for (const stale of all) {
    const others = bySentence.get(stale.claim.sentence);
    bySentence.set(stale.claim.sentence, others ? [...others, stale] : [stale]);
  }
  return [...bySentence.values()];
}

/** The paths that a file gives with a folder, each with its last name. */
const pathsWithFolderOf = cached(
  (doc: FileToCheck) =>
    codeClaimsOf(doc)
      .filter(({ kind, name }) => kind === 'path' && name.includes('/'))
      .map((claim) => ({ claim, name: claim.name.slice(claim.name.lastIndexOf('/') + 1) })),
  (doc) => [doc.passages],
);

/**
 * A bare `state.json` means no deleted file of that name if the memory elsewhere gives it a folder in which git never had
 * one, as it does for a file that a program makes.
 */
function withoutNamesOfUntrackedFiles({ docs, judge }: CheckInput, reports: CheckReport[]): CheckReport[] {
  const bareNames = new Set(reports.map(({ subject }) => subject).filter((name) => !name.includes('/')));
  if (bareNames.size === 0) return reports;
  const untracked = new Set<string>();
  for (const doc of docs) {
    for (const { claim, name } of pathsWithFolderOf(doc)) {
      if (bareNames.has(name) && judge?.(doc, claim)?.status !== 'gone') untracked.add(name);
    }
  }
  return reports.filter(({ subject }) => !untracked.has(subject));
}

/** In a topic, a claim without proof is a reason for doubt instead, unless it is a path that moved. */
const isReported = (doc: FileToCheck, { claim, isProven, isWorded, rewrite }: Stale): boolean =>
  isProven || doc.kind !== 'topic' || (rewrite !== undefined && !isWorded && claim.name.includes('/'));

/**
 * Decides which hints are given, and settles the causes. Reports with proof all stay.
 *
 * - In a topic, a hint is given if its move is proven elsewhere, so that the fix for that move leaves no mention behind.
 * - Unless all hints are wanted, a hint must put a new path or number in place of the old. The others are often wrong.
 */
function withWantedHints({ docs, wantsAllHints }: CheckInput, reports: readonly CheckReport[]): CheckReport[] {
  const moves = new Set(reports.flatMap(({ isHint, cause }) => (!isHint && isMove(cause) ? cause.key : [])));
  const topics = new Set(docs.filter(({ kind }) => kind === 'topic').map(({ path }) => path));
  const all = reports.filter(({ isHint, path, cause }) => !isHint || !topics.has(path) || moves.has(cause?.key ?? ''));
  // The causes are the same whether or not all hints are wanted.
  return withSettledCauses(all).filter(
    ({ isHint, fixes }) => !isHint || wantsAllHints || fixes[0]?.action.kind === 'replace',
  );
}

/** Makes a check's function that reports the claims of these kinds, where the code no longer bears them out. */
export function findStale(...kinds: CodeClaim['kind'][]): CheckFunction {
  const findAll = forEachFile(
    (input, doc) => {
      const all = staleClaimsOf(input, doc).filter((one) => kinds.includes(one.claim.kind) && isReported(doc, one));
      return sentencesIn(all).map((sentence) => reportOf(input, doc, sentence, all));
    },
    ({ judge }, doc) => [judge, doc.isAboutProject],
  );
  return (input) => withWantedHints(input, withoutNamesOfUntrackedFiles(input, findAll(input)));
}
