// Finds the messages that match a query.
import type { KnownSecrets } from '../../secrets/secrets';
import { bestIndexOfTerm, qualityAt } from '../search/match';
import { normalizeForSearch } from '../search/normalize';
import type { SearchTerm } from '../search/query';
import { brevityOf, MOST_WEIGHT, weightOf } from './importance';
import type { Conversation, Message } from './messages';
import { blankSecrets, PASSAGE_LENGTH, PASSAGE_STEP } from './passages';
import type { PassagePlace, Ranker } from './ranking';

const MOST_PER_CONVERSATION = 5;

/** A term that stands only inside another word matches less well than this. */
const LEAST_QUALITY = 0.5;

function termsIn(text: string, terms: readonly SearchTerm[]): number {
  const plain = normalizeForSearch(text);
  return terms.filter((term) => qualityAt(plain, term, bestIndexOfTerm(plain, term)) >= LEAST_QUALITY).length;
}

/** The start of the passage with the most terms. They must end before the passage does, since its end is cut at a word. */
function bestPassageStart(text: string, terms: readonly SearchTerm[]): number {
  let best = { from: 0, found: 0 };
  for (let from = 0; from < text.length && best.found < terms.length; from += PASSAGE_STEP) {
    const found = termsIn(text.slice(from, from + PASSAGE_LENGTH * 0.8), terms);
    if (found > best.found) best = { from, found };
  }
  return best.from;
}

interface Match extends PassagePlace {
  /** Messages with all terms come before those with some, and within each the user's come before Claude's. */
  readonly tier: number;
  /** The tier, and a fraction that orders the matches within it. */
  readonly score: number;
}

const FIRST_FULL_TIER = 2;

/**
 * Ranks the messages that have at least half of the terms. Only masked text decides what is found, so that a query can't
 * test a guess at a secret. Masking is slow, so a message is masked only if it could be kept.
 */
export function createMatchRanker(
  terms: readonly SearchTerm[],
  secretsFor: (conversation: Conversation) => KnownSecrets,
): Ranker {
  const best = new Map<Conversation, Match[]>();
  const needed = Math.max(1, Math.ceil(terms.length / 2));
  const tierOf = ({ speaker }: Message, found: number): number =>
    (found === terms.length ? FIRST_FULL_TIER : 0) + Number(speaker === 'user');
  const scoreOf = (message: Message, found: number, weight: number): number =>
    tierOf(message, found) + (0.6 * found) / terms.length + 0.1 * weight + 0.15 * brevityOf(message.text);

  return {
    add(message) {
      const { text, conversation, offset, contextOffset } = message;
      const kept = best.get(conversation) ?? [];
      const worstScore = kept[MOST_PER_CONVERSATION - 1]?.score ?? 0;
      const isKept = (found: number, weight: number): boolean =>
        found >= needed && scoreOf(message, found, weight) > worstScore;
      const atMost = termsIn(text, terms);
      if (!isKept(atMost, MOST_WEIGHT)) return;
      const weight = weightOf(text.slice(0, PASSAGE_LENGTH));
      if (!isKept(atMost, weight)) return;
      const blanked = blankSecrets(text, secretsFor(conversation));
      const found = termsIn(blanked, terms);
      if (!isKept(found, weight)) return;
      const from = bestPassageStart(blanked, terms);
      const [tier, score] = [tierOf(message, found), scoreOf(message, found, weight)];
      kept.push({ conversation, offset, contextOffset, from, tier, score });
      best.set(conversation, kept.sort((a, b) => b.score - a.score).slice(0, MOST_PER_CONVERSATION));
    },
    finish() {
      const lists = [...best.values()].reverse();
      // Within a tier, each conversation has a turn before any has its next. Of equals, the newest comes first.
      const results = lists
        .flatMap((matches) =>
          matches.map((match, at) => ({ match, turn: at - matches.findIndex(({ tier }) => tier === match.tier) })),
        )
        .sort((a, b) => b.match.tier - a.match.tier || a.turn - b.turn || b.match.score - a.match.score)
        .map(({ match }) => ({ places: [match], ...(match.tier < FIRST_FULL_TIER && { isPartial: true as const }) }));
      return { results, matching: lists.filter(([first]) => first && first.tier >= FIRST_FULL_TIER).length };
    },
  };
}
