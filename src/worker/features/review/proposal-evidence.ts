// What a click on a proposal's reason, commit or conversation does.
import { truncateToWholeLines } from '../../../core/base/text';
import { SESSION_ID } from '../../../core/checks/claims/provenance';
import type { Finding } from '../../../core/checks/findings/finding';
import { Refusal } from '../../../core/plan/plan';
import { readCommitAsText } from '../../../host/git/show-commit';
import type { Checker } from '../../services/checker';
import { editor } from '../../services/editor';
import { maskForDisplay } from '../../services/masking';
import { showInfo } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { windowState } from '../../services/window';
import { addCommand } from '../../ui/commands';

/** How many characters of a commit are shown. Twice as many are masked, so that no secret is cut in two. */
const MOST_OF_COMMIT = 200_000;

/** The waiting proposal with this id. Throws a `Refusal` if there is none any more. */
export function requireProposal(
  { findings }: Checker,
  id: string,
): { finding: Finding; proposal: NonNullable<Finding['proposal']> } {
  const finding = findings.find((one) => one.id === id);
  if (!finding?.proposal) throw new Refusal('That proposal has been accepted or rejected already.');
  return { finding, proposal: finding.proposal };
}

/** Looking for a commit runs git, which a repository's own settings can make run other programs. */
export function requireGitAllowed(): void {
  if (!windowState().isTrusted) {
    throw new Refusal("A commit can't be looked up in Restricted Mode. Trust this workspace first.");
  }
}

export function registerProposalEvidence(model: SnapshotModel, checker: Checker): void {
  addCommand('showReason', (id: string) => {
    const { reason, by } = requireProposal(checker, id).proposal;
    const [text, detail] = [maskForDisplay(`${by}'s reason`), maskForDisplay(reason)];
    return editor.showMessage({ severity: 'info', text, detail, buttons: [] });
  });
  addCommand('showCommit', (hash: string) => {
    requireGitAllowed();
    const { machine, project } = model.snapshot.setup;
    const text = project && readCommitAsText(machine, project.cwd, hash);
    if (!text) throw new Refusal(`Git no longer has the commit ${hash.slice(0, 8)}.`);
    const shown = truncateToWholeLines(maskForDisplay(text.slice(0, 2 * MOST_OF_COMMIT)), MOST_OF_COMMIT);
    const rest = text.length > MOST_OF_COMMIT ? `\nRun git show ${hash.slice(0, 8)} to see the rest.\n` : '';
    return editor.showText(`${hash.slice(0, 8)}.diff`, shown + rest);
  });
  addCommand('copyResumeCommand', async (session: string) => {
    if (!SESSION_ID.test(session)) throw new Refusal("That conversation can't be resumed.");
    const resume = `claude --resume ${session}`;
    await editor.copy(resume);
    void showInfo(`Copied "${resume}". Run it in the folder that Claude starts in.`);
  });
}
