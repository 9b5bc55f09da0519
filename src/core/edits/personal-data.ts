import { isIP } from 'node:net';

/** An email address, but not the `git@host` of a remote. */
const EMAIL = /(?<![\w.+-])(?!git@)[\w.+-]{1,64}@(?:[a-z\d-]{1,63}\.)+[a-z]{2,}\b/gi;
/** What looks like an IPv4 or an IPv6 address. */
const IP_ADDRESS = /(?<![\w.:])(?:\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)|(?:[\da-f]{0,4}:){3,7}[\da-f]{1,4}\b)/gi;
/** A home folder with its user's name: `/home/ann`, `/Users/ann` or `C:\Users\ann`. */
const HOME_PATH = /(?<![\w.])(?:\/home\/|\/Users\/|[A-Za-z]:[\\/]+Users[\\/]+)[\p{L}\p{N}._-]+/gu;

/** `127.x.x.x` and `0.0.0.0`, which are the same on every machine. */
const LOCAL_ADDRESS = /^(?:127\.|0\.0\.0\.0)/;

/** The email addresses, IP addresses and home folders that a text names. */
export function findPersonalData(text: string, home: string): string[] {
  const addresses = (text.match(IP_ADDRESS) ?? []).filter((found) => isIP(found) && !LOCAL_ADDRESS.test(found));
  const homes = text.match(HOME_PATH) ?? (home.length > 1 && text.includes(home) ? [home] : []);
  return [...new Set([...(text.match(EMAIL) ?? []), ...addresses, ...homes])];
}
