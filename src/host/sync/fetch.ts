// Brings the clone up to date, or makes it again, and finds the branch to sync with.
import { randomUUID } from 'node:crypto';
import * as v from 'valibot';
import { listFolderSorted, readText } from '../../core/base/files';
import { jsonParser } from '../../core/base/stored-json';
import { FORMAT_FILE } from '../../core/features/sync/layout';
import { describeRemote } from '../../core/features/sync/names';
import { remoteFolder, type RemoteFiles } from '../../core/features/sync/stored-files';
import { readStored } from '../../core/model/sync-state';
import { GitFailure, gitLines } from '../git/git';
import { removePrivate, replacePrivateFolder } from '../state/remove';
import {
  bestEffort,
  makePrivateFolder,
  withWriteError,
  writePrivateFile,
  type WriteContext,
} from '../state/write-context';
import { connectionFailureOf, failureOf, usesSha256 } from './causes';
import { GIT_HASH, isInHistory, joinPacks, openClone, removeLeftovers, type Clone } from './clone';
import { readContents, type Contents } from './contents';
import { SET_UP_AGAIN, SyncFailure } from './failure';
import { CLONE_CONFIG } from './git-settings';
import { runWithRemote, type NetworkOptions } from './network';

export interface FetchOptions extends NetworkOptions {
  /** Whether a remote whose history was rewritten is taken as it is now. This machine then forgets its clone and its bases. */
  readonly startsAfresh?: boolean | undefined;
  /** Whether only to fetch, and to say what a sync would do. It never makes this machine forget anything. */
  readonly isPreview?: boolean | undefined;
}

/** All that talking to one remote takes. */
export interface Connection {
  readonly context: WriteContext;
  readonly remote: string;
  readonly options: FetchOptions;
}

const seenSchema = v.object({
  /** Its whole name, such as `refs/heads/main`. */
  branch: v.pipe(v.string(), v.startsWith('refs/heads/')),
  /** Missing until the remote is ours. */
  head: v.optional(v.pipe(v.string(), v.regex(GIT_HASH))),
});

/** The newest commit that this machine has seen on the remote. It is kept beside the clone, and outlasts it. */
type Seen = v.InferOutput<typeof seenSchema>;

const parseSeen = jsonParser(seenSchema);

/** A branch of the remote, as the clone has it. Without `head` it has no commit yet. */
export interface FetchedBranch extends Seen, Contents, Pick<RemoteFiles, 'ignoresBases'> {
  readonly clone: Clone;
}

const pathFor = (connection: Connection, ...names: string[]): string =>
  remoteFolder(connection.context.machine, connection, ...names);

export const rememberSeen = (connection: Connection, { branch, head }: Seen): void =>
  writePrivateFile(connection.context, pathFor(connection, 'seen.json'), `${JSON.stringify({ branch, head })}\n`);

/** Gives nothing where only a new clone can tell what is wrong: this one may be damaged, or the remote rewritten. */
async function updateClone(
  connection: Connection,
  { branch, head: seenHead }: Seen,
): Promise<FetchedBranch | undefined> {
  const { context, remote, options } = connection;
  const { machine } = context;
  const dir = pathFor(connection, 'git');
  if (seenHead === undefined || readText(machine, machine.paths.join(dir, 'config')) !== CLONE_CONFIG) return undefined;
  removeLeftovers(context, dir);
  const args = [
    'fetch',
    '--progress',
    '--no-tags',
    '--no-prune',
    '--no-recurse-submodules',
    '--',
    remote,
    `+${branch}:${branch}`,
  ];
  const output = await runWithRemote(machine, dir, args, options, { GIT_DIR: dir });
  if (output !== undefined) {
    const failure = connectionFailureOf({ remote, output, hasWorked: !options.startsAfresh });
    if (failure) throw failure;
    return undefined;
  }
  try {
    const clone = openClone(context, dir, options.signal);
    const [head] = await gitLines(clone.git, 'rev-parse', '--verify', branch);
    if (!isInHistory(clone, seenHead, head)) return undefined;
    await joinPacks(context, clone);
    const contents = await readContents(remote, clone, head);
    return contents.hashes.has(FORMAT_FILE) ? { ...contents, clone, branch, head } : undefined;
  } catch (error) {
    if (error instanceof GitFailure) return undefined;
    throw error;
  }
}

/** What a clone's `HEAD` file says of the remote's default branch, which is the group. */
const DEFAULT_BRANCH = /^ref: (refs\/heads\/\S+)/;

