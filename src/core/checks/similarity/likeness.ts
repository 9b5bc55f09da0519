// Finds pairs of statements that say nearly the same, for the checks on duplicates and conflicts.
import { cached, type FileCache } from '../../base/cache';
import { count } from '../../base/words';
import {
  findSimilarPairs,
  sharedWordCount,
  tokenizeText,
  wordFingerprintOf,
  type SimilarPair,
  type TokenizedText,
  type WordFingerprint,
} from '../../model/alike';
import { textAt, type FileToCheck, type Passage } from '../claims/files-to-check';
import type { CheckInput } from '../shared/check';
import { noteGap } from '../shared/for-each-file';
import { indexItemOf } from '../shared/pruning';

/** A text that is compared with others: a passage, or without one a whole topic. */
export interface ComparedText extends TokenizedText {
  readonly doc: FileToCheck;
  readonly passage: Passage | undefined;
}

/** All that is kept of a text until it is found to be like another. */
interface Candidate {
  /** Stands for its file's text. */
  readonly passages: FileToCheck['passages'];
  readonly passage: Passage | undefined;
  readonly print: WordFingerprint;
  readonly isInstruction: boolean;
  /** False for the later paragraphs of a topic. Those are only compared with instructions, which all come earlier. */
  readonly isFact: boolean;
}

