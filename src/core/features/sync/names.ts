// How a project and a remote are named.

/** The user name and the password or token of a URL, with the `@` after them. */
const CREDENTIALS = /(?<=:\/\/)\S*@/g;

/** A remote's URL, or a message with one, as it may be shown. */
export const describeRemote = (text: string): string => text.replace(CREDENTIALS, '');

/** The scheme and the user of a URL, or the user of `git@host:path`. */
const BEFORE_HOST = /^(?:[a-z][\d+a-z]*:\/\/)?(?:[^/]*@)?/i;

/** What parts a host from its path: a port and a slash, or the colon of `host:path`. */
const AFTER_HOST = /^([^/:]+):(?:\d+\/|\/)?/;

/** One name for every form of a repository's URL, such as `github.com/acme/shop`. */
export const projectNameOfOrigin = (origin: string): string =>
  origin
    .trim()
    .replace(BEFORE_HOST, '')
    .replace(AFTER_HOST, '$1/')
    .replace(/(?:\.git)?\/?$/, '')
    .toLowerCase();
