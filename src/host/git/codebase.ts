import type { Machine } from '../../core/base/machine';
import type { Codebase } from '../../core/checks/claims/evidence';
import type { Project } from '../../core/loading/project';
import type { CheckOptions } from '../state/check-options';
import { listFiles } from './code';
import { GitFailure, gitIn } from './git';
import { readHistory } from './history';
import { findNames } from './names';

/**
 * Reads what the code and its history say of the names that are `asked`; with none, history isn't read.
 * `gap` says why history is missing or incomplete, after "since".
 */
export async function readCodebase(
  machine: Machine,
  project: Project,
  asked: readonly string[] | undefined,
  checkOptions: CheckOptions,
): Promise<{ codebase: Codebase; gap: string | undefined }> {
  const names = asked ?? [];
  const top = project.checkout ?? project.cwd;
  let gap =
    project.checkout === undefined
      ? 'this folder is not in a git repository'
      : checkOptions.mayRunGit
        ? undefined
        : "git doesn't run in Restricted Mode";
  const git = gitIn(top, machine, checkOptions.signal);
  const orGap = <T>(reading: Promise<T>): Promise<T | undefined> =>
    reading.catch((error: unknown) => {
      if (!(error instanceof GitFailure)) throw error;
      gap = error.message;
      return undefined;
    });

  checkOptions.progress('Reading the code');
  const listed = gap ? undefined : await orGap(listFiles(machine, top, git));
  const files = listed ?? (await listFiles(machine, top, undefined));
  const found = await findNames(machine, top, files, names, checkOptions);
  checkOptions.progress('Reading git history');
  // A file's name is traced by its path, not by the lines that held it.
  const past =
    listed &&
    asked &&
    (await orGap(
      readHistory(
        git,
        top,
        names.filter((name) => !found.has(name) && !/\.[a-z]/i.test(name)),
        checkOptions.cache,
      ),
    ));
  return {
    gap: gap ?? past?.gap,
    codebase: { top, files: [...files.keys()], isFromGit: listed !== undefined, names: found, history: past?.history },
  };
}
