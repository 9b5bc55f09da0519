import * as v from 'valibot';
import { stableId } from '../../core/base/ids';
import type { GitHistory, GitRemoval } from '../../core/checks/claims/evidence';
import { maskSecrets } from '../../core/secrets/secrets';
import type { DiskCache } from '../state/cache';
import { HEAD, WORKTREES } from './commands';
import { GitFailure, splitGitOutput, type GitRunner } from './git';
import { removedFiles, removedNames, removedScripts } from './log';

/** A commit's full hash, in SHA-1 or SHA-256. */
const commitHash = v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/));
const removalSchema = v.object({
  commit: v.object({ hash: commitHash, date: v.string(), subject: v.string() }),
  path: v.string(),
  to: v.optional(v.string()),
});

/**
 * What is cached of the history up to `head`. Names are kept by their hash, with `null` for one that no commit removed.
 */
const cacheSchema = v.object({
  head: commitHash,
  files: v.array(removalSchema),
  scripts: v.record(v.string(), removalSchema),
  names: v.record(v.string(), v.nullable(removalSchema)),
});

const withSubjectMasked = (one: GitRemoval): GitRemoval => ({
  ...one,
  commit: { ...one.commit, subject: maskSecrets(one.commit.subject) },
});

async function otherWorktrees(git: GitRunner, top: string): Promise<string[]> {
  const lines = await splitGitOutput(git, WORKTREES, '\n');
  return lines.flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? []).filter((folder) => folder !== top);
}

/**
 * Finds the files, the scripts and the `absent` names that commits have removed. Only commits newer than the cache are
 * read, except for a name that the cache doesn't know. `gap` says why the result is incomplete, if it is.
 */
export async function readGitHistory(
  git: GitRunner,
  top: string,
  absent: readonly string[],
  cache: DiskCache,
): Promise<{ history: GitHistory; gap: string | undefined }> {
  const [shallow, head] = await splitGitOutput(git, HEAD, '\n');
  if (!v.is(commitHash, head)) throw new GitFailure('the repository has no commits yet');
  const isAncestor = (commit: string): Promise<boolean> =>
    splitGitOutput(git, ['merge-base', '--is-ancestor', commit, head]).then(
      () => true,
      () => false,
    );
  // A shallow clone can be deepened without its head changing.
  const cached = shallow === 'true' ? undefined : cache.read('history', top, cacheSchema);
  const known = cached && (cached.head === head || (await isAncestor(cached.head))) ? cached : undefined;
  const range = known ? `${known.head}..${head}` : head;
  const isCurrent = known?.head === head;
  let gap: string | undefined;
  if (shallow === 'true') gap = 'this is a shallow clone, which lacks the older history (run git fetch --unshallow)';
  const orGap = (reading: Promise<Map<string, GitRemoval>>): Promise<Map<string, GitRemoval>> =>
    reading.catch((error: unknown) => {
      if (!(error instanceof GitFailure)) throw error;
      gap = `part of the history can't be read: ${error.message}`;
      return new Map<string, GitRemoval>();
    });

  const isKnown = (name: string): boolean => known?.names[stableId(name)] !== undefined;
  const newNames = absent.filter((name) => !isKnown(name));
  const [files, scripts, recent, fresh, worktrees] = await Promise.all([
    isCurrent ? [] : removedFiles(git, range),
    isCurrent ? new Map<string, GitRemoval>() : orGap(removedScripts(git, range)),
    orGap(removedNames(git, range, isCurrent ? [] : absent.filter(isKnown))),
    orGap(removedNames(git, head, newNames)),
    otherWorktrees(git, top),
  ]);
  const names = absent.map(
    (name) => [name, recent.get(name) ?? fresh.get(name) ?? known?.names[stableId(name)] ?? null] as const,
  );
  const now = {
    head,
    files: [...files.map(withSubjectMasked), ...(known?.files ?? [])],
    scripts: {
      ...known?.scripts,
      ...Object.fromEntries([...scripts].map(([name, one]) => [name, withSubjectMasked(one)])),
    },
    names: {
      ...(isCurrent && known.names),
      ...Object.fromEntries(names.map(([name, one]) => [stableId(name), one && withSubjectMasked(one)])),
    },
  };
  if (!gap && (!isCurrent || !absent.every(isKnown))) cache.write('history', top, now);
  const found = new Map(names.flatMap(([name, one]) => (one ? [[name, one] as const] : [])));
  return { gap, history: { files: now.files, scripts: new Map(Object.entries(now.scripts)), names: found, worktrees } };
}
