// Values that are known by a name before them, or near them.
import type { Span } from '../base/text';
import { withFollowingSecrets } from './further-values';
import { allMatches } from './matches';
import { followsIdOrHash, type CredentialKeyword } from './names';
import { fullSpanOfCandidate, secretCandidateAt, type SecretCandidate } from './read-value';
import { isCredential, type CredentialType, type KeywordRelation } from './values';

/** How many characters are searched: after a name on its line, below a heading or a lead-in, and before a name. */
const SEARCH_LENGTH = { line: 160, below: 500, back: 80 } as const;

/** What closes a name, and a remark on it: `"]`, `**` or ` (staging)`. */
const NAME_END = /^\\?["'`*_\]]{0,3}(?: ?[(（](?!["'])[^()（）\n]{1,40}[)）]\*{0,2})?/;

/** What sets a value in code, data, a table or a label, on the same line or alone on the next. */
const ASSIGNMENT_SIGN =
  /^[ \t]*(?:[:=]>|[:?]?=|[:：＝|→—–]|-?>|- |,(?= ?["'])|\((?=["'])|value=|\r?\n[ \t]*value:)(?:\*\*(?=\s)|\*(?=\s))?[ \t]*/;

/** The words between a name and its value in a sentence, such as "for staging is". */
const VERB =
  /(?::(?=[\s*`"'])|[=：→—]|(?<=\s)(?:is|it['’]s|that['’]s|was|to|now|still|currently|are|be|remains|ist|lautet|est|es|é|è|är|er|это|-)(?=\s)|[はが是为為는은])[*\s]{0,16}/g;

/** The start of a sentence that gives the value first: "`value` is the admin". */
const VALUE_FIRST = /(?<!\S)\S{6,100} (?:as|is) (?:the|our|my|your) (?:[\w-]{1,20} ){0,3}$/;

/** A full stop or the like before a capital, a Chinese or Japanese full stop, or a line break. */
const SENTENCE_END = /[.!?]\s+[A-Z]|[。\n]/;

/** A line break within a sentence. The next line is no item, heading, row, fence or setting of its own. */
const WRAP = /(?<![.!?|\r\n] ?)\r?\n[ \t>]{0,12}(?![\s>#|]|[-*+] |\d{1,3}[.)] |```|[\w *"'.-]{1,40}[:=](?:\s|\*))/g;

/** Turns the line breaks within sentences into spaces. Every character stays at its offset. */
const unwrapped = (text: string): string => text.replace(WRAP, (wrap) => ' '.repeat(wrap.length));

/** The start of each word that could be a credential: it has a digit, or is long. */
const LONG_WORD = /(?<![!-~])[([*]{0,2}(?=[!-~]{8})(?=[!-~]{0,40}\d|[\w+/`-]{20})/g;

/** What may stand before a credential in the same word: `admin:`, `dev@example.com/` or `NAME=`. */
const OWNER_PREFIX = /^[`"']?(?:[a-z][a-z_.@-]{1,40}\d{0,2}[:/]|[A-Za-z_-]{2,40}=)(?!\/)/;

/** The start of a git branch's name, which only looks like a user's name. */
const BRANCH_PREFIX = /^[`"']?(?:feat(?:ure)?|(?:bug|hot)?fix|release|chore|refactor|origin|claude|codex)\/$/;

/** What a header sets before a key: its scheme, or the name of a cookie or a user. */
const KEY_LEAD = /^[`"']?(?:(?:Basic|Bot|Digest|SSWS) |[a-z_.]{4,20}[:=](?![/=]))/;

/** What follows a user's name before its password: `admin / ` or "as admin with ". */
const AFTER_USER = / \/ $|\bas \S{2,40} (?:with|using) $/;

/** The commonest shape of a password. It also fits "Windows11", so it only counts in quotes or after a user's name. */
const WORD_AND_NUMBER = /^[A-Za-z][a-z]{3}[A-Za-z_-]*\d{2,}[!?]?$/;

/** Both cases and two digits, in a word too long to be the name of a version or a phase. */
const MIXED_CASE_AND_DIGITS = /^(?=[^a-z]*[a-z])(?=[^A-Z]*[A-Z])(?=\D*\d\D*\d)[\w-]{12,}$/;

/** A value alone on the line below a heading. */
const LINE_BELOW = /^[ \t]*\r?\n\s*(?=\S+[ \t]*(?:[\r\n]|$))/;

/** A value alone in the first item of a list below. The group is that item's indent. */
const ITEM_BELOW = /^[: \t*]{0,9}\r?\n(?:\r?\n)?([ \t]{0,20})(?:[-*+]|\d{1,3}[.)]) (?=\S+[ \t]*(?:[\r\n]|$))/;

/** The marker that starts a list item. The group is its indent. */
const LIST_ITEM_START = /^([ \t]*)(?:[-*+]|\d+[.)]) /;

/** How far into `rest` the first item starts that stands under the name, and not beside it. */
function itemUnder(lineStart: string, rest: string): number | undefined {
  const below = ITEM_BELOW.exec(rest);
  const ownIndent = LIST_ITEM_START.exec(lineStart)?.[1]?.length ?? -1;
  return below && (below[1] ?? '').length > ownIndent ? below[0].length : undefined;
}

const isAccepted = (value: SecretCandidate, sort: CredentialType, link: KeywordRelation): boolean =>
  (link === 'literal' || !/\s/.test(value.text)) && isCredential(value.text, sort, link);

/** An app password: four to six groups of four characters, such as `abcd efgh ijkl mnop`. */
const APP_PASSWORD = /^[a-z\d]{4}(?: [a-z\d]{4}){3,5}(?![a-z\d])/i;
/** The 12 to 24 short words that recover a wallet. */
const RECOVERY_PHRASE = /^[a-z]{3,8}(?: [a-z]{3,8}){11,23}(?![a-z]| [a-z])/;
/** Words that a sentence has, and a passphrase doesn't. */
const FUNCTION_WORD = /\b(?:the|and|for|are|not|with|from|never|was|has|its|only)\b/;

/** A password with spaces, where no quotes say how far it goes. */
function phraseAt(text: string, offset: number): Span | undefined {
  const from = offset + (/["'`]/.test(text.charAt(offset)) ? 1 : 0);
  const rest = text.slice(from, from + 220);
  const groups = APP_PASSWORD.exec(rest)?.[0];
  // Four groups of letters alone are told from words by having few vowels.
  const isFourGroupsOfLetters = groups?.length === 19 && /^[a-z ]+$/.test(groups);
  const isRandomLetters = isFourGroupsOfLetters && groups.replace(/[^aeiou]/g, '').length < 4;
  if (groups && (isRandomLetters || isCredential(groups.replaceAll(' ', ''), 'key', 'labelled'))) {
    return { from, to: from + groups.length };
  }
  const words = RECOVERY_PHRASE.exec(rest)?.[0];
  return words && !FUNCTION_WORD.test(words) ? { from, to: from + words.length } : undefined;
}

/** What leads to a value on the next line: a YAML `|` or `>-`, the line break, and perhaps an opening fence. */
const VALUE_ON_NEXT_LINE = /^(?:[|>]-?)?\s*\n(?:[ \t]*```\w*\r?\n)?[ \t]*/;

/** The places around a name where its value may start, the surest first. */
function startsAround(text: string, name: CredentialKeyword): { from: number; link: KeywordRelation }[] {
  const line = text.slice(name.to, name.to + SEARCH_LENGTH.line);
  const nameEnd = NAME_END.exec(line)?.[0].length ?? 0;
  const rest = line.slice(nameEnd);
  const start = name.to + nameEnd;
  const starts: { from: number; link: KeywordRelation }[] = [];

  const sign = ASSIGNMENT_SIGN.exec(rest)?.[0];
  if (sign !== undefined) {
    const isLiteral = sign === '=' || (/[:=]/.test(sign) && /^["']/.test(rest.slice(sign.length)));
    const nextLine = VALUE_ON_NEXT_LINE.exec(rest.slice(sign.length))?.[0];
    if (nextLine === undefined) starts.push({ from: start + sign.length, link: isLiteral ? 'literal' : 'labelled' });
    else starts.push({ from: start + sign.length + nextLine.length, link: 'stated' });
  } else if (/^[\s"'`]/.test(rest) || /[^ -~]/.test(text.charAt(name.to - 1))) {
    starts.push({ from: start + (/^[ \t]*/.exec(rest)?.[0].length ?? 0), link: 'stated' });
  }

  const below = LINE_BELOW.exec(rest)?.[0];
  if (below !== undefined) starts.push({ from: start + below.length, link: 'stated' });

  const before = text.slice(Math.max(0, name.from - SEARCH_LENGTH.line), name.from);
  const item = itemUnder(before.slice(before.lastIndexOf('\n') + 1), rest);
  if (item !== undefined) starts.push({ from: start + item, link: 'stated' });

  const sentence = sign === undefined ? unwrapped(rest) : rest;
  const clause = sentence.slice(0, Math.min(70, SENTENCE_END.exec(sentence)?.index ?? sentence.length));
  for (const { index, 0: verb } of allMatches(VERB, clause)) {
    starts.push({ from: start + index + verb.length, link: 'stated' });
  }

  const earlier = VALUE_FIRST.exec(before);
  if (earlier) starts.push({ from: name.from - before.length + earlier.index, link: 'stated' });
  return starts;
}

/** Two to ten words with single spaces between them, such as "blue tiger 42!". */
const FEW_WORDS = /^[\p{L}\d][\p{L}\d!#@&]*(?: [\p{L}\d!#@&]+){1,9}$/u;

/** Quotes set a passphrase apart from its sentence. A command or a message in quotes is none. */
function isQuotedPhrase({ isQuoted, text }: SecretCandidate, sort: CredentialType): boolean {
  const hasWords = sort === 'password' && FEW_WORDS.test(text);
  const isPhrase = hasWords && !FUNCTION_WORD.test(text) && (/[\d!#@]/.test(text) || text.split(' ').length > 2);
  return isQuoted && (isPhrase || /^[a-z-]+$/.test(text));
}

/** Text that ends in "is ", also where the line of a quote is wrapped after it. */
const ENDS_IN_IS = /\bis\s[\s>]*$/;

/** The credential that a name announces. `tried` holds the starts that earlier names have tried, which are skipped. */
function valueOf(text: string, name: CredentialKeyword, tried: Set<string>): Span | undefined {
  for (const { from, link } of startsAround(text, name)) {
    const attempt = `${from} ${link} ${name.sort}`;
    if (tried.has(attempt)) continue;
    tried.add(attempt);
    const phrase = name.sort === 'key' ? undefined : phraseAt(text, from);
    if (phrase) return phrase;
    const lead = name.sort === 'password' ? '' : (KEY_LEAD.exec(text.slice(from, from + 30))?.[0] ?? '');
    const value = secretCandidateAt(text, from + lead.length);
    const isSetApart = isQuotedPhrase(value, name.sort) && ENDS_IN_IS.test(text.slice(Math.max(0, from - 16), from));
    if (!isAccepted(value, name.sort, isSetApart ? 'literal' : link)) continue;
    if (link !== 'stated' || !followsIdOrHash(text, value.from)) return fullSpanOfCandidate(text, value);
  }
  return undefined;
}

/** The start of a heading, which may follow a BOM. */
const HEADING_START = /^\uFEFF?#+ /;

/** A line that is bold and nothing else. */
const BOLD_LINE = /^\*\*[^*]*\*\*\s*$/;

/** The end of a lead-in such as "Logins:" or "**Logins:**". */
const ENDS_IN_COLON = /[:：]\**$/;

/** A blank line, or the next heading. */
const SECTION_END = /\n\r?\n|\n#/;

/** A line break, and then the first character of a word or of a quoted value. */
const WRAPPED_VALUE_START = /^\n[ \t]*[`"\w]/;

/** The part of a name's line around it, with the lines that a heading or a lead-in introduces. */
function surroundingsOf(text: string, { from, to }: CredentialKeyword): Span {
  const before = text.slice(Math.max(0, from - SEARCH_LENGTH.back), from);
  const lead = before.slice(before.lastIndexOf('\n') + 1);
  const after = text.slice(to, to + SEARCH_LENGTH.below);
  const [line = ''] = after.split('\n', 1);
  const introduces = HEADING_START.test(lead) || BOLD_LINE.test(lead + line) || ENDS_IN_COLON.test(line.trimEnd());
  if (introduces) {
    const end = after.slice(line.length + 3).search(SECTION_END);
    return { from: from - lead.length, to: to + (end < 0 ? after.length : line.length + 3 + end) };
  }
  // A sentence may be wrapped just before its value.
  const wrapped = WRAPPED_VALUE_START.exec(after.slice(line.length))?.[0] ?? '';
  return { from: from - lead.length, to: to + Math.min(SEARCH_LENGTH.line, line.length + wrapped.length) };
}

function valuesWithin(text: string, { from, to }: Span, { sort, isVague }: CredentialKeyword): Span[] {
  const found: Span[] = [];
  const wordStarts = allMatches(LONG_WORD, text.slice(from, to + 40)).filter(({ index }) => from + index <= to);
  for (const { index, 0: opening } of wordStarts) {
    const start = from + index + opening.length;
    if (index === 0 && /[!-~]/.test(text.charAt(from - 1))) continue;
    const owner = OWNER_PREFIX.exec(text.slice(start, start + 50))?.[0] ?? '';
    if (BRANCH_PREFIX.test(owner)) continue;
    const value = secretCandidateAt(text, start + owner.length);
    const followsUser = /[:/]$/.test(owner) || AFTER_USER.test(text.slice(Math.max(0, start - 50), start));
    // With a slash and no spaces, it is more likely a branch or a path.
    const isMixed = !owner.endsWith('/') && MIXED_CASE_AND_DIGITS.test(value.text);
    const isLogin = sort !== 'key' && followsUser && (WORD_AND_NUMBER.test(value.text) || isMixed);
    const isQuotedPassword = sort === 'password' && !isVague && value.isQuoted && WORD_AND_NUMBER.test(value.text);
    const isFound =
      isLogin || isQuotedPassword ? isAccepted(value, 'password', 'stated') : isAccepted(value, sort, 'nearby');
    if (isFound && !followsIdOrHash(text, value.from)) found.push(fullSpanOfCandidate(text, value));
  }
  return found;
}

/**
 * Finds what looks like a credential anywhere near one of `names`. Names often stand close together, so each stretch of
 * the text is searched only once for each type of credential.
 */
export function findSecretsNearKeywords(text: string, names: readonly CredentialKeyword[]): Span[] {
  const searched = new Map<string, number>();
  return names.flatMap((name) => {
    const { from, to } = surroundingsOf(text, name);
    const search = `${name.sort} ${name.isVague}`;
    const done = searched.get(search) ?? 0;
    if (to <= done) return [];
    searched.set(search, to);
    return valuesWithin(text, { from: Math.max(from, done), to }, name);
  });
}

/** Finds the credentials that `names` announce directly, as in `password: value` or "the token is value". */
export function findSecretsAfterKeywords(text: string, names: readonly CredentialKeyword[]): Span[] {
  const found: Span[] = [];
  const tried = new Set<string>();
  const sure = names.filter(({ isVague }) => !isVague);
  for (const name of sure) {
    const isInsideValue = name.from < (found.at(-1)?.to ?? 0);
    const value = isInsideValue ? undefined : valueOf(text, name, tried);
    for (const one of value ? withFollowingSecrets(text, name, value) : []) found.push(one);
  }
  return found;
}
