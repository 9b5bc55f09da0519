import { fold } from './fold';

/** One thing to look for. */
export interface Term {
  /** What every text that has it contains, which is quick to rule texts out by. */
  readonly needle: string;
  /** For an identifier, its parts in any spelling: `getUser`, `get_user`, `get-user`. */
  readonly pattern?: RegExp;
  readonly parts?: readonly string[];
  /** As it was typed, folded. */
  readonly whole: string;
}

export interface Query {
  readonly terms: readonly Term[];
  /** The same words with unspaced scripts taken apart, and without filler, for when nothing has all of `terms`. */
  readonly loose: readonly Term[];
  readonly types: readonly string[];
  readonly projects: readonly string[];
}

const MAX_TERMS = 16;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const FILLER = new Set(
  'a an and are did do does for how i in is it of on or our the to was we what when where which why with you'.split(
    ' ',
  ),
);

function termOf(written: string): Term {
  const whole = fold(written);
  const parts = fold(written.replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, ' ')).split(/[ _-]/);
  if (parts.length > 1 && parts.every((part) => /^[\p{L}\d]+$/u.test(part))) {
    return {
      whole,
      parts,
      needle: parts.reduce((a, b) => (b.length > a.length ? b : a)),
      pattern: new RegExp(parts.join('[-_ ]?'), 'g'),
    };
  }
  // The commonest English endings, so that "migrations" finds "migration".
  return { whole, needle: /^[a-z]+$/.test(whole) ? whole.replace(/(?<=.{4})(?:ies|es|ing|ed|(?<!s)s)$/, '') : whole };
}

function looseWords(word: string): string[] {
  if (!UNSPACED.test(word)) return FILLER.has(word.toLowerCase()) ? [] : [word];
  return [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(word)]
    .flatMap(({ segment, isWordLike }) => (isWordLike && !/^\p{sc=Hiragana}{1,2}$/u.test(segment) ? segment : []))
    .map((segment) => segment.replace(/(?<=\p{sc=Hangul}{2})[은는이가을를에의로]$/u, ''));
}

/** Words, "a phrase", `type:NAME` and `project:NAME`. */
export function parseQuery(text: string): Query {
  const filters = { type: [] as string[], project: [] as string[] };
  const terms: Term[] = [];
  const loose: Term[] = [];
  for (const [, key, phrase, word = ''] of text.slice(0, 1000).matchAll(/(?:(type|project):)?(?:"([^"]*)"?|(\S*))/g)) {
    const bare = word.replace(/^[`'(]+|[`')?!,。？]{1,9}$|(?<=\w)\.$|\(\)?$/g, '') || word;
    if (key) filters[key as keyof typeof filters].push(...[fold(phrase ?? word)].filter(Boolean));
    else if (phrase) for (const list of [terms, loose]) list.push({ needle: fold(phrase), whole: fold(phrase) });
    else if (bare) {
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

/** Where a term stands in a folded text, from an offset on, or -1. */
export function indexOfTerm(text: string, { needle, pattern }: Term, from = 0): number {
  const at = text.indexOf(needle, from);
  if (at < 0 || !pattern) return at;
  pattern.lastIndex = Math.max(from, at - pattern.source.length);
  return pattern.exec(text)?.index ?? -1;
}
