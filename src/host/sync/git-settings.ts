// What git is told for a sync. It gets the user's ways to reach a host and sign in, and nothing that changes what is stored.
import type { Environment, Machine } from '../../core/base/machine';

/** The variables that say how to reach a host, where git's own programs are, and where the user's configuration is. */
const CONNECTION_VARIABLE = /^GIT_(?:SSH|SSL_|PROXY_|HTTP_|ASKPASS$|EXEC_PATH$|CONFIG_(?!PARAMETERS))/i;

function withVariables(machine: Machine, isKept: (name: string) => boolean): Machine {
  const kept = Object.entries(machine.env).filter(([name]) => !/^GIT_/i.test(name) || isKept(name));
  return { ...machine, env: Object.fromEntries(kept) };
}

/** The machine on which git runs when it only works in the clone. */
export const withoutGitVariables = (machine: Machine): Machine => withVariables(machine, () => false);

/** The machine on which git runs when it talks to the remote. */
export const withConnectionVariables = (machine: Machine): Machine =>
  withVariables(machine, (name) => CONNECTION_VARIABLE.test(name));

/** With these, git reads no configuration but the clone's. An older git only goes by the two folders. */
export const cloneOnlyVariables = (clone: string): Environment => ({
  GIT_DIR: clone,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
  HOME: clone,
  XDG_CONFIG_HOME: clone,
});

/** The whole of the clone's configuration. It doesn't hold the URL. Objects are always packed, so that files stay few. */
export const CLONE_CONFIG = `[core]
\trepositoryformatversion = 0
\tbare = true
\tlongpaths = true
[fastimport]
\tunpackLimit = 0
[repack]
\twriteBitmaps = false
`;

/** SSH asks on the terminal unless it is made to ask a program, and `false` declines every question. */
const NO_PROMPTS: Environment = {
  GIT_ASKPASS: '',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS: 'false',
  SSH_ASKPASS_REQUIRE: 'force',
};

export const networkVariables = (mayPrompt: boolean): Environment => ({
  GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
  GIT_DEFAULT_HASH: 'sha1',
  GIT_DEFAULT_REF_FORMAT: 'files',
  ...(mayPrompt ? { GIT_TERMINAL_PROMPT: '1' } : NO_PROMPTS),
});

const NETWORK_CONFIG = [
  'color.remote=false',
  'core.hooksPath=/dev/null',
  'core.logAllRefUpdates=false',
  'core.longpaths=true',
  'fetch.fsckObjects=false',
  'fetch.negotiationAlgorithm=default',
  'fetch.unpackLimit=1',
  'fetch.writeCommitGraph=false',
  'gc.auto=0',
  // This also ends a git that has outlived a killed sync.
  'http.lowSpeedLimit=1',
  'http.lowSpeedTime=60',
  'init.defaultBranch=main',
  'maintenance.auto=false',
  // Only this version names the default branch of an empty remote.
  'protocol.version=2',
  'push.negotiate=false',
  'push.pushOption=',
];

/** The arguments that override the user's configuration. */
export const networkOverrides = (mayPrompt: boolean): string[] =>
  [...NETWORK_CONFIG, ...(mayPrompt ? [] : ['credential.interactive=false'])].flatMap((setting) => ['-c', setting]);

/**
 * For a remote that is a folder, the receiving git also runs on this machine, and doesn't get the overrides. With this
 * it runs the remote's own hooks instead of the user's global ones, and leaves nothing running.
 */
export const RECEIVE_IN_FOLDER =
  '--receive-pack=git -c core.hooksPath=hooks -c core.logAllRefUpdates=false -c gc.autoDetach=false -c maintenance.autoDetach=false receive-pack';
