import { exists } from '../base/files';
import type { Machine } from '../base/machine';
import { shortPath } from '../base/paths';
import { formatList } from '../base/words';
import type { Snapshot } from '../model/snapshot';
import { contentAsText } from './diff';
import { threeWayMerge } from './merge';
import { contentAt, Refusal, sameContent, type FileChange, type FileContent, type Plan } from './plan';
import { validatePlan } from './validate';

/** A plan that was applied. Each change's `stamp` is that of the file as it was before. */
export interface AppliedPlan {
  readonly id: string;
  readonly title: string;
  readonly changes: readonly FileChange[];
  /** The effects that the plan had. A record of version 0.4.0 has none. */
  readonly effects?: readonly string[] | undefined;
  /** What other edits found in a file, the latest first. It tells the order of lines that come back one by one. */
  readonly earlierTexts?: (path: string) => string[];
}

/** A file that an undo can't restore, because someone has since changed the same lines. */
export interface FileConflict {
  readonly path: string;
  /** What undo would have written, and what is there now. */
  readonly ours: FileContent;
  readonly theirs: FileContent;
}

/** An undo that stopped because someone has since changed the same lines. */
export class UndoConflictError extends Refusal {
  constructor(
    message: string,
    readonly id: string,
    readonly conflicts: readonly FileConflict[],
  ) {
    super(message);
  }
}

/** What a file should hold once a change to it is taken back, or nothing in a conflict. */
function contentAfterUndo(change: FileChange, now: FileContent, earlier: readonly string[]): FileContent | undefined {
  const { role, before, after } = change;
  if (role === 'archive') return sameContent(now, after) ? before : now;
  // A file that was deleted since stays deleted, unless the edit took text out of it that must come back.
  if (now.kind === 'absent' && after.kind !== 'absent' && role !== 'source') return now;
  // A link or an ignore line that can't be put back is no conflict, since it shouldn't keep a topic in the archive.
  return (
    threeWayMerge(change, after, before, now, earlier) ?? (role === 'links' || role === 'ignore' ? now : undefined)
  );
}

/** The changes that take an edit back and keep whatever others wrote since, and the files where that can't be done. */
function changesTakenBack(
  machine: Machine,
  applied: AppliedPlan,
): { changes: FileChange[]; conflicts: FileConflict[] } {
  const steps = applied.changes.toReversed().map((change) => {
    const now = contentAt(machine, change.path);
    const earlier = sameContent(now, change.after) ? [] : (applied.earlierTexts?.(change.path) ?? []);
    return { change, now, next: contentAfterUndo(change, now, earlier) };
  });
  const conflicts = steps.flatMap(({ change, now, next }) =>
    next ? [] : [{ path: change.path, ours: change.before, theirs: now }],
  );
  // A personal file that outlives the undo stays ignored, and the archive keeps what couldn't be put back.
  const outlives = steps.some(
    ({ change, next }) => change.role === 'destination' && change.before.kind === 'absent' && next?.kind !== 'absent',
  );
  const stays = ({ role, before }: FileChange): boolean =>
    (role === 'ignore' && outlives) || (role === 'archive' && before.kind === 'absent' && conflicts.length > 0);
  const changes = steps.flatMap(({ change, now, next }) => {
    if (!next || sameContent(now, next) || stays(change)) return [];
    return [{ ...change, before: now, after: next, stamp: now.kind === 'absent' ? change.stamp : undefined }];
  });
  return { changes, conflicts };
}

/** Says what an undo leaves behind. */
function remarksOnUndo(machine: Machine, { changes }: AppliedPlan, conflicts: readonly FileConflict[]): string[] {
  const names = formatList(conflicts.map(({ path }) => shortPath(machine, path)));
  const isArchived = changes.some(({ role, before }) => role === 'archive' && before.kind === 'absent');
  const returning = changes.filter(
    ({ path, role, after }) =>
      role === 'topic' && after.kind === 'absent' && !conflicts.some((one) => one.path === path),
  );
  const isBeside = returning.length > 0 && !isArchived;
  const beside = isBeside ? `, beside ${formatList(returning.map(({ path }) => machine.paths.basename(path)))}` : '';
  const untouched = `${names} stayed untouched${isArchived ? ', and the archive keeps its copy' : beside}.`;
  return [
    ...(conflicts.length > 0 ? [untouched] : []),
    ...changes
      .filter(({ path, role, after }) => role === 'destination' && after.kind !== 'absent' && !exists(machine, path))
      .map(({ path }) => `${shortPath(machine, path)} is gone, so nothing was taken out of it.`),
  ];
}

/** Takes back a plan, keeping whatever others wrote since. With `skipConflicts`, files in conflict stay as they are. */
export function planUndo(snapshot: Snapshot, applied: AppliedPlan, skipConflicts = false): Plan {
  const { machine } = snapshot.setup;
  const { changes, conflicts } = changesTakenBack(machine, applied);
  if (conflicts.length > 0 && !skipConflicts) {
    const names = formatList(conflicts.map(({ path }) => shortPath(machine, path)));
    const message = `Can't undo ${applied.title}: ${names} changed since, in the same place.`;
    throw new UndoConflictError(message, applied.id, conflicts);
  }
  const own = applied.changes.filter(({ role }) => role !== 'archive');
  const paths = own.map(({ path }) => path);
  return validatePlan(snapshot, {
    title: `Undo ${applied.title}`,
    summary: `Undone: ${applied.title}.`,
    undoes: applied.id,
    changes,
    remarks: remarksOnUndo(machine, applied, conflicts),
    intent: {
      takesBack: own.map(({ path, before, after }) => ({
        path,
        older: contentAsText(before),
        newer: contentAsText(after),
      })),
      reverses: applied.effects,
      switches: paths,
      names: paths,
    },
  });
}
