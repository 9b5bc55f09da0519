import type { Machine } from '../machine';
import { shortPath } from '../paths';
import { listed } from '../words';
import { merged } from './merge';
import { contentAt, Refusal, sameContent, type Change, type Content, type Plan } from './plan';

/** A plan that was applied. Each change's `stamp` is that of the file as it was before. */
export interface Applied {
  readonly id: string;
  readonly title: string;
  readonly changes: readonly Change[];
}

export interface Conflict {
  readonly path: string;
  /** What undo would have written, and what is there now. */
  readonly ours: Content;
  readonly theirs: Content;
}

/** An undo that stopped because someone has since changed the same lines. */
export class UndoConflict extends Refusal {
  constructor(
    message: string,
    readonly id: string,
    readonly conflicts: readonly Conflict[],
  ) {
    super(message);
  }
}

/** What a file should hold once a change to it is taken back, or nothing in a conflict. */
function takenBack({ role, before, after }: Change, now: Content): Content | undefined {
  if (role === 'archive') return sameContent(now, after) ? before : now;
  // Only a source holds text that would be missed if its file has gone since.
  if (now.kind === 'absent' && after.kind !== 'absent' && role !== 'source') return now;
  // A link that can't be put back is not worth keeping a topic in the archive for.
  return merged(role, after, before, now) ?? (role === 'links' || role === 'ignore' ? now : undefined);
}

/** Takes back a plan, keeping whatever others wrote since. With `skipConflicts`, files in conflict stay as they are. */
export function planUndo(machine: Machine, applied: Applied, skipConflicts = false): Plan {
  const steps = applied.changes.toReversed().map((change) => {
    const now = contentAt(machine, change.path);
    return { change, now, next: takenBack(change, now) };
  });
  const conflicts = steps.flatMap(({ change, now, next }) =>
    next ? [] : [{ path: change.path, ours: change.before, theirs: now }],
  );
  const names = listed(conflicts.map(({ path }) => shortPath(machine, path)));
  if (conflicts.length > 0 && !skipConflicts) {
    throw new UndoConflict(
      `Can't undo ${applied.title}: ${names} changed since, in the same place.`,
      applied.id,
      conflicts,
    );
  }

  // A personal file that outlives the undo stays ignored, and the archive keeps what couldn't be put back.
  const outlives = steps.some(
    ({ change, next }) => change.role === 'destination' && change.before.kind === 'absent' && next?.kind !== 'absent',
  );
  const stays = ({ role }: Change): boolean =>
    (role === 'ignore' && outlives) || (role === 'archive' && conflicts.length > 0);
  return {
    title: `Undo ${applied.title}`,
    summary: `Undone: ${applied.title}.`,
    undoes: applied.id,
    changes: steps.flatMap(({ change, now, next }) =>
      next && !sameContent(now, next) && !stays(change)
        ? [{ ...change, before: now, after: next, stamp: now.kind === 'absent' ? change.stamp : undefined }]
        : [],
    ),
    questions: [],
    remarks: [
      ...(conflicts.length > 0 ? [`${names} stayed untouched, and the archive keeps its copy.`] : []),
      ...steps
        .filter(({ change, now }) => change.role === 'destination' && now.kind === 'absent')
        .map(({ change }) => `${shortPath(machine, change.path)} is gone, so nothing was taken out of it.`),
    ],
  };
}
