// The bare clone of a remote. It holds nothing that the remote lacks, so it can always be made again.
import { listFolderSorted } from '../../core/base/files';
import { readBlobs } from '../git/blobs';
import { createGitRunner, gitBytesSync, GitFailure, gitLines, type GitRunner } from '../git/git';
import { removePrivate } from '../state/remove';
import { bestEffort, type WriteContext } from '../state/write-context';
import { cloneOnlyVariables, withoutGitVariables } from './git-settings';

/** Runs git in a clone, without the user's configuration. Each way throws a `GitFailure` if git fails. */
export interface Clone {
  readonly dir: string;
  readonly git: GitRunner;
  readonly runSync: (args: readonly string[], input?: Uint8Array) => string;
  /** Leaves out what the clone lacks. It reads nothing twice. */
  readonly read: (hashes: readonly string[]) => Map<string, Uint8Array>;
}

export const GIT_HASH = /^[\da-f]{40}$/;

export function openClone(context: WriteContext, dir: string, signal: AbortSignal | undefined): Clone {
  const machine = withoutGitVariables(context.machine);
  const env = cloneOnlyVariables(dir);
  const kept = new Map<string, Uint8Array>();
  function read(hashes: readonly string[]): Map<string, Uint8Array> {
    const unread = hashes.filter((hash) => GIT_HASH.test(hash) && !kept.has(hash));
    for (const [hash, bytes] of readBlobs(machine, dir, unread, env)) kept.set(hash, bytes);
    return new Map(
      hashes.flatMap((hash) => {
        const bytes = kept.get(hash);
        return bytes ? [[hash, bytes] as const] : [];
      }),
    );
  }
  return {
    dir,
    read,
    git: createGitRunner(dir, machine, signal, env),
    runSync: (args, input) =>
      gitBytesSync(machine, dir, args, input ?? '', env)
        .toString()
        .trim(),
  };
}

/** Whether `commit` is `head` or came before it. One that the clone lacks did not. */
export function isInHistory(clone: Clone, commit: string, head: string | undefined): boolean {
  if (commit === head) return true;
  if (head === undefined || !GIT_HASH.test(commit)) return false;
  try {
    clone.runSync(['merge-base', '--is-ancestor', commit, head]);
    return true;
  } catch (error) {
    if (error instanceof GitFailure) return false;
    throw error;
  }
}

/** A lock file, a pack that was still being written, its marker, or a report of a crash. */
const LEFTOVER = /\.(?:lock|keep)$|^(?:tmp_|\.tmp-|fast_import_crash_)/;

/** Removes what a killed git leaves in a clone. The remote's lock says that no other sync is at work there. */
export function removeLeftovers(context: WriteContext, dir: string): void {
  const { machine } = context;
  for (const folder of ['.', 'refs', 'refs/heads', 'objects/pack'].map((name) => machine.paths.join(dir, name))) {
    for (const { name } of listFolderSorted(machine, folder)) {
      if (LEFTOVER.test(name)) bestEffort(() => removePrivate(context, machine.paths.join(folder, name)));
    }
  }
}

/** Each fetch and each commit adds a pack, which is two or three files. */
const MAX_PACKS = 20;

/** Joins the packs once there are many. Git's own upkeep is off, since it would go on in the background. */
export async function joinPacks({ machine }: WriteContext, clone: Clone): Promise<void> {
  const files = listFolderSorted(machine, machine.paths.join(clone.dir, 'objects', 'pack'));
  if (files.filter(({ name }) => name.endsWith('.pack')).length <= MAX_PACKS) return;
  await gitLines(clone.git, 'repack', '-a', '-d', '-n', '-q');
}
