// The conversations that a proposal cites.
import { findQuote } from '../../core/checks/proposals/quotes';
import type { EvidenceRequest } from '../../core/checks/proposals/request';
import { requireQuotable } from '../../core/checks/proposals/verify-evidence';
import type { Conversation } from '../../core/features/conversations/messages';
import { blankSecrets } from '../../core/features/conversations/passages';
import { PROPOSAL_LIMITS } from '../../core/model/proposals';
import type { Snapshot } from '../../core/model/snapshot';
import { Refusal } from '../../core/plan/plan';
import { maskedExcerpt, type KnownSecrets } from '../../core/secrets/secrets';
import { readConversationSecrets } from './conversation-secrets';
import { listConversations, readMessages } from './conversations';

/** A quote matches no secret, or an agent could learn one from which quotes are refused. */
async function wasSaid(conversation: Conversation, quote: string, known: KnownSecrets): Promise<boolean> {
  const has = (text: string): boolean => findQuote(text, quote).length > 0;
  for await (const { text } of readMessages(conversation)) {
    if (has(text) && has(blankSecrets(text, known))) return true;
  }
  return false;
}

/**
 * The transcript of each cited conversation that this project has, by the conversation's id. Throws a `Refusal` for a quote
 * that wasn't said there, and for any quote unless the user has let the agent read conversations.
 */
export async function findCitedTranscripts(
  snapshot: Snapshot,
  evidence: readonly EvidenceRequest[],
  mayQuote: boolean,
): Promise<Map<string, string>> {
  const citations = evidence
    .slice(0, PROPOSAL_LIMITS.evidence)
    .flatMap(({ session, quote = '' }) => (session ? { session, quote: quote.trim() } : []));
  if (citations.length === 0) return new Map();
  const quoted = citations.filter(({ quote }) => quote !== '');
  if (quoted.length > 0 && !mayQuote) {
    throw new Refusal("This server may not read conversations, so it can't verify a quote. Give {session} without one.");
  }
  // A secret that any conversation gives away may be in the quoted one.
  const sessions = quoted.length > 0 ? undefined : citations.map(({ session }) => session);
  const conversations = await listConversations(snapshot.setup, sessions);
  const secretsFor = await readConversationSecrets(snapshot, quoted.length > 0 ? conversations : []);
  for (const { session, quote } of quoted) {
    requireQuotable('A quote in the evidence', quote, new Map());
    const conversation = conversations.findLast((one) => one.session === session);
    if (conversation && !(await wasSaid(conversation, quote, secretsFor(conversation)))) {
      throw new Refusal(
        `"${maskedExcerpt(quote, 80)}" was not said in the conversation ${session}. Copy a short piece of one passage exactly as the conversations tool gave it, without "…", and give that passage's session.`,
      );
    }
  }
  return new Map(conversations.map(({ session, path }) => [session, path]));
}
