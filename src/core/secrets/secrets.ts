// Finds credentials in a text, and hides them. Every step takes linear time.
import { applySplices, type Span } from '../base/text';
import { truncateToLine } from '../base/words';
import { findSecretsInUrls } from './addresses';
import { findPasswordsInCommands } from './commands';
import { findSecretsAfterKeywords, findSecretsNearKeywords } from './named';
import { findCredentialKeywords } from './names';
import { findPrivateKeys } from './private-keys';
import { findIdsInTables, findSecretsInTables } from './tables';
import { findApiTokens } from './tokens';
import { findUnlabelledSecrets } from './unnamed';
import type { Secret } from './values';

export { REDACTED } from './values';

/** Credentials that have been found: from the text of each to its kind, such as "a GitHub token". */
export type KnownSecrets = ReadonlyMap<string, string>;

/** The text is searched once for each value, so only this many are followed to where they are repeated. */
const MAX_REPEATED_VALUES = 200;

const ofKind = (kind: string, spans: readonly Span[]): Secret[] => spans.map(({ from, to }) => ({ from, to, kind }));

/** Sorts secrets, and joins those that overlap. Of two that start together, the earlier in the list gives the kind. */
function mergeOverlapping(secrets: readonly Secret[]): Secret[] {
  const result: Secret[] = [];
  for (const secret of secrets.toSorted((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && secret.from < last.to) result[result.length - 1] = { ...last, to: Math.max(last.to, secret.to) };
    else result.push(secret);
  }
  return result;
}

/** Those of `guesses` that touch nothing in `sure`. Both are in order. */
function withoutOverlaps(sure: readonly Span[], guesses: readonly Secret[]): Secret[] {
  let next = 0;
  return guesses.filter(({ from, to }) => {
    while ((sure[next]?.to ?? Infinity) <= from) next++;
    return to <= (sure[next]?.from ?? Infinity);
  });
}

/** A UTF-16 file that is read as UTF-8 has a NUL after each letter, and a person can still read its secrets. */
function secretsBetweenNuls(text: string): Secret[] {
  const offsets: number[] = [];
  for (let at = 0; at < text.length; at++) if (text[at] !== '\0') offsets.push(at);
  return recognisedSecrets(text.replaceAll('\0', '')).map(({ from, to, kind }) => ({
    from: offsets[from] ?? 0,
    to: (offsets[to - 1] ?? 0) + 1,
    kind,
  }));
}

/** The credentials that their form or the words around them give away. */
export function recognisedSecrets(text: string): Secret[] {
  if (text.includes('\0')) return secretsBetweenNuls(text);
  const names = findCredentialKeywords(text);
  const sure = mergeOverlapping([
    ...ofKind('a private key', findPrivateKeys(text)),
    ...findApiTokens(text),
    ...ofKind('a credential in an address', findSecretsInUrls(text)),
    ...ofKind('a password', findPasswordsInCommands(text)),
    ...ofKind(
      'a password or a key',
      names.length > 0 ? [...findSecretsAfterKeywords(text, names), ...findSecretsInTables(text)] : [],
    ),
  ]);
  const guesses = mergeOverlapping(
    ofKind('a password or a key', [...findSecretsNearKeywords(text, names), ...findUnlabelledSecrets(text)]),
  );
  const ids = guesses.length > 0 ? findIdsInTables(text) : [];
  return mergeOverlapping([...sure, ...withoutOverlaps(sure, withoutOverlaps(ids, guesses))]);
}

/** The credentials in some texts. */
export function collectSecrets(texts: Iterable<string>): KnownSecrets {
  const values = new Map<string, string>();
  for (const text of texts) {
    for (const { from, to, kind } of recognisedSecrets(text)) values.set(text.slice(from, to), kind);
  }
  return values;
}

/** Up to 15 letters, or up to 15 digits. */
const SHORT_WORD_OR_NUMBER = /^(?:[a-z]{1,15}|\d{1,15})$/i;

/** Whether a value could also be a word or a number that means something else. */
export const isPlainWord = (value: string): boolean => value.length < 8 || SHORT_WORD_OR_NUMBER.test(value);

/** Text with nothing but the characters from the space to the tilde. */
const PRINTABLE_ASCII = /^[ -~]*$/;

/** Where a value stands, as it is or encoded for an address. A plain word only counts where it stands whole. */
export function findOccurrences(text: string, value: string): Span[] {
  const places: Span[] = [];
  const isWord = isPlainWord(value);
  const encoded = PRINTABLE_ASCII.test(value) ? encodeURIComponent(value) : value;
  for (const spelling of new Set([value, encoded])) {
    for (let from = text.indexOf(spelling); from >= 0; from = text.indexOf(spelling, from + spelling.length)) {
      const to = from + spelling.length;
      if (!isWord || !/\w/.test(text.charAt(from - 1) + text.charAt(to))) places.push({ from, to });
    }
  }
  return places;
}

function repeatsOf(text: string, values: KnownSecrets): Secret[] {
  const repeats: Secret[][] = [];
  for (const [value, kind] of values) {
    repeats.push(ofKind(kind, findOccurrences(text, value)));
    if (repeats.length === MAX_REPEATED_VALUES) break;
  }
  return repeats.flat();
}

/**
 * Finds the credentials in a text, and every place that repeats one of them or one that is `known`. The results are in
 * order and don't overlap.
 */
export function findSecrets(text: string, known?: KnownSecrets): Secret[] {
  const found = recognisedSecrets(text);
  if (found.length === 0 && !known?.size) return found;
  const own = new Map(found.map(({ from, to, kind }) => [text.slice(from, to), kind]));
  return mergeOverlapping([...found, ...repeatsOf(text, own), ...(known ? repeatsOf(text, known) : [])]);
}

function maskedAt(text: string, secrets: readonly Span[]): string {
  return applySplices(
    text,
    secrets.map(({ from, to }) => ({ from, to, text: text.slice(from, to).replace(/[^\r\n]+/g, '••••••••') })),
  );
}

/** Replaces each credential in a text with dots, so that the text can be shown. Its lines stay where they are. */
export const maskSecrets = (text: string): string => maskedAt(text, findSecrets(text));

/** Also masks the credentials that are known from other texts. */
export const maskWithKnownSecrets = (known: KnownSecrets, text: string): string =>
  maskedAt(text, findSecrets(text, known));

/**
 * The start of a text, on one line. It is masked before it is cut short, since half a secret is no longer recognised.
 */
export const maskedExcerpt = (text: string, limit: number): string =>
  truncateToLine(maskSecrets(text.slice(0, limit * 8 + 12_000)), limit);

/** Plain data with every text in it masked, also where one text repeats the credential of another. */
export function maskSecretsDeep<T>(data: T, others: KnownSecrets = new Map()): T {
  const texts = new Set<string>();
  const json = JSON.stringify(data, (_, part: unknown) => {
    if (typeof part === 'string') texts.add(part);
    return part;
  });
  const known = new Map([...collectSecrets(texts), ...others]);
  if (known.size === 0) return JSON.parse(json) as T;
  return JSON.parse(json, (_, part: unknown) =>
    typeof part === 'string' ? maskWithKnownSecrets(known, part) : part,
  ) as T;
}
