// The words that name a credential.
import type { Span } from '../base/text';
import { allMatches } from './matches';
import type { CredentialType } from './values';

/** A word in a text that may announce a credential, such as "password" or `API_KEY`. */
export interface CredentialKeyword extends Span {
  readonly sort: CredentialType;
  /** Whether it is also an everyday word, as in "tests pass" or "the user". */
  readonly isVague: boolean;
}

const PASSWORD = [
  'pass[ _-]?(?:word|phrase|code)|passw(?:or)?d|passwort|pwd|psk|securestring|basic auth|community(?: string)?(?=[:=]| is)|identified (?:with \\w+ )?by',
  'mnemonic|(?:seed|recovery) phrase|(?:recovery|backup|access) code',
  'kennwort|mot de passe|mdp|contraseña|clave|senha|wachtwoord|lösenord|adgangskode|passord|salasana|hasło|heslo|jelszó',
  'şifre|parola|kata sandi|mật khẩu|парол[ьяие]|パスワード|パスフレーズ|密码|密碼|口令|비밀번호|비번|암호',
  'סיסמה|كلمة (?:المرور|السر)|पासवर्ड|รหัสผ่าน',
];
const VAGUE_PASSWORD = [
  'pass|pw|log ?in|logon|sign[ -]in|account|user(?:name)?|admin|root|sudo|unlock|keystore|wi-?fi|@[a-z][\\w.-]{3,40}(?=`? / )',
  'zugang(?:sdaten)?|identifiant|логин|ログイン|账号|계정',
];
const SECRET = [
  'secret[oa]?|api[ _-]?key|auth(?![oe])|cred(?:ential|encial(?:es)?)?|geheimnis|segredo|認証情報|凭[证据]|секрет|シークレット|시크릿',
];
const KEY = [
  'key|token|bearer|authorization|authenticate|pat|salt|pepper|hmac|signature|sig|cookie|(?:j|php)sess(?:ion)?id|licen[cs]e|hook|dsn|api|totp|seed',
  'schlüssel|clé|jeton|chave|chiave|sleutel|klucz|ключ|токен|キー|トークン|鍵|密钥|秘钥|金鑰|令牌|토큰|키(?=[는가를로와도값]|[^가-힣]|$)',
];
const PIN = ['pin|暗証番号'];

/** Any of the words above. Each list has a group of its own, in the order of `SORTS`. */
const NAME = new RegExp(
  [PASSWORD, VAGUE_PASSWORD, SECRET, KEY, PIN].map((words) => `(${words.join('|')})`).join('|'),
  'gi',
);
const SORTS = ['password', 'password', 'secret', 'key', 'pin'] as const;

/** The rest of a name: a plural, or the `_BASE` of `SECRET_KEY_BASE`. */
const ENDING = /^s?(?:[_-][A-Za-z\d]{1,12}(?![A-Za-z\d])|[A-Z][a-z]{1,12}|\d){0,3}/;

/** Names such as `PASSWORD_FILE`, "key id" and "token count" are about a credential, and hold none. */
const ABOUT_ONE =
  /^s?[ _.-]?(?:ids?|file|path|dir|name|ur[il]|hash|length|ref|type|count|ttl|expiry|policy|field|endpoint|arn|fingerprint|version|prefix|manager|reset|agent)(?![a-z])/i;

/** Keys that are meant to be seen. */
const PUBLIC_KEY =
  /(?:public|pub|publishable|site|cache|primary|foreign|partition|sort|idempotency|host|object|s3|page|next|project|issue|gpg|pgp)[ _-]?$/i;

/** What comes before a "pass" that is no password, as in "bypass", "tests pass" or "first-pass". */
const OTHER_PASS =
  /(?<![a-z])(?:by|com|sur|(?:tests?|checks?|gates?|all|must|should|first|second|final|next|review) |(?:first|second|single|two|multi)-)$/i;

/** Two letters that belong to one word: `yb` or `YB`, but not `yB`. */
const WITHIN_WORD = /^(?:[A-Za-z][a-z]|[A-Z][A-Z])$/;

/** Whether the letters at an offset go on from those before, as in "keyboard" but not in `keyBase`. */
const continuesWord = (text: string, at: number): boolean => WITHIN_WORD.test(text.slice(Math.max(0, at - 1), at + 1));

/** Ends in a character outside ASCII, as do the words of scripts that set no space after a word. */
const ENDS_IN_NON_ASCII = /[^ -~]$/;

/** Names so short that other words end in them, as "spin" ends in "pin". */
const SHORT_KEYWORD = /^(?:p[ai][tn]|sig|mdp|api)$/i;

/** What follows a name that is being given a value: `:`, `":`, ` =` or `**|`. */
const ASSIGNMENT_AHEAD = /^["'*]{0,2} ?[:=|]/;

function nameOf(text: string, match: RegExpExecArray): CredentialKeyword | undefined {
  const { index: from, 0: word } = match;
  const group = match.indexOf(word, 1) - 1;
  const after = text.slice(from + word.length, from + word.length + 50);
  const end = from + word.length + (/^s/i.test(after) ? 1 : 0);
  const isInsideWord =
    (continuesWord(text, end) && !ENDS_IN_NON_ASCII.test(word)) ||
    (SHORT_KEYWORD.test(word) && continuesWord(text, from));
  if (isInsideWord || ABOUT_ONE.test(after)) return undefined;
  const sort = SORTS[group] ?? 'key';
  const before = text.slice(Math.max(0, from - 12), from);
  if (sort === 'key' && PUBLIC_KEY.test(before)) return undefined;

  const ending = ENDING.exec(after)?.[0] ?? '';
  const to = Math.max(end, from + word.length + ending.length);
  // `DB_PASS` and `pw:` name a password, and "tests pass" doesn't.
  const isShortForm = /^(?:pass|pw)$/i.test(word) && !OTHER_PASS.test(before);
  const isSpelledAsName = /[\w-]$/.test(before) || ASSIGNMENT_AHEAD.test(text.slice(to, to + 4)) || word.length === 2;
  return { from, to, sort, isVague: group === 1 && !(isShortForm && isSpelledAsName) };
}

/** The words in a text that may announce a credential, in order. */
export const findCredentialKeywords = (text: string): CredentialKeyword[] =>
  allMatches(NAME, text).flatMap((match) => nameOf(text, match) ?? []);

/**
 * Words that announce an id, a hash or a public key, such as "commit " or "sha256: ". Those look as random as any
 * credential.
 */
const ID_OR_HASH =
  /(?:^|[^a-z])(?:commits?|branch|sha\d*|hash|digest|checksum|integrity|fingerprint|thumbprint|md5|etag|rev(?:ision)?|nonce|verification" content|cursor|zone|address|(?:pub(?:lic|lishable)?|site|host)[ _-]?key|(?:uu|gu|s)?ids?)(?: is)?\W{0,5}$/;

/** The place where a new word starts in `commitId`. */
const CAMEL_CASE_BOUNDARY = /([a-z])([A-Z])/g;

export function followsIdOrHash(text: string, offset: number): boolean {
  const words = text.slice(Math.max(0, offset - 28), offset).replace(CAMEL_CASE_BOUNDARY, '$1 $2');
  return ID_OR_HASH.test(words.toLowerCase());
}
