// `fix` and `keep`, which act on what `check` printed.
import { decisionOfOne, groupFindings, type Decision } from '../core/checks/findings/decisions';
import type { Finding } from '../core/checks/findings/finding';
import { firstFixesOf, planFixes } from '../core/checks/findings/plan-fixes';
import { planKeepForTeam } from '../core/checks/findings/plan-silence';
import { isEdit, type Fix } from '../core/checks/shared/report';
import { planFitToBudget } from '../core/edits/fit/fit';
import { planKeepFindings, planKeepUnpromoted, planStillTrue } from '../core/features/history/keep';
import type { Snapshot } from '../core/model/snapshot';
import { Refusal, type Plan } from '../core/plan/plan';
import type { CheckResult } from '../host/checks/check-project';
import { idOfDoubtfulTopic, openFindingsOf } from './check-output';
import { edit, type EditOptions } from './edit';
import { runChecksHere } from './run-checks';

const SHORTEST_ID = 4;

const isStartOf = (written: string, id: string): boolean => written.length >= SHORTEST_ID && id.startsWith(written);

/** The one of `all` whose id starts with what the user wrote. */
function findById<T extends { readonly id: string }>(all: readonly T[], written: string): T {
  const [found, ...others] = all.filter(({ id }) => isStartOf(written, id));
  if (others.length > 0) throw new Refusal(`Several ids start with ${written}. Give more of it.`);
  if (!found) {
    throw new Refusal(
      `No finding has the id ${written}. Run memory-lens check to see the ids as they are now. If you gave it --yes or --all-hints, give that here too.`,
    );
  }
  return found;
}

/** Each finding by itself, and each cause with its findings. */
function decisionsIn(result: CheckResult): Decision[] {
  const findings = openFindingsOf(result);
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

function plannerOfChoice({ setup }: Snapshot, { path, line, fixes }: Finding, choice: number): Planner {
  const fix = fixes[choice - 1];
  const planner = fix && plannerOf(fix);
  if (planner) return planner;
  if (fix?.action.kind === 'copy') throw new Refusal(`Nothing was changed. Run this yourself: ${fix.action.text}`);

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

/** Applies a finding's first or chosen fix, or the first fix of each finding of a cause. */
export async function fix(id: string, options: EditOptions & { choice: number }): Promise<void> {
  const { snapshot, result } = await runChecksHere(options);
  if (result.doubtful.some((topic) => isStartOf(id, idOfDoubtfulTopic(topic)))) {
    throw new Refusal('Doubt has no fix. Edit or prune the topic, or mark it as still true with memory-lens keep.');
  }
  if (result.promotable.some((topic) => isStartOf(id, topic.id))) {
    throw new Refusal('That is a suggestion. Give its file to memory-lens promote, or hide it with memory-lens keep.');
  }
  const decision = findById(decisionsIn(result), id);
  const plan = decision.cause
    ? plannerOfCause(decision, options.choice)
    : plannerOfChoice(snapshot, decision.findings[0], options.choice);
  await edit(options, () => (snapshotAt) => plan(snapshotAt(snapshot.start)));
}

/** Hides a finding, all findings of a cause or a suggestion to promote, or marks a topic as still true. */
export async function keep(id: string, options: EditOptions & { team?: boolean }): Promise<void> {
  const { snapshot, result } = await runChecksHere(options);
  if (options.team) {
    const { findings } = findById(decisionsIn(result), id);
    return edit(options, () => (snapshotAt) => planKeepForTeam(snapshotAt(snapshot.start), findings));
  }
  const choices: { id: string; plan: Planner }[] = [
    ...decisionsIn(result).map(({ id, findings }) => ({
      id,
      plan: (now: Snapshot) => planKeepFindings(now, findings, true),
    })),
    ...result.doubtful.map((topic) => ({
      id: idOfDoubtfulTopic(topic),
      plan: (now: Snapshot) => planStillTrue(now, [topic]),
    })),
    ...result.promotable.map((topic) => ({ id: topic.id, plan: (now: Snapshot) => planKeepUnpromoted(now, [topic]) })),
  ];
  const { plan } = findById(choices, id);
  await edit(options, () => (snapshotAt) => plan(snapshotAt(snapshot.start)));
}
