import * as v from 'valibot';
import { idOf } from '../../core/base/ids';
import type { History, Removal } from '../../core/checks/claims/evidence';
import { masked } from '../../core/secrets/secrets';
import type { Cache } from '../state/cache';
import { HEAD, WORKTREES } from './commands';
import { GitFailure, piecesOf, type Git } from './git';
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

const withSubjectMasked = (one: Removal): Removal => ({
  ...one,
  commit: { ...one.commit, subject: masked(one.commit.subject) },
});

async function otherWorktrees(git: Git, top: string): Promise<string[]> {
  const lines = await piecesOf(git, WORKTREES, '\n');
  return lines.flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? []).filter((folder) => folder !== top);
}

/**
 * Finds the files, the scripts and the `absent` names that commits have removed. Only commits newer than the cache are
 * read, except for a name that the cache doesn't know. `gap` says why the result is incomplete, if it is.
 */
export async function readHistory(
  git: Git,
  top: string,
  absent: readonly string[],
  cache: Cache,
): Promise<{ history: History; gap: string | undefined }> {
  const [shallow, head] = await piecesOf(git, HEAD, '\n');
  if (!v.is(commitHash, head)) throw new GitFailure('the repository has no commits yet');
  const isAncestor = (commit: string): Promise<boolean> =>
    piecesOf(git, ['merge-base', '--is-ancestor', commit, head]).then(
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
  const orGap = (reading: Promise<Map<string, Removal>>): Promise<Map<string, Removal>> =>
    reading.catch((error: unknown) => {
      if (!(error instanceof GitFailure)) throw error;
      gap = `part of the history can't be read: ${error.message}`;
      return new Map<string, Removal>();
    });

  const isKnown = (name: string): boolean => known?.names[idOf(name)] !== undefined;
  const newNames = absent.filter((name) => !isKnown(name));
  const [files, scripts, recent, fresh, worktrees] = await Promise.all([
    isCurrent ? [] : removedFiles(git, range),
    isCurrent ? new Map<string, Removal>() : orGap(removedScripts(git, range)),
    orGap(removedNames(git, range, isCurrent ? [] : absent.filter(isKnown))),
    orGap(removedNames(git, head, newNames)),
    otherWorktrees(git, top),
  ]);
  const names = absent.map(
    (name) => [name, recent.get(name) ?? fresh.get(name) ?? known?.names[idOf(name)] ?? null] as const,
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
      ...Object.fromEntries(names.map(([name, one]) => [idOf(name), one && withSubjectMasked(one)])),
    },
  };
  if (!gap && (!isCurrent || !absent.every(isKnown))) cache.write('history', top, now);
  const found = new Map(names.flatMap(([name, one]) => (one ? [[name, one] as const] : [])));
  return { gap, history: { files: now.files, scripts: new Map(Object.entries(now.scripts)), names: found, worktrees } };
}
