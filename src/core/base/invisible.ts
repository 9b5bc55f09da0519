// Characters that a reader doesn't see but a model does, apart from those that emoji and some scripts need.
import type { Span } from './text';

/** Unicode's own list of the characters that are drawn as nothing. */
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** A letter of a script that may need a joiner. The scripts that are left out here never do. */
const JOINING_LETTER = String.raw`(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}\p{DI}])[\p{L}\p{M}]`;
const JOINER = String.raw`[\u200C-\u200D]`;
const EMOJI = String.raw`[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?`;
const WITHOUT_SPACES = String.raw`[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]`;
const FLAG_TAG = String.raw`[\u{E0030}-\u{E0039}\u{E0061}-\u{E007A}]`;

/** The uses that an invisible character has in ordinary text. Each matches at the character's own place. */
const NEEDED_USES = [
  // A byte order mark, also where files were joined.
  String.raw`(?<=^|[\r\n])\uFEFF`,
  // One selector that picks the form of an emoji, a symbol or an ideograph.
  String.raw`(?<=[^\p{DI}\sA-Za-z])\p{Variation_Selector}`,
  // A joiner in an emoji, or beside a letter of Persian or Hindi, say.
  String.raw`(?<=${EMOJI})\u200D`,
  String.raw`(?<=${JOINING_LETTER})(?:${JOINER}|\u034F|\u180E)|${JOINER}${JOINING_LETTER}`,
  // The break between two words of a script that has no spaces.
  String.raw`(?<=${WITHOUT_SPACES})[\u200B\u2060]|[\u200B\u2060]${WITHOUT_SPACES}`,
  // A soft hyphen in a word.
  String.raw`(?<=\p{L})\u00AD`,
  // The tags that make a black flag that of Scotland or Wales.
  String.raw`(?<=\u{1F3F4}${FLAG_TAG}{0,6})${FLAG_TAG}{0,6}\u{E007F}`,
];

/** It is built when a text first has an invisible character, so that starting doesn't wait for it. */
let needed: RegExp | undefined;

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
/** A mark that orders text of both directions, unless it ends a long run. An override is no such mark. */
const DIRECTION_MARK = /(?<!\p{DI}{3})[\u061C\u200E\u200F\u202A-\u202C\u2066-\u2069]/uy;

function matchesAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}

/** The runs of invisible characters that a text has no need for, in order. */
export function findInvisibleRuns(text: string): Span[] {
  const runs: { from: number; to: number }[] = [];
  let hasRightToLeft: boolean | undefined;
  for (const { index, 0: character } of text.matchAll(INVISIBLE)) {
    needed ??= new RegExp(NEEDED_USES.join('|'), 'uy');
    if (matchesAt(needed, text, index)) continue;
    if (matchesAt(DIRECTION_MARK, text, index) && (hasRightToLeft ??= RIGHT_TO_LEFT.test(text))) continue;
    const last = runs.at(-1);
    if (last?.to === index) last.to += character.length;
    else runs.push({ from: index, to: index + character.length });
  }
  return runs;
}

const FIRST_TAG = 0xe0000;
const FIRST_SELECTOR = 0xe0100;
/** The selectors from U+E0100 on follow the sixteen from U+FE00 on. */
const EARLIER_SELECTORS = 16;
const NOT_PRINTABLE_ASCII = /[^ -~]/g;

/** The text that some invisible characters spell. A tag mirrors an ASCII character, and a selector can stand for one. */
export function textSpelledBy(characters: readonly string[]): string {
  const codes = characters.flatMap((character) => {
    const code = character.codePointAt(0) ?? 0;
    if (code >= FIRST_SELECTOR) return code - FIRST_SELECTOR + EARLIER_SELECTORS;
    return code >= FIRST_TAG ? code - FIRST_TAG : [];
  });
  return codes
    .map((code) => String.fromCodePoint(code))
    .join('')
    .replace(NOT_PRINTABLE_ASCII, '');
}
