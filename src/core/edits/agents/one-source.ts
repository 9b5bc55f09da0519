// Making AGENTS.md the one source of a folder's instructions, which CLAUDE.md imports.
import { applySplices, lineEndOf } from '../../base/text';
import { count } from '../../base/words';
import { relinkSplices } from '../../model/relink';
import { withoutStatements } from '../../model/removal';
import type { Snapshot } from '../../model/snapshot';
import { readFileToEdit, Refusal, textFileChange, type Plan } from '../../plan/plan';
import { combinePlans, validatePlan } from '../../plan/validate';
import { codexQuestions, importChanges } from '../other-agents';
import { withLinkDefinitions } from '../promoted-text';
import { compareInstructions, isContent, parseInstructions } from '../comparing/compare';
import { versionQuestions } from '../comparing/import-questions';
import { repeatedStatements } from './leave-own-lines';
import { withMissingStatements } from './merge-into';
import { generatedTest, statementsToShare } from './own-lines';

/** The edit as plain data, which a check can offer. */
export interface OneSourceEdit {
  readonly claude: string;
  /** It need not exist yet. */
  readonly agents: string;
  /** Whether what only CLAUDE.md has goes into AGENTS.md too, apart from Claude's own lines. */
  readonly shares: boolean;
}

/** AGENTS.md's text with what only CLAUDE.md has, and other agents can use. */
function sharedText({ setup }: Snapshot, { claude, agents }: OneSourceEdit, source: string, target: string): string {
  const { bodyLine } = parseInstructions(source);
  const page = { kind: 'instruction', file: undefined, path: claude, source, utf8: true, bodyLine } as const;
  const relinks = relinkSplices(setup, page, () => undefined, agents);
  const ours = parseInstructions(applySplices(source, relinks));
  const theirs = parseInstructions(target);
  const comparison = compareInstructions(ours, theirs);
  const shareable = new Set(statementsToShare(comparison));
  const own = comparison.onlyOurs.filter((one) => !shareable.has(one));
  const text = withMissingStatements(compareInstructions(parseInstructions(withoutStatements(ours, own)), theirs));
  const definitions = withLinkDefinitions(text, ours.source).slice(text.length + 1);
  return definitions ? text + `${definitions}\n`.replaceAll('\n', lineEndOf(text)) : text;
}

function planSharing(snapshot: Snapshot, title: string, edit: OneSourceEdit, source: string): Plan {
  const { setup } = snapshot;
  const file = readFileToEdit(setup, edit.agents);
  const text = sharedText(snapshot, edit, source, file?.text ?? '');
  const changes = [textFileChange(setup, edit.agents, 'destination', file, text)];
  const questions = codexQuestions(setup, edit.agents, changes);
  return validatePlan(snapshot, { title, summary: '', changes, intent: {}, questions });
}

/** Takes out of CLAUDE.md what Claude now gets from AGENTS.md. Only an import that `isNew` adds second versions. */
function planLeavingOwnLines(
  snapshot: Snapshot,
  title: string,
  { claude, agents }: OneSourceEdit,
  isNew: boolean,
): Plan {
  const { setup } = snapshot;
  const file = readFileToEdit(setup, claude);
  const ours = parseInstructions(file?.text ?? '');
  const comparison = compareInstructions(ours, parseInstructions(readFileToEdit(setup, agents)?.text ?? ''));
  const renamed = [...comparison.renamed.keys()].filter(isContent).length;
  const repeated = repeatedStatements(comparison);
  const versions = isNew ? versionQuestions(comparison, [setup.label(claude), setup.label(agents)], true) : [];
  const generated = repeated.some(generatedTest(ours))
    ? [{ kind: 'generated', file: setup.label(claude) } as const]
    : [];
  return validatePlan(snapshot, {
    title,
    summary: '',
    changes: [textFileChange(setup, claude, 'source', file, withoutStatements(ours, repeated))],
    intent: {
      moves: repeated.map((span) => ({ path: claude, span })),
      into: [agents],
      loads: [{ path: agents, text: '' }],
    },
    questions: [...versions, ...generated],
    remarks: renamed > 0 ? [`Claude gets ${count(renamed, 'statement')} twice, once with another agent's name.`] : [],
  });
}

const statementCount = ({ setup }: Snapshot, path: string): number =>
  parseInstructions(readFileToEdit(setup, path)?.text ?? '').statements.filter(isContent).length;

/** Imports AGENTS.md from CLAUDE.md, and leaves in CLAUDE.md only what AGENTS.md lacks. Claude loses no statement. */
export function planOneSource(snapshot: Snapshot, title: string, edit: OneSourceEdit): Plan {
  const { label } = snapshot.setup;
  const { claude, agents, shares } = edit;
  const source = readFileToEdit(snapshot.setup, claude)?.text;
  if (source === undefined) throw new Refusal(`${label(claude)} no longer exists.`);

  const sharing = shares ? planSharing(snapshot, title, edit, source) : undefined;
  const shared = sharing?.report.after ?? snapshot;
  const changes = importChanges(shared.setup, claude, agents, 'source');
  const importing = validatePlan(shared, { title, summary: '', changes, intent: { switches: [agents] } });
  const leaving = planLeavingOwnLines(importing.report.after, title, edit, changes.length > 0);
  const added = statementCount(shared, agents) - statementCount(snapshot, agents);
  const moved = added > 0 ? `Moved ${count(added, 'statement')} to ${label(agents)}. ` : '';
  const imports = changes.length > 0 ? 'now imports' : 'imports';
  const summary = `${moved}${label(claude)} ${imports} ${label(agents)}, and keeps only what that file lacks.`;
  return combinePlans(snapshot, sharing ? [sharing, importing, leaving] : [importing, leaving], { title, summary });
}
