// How a project and a remote are named.
import { readText } from '../../base/files';
import type { Machine } from '../../base/machine';
import { findCheckoutRoot, gitDirsOf } from '../../loading/project';
import { Refusal } from '../../plan/plan';
import { recognisedSecrets } from '../../secrets/secrets';

/** What follows the scheme of a URL, up to the next space. */
const AFTER_SCHEME = /(?<=:\/\/)\S+/g;

/** A password may hold `@`, `/` and `?`, and so may a query. Where the two can't be told apart, nothing is left. */
function withoutCredentials(afterScheme: string): string {
  const [beforeQuery = ''] = afterScheme.split(/[#?]/, 1);
  return beforeQuery.slice(afterScheme.lastIndexOf('@') + 1) || '…';
}

/** A remote's URL, or a message with one, as it may be shown: without the user name, the password and the query. */
export const describeRemote = (text: string): string => text.replace(AFTER_SCHEME, withoutCredentials);

const SCHEME = /^([a-z][\d+a-z]*):\/\//i;

/** As in `git@host:path`, which has a colon before any slash. A single letter is a drive. */
const SSH_SHORTHAND = /^[^/:\\]{2,}:/;

/** Whether git reaches a remote through the file system. */
export const isFolderRemote = (remote: string): boolean => /^file:\/\//i.test(remote) || !SSH_SHORTHAND.test(remote);

/** Other names under which hosts offer SSH or the web, each with the usual one. */
const HOST_ALIASES: readonly (readonly [RegExp, string])[] = [
  [/^(?:ssh|altssh|www)\.(github\.com|gitlab\.com|bitbucket\.org)\//, '$1/'],
  [/^(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com\/v3\//, 'dev.azure.com/'],
  [/^([\w-]+)\.visualstudio\.com\/(?:defaultcollection\/)?/, 'dev.azure.com/$1/'],
  // Azure leaves out a project that has its repository's name.
  [/^(dev\.azure\.com\/[^/]+)\/_git\/([^/]+)$/, '$1/$2/$2'],
  [/^(dev\.azure\.com\/[^/]+\/[^/]+)\/_git\//, '$1/'],
];

/** A URL's host, which is the group, and its port. */
const HOST_AND_PORT = /^(\[[^\]]*\]|[^/:]*):\d*(?=\/|$)/;

function hostAndPathOf(url: string): string {
  if (SCHEME.test(url)) return withoutCredentials(url.replace(SCHEME, '')).replace(HOST_AND_PORT, '$1');
  return isFolderRemote(url) ? url : withoutCredentials(url).replace(/^(\[[^\]]*\]|[^:]*):/, '$1/');
}

/** One name for every form of a repository's URL, such as `github.com/acme/shop`. It never holds a credential. */
export function projectNameOfOrigin(origin: string): string {
  const parts = hostAndPathOf(origin.trim()).toLowerCase().replaceAll('%20', ' ').split(/[/\\]/);
  const name = parts.filter((part) => !['', '~', '.git'].includes(part)).join('/');
  return HOST_ALIASES.reduce((one, [alias, usual]) => one.replace(alias, usual), name.replace(/\.git$/, ''));
}

/** A project's name is stored on the remote, so this throws a `Refusal` if it seems to hold a secret. */
export function checkProjectName(name: string): void {
  const [secret] = recognisedSecrets(name);
  if (secret) throw new Refusal(`The project's name holds what looks like ${secret.kind}. Give it another name.`);
}

/** The URLs of `origin` in a git config file. */
function originsIn(config: string): string[] {
  let isInOrigin = false;
  return config.split('\n').flatMap((line) => {
    const text = line.trim();
    if (text.startsWith('[')) isInOrigin = text.startsWith('[remote "origin"]');
    const value = text.slice(text.indexOf('=') + 1).replaceAll('"', '');
    return isInOrigin && /^(?:push)?url\s*=/i.test(text) ? value.trim() : [];
  });
}

function isProjectsOwnRepository(machine: Machine, folder: string, remote: string): boolean {
  const { paths } = machine;
  const checkout = findCheckoutRoot(machine, folder);
  if (checkout === undefined) return false;
  const origins = gitDirsOf(machine, checkout)
    .flatMap((dir) => originsIn(readText(machine, paths.join(dir, 'config')) ?? ''))
    .map((url) => (SSH_SHORTHAND.test(url) ? url : paths.resolve(checkout, url)));
  return origins.some((url) => projectNameOfOrigin(url) === projectNameOfOrigin(remote));
}

const SCHEMES = ['https', 'http', 'ssh', 'git', 'file'];

/** A host's name or its address in brackets, and perhaps a port. */
const HOST = /^(?:[\p{L}\p{N}_][\p{L}\p{N}_.-]*|\[[\d.:a-f]+\])(?::\d*)?$/iu;

/** `user@host:path`, where neither the user, the host nor the path can pass for an option or a remote helper. */
const SAFE_SSH_SHORTHAND = /^(?:\w[\w+.-]*@){0,2}(?:\w[\w.-]*|\[[\d.:a-f]+\]):[^:@-][^@]*$/i;

/** These messages never repeat the text, since a mistyped URL can hold a password anywhere. */
const NOT_A_REMOTE =
  "That isn't the address of a git repository. Give an https:// or ssh:// URL, user@host:path, or a folder.";
const BAD_HOST = "That URL's host can't be read. If its password has a /, ? or #, write that as %2F, %3F or %23.";

function parseUrl(scheme: string, rest: string): string {
  if (!SCHEMES.includes(scheme) || /\s/.test(rest) || /^(?:-|%2d|$)/i.test(rest)) throw new Refusal(NOT_A_REMOTE);
  if (scheme === 'file') return `file://${rest}`;
  const [authority = ''] = rest.split(/[#/?]/, 1);
  const hostStart = authority.lastIndexOf('@') + 1;
  if (!HOST.test(authority.slice(hostStart))) throw new Refusal(BAD_HOST);
  // Git would take what follows the first `@` for the host.
  const credentials = authority.slice(0, hostStart).replace(/@(?!$)/g, '%40');
  return `${scheme}://${credentials}${rest.slice(hostStart)}`;
}

/** Gives a remote in the form that git is given. Throws a `Refusal` if git could take it for an option or a command. */
export function normalizeRemote({ paths, home }: Machine, folder: string, text: string): string {
  const typed = text.trim();
  if (typed === '' || /^-|\p{Cc}/u.test(typed)) throw new Refusal(NOT_A_REMOTE);
  const scheme = SCHEME.exec(typed)?.[1];
  if (scheme !== undefined) return parseUrl(scheme.toLowerCase(), typed.replace(SCHEME, ''));
  if (/^~(?:[/\\]|$)/.test(typed)) return paths.resolve(home, `.${typed.slice(1)}`);
  if (isFolderRemote(typed)) return paths.resolve(folder, typed);
  if (!SAFE_SSH_SHORTHAND.test(typed) || typed.includes('://')) throw new Refusal(NOT_A_REMOTE);
  return typed;
}

/**
 * Checks what the user typed as the remote of the project in `folder`, and gives it as it is stored. A relative folder
 * becomes absolute. Throws a `Refusal` that says what to type instead.
 */
export function parseRemote(machine: Machine, folder: string, text: string): string {
  const remote = normalizeRemote(machine, folder, text);
  if (isProjectsOwnRepository(machine, folder, remote)) {
    throw new Refusal(
      "That is this project's own origin, where everyone who has the code could read your memory. Create a private, empty repository for the sync.",
    );
  }
  return remote;
}
