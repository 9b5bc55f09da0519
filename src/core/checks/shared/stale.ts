// What the checks for stale paths, scripts and symbols share. Their evidence is the code's history.
import type { Span } from '../../base/text';
import { formatList } from '../../base/words';
import { isLeadIn } from '../../model/statements';
import { codeClaimsOf, type CodeClaim } from '../claims/claims';
import { isDoubtful, isInLog } from '../claims/doubt';
import type { ClaimVerdict } from '../claims/evidence';
import { textAt, type FileToCheck } from '../claims/files-to-check';
import { describesRemoval, withoutNames } from '../claims/removal-wording';
import { describeRemoval } from '../claims/verdicts';
import { MAX_FINDINGS_PER_FILE, type CheckFunction, type CheckInput } from './check';
import { forEachFile, noteGap, tooManyFindings } from './for-each-file';
import { keptText } from './kept-text';
import { indexItemOf, pruneFromList, pruneTopic, pruningFor } from './pruning';
import { locationOf, openFileFix, replaceFix, type CheckReport, type Fix } from './report';

const MAX_CERTAIN_LENGTH = 200;
const NOT_DEFINED = 'is defined nowhere in this project, though no commit is known to have removed it';

/** A semicolon, two commas, or a word that gives an instruction, such as "never". */
const SAYS_MORE = /[;；]|[,、，].*[,、，]|\b(?:never|always|must|don't|do not)\b/i;

/** The start of a sentence that needs the one before it. */
const REFERS_BACK = /^(?:Its?|They|This|That|These|Both)\b/;

/** Whether some text probably says one thing, and gives no instruction that would still hold. */
const saysOneThing = (text: string): boolean =>
  text.length <= MAX_CERTAIN_LENGTH && !SAYS_MORE.test(withoutNames(text));

/** A claim that the code doesn't confirm. */
interface Stale {
  readonly claim: CodeClaim;
  readonly verdict: Exclude<ClaimVerdict, { status: 'confirmed' }>;
  /** Whether it is gone, and the text speaks as if it weren't. */
  readonly isProven: boolean;
}

/** A space is written one way in an import, and another in a link. */
function escaped({ source }: FileToCheck, { from }: CodeClaim, path: string): string {
  if (path.startsWith('@')) return path.replaceAll(' ', '\\ ');
  const isLink = source.endsWith('](', from);
  return isLink ? path.replaceAll(' ', '%20') : path;
}

/** Whether nothing else needs a claim's statement: no code around it, no items under it, and no "It…" after it. */
function standsAlone(doc: FileToCheck, { passage: { block, sentences }, sentence }: CodeClaim): boolean {
  const next = sentences[sentences.indexOf(sentence) + 1];
  const isReferredTo = next?.kind === 'sentence' && REFERS_BACK.test(textAt(doc, next));
  const hasItems = block.kind === 'item' && block.children.length > 0;
  return sentence.kind !== 'code' && !hasItems && !isReferredTo && !isLeadIn(textAt(doc, sentence));
}

/** Prunes the topic that a claim stands in, or whose index line it stands in. */
function wholeTopic(doc: FileToCheck, { passage }: CodeClaim): Fix[] {
  if (doc.kind === 'instruction') return [];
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
  const names = new Set(sentence.map(({ claim }) => claim.name));
  const renames = inFile.flatMap(({ claim, verdict }) => {
    const isMention = claim.passage === first.passage && names.has(claim.name);
    if (!isMention || verdict.status !== 'gone' || !verdict.replacement) return [];
    return [{ from: claim.from, to: claim.to, text: escaped(doc, claim, verdict.replacement) }];
  });
  const newPaths = [...new Set(renames.map(({ text }) => text))];
  const [newPath] = newPaths;
  if (!doc.editable || newPath === undefined) return [];

  const title = newPaths.length > 1 ? 'Use the new paths' : `Use ${newPath}`;
  const summary = `Updated ${newPaths.length > 1 ? 'the paths' : 'the path'} to ${formatList(newPaths)}.`;
  const { paths } = snapshot.setup.machine;
  const isImport = textAt(doc, first).startsWith('@');
  const loads = isImport ? paths.resolve(doc.path, '..', newPath.slice(1).replaceAll('\\ ', ' ')) : undefined;
  return [replaceFix(title, doc, renames, { summary, loads })];
}

function describeStale(doc: FileToCheck, [{ claim, verdict }, ...more]: Sentence): string {
  const written = textAt(doc, claim);
  const subject = claim.kind === 'script' ? `${written} runs a script that` : written;
  const evidence = verdict.status === 'gone' ? describeRemoval(claim, verdict) : NOT_DEFINED;
  const others = [...new Set(more.map((one) => textAt(doc, one.claim)))].filter((name) => name !== written);
  if (others.length === 0) return `${subject} ${evidence}.`;
  return `${subject} ${evidence}; ${formatList(others)} ${others.length > 1 ? 'are' : 'is'} gone too.`;
}

const hasMoved = ({ verdict }: Stale): boolean =>
  verdict.status === 'gone' && (verdict.removal.to ?? verdict.successor) !== undefined;

/** Whether a span also names something that is still in the code. */
function holdsLiveClaim({ judge }: CheckInput, doc: FileToCheck, { from, to }: Span): boolean {
  return codeClaimsOf(doc).some(
    (claim) => claim.from >= from && claim.to <= to && judge?.(doc, claim)?.status === 'confirmed',
  );
}

/** Whether there is proof against a sentence, and nothing of use goes with `span`, which prunes it. */
function isSafeToPrune(doc: FileToCheck, sentence: Sentence, span: Span): boolean {
  const [{ claim, isProven }] = sentence;
  if (!isProven || sentence.some(hasMoved)) return false;
  const isIndexLine = Boolean(indexItemOf(doc, claim.passage)?.listings.length);
  return !isIndexLine && saysOneThing(textAt(doc, span)) && standsAlone(doc, claim);
}

/** All that one sentence gets wrong by one check is one report. */
function reportOf(input: CheckInput, doc: FileToCheck, sentence: Sentence, inFile: readonly Stale[]): CheckReport {
  const [{ claim }] = sentence;
  const prune = pruningFor(input, doc, claim.passage, { statement: claim.sentence, span: claim });
  const span = prune?.span;
  const takesLive = span !== undefined && holdsLiveClaim(input, doc, span);

  const fixes = renameFixes(input, doc, sentence, inFile);
  if (prune && span) {
    const names = sentence.map((one) => one.claim);
    const fromList = takesLive ? pruneFromList(doc, claim.sentence, names, prune.fix) : undefined;
    fixes.push(fromList ?? prune.fix);
  }
  // Pruning a whole topic comes last.
  fixes.push(openFileFix(), ...(prune && !span ? [prune.fix] : wholeTopic(doc, claim)));

  const headings = claim.passage.context.filter((text) => text.startsWith('#'));
  return {
    ...locationOf(doc, claim),
    subject: textAt(doc, claim),
    message: describeStale(doc, sentence),
    isHint: !sentence.some(({ isProven }) => isProven),
    isCertain: span !== undefined && !takesLive && isSafeToPrune(doc, sentence, span),
    identity: [...headings, keptText(doc, claim.passage, claim)].join('\n'),
    fixes,
  };
}

interface Unconfirmed extends Omit<Stale, 'isProven'> {
  /** What is missing. It is the same however a path to it is written. */
  readonly thing: string;
  /** Whether the text itself says that it is gone. */
  readonly isAcknowledged: boolean;
}

function unconfirmedIn(input: CheckInput, doc: FileToCheck, claims: readonly CodeClaim[]): Unconfirmed[] {
  const found: Unconfirmed[] = [];
  let room = MAX_FINDINGS_PER_FILE;
  for (const claim of claims) {
    if (room === 0) {
      noteGap(input, tooManyFindings(doc.path));
      break;
    }
    const verdict = input.judge?.(doc, claim);
    if (!verdict || verdict.status === 'confirmed') continue;
    // Scripts are all defined in a few known files, so only there is it worth a hint that one isn't found.
    if (verdict.status === 'not found' && claim.kind !== 'script') continue;
    const gone = verdict.status === 'gone' ? verdict : undefined;
    const thing = claim.kind === 'path' ? (gone?.removal.path ?? '') : claim.name;
    const isAcknowledged = describesRemoval(doc, claim, gone?.replacement);
    if (!isAcknowledged) room--;
    found.push({ claim, verdict, thing, isAcknowledged });
  }
  return found;
}

function staleIn(input: CheckInput, doc: FileToCheck, isOwn: (claim: CodeClaim) => boolean): Stale[] {
  const { codebase } = input;
  const all = unconfirmedIn(input, doc, codeClaimsOf(doc).filter(isOwn));
  // A topic is about one thing, so if it says once that something is gone, it probably knows that throughout.
  const acknowledged = doc.kind === 'topic' ? all.filter(({ isAcknowledged }) => isAcknowledged) : [];
  const known = new Set(acknowledged.map(({ thing }) => thing));
  // A log may name a thing many times, and is reported for it once.
  const logged = new Set<string>();
  return all.flatMap(({ claim, verdict, thing, isAcknowledged }) => {
    if (isAcknowledged) return [];
    const inLog = isInLog(doc, claim);
    if (inLog && logged.has(thing)) return [];
    if (inLog) logged.add(thing);
    const isWeak = inLog || known.has(thing) || (codebase !== undefined && isDoubtful(doc, claim, codebase));
    return [{ claim, verdict, isProven: verdict.status === 'gone' && !isWeak }];
  });
}

function sentencesIn(all: readonly Stale[]): Sentence[] {
  const bySentence = new Map<object, Sentence>();
  for (const stale of all) {
    const others = bySentence.get(stale.claim.sentence);
    bySentence.set(stale.claim.sentence, others ? [...others, stale] : [stale]);
  }
  return [...bySentence.values()];
}

/**
 * Makes a check's function that reports the claims of which `isOwn` is true, where the code no longer bears them out.
 */
export const findStale = (isOwn: (claim: CodeClaim) => boolean): CheckFunction =>
  forEachFile(
    (input, doc) => {
      const all = doc.isAboutProject && input.judge ? staleIn(input, doc, isOwn) : [];
      return sentencesIn(all).map((sentence) => reportOf(input, doc, sentence, all));
    },
    ({ judge }, doc) => [judge, doc.isAboutProject],
  );
