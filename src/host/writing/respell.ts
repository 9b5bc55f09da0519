// A disk that folds case takes two spellings of a name for one file, so no plan can write one and delete the other.
import { withLock } from '../state/state-folder';
import { withWriteError, type WriteContext } from '../state/write-context';

/** Renames a file in one step, and only while both paths lead to it. So it can't replace another file. */
export const respellFile = (context: WriteContext, from: string, to: string): Promise<void> =>
  withLock(context, () => {
    const [old, now] = [context.machine.disk.stat(from), context.machine.disk.stat(to)];
    const isOneFile = old.kind === 'file' && now.kind === 'file' && old.version === now.version;
    if (isOneFile) withWriteError(context, from, () => context.fs.renameSync(from, to));
  });
