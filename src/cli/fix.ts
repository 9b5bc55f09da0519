// `fix` and `keep`, which act on what `check` printed.
import { count } from '../core/base/words';
import { decisionOfOne, groupFindings, type Decision } from '../core/checks/findings/decisions';
import type { Finding } from '../core/checks/findings/finding';
import { firstFixesOf, planFixes } from '../core/checks/findings/plan-fixes';
import { planKeepForTeam } from '../core/checks/findings/plan-silence';
import { hasTextToEdit } from '../core/checks/proposals/proposal';
import { isEdit, type Fix } from '../core/checks/shared/report';
import { planFitToBudget } from '../core/edits/fit/fit';
import { planKeepFindings, planKeepUnpromoted, planStillTrue } from '../core/features/history/keep';
import type { Snapshot } from '../core/model/snapshot';
import { Refusal, type Plan } from '../core/plan/plan';
import type { CheckResult } from '../host/checks/check-project';
import { checkResultAsJson, decisionLines, idOfDoubtfulTopic, openFindingsOf } from './check-output';
import { edit, type EditOptions } from './edit';
import { print, printJson } from './output';
import { runChecksHere } from './run-checks';
import { HOW_TO_DELETE } from './sync-findings';

const SHORTEST_ID = 4;

const isStartOf = (written: string, id: string): boolean => written.length >= SHORTEST_ID && id.startsWith(written);

/** The one of `all` whose id starts with what the user wrote. `command` is the one that prints those ids. */
function findById<T extends { readonly id: string }>(all: readonly T[], written: string, command = 'check'): T {
  const [found, ...others] = all.filter(({ id }) => isStartOf(written, id));
  if (others.length > 0) throw new Refusal(`Several ids start with ${written}. Give more of it.`);
  if (!found) {
    throw new Refusal(
      `No finding has the id ${written}. Run memory-lens ${command} to see the ids as they are now. If you gave it --yes or --all-hints, give that here too.`,
    );
  }
  return found;
}

/** Each finding by itself, and each cause with its findings. */
function decisionsOf(findings: readonly Finding[]): Decision[] {
  const causes = groupFindings(findings).flatMap(({ decisions }) => decisions.filter(({ cause }) => cause));
  return [...causes, ...findings.map(decisionOfOne)];
}

type Planner = (snapshot: Snapshot) => Plan;

/** Nothing for a fix that only shows something in the editor. */
function plannerOf(fix: Fix): Planner | undefined {
  const { title, action } = fix;
  if (isEdit(action)) return (snapshot) => planFixes(snapshot, title, [fix]);
  return action.kind === 'fit' ? (snapshot) => planFitToBudget(snapshot, action.storeDir) : undefined;
}

function plannerOfChoice({ setup }: Snapshot, { path, line, fixes, proposal }: Finding, choice: number): Planner {
  if (proposal?.problem) throw new Refusal(`Can't accept the proposal. ${proposal.problem}`);
  const fix = fixes[choice - 1];
  const planner = fix && plannerOf(fix);
  if (planner) return planner;
  if (fix?.action.kind === 'copy') throw new Refusal(`Nothing was changed. Run this yourself: ${fix.action.text}`);
  if (fix?.action.kind === 'sync') throw new Refusal(`Nothing was changed. ${HOW_TO_DELETE}`);

  const why = fix ? `"${fix.title}" is done by hand, at ${setup.label(path)}:${line + 1}.` : `It has no fix ${choice}.`;
  const others = fixes.flatMap((one, at) => (plannerOf(one) ? `--choice ${at + 1} is "${one.title}".` : []));
  throw new Refusal(['Nothing was changed.', why, ...others].join(' '));
}

function plannerOfCause({ findings, cause }: Decision, choice: number): Planner {
  const title = cause?.fixTitle;
  if (title === undefined || choice > 1) {
    throw new Refusal(
      'Nothing was changed. Each of these findings takes a decision of its own, so give the id of one.',
    );
  }
  return (snapshot) => planFixes(snapshot, title, firstFixesOf(findings));
}

/** Accepts a proposal with the user's text in place of its own. */
function plannerOfEditedProposal({ id, proposal }: Finding, text: string): Planner {
  if (!proposal || !hasTextToEdit(proposal)) {
    throw new Refusal('Nothing was changed. --text is only for a proposal that rewords or adds text.');
  }
  return (snapshot) => planFixes(snapshot, 'Accept', [{ title: 'Accept', action: { kind: 'accept', id, text } }]);
}

