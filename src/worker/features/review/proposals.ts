// The commands that show a proposal's diff, and that accept or reject proposals.
import type { Finding } from '../../../core/checks/findings/finding';
import { planFixes } from '../../../core/checks/findings/plan-fixes';
import { planKeepFindings } from '../../../core/features/history/keep';
import type { Snapshot } from '../../../core/model/snapshot';
import { changesToUserFiles } from '../../../core/plan/diff';
import { Refusal, type Plan } from '../../../core/plan/plan';
import { withProgress } from '../../services/callbacks';
import type { Checker } from '../../services/checker';
import { editor } from '../../services/editor';
import { confirm } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { addCommand, addRowCommand } from '../../ui/commands';
import { pauseForDiff, showDiffOfFiles, showFileDiff } from '../../ui/diffs';
import { applyKeepPlan } from '../../ui/edits/keep';
import { requireTrust, runPlanAndNotify } from '../../ui/edits/run-plan';
import { askText, confirmWithDiff, requireText } from '../../ui/pickers';
import type { TreeRow } from '../../ui/row';
import { requireGitAllowed, requireProposal } from './proposal-evidence';

const EDIT_TITLE = 'Edit and accept';

/** How the title of a proposal's diff starts. A decision closes it. */
const DIFF_TITLE = 'Proposed change';

/** A longer text is edited in a tab, since an input box shows too little of it. */
const MOST_IN_INPUT_BOX = 200;

const fitsInputBox = (text: string): boolean => !text.includes('\n') && text.length <= MOST_IN_INPUT_BOX;

/** A selection may hold a group and also some of its rows. */
const proposalsOf = (rows: readonly TreeRow[]): Finding[] => [
  ...new Map(rows.flatMap(({ proposed = [] }) => proposed).map((one) => [one.id, one])).values(),
];

function planAccept(snapshot: Snapshot, findings: readonly Finding[], text?: string): Plan {
  const title = 'Accept';
  const fixes = findings.map(({ id }) => ({ title, action: { kind: 'accept', id, text } as const }));
  return planFixes(snapshot, title, fixes);
}

/** Gives nothing if the user cancels, or leaves no text. */
async function editText(text: string): Promise<string | undefined> {
  if (fitsInputBox(text)) {
    return askText(EDIT_TITLE, { prompt: 'Reword the text.', value: text, problemWith: requireText });
  }
  return (await editor.editDraft('Proposed text.md', `${text}\n`)).trim() || undefined;
}

export function registerProposals(model: SnapshotModel, checker: Checker): void {
  async function showChange(id: string): Promise<void> {
    const { finding, proposal } = requireProposal(checker, id);
    if (proposal.evidence.some(({ kind }) => kind === 'commit')) requireGitAllowed();
    const changes = changesToUserFiles(planAccept(model.refresh(), [finding]));
    const [only, ...more] = changes;
    if (only && more.length === 0) {
      return showFileDiff(`${DIFF_TITLE} to ${model.snapshot.setup.machine.paths.basename(only.path)}`, only);
    }
    await showDiffOfFiles(DIFF_TITLE, changes);
    // That diff always takes the focus, and the user's next key is meant for the row.
    await editor.revealView('review');
  }

  async function afterDecision(): Promise<void> {
    await editor.closeDiff(DIFF_TITLE);
    await checker.refresh();
  }

  async function accept(findings: readonly Finding[], text?: string): Promise<void> {
    if (findings.length === 0) return;
    const work = runPlanAndNotify(model, (snapshot) => planAccept(snapshot, findings, text));
    if (await withProgress({ view: 'review' }, work)) await afterDecision();
  }

  async function reject(findings: readonly Finding[]): Promise<void> {
    if (findings.length === 0) return;
    await applyKeepPlan(model, (snapshot) => planKeepFindings(snapshot, findings, true));
    await afterDecision();
  }

  function planOrRefusal(finding: Finding, text: string): Plan | Refusal {
    try {
      return planAccept(model.refresh(), [finding], text);
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
  }

  /** A text that is refused can be edited again, so that the user's work isn't lost. */
  async function editAndAccept(finding: Finding, before: string): Promise<void> {
    const text = await editText(before);
    if (text === undefined) return;
    const plan = planOrRefusal(finding, text);
    if (plan instanceof Refusal) {
      if (await confirm("This text can't be accepted", plan.message, 'Edit Again')) await editAndAccept(finding, text);
      return;
    }
    // Closing a tab doesn't say whether the user wants to go on.
    const offer = { label: 'Accept', detail: plan.title };
    const showEdited = (): Promise<void> => pauseForDiff(EDIT_TITLE, changesToUserFiles(plan));
    if (fitsInputBox(before) || (await confirmWithDiff(EDIT_TITLE, offer, showEdited))) await accept([finding], text);
  }

  /** A quick fix names its proposal by id, where a row's command gets rows. */
  const named = (id: string): Finding[] => [requireProposal(checker, id).finding];

  addCommand('showProposal', showChange);
  addCommand('decideOnProposal', (id: string, isAccepted: boolean) => (isAccepted ? accept : reject)(named(id)));
  addRowCommand('acceptProposal', (rows) => accept(proposalsOf(rows)));
  addRowCommand('rejectProposal', (rows) => reject(proposalsOf(rows)));
  addRowCommand('editProposal', async (rows) => {
    const [finding] = proposalsOf(rows);
    requireTrust();
    if (finding?.proposal) await editAndAccept(finding, finding.proposal.text);
  });
}
