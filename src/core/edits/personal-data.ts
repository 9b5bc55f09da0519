import { isIP } from 'node:net';
import { applySplices } from '../base/text';
import { codeSpans } from '../markdown/links';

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

/** A code block, or words in quotation marks. */
const FENCE_OR_QUOTATION = /```[^`]*```|"[^"]{0,300}"|“[^“”]{0,300}”|「[^「」]{0,300}」/g;

/** A text in its author's own words, with an `x` for each piece of code and each quotation. */
export function withoutCodeAndQuotes(text: string): string {
  const code = codeSpans(text).map((span) => ({ ...span, text: 'x' }));
  return applySplices(text, code).replace(FENCE_OR_QUOTATION, 'x');
}

const WISHES =
  "(?:wants?|prefers?|(?:dis)?likes?|hates?|expects?|insists?|cares?|finds?|(?:does not|doesn['’]t) (?:want|like))";
const SAID = '(?:wanted|preferred|asked|said|requested|told|corrected|confirmed|rejected|stated)';
const ADVERB = String.raw`(?:(?:\w{2,20}ly|always|never|also|has) )?`;

/** A condition such as "when the user wants a diff" holds for anyone, and so does "a user expects". */
const NOT_GENERAL = String.raw`(?<!\b(?:if|when|whenever|unless|until|once|what|whatever|whether|which|that|how|where|as|after|before|a|an|each|every|any|end|the|this) )`;

/** What one person wants or said: "The user wants", "She prefers", and the same in some other languages. */
const PERSONS_WISH = new RegExp(
  [
    String.raw`${NOT_GENERAL}\b(?:(?:the |this )?(?:user|operator|owner(?= wants| prefers))|he|she) ${ADVERB}(?:${WISHES}(?<=s|want|like)|${SAID}|is (?:not )?an?)\b`,
    String.raw`(?<!\b(?:si|se|cuando|quando|que|wenn|quand|el|o|un|um) )\b(?:(?:el |o )?usu[aá]rio|l['’]utilisateur|der (?:be)?nutzer) (?:prefiere|quiere|pidió|prefere|quer|pediu|préfère|veut|souhaite|möchte|will|bevorzugt)`,
    '(?<!(?:если|когда) )пользователь (?:хочет|предпочитает|просил|попросил)',
    '(?<![当當果若非])(?:用[户戶]|使用者)(?:明[确確])?(?:希望|偏好|不?喜[欢歡]|要求)(?![时時的])',
    'ユーザーは[^。\n]{0,30}(?:好む|望む|好ん|望ん|希望)',
    '사용자는[^.\n]{0,30}(?:선호|원한다|원함|싫어)',
  ].join('|'),
  'giu',
);

/** "I prefer", "I'm", "my machine", "ask me" or "Ann dislikes". The "I" of "Phase I" and "I/O" is none of these. */
const PERSONS_VOICE = new RegExp(
  [
    String.raw`(?<![\w/-]|[A-Z][a-z]{1,20}(?<!When|If|Before|After|Unless) )I(?:['’][a-z]{1,2}| (?!and\b|or\b)[a-z'’]{2,20})\b`,
    String.raw`(?<![\w/.-])[Mm]y [a-z]{2,20}\b`,
    String.raw`\b(?:[Aa]sks?|[Tt]ells?|[Ss]how|[Gg]ive|[Ll]et|wants?|expects|for|to|with) me\b`,
    '(?<![自忘])我(?![们們方])|(?<![가-힣])내가',
    String.raw`\b(?!User\b)[A-Z][a-z]{2,20} (?:dislikes|hates|prefers (?:that|me|not))\b`,
  ].join('|'),
  'g',
);

/** The words by which a text speaks of one person's wishes, or as one person. In a team's file nobody knows who that is. */
export function findPersonalWording(text: string): string[] {
  const own = withoutCodeAndQuotes(text).replace(/\s+/g, ' ');
  return [...new Set([...(own.match(PERSONS_WISH) ?? []), ...(own.match(PERSONS_VOICE) ?? [])])];
}
