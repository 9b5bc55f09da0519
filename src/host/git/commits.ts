// Finds the commits that a check of the repository looks at. Each function throws a `GitFailure` that says why it can't.
import type { Machine } from '../../core/base/machine';
import { HEAD } from './commands';
import { GitFailure, gitLines, gitOutputSync, type GitRunner } from './git';

/** A commit to check, and those that it is compared with. */
export interface CommitsToCheck {
  /** A machine on which git finds all of them. */
  readonly machine: Machine;
  readonly commit: string;
  readonly bases: readonly string[];
}

/** The commit that is checked out, or nothing before the first commit. */
export async function readFullClonesHead(git: GitRunner): Promise<string | undefined> {
  const [isShallow, head] = await gitLines(git, ...HEAD);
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
    gitLines(git, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`),
  );
  return firstLineOr(`${ref} and HEAD have no commit in common`, gitLines(git, 'merge-base', other, head));
}

/** The commits that lead to `commit`, and to none of its `bases`. */
export const readCommitsSince = (git: GitRunner, { commit, bases }: CommitsToCheck): Promise<string[]> =>
  gitLines(git, 'rev-list', commit, '--not', ...bases, '--');

const HASH = /^[\da-f]{7,64}$/i;

/** The commit that starts with a hash. A branch's name doesn't count, since that moves on. */
export function findCommit(machine: Machine, folder: string, start: string): ReturnType<Machine['findCommit']> {
  if (!HASH.test(start)) return undefined;
  const args = ['log', '-1', '--encoding=UTF-8', '--format=%H%n%s', `${start}^{commit}`, '--'];
  const [hash = '', subject = ''] = gitOutputSync(machine, folder, args)?.split('\n') ?? [];
  return hash.startsWith(start.toLowerCase()) ? { hash, subject } : undefined;
}
