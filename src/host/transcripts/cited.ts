// The conversations that a proposal cites.
import type { EvidenceRequest } from '../../core/checks/proposals/request';
import type { Setup } from '../../core/loading/setup';
import { transcriptFiles } from './transcripts';

/** The transcript of each cited conversation that this project has, by the conversation's id. */
export function findCitedTranscripts(
  setup: Setup,
  evidence: readonly EvidenceRequest[],
  _mayQuote: boolean,
): Promise<Map<string, string>> {
  const cited = transcriptFiles(setup, []).filter((file) => evidence.some(({ session }) => session === file.session));
  return Promise.resolve(new Map(cited.map(({ session, path }) => [session, path])));
}
