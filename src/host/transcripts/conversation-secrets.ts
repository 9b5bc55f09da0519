// The secrets that conversations give away. One message may name a password that another repeats without a word about it.
import { filesParsedBy } from '../../core/base/cache';
import type { Conversation } from '../../core/features/conversations/messages';
import { secretsInProject } from '../../core/model/known-secrets';
import type { Snapshot } from '../../core/model/snapshot';
import { collectSecrets, isPlainWord, type KnownSecrets } from '../../core/secrets/secrets';
import { readMessages } from './conversations';

/** A pasted log can have any number of tokens. Past this many, one is masked only in a message that gives it away. */
const MOST_PER_CONVERSATION = 200;

async function readSecrets(conversation: Conversation, signal: AbortSignal | undefined): Promise<KnownSecrets> {
  const secrets = new Map<string, string>();
  for await (const { text } of readMessages(conversation, 0, signal)) {
    for (const [value, kind] of collectSecrets([text])) {
      // A part of a string would keep its whole message in memory, and a copy doesn't.
      if (secrets.size < MOST_PER_CONVERSATION) secrets.set(structuredClone(value), kind);
    }
  }
  return secrets;
}

/** The secrets to mask in messages of some conversations. */
export type SecretsFor = (...conversations: Conversation[]) => KnownSecrets;

/**
 * Reads the secrets of memory and of these conversations. A plain word may mean something else elsewhere, so it counts only
 * for the conversation that gives it away. An unchanged transcript is read once for each process.
 */
export async function readConversationSecrets(
  snapshot: Snapshot,
  conversations: readonly Conversation[],
  signal?: AbortSignal,
): Promise<SecretsFor> {
  const { disk, cache } = snapshot.setup.machine;
  const files = filesParsedBy(cache, readSecrets);
  const everywhere = new Map(secretsInProject(snapshot));
  const own = new Map<string, KnownSecrets>();
  for (const conversation of conversations) {
    const { path } = conversation;
    const stat = disk.stat(path);
    const version = stat.kind === 'file' ? stat.version : '';
    const last = files.get(path);
    const secrets = await (last?.version === version ? last.value : readSecrets(conversation, signal));
    files.set(path, { version, hash: '', value: Promise.resolve(secrets) });
    own.set(path, secrets);
    for (const [value, kind] of secrets) if (!isPlainWord(value)) everywhere.set(value, kind);
  }
  return (...shown) => {
    const words = shown.flatMap(({ path }) => [...(own.get(path) ?? [])]).filter(([value]) => isPlainWord(value));
    return words.length > 0 ? new Map([...everywhere, ...words]) : everywhere;
  };
}
