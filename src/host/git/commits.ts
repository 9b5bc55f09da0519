// Finds the commits that a check of the repository looks at. Each function throws a `GitFailure` that says why it can't.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { readText } from '../../core/base/files';
import type { Machine } from '../../core/base/machine';
import { STAGED_CHANGE } from '../../core/checks/claims/evidence';
import { gitDirsOf } from '../../core/loading/project';
import { createGitRunner, GitFailure, splitGitOutput, type GitRunner } from './git';

/** A commit to check, and those that it is compared with. */
export interface CommitsToCheck {
  /** A machine on which git finds all of them. */
  readonly machine: Machine;
  readonly commit: string;
  readonly bases: readonly string[];
}

const linesOf = (git: GitRunner, ...args: string[]): Promise<string[]> => splitGitOutput(git, args, '\n');

/** The commit that is checked out, or nothing before the first commit. */
export async function readFullClonesHead(git: GitRunner): Promise<string | undefined> {
  const [isShallow, head] = await linesOf(git, 'rev-parse', '--is-shallow-repository', '--revs-only', 'HEAD');
  if (isShallow !== 'true') return head;
  throw new GitFailure(
    'this is a shallow clone, which lacks the history that shows what is gone. Run git fetch --unshallow, or give actions/checkout "fetch-depth: 0"',
  );
}

/** For a question that git answers with a failure, and no message, where there is no answer. */
async function firstLineOr(reason: string, reading: Promise<string[]>): Promise<string> {
  const [line] = await reading.catch((error: unknown) => {
    if (error instanceof GitFailure) return [];
    throw error;
  });
  if (line === undefined) throw new GitFailure(reason);
  return line;
}

/** The newest commit that both `head` and a branch, a tag or a commit have. */
export async function readMergeBase(git: GitRunner, ref: string, head: string): Promise<string> {
  const other = await firstLineOr(
    `git knows no branch, tag or commit named "${ref}". Fetch it first, or name it with its remote, as in origin/main`,
    linesOf(git, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`),
  );
  return firstLineOr(`${ref} and HEAD have no commit in common`, linesOf(git, 'merge-base', other, head));
}

/** The commits that lead to `commit`, and to none of its `bases`. */
export const readCommitsSince = (git: GitRunner, { commit, bases }: CommitsToCheck): Promise<string[]> =>
  linesOf(git, 'rev-list', commit, '--not', ...bases, '--');

const AUTHOR = {
  GIT_AUTHOR_NAME: 'Memory Lens',
  GIT_AUTHOR_EMAIL: '',
  GIT_COMMITTER_NAME: 'Memory Lens',
  GIT_COMMITTER_EMAIL: '',
};

/**
 * Makes a commit of what is staged, and hands it to `use` with its parents. The commit and a copy of the index are in a
 * temporary folder, so nothing is written to the repository.
 */
export async function withStagedCommit<T>(
  real: Machine,
  top: string,
  head: string | undefined,
  use: (commits: CommitsToCheck) => Promise<T>,
): Promise<T> {
  const [gitDir = '', sharedGitDir = ''] = gitDirsOf(real, top);
  // For `git commit --all` and `git commit FILE`, git gives its hooks another index.
  const index = resolve(top, real.env.GIT_INDEX_FILE || join(gitDir, 'index'));
  const merged = readText(real, join(gitDir, 'MERGE_HEAD'))?.match(/^[\da-f]{40,64}$/gm) ?? [];
  const bases = head === undefined ? [] : [head, ...merged];

  const folder = fs.mkdtempSync(join(tmpdir(), 'memory-lens-staged-'));
  try {
    fs.mkdirSync(join(folder, 'info'));
    fs.writeFileSync(join(folder, 'info', 'alternates'), `${join(sharedGitDir, 'objects')}\n`);
    if (fs.existsSync(index)) fs.copyFileSync(index, join(folder, 'index'));
    const machine = { ...real, env: { ...real.env, GIT_OBJECT_DIRECTORY: folder } };
    const git = createGitRunner(top, machine, undefined, { ...AUTHOR, GIT_INDEX_FILE: join(folder, 'index') });
    const settings = ['-c', `core.hooksPath=${folder}`, '-c', 'core.splitIndex=false'];
    const [tree = ''] = await linesOf(git, ...settings, 'write-tree').catch(async (error: unknown) => {
      const hasConflicts = (await linesOf(git, 'ls-files', '--unmerged')).length > 0;
      throw hasConflicts
        ? new GitFailure('some files still have merge conflicts. Resolve and stage them first')
        : error;
    });
    const parents = bases.flatMap((base) => ['-p', base]);
    const [commit = ''] = await linesOf(git, 'commit-tree', '--no-gpg-sign', ...parents, '-m', STAGED_CHANGE, tree);
    return await use({ machine, commit, bases });
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
