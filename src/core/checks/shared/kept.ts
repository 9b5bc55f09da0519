// The findings that the user has chosen to keep. Each is a file in the state folder.
import { listFolderSorted } from '../../base/files';
import type { Machine } from '../../base/machine';
import { keptFindingsFile, keptFolder } from '../../model/kept-findings';
import type { Snapshot } from '../../model/snapshot';
import { jsonContent, NO_FILE, stateFileChange, type FileChange } from '../../plan/plan';

export const keptFindingIds = (machine: Machine): Set<string> =>
  new Set(listFolderSorted(machine, keptFolder(machine)).map(({ name }) => name.replace(/\.json$/, '')));

/** A finding, a reason for doubt or a suggestion. */
interface Hidden {
  readonly id: string;
  readonly check: string;
  readonly path: string;
}

/** The changes that keep these, or with `isKept` false show them again. */
export function keepChanges({ setup: { machine } }: Snapshot, all: readonly Hidden[], isKept: boolean): FileChange[] {
  const kept = new Date(machine.now()).toISOString();
  return [...new Map(all.map((one) => [one.id, one])).values()].flatMap(({ id, check, path }) => {
    const after = isKept ? jsonContent({ rule: check, path, kept }) : NO_FILE;
    const change = stateFileChange(machine, keptFindingsFile(machine, id), after);
    // A second click finds it kept, and makes no second step.
    return isKept && change.before.kind === 'file' ? [] : change;
  });
}