/** The branch that is ours, or else the default one, which a plain `git clone` shows. */
async function chooseBranch(
  { context: { machine }, remote }: Connection,
  clone: Clone,
  seen: Seen | undefined,
): Promise<Seen> {
  const rows = await gitLines(clone.git, 'for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads');
  const heads = new Map(rows.map((row) => row.split(' ') as [string, string]));
  const usual =
    DEFAULT_BRANCH.exec(readText(machine, machine.paths.join(clone.dir, 'HEAD')) ?? '')?.[1] ?? 'refs/heads/main';
  const names = [seen?.branch ?? usual, usual, ...heads.keys()];
  const asked = names.map((name) => `${name}:${FORMAT_FILE}\n`).join('');
  const answers = clone.runSync(['cat-file', '--batch-check'], Buffer.from(asked)).split('\n');
  const ours = names.find((_, at) => !answers[at]?.endsWith(' missing'));
  if (ours !== undefined) return { branch: ours, head: heads.get(ours) };
  // This refuses a remote that holds something else on any of its branches.
  for (const head of heads.values()) await readContents(remote, clone, head);
  return { branch: usual, head: heads.get(usual) };
}

const MIN_GIT = [2, 25] as const;

async function checkGitVersion({ git }: Clone): Promise<void> {
  const [line = ''] = await gitLines(git, 'version');
  const [major = 0, minor = 0] = line.replace('git version ', '').split('.').map(Number);
  if (major > MIN_GIT[0] || (major === MIN_GIT[0] && minor >= MIN_GIT[1])) return;
  throw new SyncFailure(
    'other',
    `Sync needs git ${MIN_GIT.join('.')} or later, and this is ${major}.${minor}. Update git, and sync again.`,
  );
}

/** Clones into `dir`, and says what the remote has. */
async function cloneInto(connection: Connection, dir: string, seen: Seen | undefined): Promise<FetchedBranch> {
  const { context, remote, options } = connection;
  const { machine } = context;
  const clone = openClone(context, dir, options.signal);
  withWriteError(context, dir, () => makePrivateFolder(context, dir));
  await checkGitVersion(clone);
  const args = ['clone', '--bare', '--progress', '--no-local', '--no-tags', '--template=', '--', remote, dir];
  const output = await runWithRemote(machine, pathFor(connection), args, options);
  if (output !== undefined) throw failureOf({ remote, output, hasWorked: seen !== undefined && !options.startsAfresh });

  const config = machine.paths.join(dir, 'config');
  if (readText(machine, config)?.includes('objectformat = sha256')) {
    throw new SyncFailure('other', usesSha256(describeRemote(remote)));
  }
  writePrivateFile(context, config, CLONE_CONFIG);
  const { branch, head } = await chooseBranch(connection, clone, seen);
  return { ...(await readContents(remote, clone, head)), clone, branch, head };
}

/** A clone is made under a name of its own, so that neither a kill nor a git that outlives one can spoil the next. */
const NEW_CLONE = 'new-';

/** The old clone and the bases stay as they are unless the new clone is taken. */
async function cloneAgain(connection: Connection, seen: Seen | undefined): Promise<FetchedBranch> {
  const { context, remote, options } = connection;
  const [dir, newDir] = [pathFor(connection, 'git'), pathFor(connection, `${NEW_CLONE}${randomUUID().slice(0, 8)}`)];
  let keepsNewClone = false;
  try {
    const fetched = await cloneInto(connection, newDir, seen);
    const isOurs = fetched.hashes.has(FORMAT_FILE);
    const isRewritten = seen?.head !== undefined && !(isOurs && isInHistory(fetched.clone, seen.head, fetched.head));
    if (isRewritten && !options.startsAfresh) {
      const cause = isOurs ? 'has had its history rewritten' : 'has been emptied';
      throw new SyncFailure(
        'rewritten',
        `${describeRemote(remote)} ${cause} since the last sync. To go on with it as it is now, ${SET_UP_AGAIN}, which deletes nothing.`,
      );
    }
    // A preview reads from the new clone where it is, and the next fetch removes it.
    keepsNewClone = isRewritten && options.isPreview === true;
    if (keepsNewClone) return { ...fetched, ignoresBases: true };
    // A base from another history would make whatever the remote lacks look deleted.
    if (isRewritten || !seen) removePrivate(context, pathFor(connection, 'bases'));
    replacePrivateFolder(context, dir, newDir);
    return { ...fetched, clone: openClone(context, dir, options.signal) };
  } finally {
    if (!keepsNewClone) bestEffort(() => removePrivate(context, newDir));
  }
}

/** Rejects with a `SyncFailure` if the remote can't be reached or used, and with a `GitFailure` if git fails here. */
export async function fetchBranch(connection: Connection): Promise<FetchedBranch> {
  const { context } = connection;
  for (const { name } of listFolderSorted(context.machine, pathFor(connection))) {
    if (name.startsWith(NEW_CLONE)) bestEffort(() => removePrivate(context, pathFor(connection, name)));
  }
  const seen = readStored(context.machine, pathFor(connection, 'seen.json'), parseSeen);
  const fetched = (seen && (await updateClone(connection, seen))) ?? (await cloneAgain(connection, seen));
  if (fetched.ignoresBases) return fetched;
  const { branch } = fetched;
  const head = fetched.hashes.has(FORMAT_FILE) ? fetched.head : undefined;
  if (seen?.branch !== branch || seen.head !== head) rememberSeen(connection, { branch, head });
  return fetched;
}
