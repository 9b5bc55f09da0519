import * as v from 'valibot';
import { idOf } from '../../core/base/ids';
import type { History, Removal } from '../../core/checks/claims/evidence';
import { masked } from '../../core/secrets/secrets';
import type { Cache } from '../state/cache';
import { GitFailure, piecesOf, type Git } from './git';
import { removedFiles, removedNames, removedScripts } from './log';
import { HEAD, WORKTREES } from './commands';

const hash = v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/));
const removal = v.object({
  commit: v.object({ hash, date: v.string(), subject: v.string() }),
  path: v.string(),
  to: v.optional(v.string()),
});

/** What history says up to `head`. Names are kept by their hash, with `null` for one that was looked for in vain. */
const knowledge = v.object({
  head: hash,
  files: v.array(removal),
  scripts: v.record(v.string(), removal),
  names: v.record(v.string(), v.nullable(removal)),
});

const discreet = (one: Removal): Removal => ({
  ...one,
  commit: { ...one.commit, subject: masked(one.commit.subject) },
});

async function otherWorktrees(git: Git, top: string): Promise<string[]> {
  const lines = await piecesOf(git, WORKTREES, '\n');
  return lines.flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? []).filter((folder) => folder !== top);
}

/** Reads only the commits that came since the cached ones, and all of them only for a name that is new. */
export async function readHistory(
  git: Git,
  top: string,
  absent: readonly string[],
  cache: Cache,
): Promise<{ history: History; gap: string | undefined }> {
  const [shallow, head] = await piecesOf(git, HEAD, '\n');
  if (!v.is(hash, head)) throw new GitFailure('the repository has no commits yet');
  const isAncestor = (commit: string): Promise<boolean> =>
    piecesOf(git, ['merge-base', '--is-ancestor', commit, head]).then(
      () => true,
      () => false,
    );
  // A shallow clone can be deepened without its head changing.
  const cached = shallow === 'true' ? undefined : cache.read('history', top, knowledge);
  const known = cached && (cached.head === head || (await isAncestor(cached.head))) ? cached : undefined;
  const range = known ? `${known.head}..${head}` : head;
  const isCurrent = known?.head === head;
  let gap =
    shallow === 'true'
      ? 'this is a shallow clone, which lacks the older history (run git fetch --unshallow)'
      : undefined;
  const orGap = (reading: Promise<Map<string, Removal>>): Promise<Map<string, Removal>> =>
    reading.catch((error: unknown) => {
      if (!(error instanceof GitFailure)) throw error;
      gap = `part of the history can't be read: ${error.message}`;
      return new Map<string, Removal>();
    });

  const isKnown = (name: string): boolean => known?.names[idOf(name)] !== undefined;
  const [files, scripts, recent, fresh, worktrees] = await Promise.all([
    isCurrent ? [] : removedFiles(git, range),
    isCurrent ? new Map<string, Removal>() : orGap(removedScripts(git, range)),
    orGap(removedNames(git, range, isCurrent ? [] : absent.filter(isKnown))),
    orGap(
      removedNames(
        git,
        head,
        absent.filter((name) => !isKnown(name)),
      ),
    ),
    otherWorktrees(git, top),
  ]);
  const names = absent.map(
    (name) => [name, recent.get(name) ?? fresh.get(name) ?? known?.names[idOf(name)] ?? null] as const,
  );
  const now = {
    head,
    files: [...files.map(discreet), ...(known?.files ?? [])],
    scripts: { ...known?.scripts, ...Object.fromEntries([...scripts].map(([name, one]) => [name, discreet(one)])) },
    names: {
      ...(isCurrent && known.names),
      ...Object.fromEntries(names.map(([name, one]) => [idOf(name), one && discreet(one)])),
    },
  };
  if (!gap && (!isCurrent || !absent.every(isKnown))) cache.write('history', top, now);
  const found = new Map(names.flatMap(([name, one]) => (one ? [[name, one] as const] : [])));
  return { gap, history: { files: now.files, scripts: new Map(Object.entries(now.scripts)), names: found, worktrees } };
}
