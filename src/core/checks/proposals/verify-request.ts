// Turns what an agent sends into a proposal, or refuses it with a message that tells the agent how to put it right.
import { stableId } from '../../base/ids';
import type { Span } from '../../base/text';
import { formatList, truncateToLine } from '../../base/words';
import { PROPOSAL_LIMITS, readProposals, type Proposal } from '../../model/proposals';
import { autoMemoryOf } from '../../model/snapshot';
import { TOPIC_TYPES } from '../../model/stores/topic';
import { Refusal, type Plan } from '../../plan/plan';
import type { FileToCheck } from '../claims/files-to-check';
import { requirePlainText } from './plain-text';
import { planProposedChange } from './plan-change';
import { findQuote, withSecretsBlanked, withSingleSpaces } from './quotes';
import { findFileThatSays, isRepeatOf } from './repeats';
import { findFileMeantBy, type ProposalRequest } from './request';
import { standingOf } from './standing';
import { targetAt, type Target } from './target';
import { requireQuotable, verifyEvidence, type ArrivalContext } from './verify-evidence';

/** The fields that each action can't do without. It has no use for the others, but `confirm` may have a quote. */
const NEEDED_FIELDS = {
  add: ['title', 'type', 'text', 'reason'],
  reword: ['path', 'quote', 'text', 'reason', 'evidence'],
  prune: ['path', 'quote', 'reason', 'evidence'],
  confirm: ['path', 'reason', 'evidence'],
} as const satisfies Record<Proposal['action'], (keyof ProposalRequest)[]>;

type Texts = Pick<Proposal, 'quote' | 'text' | 'title' | 'type' | 'reason'>;

function textsOf(request: ProposalRequest, { known }: ArrivalContext): Texts {
  const { action, evidence = [] } = request;
  const needed: readonly (keyof ProposalRequest)[] = NEEDED_FIELDS[action];
  const missing = needed.filter((field) => (field === 'evidence' ? evidence.length === 0 : !request[field]?.trim()));
  if (action === 'reword' && missing.includes('text')) {
    throw new Refusal('The action reword needs text. To remove a whole statement, use the action prune.');
  }
  if (missing.length > 0) throw new Refusal(`The action ${action} needs ${formatList(missing, Infinity)}.`);
  if (evidence.length > PROPOSAL_LIMITS.evidence) {
    throw new Refusal(`Give at most ${PROPOSAL_LIMITS.evidence} pieces of evidence.`);
  }
  const written = (field: 'text' | 'title' | 'reason'): string => {
    const text = needed.includes(field) ? (request[field] ?? '') : '';
    if (text.length > PROPOSAL_LIMITS[field]) {
      throw new Refusal(`The ${field} is longer than ${PROPOSAL_LIMITS[field]} characters. Make it shorter.`);
    }
    requirePlainText(`The ${field}`, text, known);
    return text.trim();
  };
  const quote = action === 'add' ? '' : (request.quote?.trim() ?? '');
  requireQuotable('The quote', quote, known);
  const type = action === 'add' ? (request.type ?? '') : '';
  if (action === 'add' && !TOPIC_TYPES.has(type)) {
    throw new Refusal(`The type must be one of ${[...TOPIC_TYPES.keys()].join(', ')}.`);
  }
  return { quote, type, text: written('text'), title: withSingleSpaces(written('title')), reason: written('reason') };
}

function requireOnePlace({ snapshot, known }: ArrivalContext, doc: FileToCheck, quote: string): Span {
  const file = snapshot.setup.label(doc.path);
  const [span, ...others] = findQuote(withSecretsBlanked(doc.source, known), quote);
  if (!span) {
    throw new Refusal(
      `The quote is not in ${file}. Read the file again, and copy the text exactly, with its Markdown.`,
    );
  }
  if (others.length > 0) {
    throw new Refusal(
      `The quote is in ${file} ${others.length + 1} times. Quote more of the text around the one you mean.`,
    );
  }
  return span;
}

function requireTarget(context: ArrivalContext, { action, path = '' }: ProposalRequest, texts: Texts): Target {
  const doc = findFileMeantBy(context.snapshot, context.docs, path);
  const name = truncateToLine(path, 200);
  if (!doc) {
    throw new Refusal(
      `${name} is not a topic, an index or an instruction file of this project. Give a path that search, read or doubtful gave you.`,
    );
  }
  if (!doc.editable) throw new Refusal(`${name} can't be edited, since it is managed or isn't valid UTF-8.`);
  if (action === 'reword' && withSingleSpaces(texts.text) === withSingleSpaces(texts.quote)) {
    throw new Refusal('The text is the same as the quote. Give the corrected text, or use the action confirm.');
  }
  return targetAt(doc, action, texts.quote === '' ? undefined : requireOnePlace(context, doc, texts.quote));
}

const REPEAT_MESSAGES = {
  waiting: 'This has been proposed already, and waits for the user.',
  accepted: 'The user has accepted this already.',
  rejected: 'The user has rejected this.',
};

/** A waiting proposal that no longer holds may be made again, and so may a correction whose text was changed back. */
function requireNew(
  { snapshot: { setup }, docs }: ArrivalContext,
  proposal: Proposal,
  target: Target | undefined,
): void {
  const waiting = readProposals(setup, 'waiting');
  const stillCounts = (earlier: Proposal): boolean => {
    if (!earlier.decision) return standingOf(setup, docs, earlier).problem === undefined;
    if (earlier.decision === 'rejected' || earlier.action !== 'reword') return true;
    return findQuote(target?.doc.source ?? '', earlier.text).length > 0;
  };
  const earlier = [...waiting, ...readProposals(setup, 'decided')].find(
    (one) => isRepeatOf(proposal, one) && stillCounts(one),
  );
  if (earlier) throw new Refusal(`${REPEAT_MESSAGES[earlier.decision ?? 'waiting']} Don't propose it again.`);
  const saying = proposal.action === 'add' && findFileThatSays(docs, proposal.text);
  if (saying) throw new Refusal(`${setup.label(saying.path)} says this already. Don't propose it again.`);
  if (waiting.filter(({ id }) => id !== proposal.id).length >= PROPOSAL_LIMITS.waiting) {
    throw new Refusal(
      `${PROPOSAL_LIMITS.waiting} proposals are waiting, which is the limit. Stop, and ask the user to review them in Memory Lens.`,
    );
  }
}

/**
 * Verifies all of a request, and gives the proposal with the plan that would carry it out. `doubtOf` gives the ids that
 * must be kept to clear a topic's doubt.
 */
export function verifyRequest(
  context: ArrivalContext,
  request: ProposalRequest,
  by: string,
  doubtOf: (doc: FileToCheck) => string[],
): { proposal: Proposal; plan: Plan } {
  const { snapshot } = context;
  const { action } = request;
  const texts = textsOf(request, context);
  const target = action === 'add' ? undefined : requireTarget(context, request, texts);
  const path = target?.doc.path ?? autoMemoryOf(snapshot)?.store?.indexPath ?? '';
  const version = target?.version ?? '';
  const clears = target && action === 'confirm' ? doubtOf(target.doc) : [];
  const proposal: Proposal = {
    id: stableId(action, path, withSingleSpaces(texts.quote), withSingleSpaces(texts.text), ...clears),
    action,
    path,
    ...texts,
    evidence: (request.evidence ?? []).map((one, at) => verifyEvidence(context, one, at)),
    version,
    clears,
    by,
    time: new Date(snapshot.setup.machine.now()).toISOString(),
  };
  requireNew(context, proposal, target);
  return { proposal, plan: planProposedChange(snapshot, proposal, target) };
}
