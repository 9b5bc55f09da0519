// The commit that is checked out, and which commits a cache of the history lacks.
import * as v from 'valibot';
import { HEAD } from './commands';
import { GitFailure, gitLines, splitGitOutput, type GitRunner } from './git';

/** A commit's full hash, in SHA-1 or SHA-256. */
export const commitHash = v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/));

export const commitSchema = v.object({ hash: commitHash, date: v.string(), time: v.number(), subject: v.string() });

export interface Head {
  readonly hash: string;
  readonly isShallow: boolean;
}

export async function readHead(git: GitRunner): Promise<Head> {
  const [shallow, hash] = await gitLines(git, ...HEAD);
  if (!v.is(commitHash, hash)) throw new GitFailure('the repository has no commits yet');
  return { hash, isShallow: shallow === 'true' };
}

/** Gives what was cached up to some commit, if the history up to `head` continues that. */
export async function ifContinued<T extends { readonly head: string }>(
  git: GitRunner,
  head: Head,
  cached: T | undefined,
): Promise<T | undefined> {
  // A shallow clone can be deepened without its head changing.
  if (!cached || head.isShallow) return undefined;
  if (cached.head === head.hash) return cached;
  return splitGitOutput(git, ['merge-base', '--is-ancestor', cached.head, head.hash]).then(
    () => cached,
    () => undefined,
  );
}