/** Text that states no fact: a lone path or import, `**Author:** …`, a line of a table of contents, or a date stamp. */
const NO_FACT =
  /^(?:[!-~]+|\*\*(?:From|To|Author|Date|Status)\b[^]*|\[.*\]\(#\S*\)|[\w *]+:.{0,15}20\d\d(?:-?\d)*[^\w\n]*(?:\n.{0,40})*)$/;

/** The end of a line that only introduces what follows, such as `**Steps:**`. */
const ENDS_IN_COLON = /[:：]\**$/;

const MIN_WORDS = 3;
const MIN_LIKENESS = 0.75;

const bodyOf = (doc: FileToCheck): string => (doc.kind === 'topic' ? (doc.topic.content?.body ?? '') : '');

const wordsIn = (doc: FileToCheck, passage: Passage | undefined): TokenizedText =>
  tokenizeText(passage ? textAt(doc, passage) : bodyOf(doc));

/** A topic counts whole and by its first paragraph, which is its fact. What follows often shares stock phrases. */
function findCandidates(doc: FileToCheck): Candidate[] {
  const { passages, kind } = doc;
  const prose = passages.filter(({ block }) => block.kind === 'item' || block.kind === 'paragraph');
  const parts = prose.filter(
    (one) =>
      !ENDS_IN_COLON.test(textAt(doc, one)) &&
      one.block.children.length === 0 &&
      !indexItemOf(doc, one)?.listings.length,
  );
  // `undefined` stands for the whole topic. A topic with a single paragraph needs no second candidate for it.
  const topicParts = prose.length > 1 ? [undefined, ...parts] : [undefined];
  return (kind === 'topic' ? topicParts : parts).flatMap((passage) => {
    const { words, numbers, text } = wordsIn(doc, passage);
    if (words.size + Math.min(1, numbers.length) < MIN_WORDS || NO_FACT.test(text)) return [];
    const isFact = kind !== 'topic' || isTopicLead({ doc, passage });
    return [{ passages, passage, isFact, isInstruction: kind === 'instruction', print: wordFingerprintOf({ words }) }];
  });
}

/** Whether a compared text is a topic's fact, or all of it. */
export const isTopicLead = ({ doc, passage }: Pick<ComparedText, 'doc' | 'passage'>): boolean =>
  doc.kind === 'topic' && (!passage || passage === doc.passages.find(({ block }) => block.kind !== 'section'));

/** Only what Claude can get together can repeat or contradict. */
function loadTogether({ snapshot }: CheckInput, a: ComparedText, b: ComparedText): boolean {
  const [one, other] = [a.doc, b.doc];
  // In one file, the same short line under two headings speaks of two things.
  if (one === other) {
    return one.kind !== 'topic' && (a.words.size > 7 || a.passage?.context.join() === b.passage?.context.join());
  }
  if (one.kind === 'instruction' && other.kind === 'instruction') {
    return [one, other].some(({ file }) => snapshot.startup.includes(file));
  }
  if (!('store' in one) || !('store' in other)) return true;
  return (
    one.store === other.store && [a, b].every((compared) => compared.doc.kind !== 'topic' || isTopicLead(compared))
  );
}

const mayMeet = (a: Candidate, b: Candidate): boolean => a.isInstruction || b.isInstruction || (a.isFact && b.isFact);

/** Up to this many new candidates are each compared with all others, which is quicker than indexing all again. */
const MOST_ADDED = 150;

interface Comparison {
  /** Each file's candidates. */
  readonly files: ReadonlySet<readonly Candidate[]>;
  /** In no particular order, and some the wrong way round. */
  readonly pairs: readonly SimilarPair<Candidate>[];
  /** The texts of the files in which a limit kept something from being compared. */
  readonly leftOut: WeakSet<Candidate['passages']>;
}

/** Finds the pairs among these files' candidates. The pairs between files that `last` also had are taken from it. */
function compare(files: readonly (readonly Candidate[])[], last: Comparison | undefined): Comparison {
  const added = files.filter((candidates) => !last?.files.has(candidates)).flat();
  const startsAnew = !last || added.length > MOST_ADDED;
  const leftOut = startsAnew ? new WeakSet() : last.leftOut;
  const pairsAmong = (candidates: readonly Candidate[]): SimilarPair<Candidate>[] =>
    findSimilarPairs(
      candidates,
      MIN_LIKENESS,
      mayMeet,
      ({ isFact }) => isFact,
      ({ passages }) => leftOut.add(passages),
    );
  if (startsAnew) return { files: new Set(files), pairs: pairsAmong(files.flat()), leftOut };
  const kept = files.filter((candidates) => last.files.has(candidates));
  if (kept.length === files.length && kept.length === last.files.size) return last;
  const texts = new Set(kept.map(([candidate]) => candidate?.passages));
  const pairs = last.pairs.filter(({ first, second }) => texts.has(first.passages) && texts.has(second.passages));
  const addedInstructions = added.filter(({ isInstruction }) => isInstruction);
  const addedFacts = added.filter(({ isFact }) => isFact);
  const partnersOf = ({ isInstruction, isFact }: Candidate): Candidate[] => {
    if (isInstruction) return added;
    return isFact ? addedFacts : addedInstructions;
  };
  for (const candidates of kept) {
    for (const first of candidates) {
      // A topic's facts come before its other candidates.
      if (!first.isFact && addedInstructions.length === 0) break;
      for (const second of partnersOf(first)) {
        const shared = sharedWordCount(first.print, second.print, MIN_LIKENESS);
        if (shared !== undefined) pairs.push({ first, second, shared });
      }
    }
  }
  return { files: new Set(files), pairs: [...pairs, ...pairsAmong(added)], leftOut };
}

const candidatesOf = cached(findCandidates, (doc) => [doc.passages, doc.kind === 'index' && doc.store.index]);

const wordsOfCandidate = cached(
  (candidate: Candidate, doc: FileToCheck) => wordsIn(doc, candidate.passage),
  (candidate) => [candidate],
);

/** Holds the last comparison of the files in a cache, which the next one builds on. */
const comparisonIn = cached<[FileCache], { last?: Comparison }>(() => ({}));

function findPairs(input: CheckInput): SimilarPair<ComparedText>[] {
  const { docs, snapshot } = input;
  const comparison = comparisonIn(snapshot.setup.machine.cache);
  comparison.last = compare(
    docs.map((doc) => candidatesOf(doc)),
    comparison.last,
  );
  const { pairs } = comparison.last;

  const places = new Map(docs.map(({ passages }, at) => [passages, at]));
  const placeOf = ({ passages }: Candidate): number => places.get(passages) ?? 0;
  const byPlace = (a: Candidate, b: Candidate): number =>
    placeOf(a) - placeOf(b) || (a.passage?.from ?? -1) - (b.passage?.from ?? -1);
  // The checks tell texts apart by identity, so a candidate gives one object in all of its pairs.
  const comparedTextOf = cached((candidate: Candidate): ComparedText | undefined => {
    const doc = docs[placeOf(candidate)];
    return doc && { doc, passage: candidate.passage, ...wordsOfCandidate(candidate, doc) };
  });
  return pairs
    .map((pair) => (byPlace(pair.first, pair.second) < 0 ? pair : { ...pair, first: pair.second, second: pair.first }))
    .sort((a, b) => byPlace(a.second, b.second) || byPlace(a.first, b.first))
    .flatMap((pair) => {
      const [first, second] = [comparedTextOf(pair.first), comparedTextOf(pair.second)];
      return first && second && loadTogether(input, first, second) ? [{ ...pair, first, second }] : [];
    });
}

const cachedPairs = cached(findPairs, (input) => [input.docs]);

/**
 * The pairs of texts that say nearly the same. They are in the order of `docs`, so an instruction comes before a
 * memory.
 */
export function similarPairsOf(input: CheckInput): SimilarPair<ComparedText>[] {
  const pairs = cachedPairs(input);
  const { last } = comparisonIn(input.snapshot.setup.machine.cache);
  const [first, ...others] = input.docs.filter(({ passages }) => last?.leftOut.has(passages));
  const more = others.length > 0 ? `and ${count(others.length, 'other file')} have` : 'has';
  if (first) noteGap(input, { path: first.path, problem: `${more} too many similar statements to compare them all` });
  return pairs;
}
