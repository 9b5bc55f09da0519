// Keep hides a finding or a change. It writes a file in the state folder by a plan, so that Undo can take it back.
import type { Machine } from '../../base/machine';
import { count, quotedTitle, titleOrEntryCount } from '../../base/words';
import type { DoubtfulTopic } from '../../checks/doubt/doubtful-topics';
import type { Finding } from '../../checks/findings/finding';
import type { PromotableTopic } from '../../checks/promotable/promotable';
import { keptFindingsFile } from '../../checks/shared/kept';
import type { Snapshot } from '../../model/snapshot';
import { contentAt, NO_FILE, textContent, type FileChange, type FileContent, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import type { UnseenFileChange } from './changes';
import { keptChangesFile } from './records';

/** The archive's role fits any file of the state folder: it is private, has no history and shows in no diff. */
const stateChange = (machine: Machine, path: string, after: FileContent): FileChange => ({
  path,
  role: 'archive',
  before: contentAt(machine, path),
  after,
});

const jsonContent = (value: unknown): FileContent => textContent(`${JSON.stringify(value)}\n`);

/** A finding, a reason for doubt or a suggestion. */
interface Hidden {
  readonly id: string;
  readonly check: string;
  readonly path: string;
}

function keepChanges({ setup: { machine } }: Snapshot, all: readonly Hidden[], isKept: boolean): FileChange[] {
  const kept = new Date(machine.now()).toISOString();
  return [...new Map(all.map((one) => [one.id, one])).values()].flatMap(({ id, check, path }) => {
    const after = isKept ? jsonContent({ rule: check, path, kept }) : NO_FILE;
    const change = stateChange(machine, keptFindingsFile(machine, id), after);
    // A second click finds it kept, and makes no second step.
    return isKept && change.before.kind === 'file' ? [] : change;
  });
}

/** Keeps findings, which hides them, or with `isKept` false shows them again. */
export function planKeepFindings(snapshot: Snapshot, findings: readonly Finding[], isKept: boolean): Plan {
  const changes = keepChanges(snapshot, findings, isKept);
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
  const reasons = topics.flatMap(({ path, textId, reasons }) => {
    const ids = reasons.filter(({ isFinding }) => !isFinding).map(({ id }) => id);
    return [textId, ...ids].map((id) => ({ id, path, check: 'doubt' }));
  });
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
    return stateChange(machine, keptChangesFile(machine, scope, seen), jsonContent(seen));
  });
  const [only, ...more] = changed;
  const what = only && more.length === 0 ? `the change to ${quotedTitle(only)}` : count(changed.length, 'change');
  return validatePlan(snapshot, { title: `Keep ${what}`, summary: `Kept ${what}.`, changes, intent: {} });
}
