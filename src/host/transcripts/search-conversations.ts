// Searches this project's conversations. It streams them, and reads again only the messages that it shows.
import { quickHash } from '../../core/base/text';
import { formatDateTime } from '../../core/base/words';
import type { Conversation, Message } from '../../core/features/conversations/messages';
import { blankSecrets, endOf, passageAt } from '../../core/features/conversations/passages';
import { createMatchRanker } from '../../core/features/conversations/rank-matches';
import { createRepeatRanker } from '../../core/features/conversations/rank-repeats';
import type { PassagePlace, RankedResult, Ranker, Ranking } from '../../core/features/conversations/ranking';
import { parseSearchQuery } from '../../core/features/search/query';
import type { Snapshot } from '../../core/model/snapshot';
import type { KnownSecrets } from '../../core/secrets/secrets';
import { readConversationSecrets, type SecretsFor } from './conversation-secrets';
import { listConversations, readMessageAt, readMessages } from './conversations';

export const RESULTS_PER_PAGE = 10;

/** A part of a message, masked and on one line. */
interface Passage {
  readonly session: string;
  readonly date: string | undefined;
  readonly speaker: Message['speaker'];
  readonly text: string;
  /** The end of what Claude said just before a message of the user's. */
  readonly claudeSaidBefore: string | undefined;
}

/** One page of results, the best first. */
export interface ConversationResults extends Omit<Ranking, 'results'> {
  readonly searched: number;
  /** The number of results on all pages. */
  readonly total: number;
  readonly results: readonly (Omit<RankedResult, 'places'> & { readonly passages: readonly Passage[] })[];
}

function rankerFor(query: string, secretsFor: SecretsFor): Ranker {
  if (query.trim() === '') return createRepeatRanker();
  // U+0000 stands for the characters of a secret, and would tell its length.
  const { terms, loose } = parseSearchQuery(query.replaceAll('\0', ' '));
  return createMatchRanker(loose.length > 0 ? loose : terms, secretsFor);
}

/** A resumed or forked conversation repeats earlier messages, which count only where they were first said. */
async function rank(conversations: readonly Conversation[], ranker: Ranker, signal?: AbortSignal): Promise<Ranking> {
  const seen = new Set<number>();
  for (const conversation of conversations) {
    for await (const message of readMessages(conversation, 0, signal)) {
      const hash = message.id === undefined ? undefined : quickHash(message.id);
      if (hash !== undefined && seen.has(hash)) continue;
      if (hash !== undefined) seen.add(hash);
      ranker.add(message);
    }
  }
  return ranker.finish();
}

async function readPassage(place: PassagePlace, known: KnownSecrets): Promise<Passage | undefined> {
  const { conversation, offset, contextOffset, from } = place;
  const message = await readMessageAt(conversation, offset);
  if (!message) return undefined;
  const context = contextOffset === undefined ? undefined : await readMessageAt(conversation, contextOffset);
  const time = Date.parse(message.timestamp);
  return {
    session: conversation.session,
    date: Number.isNaN(time) ? undefined : formatDateTime(time),
    speaker: message.speaker,
    text: passageAt(blankSecrets(message.text, known), from),
    claudeSaidBefore: context && endOf(blankSecrets(context.text, known)),
  };
}

/**
 * Finds the passages that match a query. For an empty query, it finds what the user repeated, corrected and decided.
 * Pages count from 1.
 */
export async function searchConversations(
  snapshot: Snapshot,
  query: string,
  page: number,
  signal?: AbortSignal,
): Promise<ConversationResults> {
  const conversations = await listConversations(snapshot.setup);
  const secretsFor = await readConversationSecrets(snapshot, conversations, signal);
  const ranking = await rank(conversations, rankerFor(query, secretsFor), signal);
  const shown = ranking.results.slice((page - 1) * RESULTS_PER_PAGE, page * RESULTS_PER_PAGE);
  const known = secretsFor(...shown.flatMap(({ places }) => places.map(({ conversation }) => conversation)));
  const results: ConversationResults['results'][number][] = [];
  for (const { places, ...result } of shown) {
    const passages: Passage[] = [];
    for (const place of places) {
      const passage = await readPassage(place, known);
      if (passage) passages.push(passage);
    }
    results.push({ ...result, passages });
  }
  return { ...ranking, searched: conversations.length, total: ranking.results.length, results };
}
