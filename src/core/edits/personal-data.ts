import { isIP } from 'node:net';

const EMAIL = /(?<![\w.+-])(?!git@)[\w.+-]{1,64}@(?:[a-z\d-]{1,63}\.)+[a-z]{2,}\b/gi;
const ADDRESS = /(?<![\w.:])(?:\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)|(?:[\da-f]{0,4}:){3,7}[\da-f]{1,4}\b)/gi;
const HOME_PATH = /(?<![\w.])(?:\/home\/|\/Users\/|[A-Za-z]:[\\/]+Users[\\/]+)[\p{L}\p{N}._-]+/gu;

/** The email addresses, IP addresses and home folders that a text names. */
export function personalData(text: string, home: string): string[] {
  const addresses = (text.match(ADDRESS) ?? []).filter((found) => isIP(found) && !/^(?:127\.|0\.0\.0\.0)/.test(found));
  const homes = text.match(HOME_PATH) ?? (home.length > 1 && text.includes(home) ? [home] : []);
  return [...new Set([...(text.match(EMAIL) ?? []), ...addresses, ...homes])];
}
