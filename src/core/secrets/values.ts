// Whether a value could be a credential, judged by its own characters.
import type { Span } from '../base/text';
import { looksRandom } from './randomness';

/** What replaces a redacted secret. It has no punctuation, which could mean something in YAML or Markdown. */
export const REDACTED = 'REDACTED';

/**
 * How a value is tied to the word that announces it. The looser the tie, the more the value must look like a
 * credential.
 */
export type KeywordRelation =
  /** `PASSWORD=value` or `password: "value"`, which can hardly be the start of a sentence. */
  | 'literal'
  /** `password: value`, or a cell of a table. */
  | 'labelled'
  /** "The password for staging is value". */
  | 'stated'
  /** Anywhere near the name. */
  | 'nearby';

/** The type of a credential. A person may choose a password, a key is generated, and a secret can be either. */
export type CredentialType = 'password' | 'secret' | 'key' | 'pin';

const matchesAny = (patterns: readonly RegExp[], value: string): boolean =>
  patterns.some((pattern) => pattern.test(value));

/** One word of an identifier: `myAPIKey` gives `my`, `API` and `Key`. */
const CAMEL_CASE_WORD = /[A-Z]?[a-z]+|[A-Z]{1,30}(?![a-z])/g;

const wordsOf = (value: string): string[] => (value.match(CAMEL_CASE_WORD) ?? []).map((word) => word.toLowerCase());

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
  // A variable or a command's output: `$TOKEN`, `%TOKEN%`, `$(cat file)`.
  /^[$%@:]\{?[\w:.]+[%}]?$|^\$\(/,
  // A call or a lookup: `getToken(`, `env[`, `$args[`.
  /^\$?[\w.:?!>-]+[([<{]/,
  // A negated name: `!isV2Draft`.
  /^!(?:is|has|can|should)[A-Z]\w*$/,
  // A member: `config.token`, `Config::token`, `config->token`.
  /^[a-z_$][\w$]*(?:(?:[?!]?\.|::|->)[a-z_$][\w$]*)+[!?]?$/i,
  // A path.
  /[/\\]/,
  // A constant: `API_TOKEN`.
  /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/,
  // A flag, a selector, an assignment or a wildcard: `--token`, `.env`, `a=b`, `AWS_*`.
  /^--?[a-z]|^[*.#]|=|^\w+_\*/,
];

/** These are never credentials, however random their letters. */
const NOT_CREDENTIALS = [
  // A URL, a name or hash with a prefix such as `arn:` or `sha256-`, and a path from home, a dot or a drive.
  /^[a-z][a-z\d+.-]*:\/\/|^(?:arn|urn|sha\d+|md5):|^sha\d+-|^(?:~|\.\.?|[a-z]:)[/\\]/i,
  // An email address.
  /^[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}$/,
  // An absolute path in a well-known folder.
  /^\/(?:etc|var|run|opt|home|Users|usr|tmp|mnt|srv|api)\//,
  // A folder's name in small letters.
  /^[a-z][a-z\d_.-]*\/$/,
  // The name of a file or a host, perhaps with a line number or a port.
  /\.(?:md|json|ya?ml|toml|txt|pem|key|env|[jt]sx?|py|cs|rs|go|sh|html|sql|png|com|org|net|io)(?::[\d,-]+)?$/,
  // A version or a date.
  /^[\w@/-]*\d\.\d+\.\d|^v?\d+\.\d+[a-z+]*$|^\d{4}-\d\d-\d\d/i,
  // Pieces of code and of queries.
  /^[)}\]]|^%\(|^\?\w+=|\($/,
  // An address in memory, a ticket, and a regular expression.
  /^0x[\da-f]{1,16}(?![\da-f])|^[A-Z]{1,6}-\d{1,5}[a-z]?$|\[\^|\(\?[:=!<]|\[(?:a-z|A-Z|0-9)|\\[sSwd][*+]/,
  // The public halves of pairs of keys.
  /^(?:pk[_.]|age1|ssh-|AAAA[BCE][23]|phc_|sb_publishable_)/,
];

/** Algorithms, products and amounts that are named where passwords are discussed. */
const TERM =
  /^(?:\d+[-+]?[a-z]{1,10}|(?:1password|argon2|pbkdf2|[bs]crypt|sha|md5|aes|rsa|[hrep]s\d|hmac|base\d\d|utf|oauth|auth0|ed25519|x\.?509|pkcs|fido2|tls|rfc|cve|wpa|socks|u?int\d|n?varchar)[\w-]*)$/i;

/** The id of a resource in a cloud service, such as `i-07ac28ac2fedab921` or `cus_NffrFeUfNV2Hib`. */
const RESOURCE_ID = /^[a-z]{1,10}(?:-[\da-f]+|_[A-Za-z\d]{14,27})$/;

/** Hexadecimal digits, perhaps after `0x` or with the dashes of a UUID. */
const HEX = /^(?:0x)?[\da-f-]+$/i;

const isHex = (value: string): boolean => HEX.test(value);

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

/** Whether a value looks like a password that a person chose, such as `Summer2024!`, `hunter22` or `blue-tiger-42`. */
function looksChosen(value: string): boolean {
  const hasMore = /\d|[!@#$%^&*+?~]/.test(value);
  return value.length >= 6 && /\p{L}/u.test(value) && hasMore && !TERM.test(value);
}

/** A symbol that passwords have. A `#` or a `*` at the very end doesn't count. */
const PASSWORD_SYMBOL = /[!@$%^&]|[#*]./;

/** A start whose symbol means something else: `50%`, `~~struck` or `ISSUE#12`. */
const HARMLESS_SYMBOL = /^(?:\d+%|~~|[A-Z]{4,}#)/;

/** Eight characters in a row without a separator. */
const LONG_PART = /[^-_./:]{8}/;

/** A password that could be little else: it has letters, digits, and a symbol or both cases in no order. */
function looksStrong(value: string): boolean {
  if (value.length < 8 || !/\d/.test(value) || !/[a-z]/i.test(value) || isHex(value) || TERM.test(value)) return false;
  const hasSymbol = PASSWORD_SYMBOL.test(value) && /[a-z]/.test(value) && !HARMLESS_SYMBOL.test(value);
  if (hasSymbol) return true;
  return (
    looksRandom(value) && /[a-z]/.test(value) && value.length >= 10 && LONG_PART.test(value) && !RESOURCE_ID.test(value)
  );
}

/** Whether a value is made of words that name no credential, such as `correct-horse-battery-staple`. */
function looksLikePassphrase(value: string, fewestWords: number): boolean {
  const words = wordsOf(value);
  return value.length >= 10 && words.length >= fewestWords && !words.some((word) => NAMING_WORDS.has(word));
}

/** Words that are run together, as in `purplekettlemonday`. Few real words are so long, and most of those end alike. */
const JOINED_WORDS = /^[a-z]{15,}(?<!ly|ion|ing|ed|ble|ive|ty|al|ent)$/;

function isPassword(value: string, link: KeywordRelation): boolean {
  if (link === 'nearby') return looksStrong(value);
  if (looksRandom(value) || looksStrong(value)) return !TERM.test(value) && value.length >= 6;
  if (looksChosen(value) || /^\d{6,}$/.test(value) || JOINED_WORDS.test(value)) return true;
  return link !== 'stated' && looksLikePassphrase(value, link === 'literal' ? 1 : 4);
}

/** Twenty or more digits and dashes, as in a licence key. */
const LONG_NUMBER = /^\d[\d-]{19,}$/;

/** At least 32 hexadecimal digits. */
const LONG_HEX = /^(?:0x)?[\da-f]{32,}$/i;

/** Only characters that generated keys are made of. */
const KEY_CHARACTERS = /^[\w+/=.:~|-]+$/;

function isKey(value: string, link: KeywordRelation): boolean {
  if (link !== 'nearby' && link !== 'stated' && LONG_NUMBER.test(value)) return true;
  if (link !== 'nearby') return value.length >= (link === 'stated' ? 16 : 10) && looksRandom(value);
  // Commits and UUIDs are mentioned near any word.
  if (isHex(value)) return LONG_HEX.test(value) && value.length !== 40 && looksRandom(value);
  // Small letters alone are the id of a hosted project far more often than a key.
  if (/^[a-z]+$/.test(value)) return false;
  const hasRandomPart = value.split(/[-_./:=]/).some((part) => part.length >= 12 && looksRandom(part));
  return value.length >= 20 && hasRandomPart && KEY_CHARACTERS.test(value) && !RESOURCE_ID.test(value);
}

/** Such as `Tr0mbone.Hill` and `Maple.Syrup88`, which only their dots make look like code. */
const CHOSEN_WITH_DOTS = /^[A-Z][a-z]*\d[a-z]{2}[\w.]*!?$|^(?:[A-Z][a-z]+\.)+[A-Z][a-z]+\d{2,}!?$/;

/** A readable folder or member at the start: `builds/`, `config.token` or `fetch(token`. */
const READABLE_START = /^\/?[a-z][a-z._-]{3,}\/|^[a-z]{3,}[.(][a-z]{3,}\b/;

/** Two readable folders in a row, such as `/state/journal/`. */
const READABLE_FOLDERS = /\/[a-z][a-z._-]{2,40}\/[a-z][a-z._-]{2,40}\//;

/** A path with generated parts, such as `builds/9f2c7be05a8d/output`, is still a path. */
function isReference(value: string): boolean {
  if (!matchesAny(REFERENCES, value) || CHOSEN_WITH_DOTS.test(value)) return false;
  return !looksRandom(value) || READABLE_START.test(value) || READABLE_FOLDERS.test(value);
}

/** Digits that start with `1234` or `0000`, or that are a year. */
const SAMPLE_PIN_OR_YEAR = /^(?:1234|0000|20\d\d$)/;

/** Whether a value could be a credential of this type, given how it is tied to the word that announces it. */
export function isCredential(value: string, sort: CredentialType, link: KeywordRelation): boolean {
  if (sort === 'pin') return /^\d{4,12}$/.test(value) && link !== 'nearby' && !SAMPLE_PIN_OR_YEAR.test(value);
  if (value.length < 6 || matchesAny(NOT_CREDENTIALS, value) || isPlaceholder(value) || isReference(value)) {
    return false;
  }
  if (sort === 'password') return isPassword(value, link);
  if (isKey(value, link)) return true;
  if (sort === 'key') return false;
  const isAssigned = link === 'literal' || link === 'labelled';
  return looksStrong(value) || (isAssigned && value.length >= 10 && looksChosen(value));
}

/** A credential that was found, by its place in the text. */
export interface Secret extends Span {
  /** The service that it is for, or what kind of thing it is. */
  readonly kind: string;
}
