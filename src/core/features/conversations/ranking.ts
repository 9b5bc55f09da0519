// What the two ways of searching conversations have in common.
import type { Message, MessagePlace } from './messages';

/** A passage by its place. No text is kept during a search, since it could keep a whole row in memory. */
export interface PassagePlace extends MessagePlace {
  /** Where the passage starts in its message. */
  readonly from: number;
}

/** One result: a passage, or several that say much the same. */
export interface RankedResult {
  readonly places: readonly PassagePlace[];
  /** For what the user said more than once: in how many messages, and in how many conversations. */
  readonly said?: { readonly times: number; readonly conversations: number };
  /** Whether it has only some of a query's words. */
  readonly isPartial?: true;
}

/** The results, the best first. */
export interface Ranking {
  readonly results: readonly RankedResult[];
  /** How many conversations have a result. With a query, only those count in which one message has all its words. */
  readonly matching: number;
  /** Whether there was more text than can be compared. */
  readonly isCut?: boolean;
}

/** Takes all messages one by one, a conversation after the other, and keeps only the places of the best. */
export interface Ranker {
  add(message: Message & MessagePlace): void;
  finish(): Ranking;
}
