// Files a proposal that an agent sends. This is all that an agent can have us write.
import { filesToCheck, type FileFilter, type FileToCheck } from '../../core/checks/claims/files-to-check';
import { idsOfDoubt, textIdOf, type DoubtfulTopic } from '../../core/checks/doubt/doubtful-topics';
import type { ProposalRequest } from '../../core/checks/proposals/request';
import { verifyRequest } from '../../core/checks/proposals/verify-request';
import { secretsInProject } from '../../core/model/known-secrets';
import { proposalFile, serializeProposal, type Proposal } from '../../core/model/proposals';
import type { Snapshot } from '../../core/model/snapshot';
import type { Plan } from '../../core/plan/plan';
import { withLock } from '../state/state-folder';
import { writePrivateFile, type WriteContext } from '../state/write-context';
import { findCitedTranscripts } from '../transcripts/cited';

/** Who sends a proposal, and what they have been shown. */
export interface Sender {
  /** The agent's name, such as "Claude". */
  readonly by: string;
  /** Whether the user has let it read past conversations. Only then can it quote one. */
  readonly readsConversations: boolean;
  /** The memory files that it may read. It can change or cite no other, since the answer tells what that holds. */
  readonly mayRead?: FileFilter;
  /** The topics with doubt as they are now. Only `confirm` asks for them. */
  readonly doubtful: () => Promise<readonly DoubtfulTopic[]>;
}

/**
 * Verifies a request and files it. Gives the proposal, and the plan that accepting it would carry out. Throws a `Refusal`
 * that tells the agent what to correct.
 */
export async function receiveProposal(
  context: WriteContext,
  snapshot: Snapshot,
  request: ProposalRequest,
  { by, readsConversations, mayRead, doubtful }: Sender,
): Promise<{ proposal: Proposal; plan: Plan }> {
  const { setup } = snapshot;
  const topics = request.action === 'confirm' ? await doubtful() : [];
  const doubtOf = (doc: FileToCheck): string[] => {
    const topic = topics.find(({ path }) => path === doc.path);
    if (topic) return idsOfDoubt(topic);
    return doc.kind === 'topic' ? [textIdOf(doc)] : [];
  };
  const known = secretsInProject(snapshot);
  const transcripts = await findCitedTranscripts(setup, known, request.evidence ?? [], readsConversations);
  const arrival = { snapshot, transcripts, docs: filesToCheck(snapshot, mayRead), known };
  // Under the lock, two servers can't both file the same proposal, or the one that passes the limit.
  return withLock(context, () => {
    const verified = verifyRequest(arrival, request, by, doubtOf);
    const { proposal } = verified;
    writePrivateFile(context, proposalFile(setup, 'waiting', proposal.id), serializeProposal(proposal));
    return verified;
  });
}
