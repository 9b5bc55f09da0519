// The change to memory that a proposal asks for, as an ordinary edit.
import { applySplices, lineEndOf, withLf, type Span } from '../../base/text';
import { quotedTitle } from '../../base/words';
import { rewriteKeepingTopicAge } from '../../edits/excerpt';
import { planPrune } from '../../edits/prune/prune';
import { storeSharingQuestions } from '../../edits/sharing';
import { planNewMemory, suggestTitleAndDescription } from '../../edits/topics/new-memory';
import { readFrontmatter } from '../../markdown/frontmatter';
import { secretsInProject } from '../../model/known-secrets';
import type { Proposal } from '../../model/proposals';
import { autoMemoryOf, type Snapshot } from '../../model/snapshot';
import { Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import type { FileToCheck, Passage } from '../claims/files-to-check';
import { keepChanges } from '../shared/kept';
import { indexItemOf, pruningFor, type Pruning } from '../shared/pruning';
import { requireOnlyTextChanges, requirePlainText } from './plain-text';
import { overlaps, passagesAt, type Target } from './target';

function planAdd(snapshot: Snapshot, { title, type, text }: Proposal): Plan {
  const store = autoMemoryOf(snapshot)?.store;
  if (!store) throw new Refusal('This project has no auto memory that is open, so nothing can be added.');
  if (readFrontmatter(text).fields.size > 0) {
    throw new Refusal(
      'The text starts with frontmatter. Leave that out, since it is made from the title and the type.',
    );
  }
  const description = suggestTitleAndDescription(text).description || title;
  return planNewMemory(snapshot, { storeDir: store.dir, title, type, description, body: text });
}

function planReword(snapshot: Snapshot, { path, source, editable }: FileToCheck, span: Span, text: string): Plan {
  const { setup } = snapshot;
  const after = applySplices(source, [{ ...span, text: withLf(text).replaceAll('\n', lineEndOf(source)) }]);
  return validatePlan(snapshot, {
    title: `Reword a line of ${setup.machine.paths.basename(path)}`,
    summary: `Reworded a line of ${setup.machine.paths.basename(path)}.`,
    changes: [rewriteKeepingTopicAge(snapshot, path, { text: source, utf8: editable }, after)],
    intent: { rewords: [{ path, span }] },
    questions: storeSharingQuestions(setup, path, text),
  });
}

/** Each statement that the quote touches goes whole. A heading or a table's head goes once nothing is left under it. */
function pruningsIn(snapshot: Snapshot, doc: FileToCheck, passage: Passage, span: Span): (Pruning | undefined)[] {
  if (passage.block.kind === 'section') return [];
  const quoted = passage.sentences.filter((statement) => overlaps(statement, span));
  const listings = indexItemOf(doc, passage)?.listings ?? [];
  const isAll =
    listings.length > 0
      ? listings.some(({ link }) => overlaps(link, span))
      : quoted.length === passage.sentences.length;
  if (isAll) return [pruningFor({ snapshot }, doc, passage)];
  return quoted
    .filter(({ kind }) => kind !== 'head')
    .map((statement) => {
      const inQuote = { from: Math.max(statement.from, span.from), to: Math.min(statement.to, span.to) };
      return pruningFor({ snapshot }, doc, passage, { statement, span: inQuote });
    });
}

function planPruneQuote(snapshot: Snapshot, doc: FileToCheck, span: Span): Plan {
  const prunings = passagesAt(doc, span).flatMap((passage) => pruningsIn(snapshot, doc, passage, span));
  const edits = prunings.flatMap((pruning) => (pruning?.fix.action.kind === 'prune' ? pruning.fix.action : []));
  if (edits.length === 0 || edits.length < prunings.length) {
    throw new Refusal(
      "That text can't be pruned by itself. Quote a whole sentence, list item, table row or code block, or reword it. A heading goes with the last text under it, so quote all of that text.",
    );
  }
  return planPrune(
    snapshot,
    edits.flatMap(({ refs }) => refs),
    edits.flatMap(({ excerpts }) => excerpts),
  );
}

function planOnTarget(snapshot: Snapshot, { action, text, clears }: Proposal, { doc, span, whole }: Target): Plan {
  if (whole && action === 'prune') {
    return planPrune(snapshot, [{ kind: 'topic', path: whole.topic.path, storeDir: whole.store.dir }]);
  }
  if (whole) {
    const reasons = clears.map((id) => ({ id, path: doc.path, check: 'doubt' }));
    const what = quotedTitle(whole.topic);
    const wording = { title: `Mark ${what} as still true`, summary: `Marked ${what} as still true.` };
    return validatePlan(snapshot, { ...wording, changes: keepChanges(snapshot, reasons, true), intent: {} });
  }
  if (!span || action === 'confirm') throw new Refusal('Only a topic can be confirmed, and this file is not one.');
  return action === 'reword' ? planReword(snapshot, doc, span, text) : planPruneQuote(snapshot, doc, span);
}

/** Plans what a proposal asks for, at its `target` unless it adds a topic. Refuses whatever is more than text. */
export function planProposedChange(snapshot: Snapshot, proposal: Proposal, target: Target | undefined): Plan {
  const known = secretsInProject(snapshot);
  requirePlainText('The text', proposal.text, known);
  requirePlainText('The title', proposal.title, known);
  const plan = target ? planOnTarget(snapshot, proposal, target) : planAdd(snapshot, proposal);
  requireOnlyTextChanges(snapshot.setup, plan.changes, known);
  return plan;
}
