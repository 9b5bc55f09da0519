// Which commits added or removed lines of code with the names that topics use.
import * as v from 'valibot';
import { stableId } from '../../core/base/ids';
import { quickHash } from '../../core/base/text';
import type { Change, NameEdit } from '../../core/checks/claims/evidence';
import type { DiskCache } from '../state/cache';
import type { GitRunner } from './git';
import { commitHash, ifContinued, type Head } from './head';
import { changedLines, CODE_PATHS } from './log';

/** What is cached up to `head`, by each name's hash: from when on it was followed, and the edits, newest first. */
const editSchema = v.tuple([v.number(), v.number(), v.number()]);
const cacheSchema = v.object({
  head: commitHash,
  names: v.record(v.string(), v.object({ since: v.number(), edits: v.array(editSchema) })),
});

type Edit = [commit: number, added: number, removed: number];

async function editsIn(git: GitRunner, range: string, names: readonly (readonly [name: string, since: number])[]) {
  const found = new Map(names.map(([name]): [string, Edit[]] => [name, []]));
  if (names.length === 0) return found;
  const since = names.reduce((earliest, [, time]) => Math.min(earliest, time), Infinity);
  await changedLines(git, [`--since=${new Date(since).toISOString()}`, range], CODE_PATHS, (line, { commit }) => {
    for (const word of new Set(line.match(/\w{4,}/g))) {
      const edits = found.get(word);
      if (!edits) continue;
      const key = quickHash(commit.hash);
      let edit = edits.at(-1);
      if (edit?.[0] !== key) edits.push((edit = [key, 0, 0]));
      edit[line.startsWith('+') ? 1 : 2]++;
    }
  });
  return found;
}

/**
 * Finds what `commits` did to each of `names` after the time that it is given with. Only commits newer than the cache
 * are read, except for a name that the cache hasn't followed for so long.
 */
export async function readNameEdits(
  git: GitRunner,
  top: string,
  head: Head,
  { names, commits }: { names: ReadonlyMap<string, number>; commits: readonly Change[] },
  cache: DiskCache,
): Promise<Map<string, NameEdit[]>> {
  if (names.size === 0) return new Map();
  const known = await ifContinued(git, head, cache.read('edits', top, cacheSchema));
  const isCurrent = known?.head === head.hash;
  const fresh = [...names].filter(([name, since]) => since < (known?.names[stableId(name)]?.since ?? Infinity));
  const [whole, newer] = await Promise.all([
    editsIn(git, head.hash, fresh),
    editsIn(git, `${known?.head ?? ''}..${head.hash}`, known && !isCurrent ? [...names] : []),
  ]);
  const now = [...names].map(([name, since]) => {
    const edits = whole.get(name) ?? [...(newer.get(name) ?? []), ...(known?.names[stableId(name)]?.edits ?? [])];
    return { name, since, edits };
  });
  if (!head.isShallow && (!isCurrent || fresh.length > 0)) {
    const byHash = Object.fromEntries(now.map(({ name, ...rest }) => [stableId(name), rest]));
    cache.write('edits', top, { head: head.hash, names: byHash });
  }
  const byKey = new Map(commits.map((commit) => [quickHash(commit.hash), commit]));
  const withCommit = ([key, added, removed]: Edit): NameEdit[] => {
    const commit = byKey.get(key);
    return commit ? [{ commit, added, removed }] : [];
  };
  return new Map(now.map(({ name, edits }) => [name, edits.flatMap(withCommit)]));
}
