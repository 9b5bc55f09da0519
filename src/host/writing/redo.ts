// Redo is the undo of an undo, so it keeps what others wrote since in the same way.
import type { Machine } from '../../core/base/machine';
import { shortPath } from '../../core/base/paths';
import { formatList } from '../../core/base/words';
import type { Snapshot } from '../../core/model/snapshot';
import { contentAt, Refusal, sameContent, type FileChange, type Plan } from '../../core/plan/plan';
import { planUndo, UndoConflictError } from '../../core/plan/undo';
import { findRedoableRecords, readAppliedPlan } from './journal';

/**
 * Whether a file that the undo left is gone, or its place in the archive is taken, so that moved text would arrive
 * nowhere.
 */
function blocksRedo(machine: Machine, { path, role, before, after }: FileChange): boolean {
  const now = contentAt(machine, path);
  if (role === 'archive') return !sameContent(now, after) && !sameContent(now, before) && before.kind === 'file';
  return role === 'destination' && now.kind === 'absent' && after.kind !== 'absent';
}

/** The plan that takes back the undo `id`, or else the project's latest. Redo does all of an edit or nothing. */
export function planJournalRedo(snapshot: Snapshot, project: string, id?: string): Plan {
  const { machine } = snapshot.setup;
  const step = findRedoableRecords(machine, project, id);
  if (!step) {
    if (id) throw new Refusal('That edit has been redone already, or another edit has been made since.');
    const where = project ? ` in ${shortPath(machine, project)}` : '';
    throw new Refusal(`There is nothing to redo${where}.`);
  }
  const { title } = step.edit;
  const refusal = (changed: readonly { path: string }[]): Refusal => {
    const names = formatList(changed.map(({ path }) => shortPath(machine, path)));
    return new Refusal(`Can't redo ${title}: ${names} changed since, in the same place. Make the edit again instead.`);
  };
  const applied = readAppliedPlan(machine, step.undo);
  const blocked = applied.changes.filter((change) => blocksRedo(machine, change));
  if (blocked.length > 0) throw refusal(blocked);
  try {
    return { ...planUndo(snapshot, applied), title: `Redo ${title}`, summary: `Redone: ${title}.`, remarks: [] };
  } catch (error) {
    throw error instanceof UndoConflictError ? refusal(error.conflicts) : error;
  }
}
