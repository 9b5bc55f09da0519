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

/** There are too many of these to look at each. A wrong one only fails to match a line. */
const numbersSchema = v.custom<number[]>(Array.isArray);

/** What is cached up to `head`. `lines` has the keys of the lines that each commit added to the stores in `folders`. */
const cacheSchema = v.object({
  head: commitHash,
  folders: v.string(),
  commits: v.array(v.object({ ...commitSchema.entries, files: v.array(v.string()) })),
  lines: v.array(v.object({ hash: commitHash, time: v.number(), keys: numbersSchema })),
});

type Commits = v.InferOutput<typeof cacheSchema>['commits'];
type AddedLines = v.InferOutput<typeof cacheSchema>['lines'];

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

/** The lines that each commit added to the stores, the newest commit first. */
async function linesAddedIn(git: GitRunner, range: string, stores: readonly string[]): Promise<AddedLines> {
  const added: AddedLines = [];
  if (stores.length === 0) return added;
  const diff = ['-p', '-U0', '--no-renames', range, '--', ...stores.map((folder) => `:(literal)${folder}`)];
  await git(['-c', 'core.bigFileThreshold=2m', ...LOG, `-n${MAX_COMMITS}`, ...diff], '\n', (line) => {
    if (line.startsWith('+')) added.at(-1)?.keys.push(lineKey(line.slice(1)));
    if (!line.startsWith('\x01')) return;
    const { hash, time } = commitOf(line);
    added.push({ hash, time, keys: [] });
  });
  return added;
}

/** The oldest commit that added each line. */
function byLine(added: AddedLines): RecentChanges['lineCommits'] {
  const commits = new Map<number, AddedLines[number]>();
  for (const commit of added) {
    for (const key of commit.keys) commits.set(key, commit);
  }
  return commits;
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
  if (known?.head === head.hash) return { commits: known.commits, lineCommits: byLine(known.lines) };

  const range = known ? `${known.head}..${head.hash}` : head.hash;
  const [newer, added] = await Promise.all([commitsIn(git, range, stores), linesAddedIn(git, range, stores)]);
  const commits = [...newer, ...(known?.commits ?? [])].slice(0, MAX_COMMITS).sort((a, b) => b.time - a.time);
  const lines = [...added, ...(known?.lines ?? [])];
  if (!head.isShallow) cache.write('changes', top, { head: head.hash, folders, commits, lines });
  return { commits, lineCommits: byLine(lines) };
}
