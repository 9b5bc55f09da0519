import { normalizeForSearch } from './normalize';
import { piecesOfPhrase, UNSPACED } from './phrase';
import { bitsOf } from './trigram-filter';

/** One word or phrase to search for. */
export interface SearchTerm {
  /** What is scanned for. Every match contains it, and a phrase starts with it. */
  readonly needle: string;
  /** For an identifier, its parts in any spelling: `getUser`, `get_user`, `get-user`. */
  readonly pattern?: RegExp;
  /** The bits of the trigram filter by which texts without it are quickly skipped. */
  readonly bits: readonly number[];
  /** What may follow a match and still leave it the same word. The expression is sticky. */
  readonly endings?: RegExp | undefined;
  readonly isPhrase?: true;
  /** As it was typed, but normalized. */
  readonly whole: string;
}

/** What the user typed, as its terms and its `type:` and `project:` filters. */
export interface SearchQuery {
  readonly terms: readonly SearchTerm[];
  /** The same words with unspaced scripts taken apart, and without filler, for when nothing has all of `terms`. */
  readonly loose: readonly SearchTerm[];
  readonly types: readonly string[];
  readonly projects: readonly string[];
  /** Whether the query was too long, so that its end is ignored. */
  readonly isCut: boolean;
}

const MAX_TERMS = 16;
const MAX_LENGTH = 1000;
const FILLER = new Set(
  'a an and are did do does for how i in is it of on or our the to was we what when where which why with you'.split(
    ' ',
  ),
);

/** The places between the words of `getUser` or `HTTPServer`. */
const CAMEL_CASE_BOUNDARY = /(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu;

/** The commonest English endings, after at least four letters. Without them, "migrations" finds "migration". */
const ENGLISH_ENDING = /(?<=.{4})(?:ies|es|ing|ed|(?<!s)s)$/;

/** What can follow a word whose own ending was taken off: "caching" is also `cache`, and "policies" `policy`. */
const ENDINGS_OF_STEM = /ies|ing|e[sd]?|[sy]/y;
const ENDINGS_OF_WORD = /ing|e[sd]|s|(?<=e)d/y;
const PLURAL_ENDINGS = /e?s/y;

/** One or two particles, or the forms of 하다 and 되다, which make a verb of a noun. */
const KOREAN_ENDINGS =
  /[하한할함합해했되된될됨됩돼됐]\p{sc=Hangul}{0,5}|(?:에서|에게|으로|부터|까지|처럼|보다|마다|이다|입니다|[은는이가을를에의로와과도만들]){1,2}/uy;

/** After a few letters, most endings make another word: `red` is no form of "R", nor `string` of "str". */
function endingsOf(whole: string, stem: string): RegExp | undefined {
  if (/\p{sc=Hangul}$/u.test(whole)) return KOREAN_ENDINGS;
  if (stem !== whole) return ENDINGS_OF_STEM;
  if (whole.length > 3) return ENDINGS_OF_WORD;
  return whole.length === 3 ? PLURAL_ENDINGS : undefined;
}

/** The term for words that must stand together. */
export function phraseTermOf(written: string): SearchTerm {
  const whole = normalizeForSearch(written).trim().replace(/\s+/g, ' ');
  const parts = piecesOfPhrase(whole);
  return { whole, bits: bitsOf(parts), needle: parts[0] ?? '', isPhrase: true, endings: endingsOf(whole, whole) };
}

function termOf(written: string): SearchTerm {
  const whole = normalizeForSearch(written);
  const parts = normalizeForSearch(written.replace(CAMEL_CASE_BOUNDARY, ' ')).split(/[ _-]/);
  if (parts.length > 1 && parts.every((part) => /^[\p{L}\d]+$/u.test(part))) {
    return {
      whole,
      bits: bitsOf(parts),
      endings: endingsOf(whole, whole),
      needle: parts.reduce((a, b) => (b.length > a.length ? b : a)),
      pattern: new RegExp(parts.join('[-_ ]?'), 'g'),
    };
  }
  const needle = /^[a-z]+$/.test(whole) ? whole.replace(ENGLISH_ENDING, '') : whole;
  return { whole, needle, bits: bitsOf([needle]), endings: endingsOf(whole, needle) };
}

/** One or two hiragana by themselves, which are grammar rather than a word. */
const JAPANESE_PARTICLE = /^\p{sc=Hiragana}{1,2}$/u;

/** A particle at the end of a Korean word. */
const KOREAN_PARTICLE = /(?<=\p{sc=Hangul}{2})[은는이가을를에의로]$/u;

function looseWords(word: string): string[] {
  if (!UNSPACED.test(word)) return FILLER.has(word.toLowerCase()) ? [] : [word];
  return [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(word)]
    .flatMap(({ segment, isWordLike }) => (isWordLike && !JAPANESE_PARTICLE.test(segment) ? segment : []))
    .map((segment) => segment.replace(KOREAN_PARTICLE, ''));
}

/** An optional `type:` or `project:`, and then a quoted phrase or a word, each in its own group. */
const QUERY_TOKEN = /(?:(type|project):)?(?:"([^"]*)"?|(\S*))/g;

/** The quotes, brackets and punctuation around a word, and the `()` after a function's name. */
const PUNCTUATION_AROUND_WORD = /^[`'(]+|[`')?!,。？]{1,9}$|(?<=\w)\.$|\(\)?$/g;

/** Words, "a phrase", `type:NAME` and `project:NAME`. */
export function parseSearchQuery(text: string): SearchQuery {
  const filters = { type: [] as string[], project: [] as string[] };
  const terms: SearchTerm[] = [];
  const loose: SearchTerm[] = [];
  for (const [, key, phrase, word = ''] of text.slice(0, MAX_LENGTH).matchAll(QUERY_TOKEN)) {
    const bare = word.replace(PUNCTUATION_AROUND_WORD, '') || word;
    if (key) {
      const value = normalizeForSearch(phrase ?? word);
      if (value) filters[key as keyof typeof filters].push(value);
    } else if (phrase) {
      for (const list of [terms, loose]) list.push(phraseTermOf(phrase));
    } else if (bare) {
      terms.push(termOf(bare));
      loose.push(...looseWords(bare).map(termOf));
    }
  }
  // A phrase of spaces, or a word of invisible characters, leaves nothing to search for.
  const firstOf = (list: readonly SearchTerm[]): SearchTerm[] =>
    list.filter(({ needle }) => needle).slice(0, MAX_TERMS);
  return {
    terms: firstOf(terms),
    loose: firstOf(loose),
    isCut: text.length > MAX_LENGTH || terms.length > MAX_TERMS,
    types: filters.type,
    projects: filters.project,
  };
}
