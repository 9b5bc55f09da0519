// Keep hides a finding or a change. It writes a file in the state folder by a plan, so that Undo can take it back.
import { count, quotedTitle, titleOrEntryCount } from '../../base/words';
import { checkNamed } from '../../checks/checks';
import { idsOfDoubt, type DoubtfulTopic } from '../../checks/doubt/doubtful-topics';
import type { Finding } from '../../checks/findings/finding';
import type { PromotableTopic } from '../../checks/promotable/promotable';
import { rejectionChanges } from '../../checks/proposals/plan-decision';
import { keepChanges } from '../../checks/shared/kept';
import type { Snapshot } from '../../model/snapshot';
import { jsonContent, Refusal, stateFileChange, type FileChange, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import type { UnseenFileChange } from './changes';
import { keptChangesFile } from './records';

const rejections = ({ setup }: Snapshot, findings: readonly Finding[]): FileChange[] =>
  [...new Set(findings.flatMap(({ id, proposal }) => (proposal ? id : [])))].flatMap((id) =>
    rejectionChanges(setup, id),
  );

/** Rejects waiting proposals. They don't come back. */
function planRejectProposals(snapshot: Snapshot, findings: readonly Finding[]): Plan {
  const what = findings.length === 1 ? 'the proposal' : count(findings.length, 'proposal');
  const changes = rejections(snapshot, findings);
  return validatePlan(snapshot, { title: `Reject ${what}`, summary: `Rejected ${what}.`, changes, intent: {} });
}

/** Keeps findings, which hides them, or with `isKept` false shows them again. Keeping things as they are rejects a proposal. */
export function planKeepFindings(snapshot: Snapshot, findings: readonly Finding[], isKept: boolean): Plan {
  if (findings.length > 0 && findings.every(({ proposal }) => proposal)) return planRejectProposals(snapshot, findings);
  if (isKept && findings.some(({ check }) => checkNamed(check).needsAnswer)) {
    throw new Refusal("Sync waits for your answer to that finding, so it can't be hidden. Choose one of its fixes.");
  }
  const changes = [
    ...keepChanges(
      snapshot,
      findings.filter(({ proposal }) => !proposal),
      isKept,
    ),
    ...rejections(snapshot, findings),
  ];
  const [only, ...more] = findings;
  const what =
    only && more.length === 0
      ? `the finding ${quotedTitle({ title: only.subject })}`
      : count(findings.length, 'finding');
  const wording = isKept
    ? { title: `Keep ${what}`, summary: `Kept ${what}.` }
    : { title: `Stop keeping ${what}`, summary: `Stopped keeping ${what}.` };
  return validatePlan(snapshot, { ...wording, changes, intent: {} });
}

/** Clears the reasons for doubt that these topics have now. Their findings stay. */
export function planStillTrue(snapshot: Snapshot, topics: readonly DoubtfulTopic[]): Plan {
  const reasons = topics.flatMap((topic) => idsOfDoubt(topic).map((id) => ({ id, path: topic.path, check: 'doubt' })));
  const what = titleOrEntryCount(topics);
  return validatePlan(snapshot, {
    title: `Mark ${what} as still true`,
    summary: `Marked ${what} as still true.`,
    changes: keepChanges(snapshot, reasons, true),
    intent: {},
  });
}

/** Stops suggesting these topics for promotion, until their text changes. */
export function planKeepUnpromoted(snapshot: Snapshot, topics: readonly PromotableTopic[]): Plan {
  const suggestions = topics.map(({ id, path }) => ({ id, path, check: 'promotable' }));
  const what = titleOrEntryCount(topics);
  return validatePlan(snapshot, {
    title: `Keep ${what} in memory`,
    summary: `Kept ${what} in memory.`,
    changes: keepChanges(snapshot, suggestions, true),
    intent: {},
  });
}

/** Marks these changes as seen, which takes them off the list of unseen changes. */
export function planKeepChanges(snapshot: Snapshot, changed: readonly UnseenFileChange[]): Plan {
  const { machine } = snapshot.setup;
  const changes = [...new Set(changed.map(({ scope }) => scope))].map((scope) => {
    const own = changed.filter((one) => one.scope === scope);
    const seen = Object.fromEntries(own.map(({ path, versions }) => [path, (versions.at(-1) ?? versions[0]).id]));
    return stateFileChange(machine, keptChangesFile(machine, scope, seen), jsonContent(seen));
  });
  const [only, ...more] = changed;
  const what = only && more.length === 0 ? `the change to ${quotedTitle(only)}` : count(changed.length, 'change');
  return validatePlan(snapshot, { title: `Keep ${what}`, summary: `Kept ${what}.`, changes, intent: {} });
}
