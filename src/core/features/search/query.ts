import { normalizeForSearch } from './normalize';

/** One word or phrase to search for. */
export interface SearchTerm {
  /** A string that every match contains, by which other texts are quickly skipped. */
  readonly needle: string;
  /** For an identifier, its parts in any spelling: `getUser`, `get_user`, `get-user`. */
  readonly pattern?: RegExp;
  readonly parts?: readonly string[];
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
}

const MAX_TERMS = 16;
/** A character of a script in which spaces don't separate all words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const FILLER = new Set(
  'a an and are did do does for how i in is it of on or our the to was we what when where which why with you'.split(
    ' ',
  ),
);

/** The places between the words of `getUser` or `HTTPServer`. */
const CAMEL_CASE_BOUNDARY = /(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu;

/** The commonest English endings, after at least four letters. Without them, "migrations" finds "migration". */
const ENGLISH_ENDING = /(?<=.{4})(?:ies|es|ing|ed|(?<!s)s)$/;

function termOf(written: string): SearchTerm {
  const whole = normalizeForSearch(written);
  const parts = normalizeForSearch(written.replace(CAMEL_CASE_BOUNDARY, ' ')).split(/[ _-]/);
  if (parts.length > 1 && parts.every((part) => /^[\p{L}\d]+$/u.test(part))) {
    return {
      whole,
      parts,
      needle: parts.reduce((a, b) => (b.length > a.length ? b : a)),
      pattern: new RegExp(parts.join('[-_ ]?'), 'g'),
    };
  }
  return { whole, needle: /^[a-z]+$/.test(whole) ? whole.replace(ENGLISH_ENDING, '') : whole };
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
  for (const [, key, phrase, word = ''] of text.slice(0, 1000).matchAll(QUERY_TOKEN)) {
    const bare = word.replace(PUNCTUATION_AROUND_WORD, '') || word;
    if (key) {
      const value = normalizeForSearch(phrase ?? word);
      if (value) filters[key as keyof typeof filters].push(value);
    } else if (phrase) {
      for (const list of [terms, loose]) {
        list.push({ needle: normalizeForSearch(phrase), whole: normalizeForSearch(phrase) });
      }
    } else if (bare) {
      terms.push(termOf(bare));
      loose.push(...looseWords(bare).map(termOf));
    }
  }
  return {
    terms: terms.slice(0, MAX_TERMS),
    loose: loose.slice(0, MAX_TERMS),
    types: filters.type,
    projects: filters.project,
  };
}

/** The offset of a term in a normalized text, at or after `from`, or -1. */
export function indexOfTerm(text: string, { needle, pattern }: SearchTerm, from = 0): number {
  const at = text.indexOf(needle, from);
  if (at < 0 || !pattern) return at;
  pattern.lastIndex = Math.max(from, at - pattern.source.length);
  return pattern.exec(text)?.index ?? -1;
}
