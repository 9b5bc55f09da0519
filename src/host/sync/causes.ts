// Tells from git's output why a fetch or a push failed.
import { describeRemote, isFolderRemote } from '../../core/features/sync/names';
import { quoteUntrusted, SET_UP_AGAIN, SyncFailure } from './failure';

/** A run that failed. */
export interface FailedRun {
  readonly remote: string;
  readonly output: string;
  /** Whether this machine has synced with the remote before. */
  readonly hasWorked: boolean;
}

interface Cause {
  /** What git, SSH or curl prints, in lower case. Any one of them is enough. */
  readonly signs: readonly string[];
  readonly kind?: SyncFailure['kind'];
  /** `name` is the remote as it may be shown, and `words` are git's own, in quotes. */
  readonly message: (name: string, words: string) => string;
  readonly appliesTo?: (run: FailedRun) => boolean;
}

const NO_REPOSITORY = ['does not appear to be a git repository', "' does not exist"];
const WAITS = 'Your changes wait for the next sync.';

/** What keeps git from the remote altogether. The first that fits is taken. */
const CONNECTION_CAUSES: readonly Cause[] = [
  {
    signs: ['remote host identification has changed'],
    message: (name) =>
      `The SSH host key of ${name} has changed. Check the new key with the host's owner, correct your known_hosts file, and sync again.`,
  },
  {
    signs: ['host key verification failed'],
    message: (name) =>
      `SSH doesn't know the host key of ${name} yet. Connect to the host once with ssh in a terminal, check and accept its key, and sync again.`,
  },
  {
    signs: ['permission denied (', 'too many authentication failures'],
    message: (name) =>
      `${name} didn't accept your SSH credentials. Add your key to the host and to your SSH agent, and sync again.`,
  },
  {
    signs: [
      'authentication failed',
      'could not read username',
      'could not read password',
      'unable to get password',
      'returned error: 401',
    ],
    message: (name) =>
      `Git has no credentials that ${name} accepts. Sign in with git in a terminal, so that its credential helper keeps them, or correct those in the URL. Then sync again.`,
  },
  {
    signs: ['ssl certificate', 'certificate verification failed', 'certificate subject name'],
    message: (name, words) =>
      `Git doesn't trust the certificate of ${name}: ${words}. Check your network and git's http.sslCAInfo setting, and sync again.`,
  },
  {
    signs: NO_REPOSITORY,
    appliesTo: ({ remote, hasWorked }) => hasWorked && isFolderRemote(remote),
    kind: 'offline',
    message: (name) =>
      `The folder ${name} isn't there. Your changes wait until its drive is connected. If it has moved, ${SET_UP_AGAIN}.`,
  },
  {
    signs: NO_REPOSITORY,
    appliesTo: ({ remote }) => isFolderRemote(remote),
    message: (name) =>
      `There is no git repository at ${name}. Create one with \`git init --bare\`, or ${SET_UP_AGAIN}.`,
  },
  {
    signs: [
      ...NO_REPOSITORY,
      "' not found",
      'repository not found',
      'could not be found',
      'not exported',
      'returned error: 404',
      'is this a git repository?',
    ],
    message: (name) =>
      `There is no git repository at ${name}, or your account can't see it. Create it as a private repository, or ${SET_UP_AGAIN}.`,
  },
  {
    signs: ['returned error: 403'],
    message: (name, words) =>
      `Your account lacks the rights for ${name}: ${words}. Give it, or its token, the right to read and write there, and sync again.`,
  },
  {
    signs: [
      'could not resolve',
      'failed to connect',
      "couldn't connect",
      'unable to connect',
      'unable to look up',
      'ssh: connect to host',
      'timed out',
      'operation too slow',
      'returned error: 429',
      'returned error: 502',
      'returned error: 503',
      'returned error: 504',
    ],
    kind: 'offline',
    message: (name) => `${name} can't be reached. ${WAITS}`,
  },
];

const isPush = ({ output }: FailedRun): boolean => output.includes('failed to push');

