// Credentials within addresses.
import type { Span } from '../base/text';
import { allMatches } from './matches';
import { looksRandom } from './randomness';
import { isCredential, isPlaceholder } from './values';

/** What follows `://`, up to a space, a closing quote or the next address. */
const ADDRESS = /:\/\/((?:(?!:\/\/)[^\s`"<>])+)/g;

/** A login without a scheme, such as `user:password@tcp(host)` or `user/password@//host`. The group is the password. */
const BARE_LOGIN =
  /(?:(?<![^\s`"'=])|(?<=:thin:))(?!jdbc:)[a-z][\w.-]{0,40}[:/](?!\/)([^\s`"']{6,100})@(?:tcp\(|\/\/|[a-z\d][\w.-]{0,100}[:/]\w)/dgi;

/** The address of a webhook, such as `hooks.slack.com/…` or `…/webhooks/…`. Whoever knows it can post to it. */
const WEBHOOK = /^[^/]*hooks?\.|\/(?:incoming)?(?:web)?hooks?(?:b2)?\//i;

/** A host on one's own machine, or in a local network of containers. */
const LOCAL_HOST = /^(?:[\w-]+|127\.0\.0\.1)(?![\w.-])/;

/** The start of a query, or of a path such as `/@scope`. An `@` from there on doesn't end a login. */
const AFTER_HOST = /\?\w{1,40}=|\/@/;

/** The `@` before the host. A password may hold one too, and so may a path or a query. */
function indexOfHostAtSign(address: string): number {
  const query = address.search(AFTER_HOST);
  return address.lastIndexOf('@', query < 0 ? address.length : query);
}

function isPasswordOf(host: string, password: string): boolean {
  if (isCredential(password, 'password', 'literal')) return true;
  // A word as the password of a database on one's own machine is a convention, not a secret.
  const isWord = /^[a-z]{6,}$/i.test(password) && !/pass|secret|token|pwd/i.test(password);
  return isWord && !LOCAL_HOST.test(host) && !isPlaceholder(password);
}

function loginIn(address: string): Span | undefined {
  const at = indexOfHostAtSign(address);
  const login = address.slice(0, Math.max(0, at));
  const colon = login.indexOf(':');
  const user = colon < 0 ? login : login.slice(0, colon);
  const password = colon < 0 ? '' : login.slice(colon + 1);
  const isPortAndPath = /^\d{1,5}\//.test(password);
  if (user.includes('/') || isPortAndPath) return undefined;
  if (password !== 'x-oauth-basic' && isPasswordOf(address.slice(at + 1), password)) return { from: colon + 1, to: at };
  return isCredential(user, 'key', 'stated') ? { from: 0, to: user.length } : undefined;
}

/** A part of a path that is long enough to be a token. */
const LONG_PATH_SEGMENT = /(?<=\/)[\w-]{20,}/g;

function webhookIn(address: string): Span | undefined {
  if (!WEBHOOK.test(address)) return undefined;
  const parts = [...address.matchAll(LONG_PATH_SEGMENT)].filter(([part]) => looksRandom(part) && !isPlaceholder(part));
  const first = parts[0];
  const last = parts.at(-1);
  return first && last && { from: first.index, to: last.index + last[0].length };
}

export function findSecretsInUrls(text: string): Span[] {
  const found: Span[] = [];
  for (const { index, 1: address = '' } of allMatches(ADDRESS, text)) {
    const span = loginIn(address) ?? webhookIn(address);
    if (span) found.push({ from: index + 3 + span.from, to: index + 3 + span.to });
  }
  for (const { indices, 1: password = '' } of text.includes('@') ? allMatches(BARE_LOGIN, text) : []) {
    const [from = 0, to = 0] = indices?.[1] ?? [];
    if (isCredential(password, 'password', text.endsWith('@//', to + 3) ? 'stated' : 'nearby')) {
      found.push({ from, to });
    }
  }
  return found;
}
