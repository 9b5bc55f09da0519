// Keep hides a finding or a change. It writes a file in the state folder by a plan, so that Undo can take it back.
import type { Machine } from '../../base/machine';
import { count, quotedTitle } from '../../base/words';
import type { Finding } from '../../checks/findings/finding';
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

/** Keeps findings, which hides them, or with `isKept` false shows them again. */
export function planKeepFindings(snapshot: Snapshot, findings: readonly Finding[], isKept: boolean): Plan {
  const { machine } = snapshot.setup;
  const kept = new Date(machine.now()).toISOString();
  const changes = [...new Map(findings.map((finding) => [finding.id, finding])).values()].flatMap(
    ({ id, check, path }) => {
      const change = stateChange(
        machine,
        keptFindingsFile(machine, id),
        isKept ? jsonContent({ rule: check, path, kept }) : NO_FILE,
      );
      // A second click finds it kept, and makes no second step.
      return isKept && change.before.kind === 'file' ? [] : change;
    },
  );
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
