// Proposals as an agent would send them, without a server.
import { receiveProposal } from '../../src/host/proposals/receive';

/** Files a proposal in a `world`. `doubtful` stands for the result of the checks, which only `confirm` needs. */
export async function propose(
  w,
  request,
  { by = 'Claude', doubtful = async () => [], readsConversations = true } = {},
) {
  const snapshot = w.snapshot ? await w.snapshot() : w.look();
  const path = /^[~M]\//.test(request.path ?? '') ? w.at(request.path) : request.path;
  const sent = { reason: 'The code says otherwise.', ...request, path };
  return (await receiveProposal(w.context, snapshot, sent, { by, doubtful, readsConversations })).proposal;
}
