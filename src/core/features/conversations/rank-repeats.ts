// Without a query: finds what the user said more than once, and what sounds like a correction or a decision.
import { findSimilarPairs, tokenizeText, wordFingerprintOf, type WordFingerprint } from '../../model/alike';
import { brevityOf, MOST_WEIGHT, weightOf } from './importance';
import { PASSAGE_LENGTH, PASSAGE_STEP, passageStartFor } from './passages';
import { withCodeBlanked } from './prose';
import type { PassagePlace, RankedResult, Ranker } from './ranking';

/** So many sentences are compared. Those of short messages, and those that sound important, go first. */
const MOST_SENTENCES = 20_000;

/** The share of their words that two sentences must have in common. */
const LIKENESS = 0.5;

/** "Yes" and "go on" are said often, and teach nothing. */
const LEAST_WORDS = 3;

const PASSAGES_PER_RESULT = 3;

interface Sentence extends PassagePlace {
  readonly print: WordFingerprint;
  readonly weight: number;
  readonly priority: number;
}

/** A sentence, or a line that has no full stop. A stop inside a word, as in `a.ts`, doesn't end it. */
const SENTENCE = /(?:[^.!?。！？\n]|[.!?](?=\S)){1,300}/g;

/** Signs of pasted code or output: braces, operators, a position such as `:12:3`, or the start of an error. */
const PASTED = /[{}|]|=>|==|:\d{1,9}:\d|Error:|ERR!|^\s{4}|^[ \t]{0,3}[$>]/;

/** In a long message, the user's own words are mostly before and after what they pasted. */
const isNearEdge = ({ length }: string, offset: number): boolean =>
  offset < PASSAGE_LENGTH || offset > length - PASSAGE_STEP;

/** Groups sentences with the first one that they are like. The sentences are in the order of their priority. */
function groupAlike(sentences: readonly Sentence[]): Sentence[][] {
  const byWords = new Map<string, Sentence[]>();
  for (const sentence of sentences) {
    const key = sentence.print.join();
    const members = byWords.get(key) ?? [];
    members.push(sentence);
    byWords.set(key, members);
  }
  const groups = [...byWords.values()].map((members) => ({ members, print: members[0]?.print ?? [] }));
  const isOpen = ({ members }: { members: Sentence[] }): boolean => members.length > 0;
  // A group is moved while it is compared, so that no list of pairs builds up.
  findSimilarPairs(groups, LIKENESS, (first, second) => {
    if (isOpen(first)) first.members.push(...second.members.splice(0));
    return false;
  });
  return groups.filter(isOpen).map(({ members }) => members);
}

const distinctBy = <T>(items: readonly T[], keyOf: (item: T) => unknown): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

const messageKey = ({ conversation, offset }: PassagePlace): string => `${conversation.session} ${offset}`;
const passageKey = (place: PassagePlace): string => `${messageKey(place)} ${place.from}`;

/** Gives nothing for a sentence that was said once and doesn't sound important. */
function resultFor(group: readonly Sentence[]): { result: RankedResult; score: number } | undefined {
  const messages = distinctBy(group, messageKey);
  const conversations = distinctBy(messages, ({ conversation }) => conversation);
  const said = { times: messages.length, conversations: conversations.length };
  const { weight = 0, priority = 0 } = group[0] ?? {};
  if (said.times === 1 && weight === 0) return undefined;
  const places = [...new Set([...conversations, ...messages])].slice(0, PASSAGES_PER_RESULT);
  // "Run the tests" is said very often, so from four times on only the wording and the length count.
  const repetition = Math.log2(Math.min(4, (said.times + said.conversations) / 2));
  return { result: { places, ...(said.times > 1 && { said }) }, score: priority + 1.5 * repetition };
}

/** The sentences of one message often make several results, which would all show the same passages. */
function withoutShownAgain(results: readonly RankedResult[]): RankedResult[] {
  const shown = new Set<string>();
  return results.filter(({ places }) => {
    const before = shown.size;
    for (const place of places) shown.add(passageKey(place));
    return shown.size > before;
  });
}

/** Ranks the user's sentences by how often they said much the same, and by their wording. */
export function createRepeatRanker(): Ranker {
  const sentences: Sentence[] = [];
  let leastPriority = 0;
  const keepBest = (): void => {
    const [firstDropped] = sentences.sort((a, b) => b.priority - a.priority).splice(MOST_SENTENCES);
    leastPriority = firstDropped?.priority ?? leastPriority;
  };

  return {
    add({ speaker, text, conversation, offset, contextOffset }) {
      const brevity = brevityOf(text);
      if (speaker !== 'user' || weightOf(text) + brevity <= leastPriority) return;
      for (const { index, 0: sentence } of withCodeBlanked(text).matchAll(SENTENCE)) {
        const weight = weightOf(sentence);
        const priority = weight + brevity;
        if (priority <= leastPriority) continue;
        if (weight < MOST_WEIGHT && (!isNearEdge(text, index) || PASTED.test(sentence))) continue;
        const print = wordFingerprintOf(tokenizeText(sentence));
        if (print.length + weight < LEAST_WORDS) continue;
        const from = passageStartFor(text, index);
        sentences.push({ conversation, offset, contextOffset, from, print, weight, priority });
        if (sentences.length > MOST_SENTENCES * 1.25) keepBest();
      }
    },
    finish() {
      keepBest();
      const scored = groupAlike(sentences).flatMap((group) => {
        const one = resultFor(group);
        return one ? { ...one, group } : [];
      });
      return {
        results: withoutShownAgain(scored.sort((a, b) => b.score - a.score).map(({ result }) => result)),
        matching: new Set(scored.flatMap(({ group }) => group.map(({ conversation }) => conversation))).size,
        isCut: leastPriority > 0,
      };
    },
  };
}
