import { findLinks } from '../markdown/links';
import { textsAgree, type SimilarPair } from '../model/alike';
import { askingForOtherAgents, isCoveredByAgentsMd, isLostToOtherAgents } from './agents/readers';
import { withRepeatsJoined } from './agents/repeats';
import { textAt } from './claims/files-to-check';
import { reachesSameReaders } from './costs/copies';
import { MIN_SAVING } from './costs/offer';
import { offeredSpans, reportOffers } from './costs/offers';
import { defineCheck, type CheckInput } from './shared/check';
import { locationOf, type CheckReport } from './shared/report';
import { isTopicLead, similarPairsOf, type ComparedText } from './similarity/likeness';
import { causeOfPair, describeText, placeOf, pruneComparedText, showBothFix, spanOf } from './similarity/pairs';
import { findCopiesOfSkills } from './similarity/skill-copies';

/** The longer text must have this share of the shorter one's words. With less, they are about two things. */
const MIN_COVERED = 0.9;

/** A numbered item such as `2. Build`, or a heading such as `## Step 2`. */
const STEP = /^\s*\d+[.)] |^#\W*step\b/i;

/** A heading of the first or second level. */
const TOP_HEADING = /^#{1,2} /;

/** Spaces, emphasis and punctuation, in which two exact copies may differ. */
const SPACE_AND_MARKS = /[\s*_`.,;:!。、"'-]+/g;

/** A word of four letters or more, in any script. */
const LONG_WORD = /\p{L}{4,}/gu;

/** Names in backticks are what a statement is about. */
const codeIn = ({ text }: ComparedText): string[] => text.match(/`[^`\n]+`/g)?.map((code) => code.slice(1, -1)) ?? [];

/** Two procedures may share a step, and neither works without it. */
const isStep = ({ doc, passage }: ComparedText): boolean =>
  passage !== undefined && [...passage.context, textAt(doc, passage)].some((text) => STEP.test(text));

const bare = ({ text }: ComparedText): string => text.normalize('NFKC').toLowerCase().replace(SPACE_AND_MARKS, '');

/**
 * Which of the two is the copy: a memory rather than an instruction, the file that fewer agents read, the narrower file
 * rather than the wider, or the text that says less. The second comes later in load order, so it is the copy unless
 * there is a reason against it.
 */
function isFirstTheCopy(input: CheckInput, { first, second }: SimilarPair<ComparedText>): boolean {
  if (first.doc.kind === 'instruction' && first.doc !== second.doc) {
    return isCoveredByAgentsMd(input, first.doc, second.doc);
  }
  const isWhole = ({ doc, passage }: ComparedText): boolean => doc.kind !== 'topic' || !passage;
  const saysLess = isWhole(first) === isWhole(second) ? first.words.size < second.words.size : isWhole(first);
  if (saysLess) return true;
  if (first.doc.kind !== 'topic' || second.doc.kind !== 'topic') return false;
  const isOnlySecondListed = !first.doc.topic.item && second.doc.topic.item !== undefined;
  return isOnlySecondListed && first.words.size === second.words.size;
}

/**
 * Whether the copy surely adds nothing. A word that only one of the two has may be the point, and a short line takes
 * part of its meaning from where it stands.
 */
function isPlainCopy(copy: ComparedText, original: ComparedText, shared: number): boolean {
  const { doc, passage, words } = copy;
  if (shared < Math.max(words.size, original.words.size) && !(isTopicLead(copy) && shared === words.size)) return false;
  // The same names in another order say something else.
  const inCommon = (one: ComparedText, other: ComparedText): string => {
    const names = new Set(codeIn(other));
    return codeIn(one)
      .filter((name) => names.has(name))
      .join();
  };
  if (inCommon(copy, original) !== inCommon(original, copy)) return false;
  if (doc === original.doc) return passage?.context.join() === original.passage?.context.join();
  const isNested = passage?.context.some((text) => !TOP_HEADING.test(text)) === true;
  const isDetail =
    doc.kind === 'instruction' ? doc.file.importers.length > 0 : doc.kind === 'topic' && !isTopicLead(copy);
  return words.size > 11 || !(isNested || isDetail);
}

/** Whether a topic's index line, which would be pruned with it, says something of its own. */
function indexLineAdds({ doc, text }: ComparedText): boolean {
  if (doc.kind !== 'topic') return false;
  const summary = doc.topic.listing?.indexText ?? '';
  const own = text.toLowerCase();
  return [...new Set(summary.toLowerCase().match(LONG_WORD))].some((word) => !own.includes(word));
}

/** A text, another that says the same, and how many words they share. */
interface Copy {
  readonly copy: ComparedText;
  readonly original: ComparedText;
  readonly shared: number;
}

function copyIn(input: CheckInput, pair: SimilarPair<ComparedText>): Copy {
  const { first, second, shared } = pair;
  return isFirstTheCopy(input, pair)
    ? { copy: first, original: second, shared }
    : { copy: second, original: first, shared };
}

function longerCoversShorter({ copy, original, shared }: Copy): boolean {
  const [shorter, longer] = copy.words.size <= original.words.size ? [copy, original] : [original, copy];
  if (shared / shorter.words.size < MIN_COVERED) return false;
  return [...new Set(codeIn(shorter))].every((code) => longer.text.includes(code));
}

/**
 * Whether Claude gets the original whenever it gets the copy. A teammate lacks your global file, a file for some paths
 * doesn't always load, and what lies past the cut never does.
 */
function isAlwaysThere({ snapshot }: CheckInput, { copy, original: { doc } }: Copy): boolean {
  if (doc === copy.doc) return true;
  if (doc.kind === 'instruction') return copy.doc.kind !== 'instruction' && snapshot.startup.includes(doc.file);
  if (doc.kind === 'definition') return false;
  const isCut = doc.store.index?.cut.line !== undefined;
  return !isCut && (doc.kind === 'index' || doc.topic.item !== undefined);
}

/** Whether a text lies in a part of its file that some offer, or one of this kind, would take out of the start. */
function isOffered(input: CheckInput, { doc, passage }: ComparedText, kind?: 'copy'): boolean {
  if (doc.kind === 'topic' || !passage) return false;
  return offeredSpans(input, doc.path, kind).some(({ from, to }) => from <= passage.from && passage.to <= to);
}

/** Whether both texts load at start for the same readers, and no other move counts on either. */
function loadsTwice(input: CheckInput, { copy, original }: Copy): boolean {
  if (copy.doc.kind === 'topic' || original.doc.kind === 'topic') return false;
  const loads = ({ doc }: ComparedText): boolean => input.snapshot.startup.some(({ path }) => path === doc.path);
  if (![copy, original].every((text) => loads(text) && !isOffered(input, text))) return false;
  if (copy.doc.kind !== 'instruction') return true;
  return original.doc.kind === 'instruction' && reachesSameReaders(input, original.doc, copy.doc);
}

/** The tokens at start that pruning a copy surely saves. */
function savingOf(input: CheckInput, found: Copy): number {
  const { copy, original, shared } = found;
  if (!loadsTwice(input, found) || !isPlainCopy(copy, original, shared)) return 0;
  const { removes } = pruneComparedText(input, copy, '')[0] ?? {};
  return removes?.atStart ? removes.tokens : 0;
}

/** `saves` is 0 unless the copy is offered as a way to load less. */
function reportOf(input: CheckInput, found: Copy, saves: number): CheckReport {
  const { copy, original, shared } = found;
  const isExact = bare(copy) === bare(original);
  // A copy in a store that doesn't load costs nothing, and may be there for another reader.
  const isUnloaded = 'store' in copy.doc && copy.doc.store.loading === 'none';
  const { setup } = input.snapshot;
  const isForOthers = isLostToOtherAgents(setup, copy.doc, original.doc);
  const isPlain = !isUnloaded && !isForOthers && isPlainCopy(copy, original, shared);
  const topicSaysMore = isTopicLead(copy) && copy.passage !== undefined;
  const pruneCopy = pruneComparedText(input, copy, isTopicLead(copy) ? 'Prune this topic' : 'Prune this copy');
  const pruneOriginal = pruneComparedText(
    input,
    original,
    isTopicLead(original) ? 'Prune the other topic' : 'Prune the other',
  );
  const asking = askingForOtherAgents(setup, pruneCopy, copy.doc, original.doc);
  const prunes = saves > 0 ? asking.map((fix) => ({ ...fix, saves })) : asking;
  const firstFixes =
    topicSaysMore || isForOthers ? [showBothFix(original), ...prunes] : [...prunes, showBothFix(original)];
  const caution = isForOthers ? ' Other agents only get this copy.' : '';
  const what = topicSaysMore ? 'Its first paragraph' : 'It';
  return {
    ...locationOf(copy.doc, spanOf(copy)),
    subject: copy.doc.kind === 'topic' && isTopicLead(copy) ? copy.doc.topic.title : copy.text,
    message: `${what} says ${isExact ? 'the same' : 'nearly the same'} as ${describeText(input, original)}.${caution}`,
    isHint: !isPlain,
    other: placeOf(original),
    cause: causeOfPair(input, copy.doc.path, original.doc.path, saves > 0),
    isCertain: isExact && isPlain && !topicSaysMore && !indexLineAdds(copy) && isAlwaysThere(input, found),
    identity: `${copy.text}\n${original.text}`,
    fixes: [...firstFixes, ...askingForOtherAgents(setup, pruneOriginal, original.doc, copy.doc)],
  };
}

/** What goes when a text is pruned: its whole topic, or its passage. */
const prunedWith = (text: ComparedText): object => (isTopicLead(text) ? text.doc : (text.passage ?? text.doc));

const linkTargetsOf = (text: ComparedText): string[] =>
  findLinks(textAt(text.doc, spanOf(text) ?? { from: 0, to: 0 }), 0, ({ kind }) => kind === 'markdown').map(
    ({ target }) => target.split('/').at(-1) ?? target,
  );

/** Two sentences that each point to another file are no copies, however alike their words are. */
function linksElsewhere({ copy, original }: Copy): boolean {
  const kept = linkTargetsOf(original);
  return kept.length > 0 && linkTargetsOf(copy).some((target) => !kept.includes(target));
}

function findCopies(input: CheckInput): Copy[] {
  const copies: Copy[] = [];
  const reported = new Set<object>();
  for (const pair of similarPairsOf(input)) {
    const found = copyIn(input, pair);
    const { copy, original } = found;
    if (!textsAgree(pair.first, pair.second) || !longerCoversShorter(found) || isStep(copy)) continue;
    if (linksElsewhere(found)) continue;
    if (isOffered(input, copy, 'copy')) continue;
    if (original.doc.kind === 'instruction' && input.keptAsDetail.has(copy.doc.path)) continue;
    // Each copy must point at a text that stays, so that pruning all copies leaves the fact.
    if (reported.has(prunedWith(copy)) || reported.has(prunedWith(original))) continue;
    reported.add(prunedWith(copy));
    copies.push(found);
  }
  return copies;
}

/** What one file repeats of another counts as a saving from this many tokens on. No link takes a copy's place. */
const MIN_REPEATED = MIN_SAVING / 3;

function findDuplicates(input: CheckInput): CheckReport[] {
  const copies = findCopies(input).map((found) => ({
    found,
    files: `${found.copy.doc.path}\n${found.original.doc.path}`,
    saves: savingOf(input, found),
  }));
  const totals = new Map<string, number>();
  for (const { files, saves } of copies) totals.set(files, (totals.get(files) ?? 0) + saves);
  const reports = copies.map(({ found, files, saves }) =>
    reportOf(input, found, (totals.get(files) ?? 0) >= MIN_REPEATED ? saves : 0),
  );
  const hasReport = new Set(reports.map(({ path, span }) => `${path} ${span?.from}`));
  const ofSkills = findCopiesOfSkills(input).filter(({ path, span }) => !hasReport.has(`${path} ${span?.from}`));
  return [...withRepeatsJoined(input, reports), ...reportOffers('copy')(input), ...ofSkills];
}

export const duplicate = defineCheck({
  name: 'duplicate',
  help: 'The same fact twice',
  severity: 'warning',
  group: 'cost',
  word: 'duplicate',
  hasProseSubject: true,
  isPrunable: true,
  run: findDuplicates,
});
