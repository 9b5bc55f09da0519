// How `check` prints a proposal. Each line of an agent's text starts with words or a sign of ours.
import { withLf } from '../core/base/text';
import { truncateToLine } from '../core/base/words';
import type { Finding } from '../core/checks/findings/finding';
import type { ShownEvidence } from '../core/checks/shared/report';
import { PROPOSAL_LIMITS } from '../core/model/proposals';

type ShownProposal = NonNullable<Finding['proposal']>;

/** A path as messages name it. */
export type Label = (path: string) => string;

export const HOW_TO_DECIDE =
  'To accept a proposal, run memory-lens fix ID, with --dry-run to see its diff first. To reject it, run memory-lens keep ID.';

const MOST_OF_EVIDENCE = 300;

function describeEvidence(evidence: ShownEvidence, label: Label): string {
  if (evidence.kind === 'commit') return `commit ${evidence.commit.slice(0, 8)}: ${evidence.subject}`;
  const quote = evidence.quote ? `: ${truncateToLine(evidence.quote, MOST_OF_EVIDENCE)}` : '';
  if (evidence.kind === 'session') return `conversation ${evidence.session}${quote}`;
  return `${label(evidence.path)}${evidence.isGone ? ' (no longer there)' : `:${evidence.line + 1}`}${quote}`;
}

function withSign(sign: string, text: string): string[] {
  const lines = text === '' ? [] : withLf(text).split('\n');
  return lines.map((line) => `${sign} ${line}`.trimEnd());
}

/** All that it takes to decide: the old and the new text, the reason and the evidence. */
export function proposalDetails(
  { action, quote, text, reason, evidence, problem }: ShownProposal,
  label: Label,
): string[] {
  return [
    ...(problem === undefined ? [] : [`It can't be accepted. ${problem}`]),
    ...withSign(action === 'confirm' ? '>' : '-', quote),
    ...withSign('+', text),
    `Reason: ${truncateToLine(reason, PROPOSAL_LIMITS.reason)}`,
    ...evidence.map((one) => `Evidence: ${describeEvidence(one, label)}`),
  ];
}

function evidenceAsJson(evidence: ShownEvidence) {
  const { kind } = evidence;
  if (kind === 'commit') return { kind, commit: evidence.commit, subject: evidence.subject };
  if (kind === 'session') return { kind, session: evidence.session, quote: evidence.quote ?? null };
  return { kind, path: evidence.path, line: evidence.isGone ? null : evidence.line + 1, quote: evidence.quote };
}

export function proposalAsJson({ action, by, quote, text, reason, evidence, problem }: ShownProposal) {
  return { action, by, quote, text, reason, evidence: evidence.map(evidenceAsJson), problem: problem ?? null };
}
