// What the latest commits changed, and when the lines of committed stores were written. Each takes one process.
import * as v from 'valibot';
import { lineKey, type RecentChanges } from '../../core/checks/claims/evidence';
import { maskSecrets } from '../../core/secrets/secrets';
import type { DiskCache } from '../state/cache';
import type { GitRunner } from './git';
import { commitHash, commitSchema, ifContinued, type Head } from './head';
import { commitOf, LOG } from './log';

const MAX_COMMITS = 2000;

/** A commit that changes more files than this is a sweep, such as a reformatting, and says little about each. */
const MAX_FILES = 150;

/** Where people commit stores, or copies of them. */
const USUAL_STORES = ['.claude/memory', '.claude/agent-memory'];

/** What is cached up to `head`. `lines` has each line's key and time, for the stores in `folders`. */
const cacheSchema = v.object({
  head: commitHash,
  folders: v.string(),
  commits: v.array(v.object({ ...commitSchema.entries, files: v.array(v.string()) })),
  lines: v.array(v.tuple([v.number(), v.number()])),
});

type Commits = v.InferOutput<typeof cacheSchema>['commits'];

/** The commits that changed something outside `.claude` and the stores, newest first. */
async function commitsIn(git: GitRunner, range: string, stores: readonly string[]): Promise<Commits> {
  const commits: Commits = [];
  const isMemory = (path: string): boolean => ['.claude', ...stores].some((folder) => path.startsWith(`${folder}/`));
  await git(
    [...LOG, `-n${MAX_COMMITS}`, '--no-merges', '--no-renames', '--name-only', '-z', range, '--'],
    '\0',
    (piece) => {
      const path = piece.replace(/^\n/, '');
      if (piece.startsWith('\x01')) commits.push({ ...commitOf(piece), files: [] });
      else if (path && !isMemory(path)) commits.at(-1)?.files.push(path);
    },
  );
  return commits
    .filter(({ files }) => files.length > 0)
    .map(({ subject, files, ...commit }) => ({
      ...commit,
      subject: maskSecrets(subject),
      files: files.length > MAX_FILES ? [] : files,
    }));
}

/** The key of each line that a commit added to the stores, with the time of the first such commit. */
async function linesAddedIn(git: GitRunner, range: string, stores: readonly string[]): Promise<Map<number, number>> {
  const times = new Map<number, number>();
  if (stores.length === 0) return times;
  let time = 0;
  const diff = ['-p', '-U0', '--no-renames', range, '--', ...stores.map((folder) => `:(literal)${folder}`)];
  await git(['-c', 'core.bigFileThreshold=2m', ...LOG, `-n${MAX_COMMITS}`, ...diff], '\n', (line) => {
    if (line.startsWith('\x01')) time = commitOf(line).time;
    else if (line.startsWith('+')) times.set(lineKey(line.slice(1)), time);
  });
  return times;
}

/**
 * Reads the commits that are newer than the cache. `storeFolders` and `files` are from `top`, and a store counts if
 * one of the project's `files` is in it.
 */
export async function readRecentChanges(
  git: GitRunner,
  top: string,
  head: Head,
  { storeFolders, files }: { storeFolders: readonly string[]; files: readonly string[] },
  cache: DiskCache,
): Promise<RecentChanges> {
  const others = storeFolders.filter((folder) => !USUAL_STORES.some((usual) => `${folder}/`.startsWith(`${usual}/`)));
  const stores = [...USUAL_STORES, ...others].filter((folder) => files.some((path) => path.startsWith(`${folder}/`)));
  const folders = stores.join('\n');
  const cached = cache.read('changes', top, cacheSchema);
  const known = await ifContinued(git, head, cached?.folders === folders ? cached : undefined);
  if (known?.head === head.hash) return { commits: known.commits, lineTimes: new Map(known.lines) };

  const range = known ? `${known.head}..${head.hash}` : head.hash;
  const [newer, added] = await Promise.all([commitsIn(git, range, stores), linesAddedIn(git, range, stores)]);
  const commits = [...newer, ...(known?.commits ?? [])].slice(0, MAX_COMMITS).sort((a, b) => b.time - a.time);
  const lineTimes = new Map([...added, ...(known?.lines ?? [])]);
  if (!head.isShallow) cache.write('changes', top, { head: head.hash, folders, commits, lines: [...lineTimes] });
  return { commits, lineTimes };
}
