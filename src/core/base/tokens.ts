// Estimates Claude's token counts from the shape of a text, without a vocabulary. The weights are a least-squares fit on
// real memory and instruction files. docs/reference/measurements.md says what they were fitted to, and how close they come.

/** How many tokens each of these adds, on average. */
const WEIGHTS = {
  word: 0.24,
  smallLetter: 0.24,
  capitalAtStart: 1.31,
  capitalAfterCapital: 0.65,
  /** As in `camelCase`. */
  capitalAfterSmall: 1.68,
  /** The third or a later consonant in a row. Abbreviations and compound words have many. */
  crowdedConsonant: 0.57,
  /** A word that ends in a, i, o or u is seldom English, and other languages take more tokens. */
  finalVowel: 0.91,
  /** A number is split into groups of up to three digits. */
  digitGroup: 1.07,
  firstPunctuation: 1.19,
  furtherPunctuation: 0.62,
  /** Punctuation or a line-drawing character that is the same as the one before it, as in a table's `-----`. */
  repeat: 0.17,
  /** One or more in a row. */
  lineBreaks: 0.53,
  /** A single space between words is free. A run of them isn't, nor is one beside a digit, Chinese or Korean. */
  spaces: 1.12,

  // Each character outside ASCII. The weight of an accented letter also stands for the words around it.
  accented: 2.47,
  /** Vietnamese has so many accents that the letters it shares with other languages already cover these. */
  vietnamese: 0,
  cyrillic: 0.43,
  otherLetter: 0.85,
  kana: 0.85,
  han: 1.04,
  hangul: 1.01,
  typographic: 1.3,
  lineDrawing: 1.51,
  symbol: 3.27,
  /** An emoji or a rare character is two UTF-16 code units. */
  halfOfPair: 1.28,
};

/** The last code unit of each range outside ASCII, in order, and what that range mostly holds. */
const RANGES = [
  [0xbf, 'typographic'],
  [0x36f, 'accented'],
  [0x3ff, 'otherLetter'],
  [0x52f, 'cyrillic'],
  [0x1dff, 'otherLetter'],
  [0x1eff, 'vietnamese'],
  [0x1fff, 'otherLetter'],
  [0x21ff, 'typographic'],
  [0x24ff, 'symbol'],
  [0x257f, 'lineDrawing'],
  [0x2fff, 'symbol'],
  [0x303f, 'typographic'],
  [0x30ff, 'kana'],
  [0xabff, 'han'],
  [0xd7ff, 'hangul'],
  [0xdfff, 'halfOfPair'],
  [0xfeff, 'symbol'],
  [0xffef, 'typographic'],
] as const;

type Kind =
  'vowel' | 'consonant' | 'capital' | 'digit' | 'space' | 'lineBreak' | 'punctuation' | (typeof RANGES)[number][1];

function asciiKind(character: string): Kind {
  if ('aeiouy'.includes(character)) return 'vowel';
  if (character >= 'a' && character <= 'z') return 'consonant';
  if (character >= 'A' && character <= 'Z') return 'capital';
  if (character >= '0' && character <= '9') return 'digit';
  if (character === '\n' || character === '\r') return 'lineBreak';
  return character <= ' ' ? 'space' : 'punctuation';
}

const ASCII_KINDS = Array.from({ length: 128 }, (_, code) => asciiKind(String.fromCharCode(code)));
const FINAL_VOWELS = Array.from('aiou', (vowel) => vowel.charCodeAt(0));
const SPACES_IN_A_TOKEN = 32;
const CARRIAGE_RETURN = 0x0d;
const BYTE_ORDER_MARK = 0xfeff;

const kindOutsideAscii = (code: number): Kind => RANGES.find((range) => code <= range[0])?.[1] ?? 'symbol';
const kindOf = (code: number): Kind => ASCII_KINDS[code] ?? kindOutsideAscii(code);

const isLatin = (kind: Kind): boolean =>
  kind === 'vowel' || kind === 'consonant' || kind === 'capital' || kind === 'accented' || kind === 'vietnamese';
const joinsNoSpace = (kind: Kind): boolean => kind === 'digit' || kind === 'han' || kind === 'hangul';

function weightOfCapital(previous: Kind): number {
  if (previous === 'capital') return WEIGHTS.capitalAfterCapital;
  return isLatin(previous) ? WEIGHTS.capitalAfterSmall : WEIGHTS.capitalAtStart;
}

function weightOfSpace(previous: Kind, next: Kind, run: number): number {
  const isAlone = run === 1 && next !== 'space';
  if (isAlone) return joinsNoSpace(previous) || joinsNoSpace(next) ? WEIGHTS.spaces : 0;
  return run % SPACES_IN_A_TOKEN === 1 ? WEIGHTS.spaces : 0;
}

/** What a character adds by itself. `run` counts the characters of its kind in a row, up to and including this one. */
function weightOfCharacter(kind: Exclude<Kind, 'space'>, previous: Kind, run: number, isRepeat: boolean): number {
  switch (kind) {
    case 'vowel':
      return WEIGHTS.smallLetter;
    case 'consonant':
      return WEIGHTS.smallLetter + (run > 2 ? WEIGHTS.crowdedConsonant : 0);
    case 'capital':
      return weightOfCapital(previous);
    case 'digit':
      return run % 3 === 1 ? WEIGHTS.digitGroup : 0;
    case 'lineBreak':
      return run === 1 ? WEIGHTS.lineBreaks : 0;
    case 'punctuation':
      if (isRepeat) return WEIGHTS.repeat;
      return run === 1 ? WEIGHTS.firstPunctuation : WEIGHTS.furtherPunctuation;
    case 'lineDrawing':
      return isRepeat ? WEIGHTS.repeat : WEIGHTS.lineDrawing;
    default:
      return WEIGHTS[kind];
  }
}

/** What the start or the end of a word adds. */
function weightOfWordEdge(kind: Kind, previous: Kind, previousCode: number): number {
  if (isLatin(kind)) return isLatin(previous) ? 0 : WEIGHTS.word;
  return previous === 'vowel' && FINAL_VOWELS.includes(previousCode) ? WEIGHTS.finalVowel : 0;
}

/**
 * About how many tokens a text takes for Claude Opus 4.7 and later. It takes one pass. A character is weighed only by its
 * neighbours, so the estimates of a text's lines add up to that of the whole, apart from rounding.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let previous: Kind = 'lineBreak';
  let previousCode = 0;
  let run = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === CARRIAGE_RETURN || code === BYTE_ORDER_MARK) continue;
    const kind = kindOf(code);
    run = kind === previous ? run + 1 : 1;
    if (run === 1) tokens += weightOfWordEdge(kind, previous, previousCode);
    if (kind === 'space') tokens += weightOfSpace(previous, kindOf(text.charCodeAt(at + 1)), run);
    else tokens += weightOfCharacter(kind, previous, run, code === previousCode);
    previous = kind;
    previousCode = code;
  }
  return tokens > 0 ? Math.max(1, Math.round(tokens)) : 0;
}