export const usesSha256 = (name: string): string =>
  `${name} uses SHA-256, which sync can't. Create a repository with \`git init --bare --object-format=sha1\`, and ${SET_UP_AGAIN}.`;

const OTHER_CAUSES: readonly Cause[] = [
  { signs: ['hash algorithm'], message: usesSha256 },
  {
    signs: ['no space left', 'quota exceeded'],
    message: (name) => `A disk is full, on this machine or at ${name}. Make room, and sync again.`,
  },
  {
    signs: ['branch is currently checked out'],
    message: (name) =>
      `${name} is a checkout, which git can't push to. Create a repository with \`git init --bare\`, and ${SET_UP_AGAIN}.`,
  },
  {
    signs: ['declined)', 'protected branch', 'push declined'],
    message: (name, words) =>
      `A hook or a branch protection of ${name} refused the push: ${words}. Allow direct pushes to its branch, and sync again.`,
  },
  {
    signs: [
      'permission',
      'denied',
      'not allowed to',
      'read only',
      'read-only',
      'unable to create temporary object directory',
    ],
    message: (name, words) =>
      `You lack the rights for ${name}: ${words}. Get the right to read and write there, and sync again.`,
  },
  {
    signs: [".lock': file exists"],
    appliesTo: isPush,
    kind: 'behind',
    message: (name, words) =>
      `Another push has locked the branch of ${name}: ${words}. Sync again, and remove that lock file if it stays.`,
  },
  {
    signs: [
      '[rejected]',
      'cannot lock ref',
      'failed to update ref',
      'failed to lock',
      'reference already exists',
      'incorrect old value',
    ],
    appliesTo: isPush,
    kind: 'behind',
    message: (name) => `Another machine has pushed to ${name} first. Sync again.`,
  },
  {
    signs: ['[remote rejected]'],
    message: (name, words) => `${name} refused the push: ${words}. Allow direct pushes to its branch, and sync again.`,
  },
  {
    signs: [
      'connection reset',
      'connection closed',
      'closed by remote host',
      'empty reply',
      'broken pipe',
      'early eof',
      'hung up',
      'unexpected disconnect',
      'recv failure',
      'gnutls_handshake',
      'ssl_connect',
    ],
    appliesTo: ({ remote }) => !isFolderRemote(remote),
    kind: 'offline',
    message: (name) => `The connection to ${name} broke off. ${WAITS}`,
  },
];

/** Lines that only report progress or give general advice. */
const NOISE =
  /^(?:remote: )?(?:\w+ (?:objects|deltas):|total \d|delta compression|cloning into|hint:|to |done$|error: failed to push|remote:$|$)/i;

function wordsOf({ remote, output }: FailedRun): string {
  const lines = output.split(/[\n\r]/).map((line) => line.trim());
  // A push names each branch in fields, of which only the last says why.
  const telling = lines.filter((line) => !NOISE.test(line)).map((line) => line.split('\t').at(-1));
  return quoteUntrusted(remote, telling.join(' '));
}

function failureAmong(causes: readonly Cause[], run: FailedRun): SyncFailure | undefined {
  const output = run.output.toLowerCase();
  const cause = causes.find(
    ({ signs, appliesTo }) => signs.some((sign) => output.includes(sign)) && (appliesTo?.(run) ?? true),
  );
  return cause && new SyncFailure(cause.kind ?? 'other', cause.message(describeRemote(run.remote), wordsOf(run)));
}

/** Gives nothing unless git didn't get through to the remote. What a hook prints could look like any cause. */
export const connectionFailureOf = (run: FailedRun): SyncFailure | undefined =>
  run.output.includes('rejected]') ? undefined : failureAmong(CONNECTION_CAUSES, run);

/** Names the cause and the next step. A cause that isn't known is given in git's own words. */
export const failureOf = (run: FailedRun): SyncFailure =>
  connectionFailureOf(run) ??
  failureAmong(OTHER_CAUSES, run) ??
  new SyncFailure(
    'other',
    `Git couldn't sync with ${describeRemote(run.remote)}: ${wordsOf(run)}. Check that \`git clone\` works with it, and sync again.`,
  );
