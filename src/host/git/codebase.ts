import type { Machine } from '../../core/base/machine';
import type { CodebaseFacts } from '../../core/checks/claims/evidence';
import type { Project } from '../../core/loading/project';
import type { CheckOptions } from '../state/check-options';
import { listProjectFiles } from './code';
import { createGitRunner, GitFailure } from './git';
import { readGitHistory } from './history';
import { findNamesInCode } from './names';

/** A dot and a letter, as in `config.json`. */
const HAS_EXTENSION = /\.[a-z]/i;

/** Why git isn't run, as words that can follow "since". */
function whyNoGit(project: Project, { mayRunGit }: CheckOptions): string | undefined {
  if (project.checkout === undefined) return 'this folder is not in a git repository';
  return mayRunGit ? undefined : "git doesn't run in Restricted Mode";
}

/**
 * Lists the project's files, and finds the names that are `asked` in the code and in git's history. Without `asked`,
 * history isn't read. `gap` says why history is missing or incomplete, as words that can follow "since".
 */
export async function readCodebase(
  machine: Machine,
  project: Project,
  asked: readonly string[] | undefined,
  checkOptions: CheckOptions,
): Promise<{ codebase: CodebaseFacts; gap: string | undefined }> {
  const names = asked ?? [];
  const top = project.checkout ?? project.cwd;
  let gap = whyNoGit(project, checkOptions);
  const git = createGitRunner(top, machine, checkOptions.signal);
  const orGap = <T>(reading: Promise<T>): Promise<T | undefined> =>
    reading.catch((error: unknown) => {
      if (!(error instanceof GitFailure)) throw error;
      gap = error.message;
      return undefined;
    });

  checkOptions.progress('Reading the code');
  const filesFromGit = gap ? undefined : await orGap(listProjectFiles(machine, top, git));
  const files = filesFromGit ?? (await listProjectFiles(machine, top, undefined));
  const found = await findNamesInCode(machine, top, files, names, checkOptions);
  checkOptions.progress('Reading git history');
  // A file's name is traced by its path, not by the lines that held it.
  const absent = names.filter((name) => !found.has(name) && !HAS_EXTENSION.test(name));
  const past = filesFromGit && asked && (await orGap(readGitHistory(git, top, absent, checkOptions.cache)));
  return {
    gap: gap ?? past?.gap,
    codebase: {
      top,
      files: [...files.keys()],
      unread: files.unread,
      isFromGit: filesFromGit !== undefined,
      names: found,
      history: past?.history,
    },
  };
}
