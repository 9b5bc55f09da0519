// The Review view's rows for proposals. What an agent wrote goes only where it is shown as plain text.
import { exists } from '../../../core/base/files';
import { formatNumber, joinWithDots, truncateToLine } from '../../../core/base/words';
import type { DecisionGroup } from '../../../core/checks/findings/decisions';
import type { Finding } from '../../../core/checks/findings/finding';
import { hasTextToEdit } from '../../../core/checks/proposals/proposal';
import { fileNameOf } from '../../../core/checks/shared/file-name';
import type { ShownEvidence } from '../../../core/checks/shared/report';
import type { Setup } from '../../../core/loading/setup';
import { menuTraitsOf, WARNING_STYLE, type TreeRow } from '../../ui/row';

type ShownProposal = NonNullable<Finding['proposal']>;

const ICONS = { add: 'add', reword: 'diff', prune: 'trash', confirm: 'pass' };

const MOST_IN_ROW = 200;

const clickOn = (command: string, ...args: unknown[]): TreeRow['click'] => ({
  command: `memoryLens.${command}`,
  arguments: args,
});

const placeIfThere = ({ machine }: Setup, path: string, line: number): TreeRow['place'] =>
  exists(machine, path) ? { path, line } : undefined;

function evidenceRow(setup: Setup, evidence: ShownEvidence): Omit<TreeRow, 'key'> {
  if (evidence.kind === 'commit') {
    const { commit, subject } = evidence;
    return {
      label: subject,
      description: commit.slice(0, 8),
      icon: 'git-commit',
      click: clickOn('showCommit', commit),
      hover: () => ({ title: `Commit ${commit.slice(0, 8)}`, facts: [subject] }),
    };
  }
  const { path, line, isGone, quote = '' } = evidence;
  if (evidence.kind === 'session') {
    const name = `Conversation ${evidence.session.slice(0, 8)}`;
    return {
      label: truncateToLine(quote, MOST_IN_ROW) || name,
      description: joinWithDots(isGone && 'deleted', quote && name),
      icon: 'comment-discussion',
      click: isGone ? undefined : clickOn('copyResumeCommand', evidence.session),
      hover: () => ({ title: name, facts: [quote, !isGone && 'Select it to copy the command that resumes it.'] }),
    };
  }
  const atLine = isGone ? '' : `:${line + 1}`;
  return {
    label: fileNameOf(setup, path) + atLine,
    description: joinWithDots(isGone && 'no longer there', truncateToLine(quote, MOST_IN_ROW)),
    icon: 'go-to-file',
    place: placeIfThere(setup, path, line),
    hover: () => ({ title: setup.label(path) + atLine, facts: [quote] }),
  };
}

function reasonAndEvidenceRows(setup: Setup, id: string, { reason, by, evidence }: ShownProposal): TreeRow[] {
  return [
    {
      key: 'reason',
      label: truncateToLine(reason, MOST_IN_ROW),
      icon: 'comment',
      click: clickOn('showReason', id),
      hover: () => ({ title: `${by}'s reason`, facts: [reason] }),
    },
    ...evidence.map((one, at) => ({ key: String(at), ...evidenceRow(setup, one), ...(one.isGone && WARNING_STYLE) })),
  ];
}

function proposalRow(setup: Setup, finding: Finding, proposal: ShownProposal): TreeRow {
  const { id, path, line, subject } = finding;
  const { action, quote, text, reason, by, problem } = proposal;
  const hasDiff = action !== 'confirm' && problem === undefined;
  return {
    key: id,
    label: subject,
    description: joinWithDots(
      problem && 'no longer fits',
      action !== 'add' && fileNameOf(setup, path),
      truncateToLine(problem ?? reason, MOST_IN_ROW),
    ),
    ...(problem === undefined ? { icon: ICONS[action] } : WARNING_STYLE),
    click: hasDiff ? clickOn('showProposal', id) : undefined,
    place: placeIfThere(setup, path, line),
    proposed: [finding],
    traits: menuTraitsOf({ acceptable: !problem, rewordable: !problem && hasTextToEdit(proposal) }),
    children: () => reasonAndEvidenceRows(setup, id, proposal),
    hover: () => ({
      title: subject,
      facts: [
        problem && `It can't be accepted. ${problem}`,
        quote && `Quoted: ${quote}`,
        text && `Proposed: ${text}`,
        `Reason: ${reason}`,
        joinWithDots(`Proposed by ${by}`, setup.label(path)),
      ],
    }),
  };
}

/** One agent's proposals. The group's buttons decide on all of them. */
export function proposalGroupRow(setup: Setup, { title, decisions }: DecisionGroup): TreeRow {
  const findings = decisions.flatMap((decision) => decision.findings);
  return {
    key: title,
    label: title,
    description: formatNumber(findings.length),
    expanded: true,
    proposed: findings,
    traits: menuTraitsOf({ acceptable: findings.some(({ proposal }) => !proposal?.problem) }),
    hover: () => ({ facts: ['Nothing changes until you accept a proposal. Select one to see what it would change.'] }),
    children: () => findings.flatMap((one) => (one.proposal ? proposalRow(setup, one, one.proposal) : [])),
  };
}
