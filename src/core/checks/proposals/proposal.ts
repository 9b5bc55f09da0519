// Each waiting proposal is a finding, whose first fix accepts it.
import { exists } from '../../base/files';
import { truncateToLine } from '../../base/words';
import { markdownToPlainText } from '../../markdown/render';
import { readProposals, type Proposal } from '../../model/proposals';
import { defineCheck, type CheckInput } from '../shared/check';
import { openFileFix, type CheckReport } from '../shared/report';
import { standingOf } from './standing';
import type { Target } from './target';

/** What a proposal does, in a few words. A correction is told by its new text. */
function subjectOf({ action, title, quote, text }: Proposal, target: Target | undefined, fileName: string): string {
  const topic = target?.whole?.topic.title;
  if (action === 'add') return `Add "${title}"`;
  if (action === 'confirm') return `Still true: ${topic ?? fileName}`;
  if (action === 'reword') return `Reword to "${markdownToPlainText(text, 200)}"`;
  return topic === undefined ? `Prune "${markdownToPlainText(quote, 200)}"` : `Prune the topic "${topic}"`;
}

function reportsOf({ snapshot: { setup }, docs }: CheckInput, proposal: Proposal): CheckReport[] {
  const { id, action, path, quote, text, reason, by } = proposal;
  const doc = docs.find((one) => one.path === path);
  // Another worktree or subfolder of the project has instruction files of its own.
  if (!doc && action !== 'add' && exists(setup.machine, path)) return [];
  const { target, evidence, problem } = standingOf(setup, docs, proposal);
  const subject = subjectOf(proposal, target, setup.machine.paths.basename(path));
  return [
    {
      id,
      path,
      source: target?.doc.source ?? '',
      span: target?.span,
      subject,
      message: [`${truncateToLine(subject, 160)}.`, problem ?? reason].join(' '),
      fixes:
        problem === undefined ? [{ title: 'Accept', action: { kind: 'accept', id } }] : [openFileFix('Open the file')],
      proposal: { action, quote, text, reason, by, evidence, problem },
    },
  ];
}

export const proposal = defineCheck({
  name: 'proposal',
  help: 'Changes that an agent has proposed',
  severity: 'hint',
  group: 'proposed',
  word: 'proposal',
  run: (input) => readProposals(input.snapshot.setup, 'waiting').flatMap((one) => reportsOf(input, one)),
});
