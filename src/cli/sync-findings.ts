// How `check` prints what a sync has left to the user.
import type { CheckName } from '../core/checks/checks';
import type { Finding } from '../core/checks/findings/finding';

export const HOW_TO_DELETE = 'To let the sync delete those topics, run memory-lens sync --yes.';

const ADVICE: Partial<Record<CheckName, string>> = {
  'sync-deletions': HOW_TO_DELETE,
  'sync-conflict':
    'To keep the first version of a text, run memory-lens fix ID --choice 2, and for the second --choice 3. To keep both, run memory-lens keep ID.',
  'sync-approval':
    'To read a change that waits, run memory-lens fix ID --dry-run. Without --dry-run that takes it, and --choice 2 keeps your version.',
};

/** How to decide, once for each kind of finding. */
export const adviceOnSync = (findings: readonly Finding[]): string[] => [
  ...new Set(findings.flatMap(({ check }) => ADVICE[check] ?? [])),
];

/** Both versions in full, each line after the number of its version. A message has room for one short line of each. */
export const versionLines = ({ versions }: Finding): string[] =>
  versions?.flatMap((version, at) => version.split('\n').map((line) => `${at + 1}> ${line}`.trimEnd())) ?? [];