interface FixOptions extends EditOptions {
  readonly choice: number;
  readonly text?: string;
}

function plannerOfFixCommand(snapshot: Snapshot, decision: Decision, { choice, text }: FixOptions): Planner {
  const [finding] = decision.findings;
  if (text !== undefined) return plannerOfEditedProposal(finding, text);
  return decision.cause ? plannerOfCause(decision, choice) : plannerOfChoice(snapshot, finding, choice);
}

/** Applies a finding's first or chosen fix, or the first fix of each finding of a cause. That accepts a proposal. */
export async function fix(id: string, options: FixOptions): Promise<void> {
  const { snapshot, result } = await runChecksHere(options);
  if (result.doubtful.some((topic) => isStartOf(id, idOfDoubtfulTopic(topic)))) {
    throw new Refusal('Doubt has no fix. Edit or prune the topic, or mark it as still true with memory-lens keep.');
  }
  if (result.promotable.some((topic) => isStartOf(id, topic.id))) {
    throw new Refusal('That is a suggestion. Give its file to memory-lens promote, or hide it with memory-lens keep.');
  }
  const decision = findById(decisionsOf(openFindingsOf(result)), id);
  const plan = plannerOfFixCommand(snapshot, decision, options);
  await edit(options, () => (snapshotAt) => plan(snapshotAt(snapshot.start)));
}

const keptFindingsOf = ({ findings }: CheckResult): Finding[] => findings.filter(({ isKept }) => isKept);

/** Prints the kept findings in the form in which `check` prints the others. */
function listKept(snapshot: Snapshot, result: CheckResult, { json }: EditOptions): void {
  const findings = keptFindingsOf(result).map((finding) => ({ ...finding, isKept: false }));
  if (json) return printJson({ findings: checkResultAsJson({ ...result, findings }).findings });
  const decisions = groupFindings(findings).flatMap((group) => group.decisions);
  const lines = decisions.flatMap((decision) => decisionLines(decision, snapshot.setup.label));
  print([...lines, `You keep ${findings.length > 0 ? count(findings.length, 'finding') : 'no findings'}.`]);
}

/** Hides a finding, all findings of a cause or a suggestion to promote, marks a topic as still true, or rejects a proposal. */
function plannerOfKeep(result: CheckResult, id: string): Planner {
  const choices: { id: string; plan: Planner }[] = [
    ...decisionsOf(openFindingsOf(result)).map(({ id, findings }) => ({
      id,
      plan: (now: Snapshot) => planKeepFindings(now, findings, true),
    })),
    ...result.doubtful.map((topic) => ({
      id: idOfDoubtfulTopic(topic),
      plan: (now: Snapshot) => planStillTrue(now, [topic]),
    })),
    ...result.promotable.map((topic) => ({ id: topic.id, plan: (now: Snapshot) => planKeepUnpromoted(now, [topic]) })),
  ];
  return findById(choices, id).plan;
}

function plannerOfStopKeeping(result: CheckResult, id: string): Planner {
  const { findings } = findById(decisionsOf(keptFindingsOf(result)), id, 'keep --list');
  return (snapshot) => planKeepFindings(snapshot, findings, false);
}

function plannerOfKeepForTeam(result: CheckResult, id: string): Planner {
  const { findings } = findById(decisionsOf(openFindingsOf(result)), id);
  if (findings[0].proposal) throw new Refusal('A proposal is yours alone. To reject it, leave out --team.');
  return (snapshot) => planKeepForTeam(snapshot, findings);
}

interface KeepOptions extends EditOptions {
  readonly team?: boolean;
  readonly off?: boolean;
}

function plannerOfKeepCommand(result: CheckResult, id: string, { team, off }: KeepOptions): Planner {
  if (team) return plannerOfKeepForTeam(result, id);
  return off ? plannerOfStopKeeping(result, id) : plannerOfKeep(result, id);
}

/** Keeps what has this id, or with `off` shows a kept finding again. Without an id, it lists the kept findings. */
export async function keep(id: string | undefined, options: KeepOptions): Promise<void> {
  const { snapshot, result } = await runChecksHere(options);
  if (id === undefined) return listKept(snapshot, result, options);
  const plan = plannerOfKeepCommand(result, id, options);
  await edit(options, () => (snapshotAt) => plan(snapshotAt(snapshot.start)));
}
