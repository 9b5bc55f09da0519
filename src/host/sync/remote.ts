// The user's remote, through a bare clone in the state folder.
import { spawnSync } from 'node:child_process';
import { decodeUtf8, encodeUtf8 } from '../../core/base/files';
import { FORMAT_FILE, REMOTE_FORMAT, serializeForRemote } from '../../core/features/sync/layout';
import { describeRemote } from '../../core/features/sync/names';
import type { RemoteChanges } from '../../core/features/sync/outgoing';
import { remoteFolder, type RemoteFiles } from '../../core/features/sync/stored-files';
import type { SyncSettings } from '../../core/model/sync-state';
import { makePrivateFolder, type WriteContext } from '../state/write-context';
import { SyncFailure } from './failure';

/** The remote as it was fetched. */
export interface FetchedRemote extends RemoteFiles {
  /** Makes a commit on top of what was fetched, and gives its hash. The first also marks the remote as ours. */
  commit(changes: RemoteChanges): Promise<string>;
  /** Never by force. Rejects with a `SyncFailure` of the kind `behind` if another machine has pushed since the fetch. */
  push(commit: string): Promise<void>;
}

export interface FetchOptions {
  /** Whether git may ask for a password in the terminal. */
  readonly mayPrompt?: boolean | undefined;
  /** Whether a remote whose history was rewritten is taken as it is now. This machine then forgets its clone and its bases. */
  readonly startsAfresh?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Call it only with the remote's lock. Rejects with a `SyncFailure` if the remote can't be reached or can't be used. */
export function fetchRemote(
  context: WriteContext,
  settings: SyncSettings,
  _options: FetchOptions,
): Promise<FetchedRemote> {
  const { machine } = context;
  const dir = remoteFolder(machine, settings, 'git');
  makePrivateFolder(context, dir);
  const run = (args: string[], input?: Uint8Array) =>
    spawnSync('git', ['--git-dir', dir, ...args], { env: machine.env, input, maxBuffer: Infinity });
  function git(args: string[], input?: Uint8Array): Buffer {
    const { status, stdout, stderr } = run(args, input);
    if (status === 0) return stdout;
    throw new SyncFailure(stderr.includes('rejected') ? 'behind' : 'other', describeRemote(stderr.toString()));
  }
  git(['init', '--bare', '--quiet']);
  git(['fetch', '--quiet', '--', settings.remote, '+refs/heads/*:refs/heads/*']);
  const head = git(['for-each-ref', '--format=%(objectname)', 'refs/heads/main']).toString().trim();
  const rows = head
    ? decodeUtf8(git(['ls-tree', '-r', '-z', head]))
        .split('\0')
        .filter(Boolean)
    : [];
  return Promise.resolve({
    hashes: new Map(rows.map((row) => [row.slice(53), row.slice(12, 52)])),
    unusable: new Set(),
    read: (hashes) => new Map(hashes.map((hash) => [hash, git(['cat-file', 'blob', hash])])),
    hasCommit: (commit) => run(['merge-base', '--is-ancestor', commit, head]).status === 0,
    commit(changes) {
      const all: RemoteChanges = new Map([
        ...changes,
        [FORMAT_FILE, encodeUtf8(serializeForRemote({ format: REMOTE_FORMAT }))],
      ]);
      const parts = [...all].flatMap(([path, bytes]) =>
        bytes ? [encodeUtf8(`M 100644 inline ${path}\ndata ${bytes.length}\n`), bytes] : encodeUtf8(`D ${path}\n`),
      );
      const start = `commit refs/next\ncommitter Memory Lens <> ${Math.floor(machine.now() / 1000)} +0000\ndata 4\nSync\n${head && `from ${head}\n`}`;
      git(['fast-import', '--quiet', '--force'], Buffer.concat([encodeUtf8(start), ...parts]));
      return Promise.resolve(git(['rev-parse', 'refs/next']).toString().trim());
    },
    push(commit) {
      git(['push', '--quiet', '--', settings.remote, `${commit}:refs/heads/main`]);
      return Promise.resolve();
    },
  });
}
