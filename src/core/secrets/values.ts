// Whether a value could be a credential, judged by its own characters.
import type { Span } from '../base/text';
import { looksRandom } from './randomness';

/** Has no punctuation, which could mean something in YAML or Markdown. */
export const REDACTED = 'REDACTED';

/** What stands before a value says how much the value itself has to show. */
export type Link =
  /** `PASSWORD=value` or `password: "value"`, which can hardly be the start of a sentence. */
  | 'literal'
  /** `password: value`, or a cell of a table. */
  | 'labelled'
  /** "The password for staging is value". */
  | 'stated'
  /** Anywhere near the name. */
  | 'nearby';

/** A password may be chosen by a person. A key is generated, and a secret is either. */
export type Sort = 'password' | 'secret' | 'key' | 'pin';

const matchesAny = (patterns: readonly RegExp[], value: string): boolean =>
  patterns.some((pattern) => pattern.test(value));

const wordsOf = (value: string): string[] =>
  (value.match(/[A-Z]?[a-z]+|[A-Z]{1,30}(?![a-z])/g) ?? []).map((word) => word.toLowerCase());

/** Marks of a value that was left out, or cut short. */
const OMISSIONS = [/\.\.\.|…|•|\*\*\*|REDACTED|EXAMPLE/, /^<.*>$|^\[.*\]$|^\{.*\}$|^<[a-z]+$/i, /\$\{|\{\{|#\{/];

/** Filler such as `xxxxxx`, `abcdef` and `123456`. */
const FILLER =
  /(.)\1{3,}|x{3}|abc(?:def?(?:gh?(?:ij?)?)?|d)?(?:klmnop)?(?:qrstuvwxyz)?|0?1234?(?:56?(?:78?(?:90?)?)?)?|xyz/gi;

/** Words that make a readable value a sample. */
const SAMPLE_WORDS = new Set(
  `your my example sample dummy fake mock placeholder changeme change replace here todo tbd insert enter foo bar test
  some redacted hidden masked`.split(/\s+/),
);

/** Words that make a readable value the name of a credential, or of where it is kept. */
const NAMING_WORDS = new Set(
  `password passwords passwd pass pwd pw passphrase secret secrets token key credential credentials creds env vault
  string required optional hash hashed auth file field value input config`.split(/\s+/),
);

/** Code, paths and addresses, which say where a credential is. They only count where their letters read as words. */
const REFERENCES = [
  /^[$%@:]\{?[\w:.]+[%}]?$|^\$\(/,
  /^[\w.:?!>-]+[([<{]/,
  /^[a-z_$][\w$]*(?:(?:[?!]?\.|::|->)[a-z_$][\w$]*)+[!?]?$/i,
  /[/\\]/,
  /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/,
  /^--?[a-z]|^[*.#]|=|^\w+_\*/,
];

/** These are never credentials, however random their letters. */
const NOT_CREDENTIALS = [
  /^[a-z][a-z\d+.-]*:\/\/|^(?:arn|urn|sha\d+|md5):|^sha\d+-|^(?:~|\.\.?|[a-z]:)[/\\]/i,
  /^[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}$/,
  /^\/(?:etc|var|run|opt|home|Users|usr|tmp|mnt|srv|api)\//,
  /\.(?:md|json|ya?ml|toml|txt|pem|key|env|[jt]sx?|py|cs|rs|go|sh|html|sql|png|com|org|net|io)(?::[\d,-]+)?$/,
  /^[\w@/-]*\d\.\d+\.\d|^v?\d+\.\d+[a-z+]*$|^\d{4}-\d\d-\d\d/i,
  // Pieces of code and of queries.
  /^[)}\]]|^%\(|^\?\w+=|\($/,
  // An address in memory, a ticket, and a regular expression.
  /^0x[\da-f]{1,16}(?![\da-f])|^[A-Z]{1,6}-\d{1,5}[a-z]?$|\[\^|\(\?[:=!<]|\[(?:a-z|A-Z|0-9)/,
  // The public halves of pairs of keys.
  /^(?:pk[_.]|age1|ssh-|AAAA[BCE][23]|phc_|sb_publishable_)/,
];

/** Algorithms, products and amounts that are named where passwords are discussed. */
const TERM =
  /^(?:\d+[-+]?[a-z]{1,10}|(?:1password|argon2|pbkdf2|[bs]crypt|sha|md5|aes|rsa|[hrep]s\d|hmac|base\d\d|utf|oauth|auth0|ed25519|x\.?509|pkcs|fido2|tls|rfc|cve|wpa|socks|u?int\d|n?varchar)[\w-]*)$/i;

/** Such as `i-07ac28ac2fedab921` or `cus_NffrFeUfNV2Hib`. */
const RESOURCE_ID = /^[a-z]{1,10}(?:-[\da-f]+|_[A-Za-z\d]{14,27})$/;

const isHex = (value: string): boolean => /^(?:0x)?[\da-f-]+$/i.test(value);

/** Whether a value is a sample or has been left out. A random one is none, even with "test" or "1234" in it. */
export function isPlaceholder(value: string): boolean {
  if (matchesAny(OMISSIONS, value)) return true;
  const rest = value.replace(FILLER, '');
  if (looksRandom(rest)) return false;
  if (/\d/.test(value) && /[!@#]/.test(value) && !/your|example|change/i.test(value)) return false;
  return (
    rest.length * 2 <= value.length || /x{4}/i.test(value) || wordsOf(value).some((word) => SAMPLE_WORDS.has(word))
  );
}

/** Such as `Summer2024!`, `hunter22` or `blue-tiger-42`. */
function looksChosen(value: string): boolean {
  const hasMore = /\d|[!@#$%^&*+?~]/.test(value);
  return value.length >= 6 && /\p{L}/u.test(value) && hasMore && !TERM.test(value);
}

/** A password that could be little else: it has letters, digits, and a symbol or both cases in no order. */
function looksStrong(value: string): boolean {
  if (value.length < 8 || !/\d/.test(value) || !/[a-z]/i.test(value) || isHex(value) || TERM.test(value)) return false;
  const hasSymbol = /[!@$%^&]|[#*]./.test(value) && /[a-z]/.test(value) && !/^(?:\d+%|~~|[A-Z]{4,}#)/.test(value);
  return (
    hasSymbol ||
    (looksRandom(value) &&
      /[a-z]/.test(value) &&
      value.length >= 10 &&
      /[^-_./:]{8}/.test(value) &&
      !RESOURCE_ID.test(value))
  );
}

/** Such as `correct-horse-battery-staple`. */
function looksLikePassphrase(value: string, fewestWords: number): boolean {
  const words = wordsOf(value);
  return value.length >= 10 && words.length >= fewestWords && !words.some((word) => NAMING_WORDS.has(word));
}

/** Words that are run together, as in `purplekettlemonday`. Few real words are so long, and most of those end alike. */
const JOINED_WORDS = /^[a-z]{15,}(?<!ly|ion|ing|ed|ble|ive|ty|al|ent)$/;

function isPassword(value: string, link: Link): boolean {
  if (link === 'nearby') return looksStrong(value);
  if (looksRandom(value) || looksStrong(value)) return !TERM.test(value) && value.length >= 6;
  if (looksChosen(value) || /^\d{6,}$/.test(value) || JOINED_WORDS.test(value)) return true;
  return link !== 'stated' && looksLikePassphrase(value, link === 'literal' ? 1 : 4);
}

function isKey(value: string, link: Link): boolean {
  if (link !== 'nearby' && link !== 'stated' && /^\d[\d-]{19,}$/.test(value)) return true;
  if (link !== 'nearby') return value.length >= (link === 'stated' ? 16 : 10) && looksRandom(value);
  // Commits and UUIDs are mentioned near any word.
  if (isHex(value)) return /^(?:0x)?[\da-f]{32,}$/i.test(value) && value.length !== 40 && looksRandom(value);
  const hasRandomPart = value.split(/[-_./:=]/).some((part) => part.length >= 12 && looksRandom(part));
  return value.length >= 20 && hasRandomPart && /^[\w+/=.:~|-]+$/.test(value) && !RESOURCE_ID.test(value);
}

/** Such as `Tr0mbone.Hill` and `Maple.Syrup88`, which only their dots make look like code. */
const CHOSEN_WITH_DOTS = /^[A-Z][a-z]*\d[a-z]{2}[\w.]*!?$|^(?:[A-Z][a-z]+\.)+[A-Z][a-z]+\d{2,}!?$/;

/** A path with one generated part, such as `builds/9f2c7be05a8d/output`, is still a path. */
const isReference = (value: string): boolean =>
  matchesAny(REFERENCES, value) &&
  !CHOSEN_WITH_DOTS.test(value) &&
  (!looksRandom(value) || /^\/?[a-z][a-z._-]{3,}\/|^[a-z]{3,}[.(][a-z]{3,}\b/.test(value));

export function isCredential(value: string, sort: Sort, link: Link): boolean {
  if (sort === 'pin') return /^\d{4,12}$/.test(value) && link !== 'nearby' && !/^(?:1234|0000|20\d\d$)/.test(value);
  if (value.length < 6 || matchesAny(NOT_CREDENTIALS, value) || isPlaceholder(value) || isReference(value)) {
    return false;
  }
  if (sort === 'password') return isPassword(value, link);
  if (isKey(value, link)) return true;
  if (sort === 'key') return false;
  const isAssigned = link === 'literal' || link === 'labelled';
  return looksStrong(value) || (isAssigned && value.length >= 10 && looksChosen(value));
}

export interface Secret extends Span {
  /** The service that it is for, or what kind of thing it is. */
  readonly kind: string;
}
